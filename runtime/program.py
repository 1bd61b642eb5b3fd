"""A compiled scenario."""

from __future__ import annotations

import functools
import json
import os
from typing import Any

from scnc.runtime.engine.rules import Rules
from scnc.runtime.limits import DEFAULT_LIMITS, Limits
from scnc.runtime.records import Json
from scnc.runtime.seats.description import describe
from scnc.runtime.stored.files import check_format, parse_stored, read_stored, write_atomically
from scnc.runtime.stored.verify import verify

PROGRAM_FORMAT = 1


class Program:
    """The rules of one scenario, as versioned JSON. It never changes, and any number of games can share it.

    Get one from the compiler, `load` or `loads`.
    """

    def __init__(self, data: Json, limits: Limits = DEFAULT_LIMITS) -> None:
        self._data = data
        self._limits = limits

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, limits: Limits = DEFAULT_LIMITS) -> Program:
        """Read the file that `scnc build` or `save` wrote. Raises FormatError if it is damaged."""
        return cls.loads(read_stored(path, limits), limits=limits)

    @classmethod
    def loads(cls, text: str | bytes, *, limits: Limits = DEFAULT_LIMITS) -> Program:
        return checked_program(parse_stored(text, "program", limits), limits)

    def dumps(self) -> str:
        return self._text

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomically(path, self._text + "\n")

    @property
    def title(self) -> str:
        return str(self._data["title"])

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(self._data["enums"]["Player"][:-3])

    def describe(self) -> Json:
        """The maps, kinds, options, actions, values and endings, ready for JSON."""
        return describe(self._rules)

    @functools.cached_property
    def _text(self) -> str:
        return json.dumps(self._data, ensure_ascii=False, separators=(",", ":"))

    @functools.cached_property
    def _rules(self) -> Rules:
        return Rules(self._data, self._limits)

    def __reduce__(self) -> tuple[Any, ...]:
        return Program, (self._data, self._limits)

    def __repr__(self) -> str:
        return f"<Program {self.title!r}>"


_last_checked: list[Program] = []


def checked_program(data: Any, limits: Limits) -> Program:
    """A verified Program. The last is remembered, since a host tends to restore many saves of one scenario."""
    check_format(data, "program", PROGRAM_FORMAT)
    program = Program(data, limits)
    for known in _last_checked:
        if known._limits == limits and known._text == program._text:
            return known
    verify(data, limits)
    _last_checked[:] = [program]
    return program
