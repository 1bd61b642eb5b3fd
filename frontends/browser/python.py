"""Gathers what a page needs to run Python: Pyodide, parts of scnc, and libraries that are pure Python."""

import importlib.metadata
import importlib.util
import io
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath

import attrs

from scnc.frontends.browser import page
from scnc.frontends.browser.licences import Licence
from scnc.frontends.browser.packages import Store, Unavailable

_HERE = Path(__file__).parent
_NEEDLESS_FOLDERS = {"__pycache__", "node_modules", "tests", ".."}
_NEEDLESS_ENDINGS = {".pyc", ".pyi", ".so", ".pyd"}
_OUTSIDE = (
    "pyodide/pyodide.mjs",
    "pyodide/pyodide.asm.mjs",
    "pyodide/pyodide.asm.wasm",
    "pyodide/pyodide-lock.json",
    "pyodide/python_stdlib.zip",
    "geos-wasm/build/package/geos.esm.js",
)


@attrs.frozen
class Archive:
    zip: bytes  # For site-packages. It is not compressed, since it shrinks more as a whole.
    licences: list[Licence]


@attrs.frozen
class Interpreter:
    """Each is for the argument of that name of `page.pack`."""

    site: page.Site
    files: dict[str, bytes]
    licences: list[Licence]


def archive(modules: Iterable[str], distributions: Iterable[str] = ()) -> Archive:
    """Modules of scnc, or whole packages with their data, and installed libraries. Raises Unavailable.

    Our stand-in for shapely is always there.
    """
    found = dict(_tree(_HERE / "stand_ins" / "shapely", "shapely"))
    for name in ["scnc.frontends.browser.bridge", *modules]:
        found.update(_ours(name))
    libraries = [importlib.metadata.distribution(name) for name in distributions]
    for library in libraries:
        found.update(_installed(library))
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as packed:
        for name, path in sorted(found.items()):
            packed.writestr(zipfile.ZipInfo(name), path.read_bytes())
    return Archive(stream.getvalue(), [_licence(library) for library in libraries])


def interpreter(store: Store, python: Archive) -> Interpreter:
    """What `startPython` in static/python.js needs. Raises Unavailable."""
    outside = store.get("pyodide")
    site = page.site(_HERE / "static", "browser")
    files = {f"python/{PurePath(name).name}": outside.files[name] for name in _OUTSIDE}
    files["python/packages.zip"] = python.zip
    files["python/worker.js"] = site.pop("browser/worker.js")
    del site["browser/boot.mjs"]
    return Interpreter(site, files | boot_files(), [*outside.licences, *python.licences])


def boot_files() -> dict[str, bytes]:
    """Our own part in Pyodide's start, wherever it runs."""
    return {
        "python/boot.mjs": (_HERE / "static" / "boot.mjs").read_bytes(),
        "python/sitecustomize.py": (_HERE / "quick_start.py").read_bytes(),
    }


def _ours(name: str) -> Iterator[tuple[str, Path]]:
    parts = name.split(".")
    for depth in range(2, len(parts)):  # scnc itself is a namespace, with no file.
        yield "/".join([*parts[:depth], "__init__.py"]), _origin(".".join(parts[:depth]))
    origin = _origin(name)
    if origin.name == "__init__.py":
        yield from _tree(origin.parent, "/".join(parts))
    else:
        yield f"{'/'.join(parts)}.py", origin


def _origin(module: str) -> Path:
    spec = importlib.util.find_spec(module)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(module)
    return Path(spec.origin)


def _tree(folder: Path, under: str) -> Iterator[tuple[str, Path]]:
    for path in folder.rglob("*"):
        if path.is_file() and _is_needed(path.relative_to(folder)):
            yield f"{under}/{path.relative_to(folder).as_posix()}", path


def _is_needed(path: PurePath) -> bool:
    return path.suffix not in _NEEDLESS_ENDINGS and _NEEDLESS_FOLDERS.isdisjoint(path.parts)


def _installed(library: importlib.metadata.Distribution) -> Iterator[tuple[str, Path]]:
    if not library.files:
        raise Unavailable(f"{library.name} was installed with no list of its files. Install it again with pip")
    for file in library.files:
        if _is_needed(file) and not file.parts[0].endswith(".dist-info"):
            yield file.as_posix(), Path(file.locate())


def _licence(library: importlib.metadata.Distribution) -> Licence:
    texts = [
        file.read_text(encoding="utf-8")
        for file in library.files or ()
        if file.parts[0].endswith(".dist-info") and file.name.upper().startswith(("LICEN", "COPYING", "NOTICE"))
    ]
    return Licence(library.name, library.version, _terms(library), "\n\n".join(texts))


def _terms(library: importlib.metadata.Distribution) -> str:
    """Libraries name their licence in any of three fields, and some put its whole text in the last."""
    facts = library.metadata
    classifiers = [line.rpartition(":: ")[2] for line in facts.get_all("Classifier", []) if line.startswith("License")]
    named = [*facts.get_all("License-Expression", []), *classifiers, *facts.get_all("License", []), "its own terms"]
    return str(named[0]).partition("\n")[0]
