"""Writes a file of pins: python -m scnc.frontends.browser.pinning SET PACKAGE[@VERSION][:FILE,FILE...]...

Without a list of files, it pins the package's ES module and all that this imports, in any package.
"""

import json
import posixpath
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import attrs

from scnc.frontends.browser.modules import imported, is_relative, resolved
from scnc.frontends.browser.pinned import PINS, Pin, sha256
from scnc.frontends.browser.sources import Npm
from scnc.runtime.records import Json


def pinned(installed: Path, wanted: dict[str, list[str]]) -> list[Pin]:
    """`installed` is a node_modules. `wanted` has the files of each package, or none to follow its imports."""
    pins: dict[str, Pin] = {}
    waiting = list(wanted)
    while waiting:
        name = waiting.pop(0)
        if name in pins:
            continue
        folder = installed / name
        manifest = json.loads((folder / "package.json").read_bytes())
        module, files = None, wanted.get(name, [])
        if not files:
            module = _module(manifest)
            files, others = _reached(folder, module)
            waiting += others
        licence = min((path.name for path in folder.glob("[Ll][Ii][Cc][Ee][Nn]*")), default=None)
        hashes = {file: sha256((folder / file).read_bytes()) for file in [*files, licence] if file}
        pins[name] = Pin(name, manifest["version"], manifest["license"], module, licence, hashes)
    return list(pins.values())


def _module(manifest: Json) -> str:
    entry = manifest.get("exports") or manifest.get("module") or manifest["main"]
    while not isinstance(entry, str):
        entry = next(entry[condition] for condition in (".", "import", "default") if condition in entry)
    return posixpath.normpath(entry)


def _reached(folder: Path, module: str) -> tuple[list[str], list[str]]:
    """The files of its own package that a module needs, and the other packages."""
    files, others = [module], []
    for file in files:
        for name in imported((folder / file).read_text(encoding="utf-8")):
            if not is_relative(name):
                others.append(name)
            elif resolved(name, file) not in files:
                files.append(resolved(name, file))
    return files, others


def main(name: str, requests: Sequence[str]) -> None:
    specs, wanted = [], {}
    for request in requests:
        spec, _, files = request.partition(":")
        specs.append(spec)
        wanted[spec[0] + spec[1:].partition("@")[0]] = files.split(",") if files else []
    with tempfile.TemporaryDirectory() as folder:
        Npm(shutil.which("npm") or "npm").run(["install", "--no-audit", f"--prefix={folder}", *specs], Path(folder))
        pins = pinned(Path(folder, "node_modules"), wanted)
    (PINS / f"{name}.json").write_text(json.dumps([attrs.asdict(pin) for pin in pins], indent=2) + "\n")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
