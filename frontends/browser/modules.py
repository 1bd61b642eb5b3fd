"""Finds what an ES module imports. It knows the forms that formatters write, and is no parser of JavaScript."""

import posixpath
import re
from collections.abc import Callable

_IMPORT = re.compile(
    r"""
    (?: ^(?:import|export) [\w\s{},*$]*? \bfrom \s*  |  ^import \s*  |  \bimport\( \s* )
    (?P<quote>["']) (?P<name>[^"'\n]+) (?P=quote)
    """,
    re.MULTILINE | re.VERBOSE,
)


def imported(code: str) -> list[str]:
    return [found["name"] for found in _IMPORT.finditer(code)]


def with_imports(code: str, rename: Callable[[str], str]) -> str:
    def renamed(found: re.Match[str]) -> str:
        return code[found.start() : found.start("name")] + rename(found["name"]) + found["quote"]

    return _IMPORT.sub(renamed, code)


def is_relative(name: str) -> bool:
    return name.startswith(("./", "../"))


def resolved(name: str, importer: str) -> str:
    """The path that a relative name means."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), name))
