"""What to tell someone who lacks an optional part.

The command names the extra's own libraries and this very Python, so it works without the clone, and off PyPI.
"""

import importlib.util
import sys
from pathlib import Path

# As in pyproject.toml, which is not installed. A test compares the two.
EXTRAS = {
    "web": ("starlette>=0.47", "uvicorn>=0.30"),
    "rl": ("pettingzoo>=1.25", "gymnasium", "numpy"),
    "lsp": ("pygls>=2",),
    "cluster": ("distributed",),
}


def needs_extra(feature: str, extra: str) -> str:
    libraries = " ".join(f'"{library}"' for library in EXTRAS[extra])
    return f"{feature} needs the libraries of scnc[{extra}]. Install them with: {_installer()} {libraries}"


def _installer() -> str:
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    environment = Path(sys.prefix)
    if (environment / "pipx_metadata.json").exists():
        return f"pipx inject {environment.name}"
    if importlib.util.find_spec("pip") is None:  # uv makes environments without it.
        return f"uv pip install --python {python}"
    return f"{python} -m pip install"
