"""What to tell someone who lacks an optional part.

The command names the extra's own libraries and this very Python, so it works without the clone, and off PyPI.
"""

import importlib.util
import sys
from pathlib import Path

from scnc.frontends.shell import command_line

# As in pyproject.toml, which is not installed. A test compares the two.
EXTRAS = {
    "web": ("starlette>=0.47", "uvicorn>=0.30"),
    "rl": ("pettingzoo>=1.25", "gymnasium", "numpy"),
    "lsp": ("pygls>=2",),
    "cluster": ("distributed",),
}


def needs_extra(feature: str, extra: str) -> str:
    installing = command_line([*_installer(), *EXTRAS[extra]])
    return f"{feature} needs the libraries of scnc[{extra}]. Install them with: {installing}"


def _installer() -> list[str]:
    environment = Path(sys.prefix)
    if (environment / "pipx_metadata.json").exists():
        return ["pipx", "inject", environment.name]
    if importlib.util.find_spec("pip") is None:  # uv makes environments without it.
        return ["uv", "pip", "install", "--python", sys.executable]
    return [sys.executable, "-m", "pip", "install"]
