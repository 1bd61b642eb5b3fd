"""The public way to a PettingZoo environment."""

from typing import Any

from scnc.frontends.extras import needs_extra
from scnc.runtime import Program

try:
    from pettingzoo.utils import OrderEnforcingWrapper  # type: ignore[import-untyped, unused-ignore]
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(needs_extra("The PettingZoo environment", "rl"), name=missing.name) from None

from scnc.frontends.playing.pettingzoo.environment import ScenarioEnv

__all__ = ["env"]


def env(program: Program, **settings: Any) -> Any:
    """The environment, wrapped so that calls in the wrong order get a clear error."""
    return OrderEnforcingWrapper(ScenarioEnv(program, **settings))
