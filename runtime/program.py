"""A compiled scenario."""

from __future__ import annotations

import functools
import json
import os
from collections.abc import Mapping
from types import MappingProxyType
from typing import cast

from scnc.runtime.engine.cache import Cache
from scnc.runtime.engine.figures import Filled, filled_labels, reworded
from scnc.runtime.engine.machine import Machine
from scnc.runtime.engine.options import set_options
from scnc.runtime.engine.rules import Rules
from scnc.runtime.engine.state import State
from scnc.runtime.errors import FormatError
from scnc.runtime.forms import Description
from scnc.runtime.limits import DEFAULT_LIMITS, Limits
from scnc.runtime.seats.description import describe
from scnc.runtime.stored.codec import as_record, stored_fields
from scnc.runtime.stored.files import check_format, parse_stored, read_stored, write_atomically
from scnc.runtime.stored.pictures import packed, read_folder, unpacked, write_folder
from scnc.runtime.stored.tables import Tables
from scnc.runtime.stored.values import FIXED_SEATS
from scnc.runtime.stored.verify import verified

PROGRAM_FORMAT = 2
_PICTURE_DATA = "picture_data"
_MOST_WORDINGS_KEPT = 16


class Program:
    """The rules of one scenario, as versioned JSON. It never changes, and any number of games can share it.

    Get one from the compiler, `load` or `loads`.
    """

    def __init__(
        self,
        data: Tables | Mapping[str, object],
        limits: Limits = DEFAULT_LIMITS,
        pictures: Mapping[str, bytes] | None = None,
    ) -> None:
        """`data` is taken on trust. A pickle gives it as JSON."""
        self._tables = as_record(Tables, data)
        self._limits = limits
        self._pictures = dict(pictures or {})

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, limits: Limits = DEFAULT_LIMITS) -> Program:
        """Read the file that `scnc build` or `save` wrote. Raises FormatError if it is damaged."""
        return cls.loads(read_stored(path, limits), limits=limits)

    @classmethod
    def loads(cls, text: str | bytes, *, limits: Limits = DEFAULT_LIMITS) -> Program:
        return checked_program(parse_stored(text, "program", limits), limits)

    def dumps(self, *, pictures: bool = True) -> str:
        if not (pictures and self._pictures):
            return self._text
        return f'{self._text.removesuffix("}")},"{_PICTURE_DATA}":{_compact(packed(self._pictures))}}}'

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomically(path, self.dumps() + "\n")

    @property
    def pictures(self) -> Mapping[str, bytes]:
        """The pictures that are at hand, by the `id` that `describe` gives them."""
        return MappingProxyType(self._pictures)

    def keep_pictures(self, folder: str | os.PathLike[str]) -> None:
        """Put the pictures in a folder, for `Game.restore`. A save leaves them out."""
        write_folder(self._tables.pictures, self._pictures, folder, self._limits)

    def _with_pictures(self, found: Mapping[str, bytes]) -> Program:
        if not found:
            return self
        return Program(self._tables, self._limits, {**self._pictures, **found})

    def _with_folder(self, folder: str | os.PathLike[str]) -> Program:
        return self._with_pictures(read_folder(self._tables.pictures, folder, self._limits))

    @property
    def title(self) -> str:
        return self._tables.title

    @property
    def players(self) -> tuple[str, ...]:
        return self._tables.enums["Player"][: -len(FIXED_SEATS)]

    def describe(self, options: Mapping[str, object] | None = None) -> Description:
        """The maps, kinds, options, actions, values and endings, ready for JSON. Labels give figures for `options`."""
        return cast("Description", describe(self._rules_for(self._opening(options))))

    def fill(self, label: str, options: Mapping[str, object] | None = None) -> str:
        """A label or a note as players see it, given as it is written: "{turns} turns" comes back as "12 turns"."""
        if "{" not in label:
            return label
        return dict(filled_labels(self._machine, self._opening(options))).get(label, label)

    def _opening(self, options: Mapping[str, object] | None) -> State:
        state = State(self._rules, 0, host_dice=False)
        set_options(state, options or {})
        return state

    def _rules_for(self, state: State) -> Rules:
        """The rules with the figures of this game's options in their labels."""
        return self._reworded[filled_labels(self._machine, state)] if self._tables.wordings else self._rules

    @functools.cached_property
    def _reworded(self) -> Cache[Filled, Rules]:
        return Cache(functools.partial(reworded, self._rules), _MOST_WORDINGS_KEPT)

    @functools.cached_property
    def _text(self) -> str:
        return _compact({"scnc": "program", "format": self._tables.oldest_format} | stored_fields(self._tables))

    @functools.cached_property
    def _rules(self) -> Rules:
        return Rules(self._tables, self._limits)

    @functools.cached_property
    def _machine(self) -> Machine:
        return Machine(self._rules)

    def __reduce__(self) -> tuple[object, ...]:
        return Program, (json.loads(self._text), self._limits, self._pictures)

    def __repr__(self) -> str:
        return f"<Program {self.title!r}>"


def _compact(stored: object) -> str:
    return json.dumps(stored, ensure_ascii=False, separators=(",", ":"), default=stored_fields)


_last_checked: dict[tuple[str, Limits], Program] = {}


def checked_program(stored: object, limits: Limits) -> Program:
    """A verified Program. The last is remembered, since a host tends to restore many saves of one scenario."""
    fields = dict(check_format(stored, "program", PROGRAM_FORMAT))
    pictures = fields.pop(_PICTURE_DATA, None)
    try:
        key = (_compact(fields), limits)
    except RecursionError:
        raise FormatError("this program is damaged: it nests too deeply") from None
    program = _last_checked.get(key)
    if program is None:
        program = Program(verified(fields, limits), limits)
        _last_checked.clear()
        _last_checked[key] = program
    return program._with_pictures(unpacked(program._tables.pictures, pictures, limits))
