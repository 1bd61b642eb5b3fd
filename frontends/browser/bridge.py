"""Joins Python in a Worker to its page. The other ends are static/worker.js and static/python.js."""

import importlib
import inspect
from collections.abc import Iterable

_PAGE = "scnc_page"  # A module that worker.js makes, so it exists only under Pyodide.


def tell(text: str) -> None:
    """The page's `onNews` gets this at once, even in the midst of a long computation."""
    importlib.import_module(_PAGE).tell(text)


async def ask(name: str, text: str) -> str:
    """What the page's `onAsk` answers."""
    return str(await importlib.import_module(_PAGE).ask(name, text))


async def call(module: str, function: str, arguments: Iterable[object]) -> object:
    ffi = importlib.import_module("pyodide.ffi")

    def in_python(value: object) -> object:
        if value is ffi.jsnull:
            return None
        return value.to_bytes() if isinstance(value, ffi.JsBuffer) else value

    result = getattr(importlib.import_module(module), function)(*map(in_python, arguments))
    return ffi.to_js(await result if inspect.isawaitable(result) else result, create_pyproxies=False)
