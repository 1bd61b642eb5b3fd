"""Gathers the files of the JavaScript package."""

import importlib.metadata
import io
import json
import zipfile
from pathlib import Path, PurePath

from scnc.frontends.browser import licences, page, python
from scnc.frontends.browser.packages import Store
from scnc.frontends.javascript import typescript
from scnc.frontends.playing.rpc.schema import schema

NAME = "scnc"
_PLAYING = (
    "scnc.dsl.diagnostics",
    "scnc.dsl.source",
    "scnc.frontends.drawing",
    "scnc.frontends.javascript.inside",
    "scnc.frontends.playing.rpc",
    "scnc.frontends.playing.sitting",
    "scnc.frontends.playing.validation",
    "scnc.playtest.bots",
    "scnc.runtime",
)
_PLAYING_LIBRARIES = ("attrs", "wcwidth")
# These are a second archive, which a host that only plays never loads.
_COMPILING = ("scnc.compiler", "scnc.dsl", "scnc.grammar", "scnc.scenarios")
_COMPILING_LIBRARIES = ("filetype", "imagesize", "lark", "networkx", "platformdirs", "svgelements")


def package(store: Store) -> dict[str, bytes]:
    """Each file, by its path in the package. Raises Unavailable."""
    outside, protocol, version = store.get("pyodide"), schema(), importlib.metadata.version("scnc")
    playing, compiling = python.archive(_PLAYING, _PLAYING_LIBRARIES), python.archive(_COMPILING, _COMPILING_LIBRARIES)
    about = {f"scnc-{version}.dist-info/METADATA": f"Name: scnc\nVersion: {version}\n"}
    written = {
        "package.json": json.dumps(_manifest(version), indent=2) + "\n",
        "schema.json": json.dumps(protocol, indent=2) + "\n",
        "protocol.d.ts": typescript.declarations(protocol),
        "methods.js": typescript.table(protocol),
        "python/LICENCES.txt": licences.as_text([*outside.licences, *playing.licences, *compiling.licences]),
    }
    code = {name: content for name, content in outside.files.items() if not name.endswith(".md")}
    return {
        **page.site(Path(__file__).parent / "static"),
        **{name: text.encode() for name, text in written.items()},
        **{f"python/{PurePath(name).name}": content for name, content in code.items()},
        **python.boot_files(),
        "python/playing.zip": _compressed(playing.zip, about),
        "python/compiling.zip": _compressed(compiling.zip, {}),
    }


def _manifest(version: str) -> dict[str, object]:
    return {
        "name": NAME,
        "version": version,
        "description": "Plays scnc's board-wargame scenarios in a browser or in Node",
        "private": True,
        "type": "module",
        "types": "./index.d.ts",
        "exports": {
            ".": {"types": "./index.d.ts", "node": "./node.js", "default": "./index.js"},
            "./schema.json": "./schema.json",
            "./package.json": "./package.json",
        },
        "engines": {"node": ">=20"},
    }


def _compressed(archive: bytes, more: dict[str, str]) -> bytes:
    """A static host will not compress a .zip on its way."""
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as plain, zipfile.ZipFile(stream, "w") as packed:
        contents: dict[str, bytes | str] = {name: plain.read(name) for name in plain.namelist()}
        for name, content in (contents | more).items():
            packed.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()
