"""The public way to a PettingZoo environment."""

from collections.abc import Mapping
from typing import TypedDict, Unpack

from scnc.frontends.extras import needs_extra
from scnc.runtime import Program

try:
    from pettingzoo.utils import OrderEnforcingWrapper  # type: ignore[import-untyped, unused-ignore]
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(needs_extra("The PettingZoo environment", "rl"), name=missing.name) from None

from scnc.frontends.playing.pettingzoo.environment import ScenarioEnv

__all__ = ["env"]


class _Settings(TypedDict, total=False):
    options: Mapping[str, object] | None
    max_decisions: int
    max_pieces: int
    max_number: int
    max_facts: int
    render_mode: str | None


def env(program: Program, **settings: Unpack[_Settings]) -> OrderEnforcingWrapper:  # type: ignore[type-arg, unused-ignore]
    """The environment, wrapped so that calls in the wrong order get a clear error."""
    return OrderEnforcingWrapper(ScenarioEnv(program, **settings))
