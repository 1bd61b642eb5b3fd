"""What every reader needs: names that the language accepts, and a list of what could not be carried over."""

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import attrs

from scnc.compiler.model import Symbol
from scnc.dsl.diagnostics import printable
from scnc.frontends.authoring.writing import capitalised, folded, is_name
from scnc.runtime.engine.geometry import column_letters
from scnc.runtime.limits import DEFAULT_LIMITS

_MOST_LISTED, _MOST_NOTES = 12, 200
_LIKE_A_HEX = re.compile("[A-Za-z]{1,2}[0-9]+")


class Unreadable(Exception):
    """The file cannot be imported. The message says where and why."""


@attrs.define
class Job:
    """One import. `known` holds the names of the rule set that the result is meant for."""

    known: Mapping[str, Symbol]
    notes: list[str] = attrs.Factory(list)
    shared: list[str] = attrs.Factory(list)  # What a file of its own must make `public`.
    _names: dict[tuple[str, str], str] = attrs.Factory(dict)
    _taken: set[str] = attrs.Factory(set)
    _suffixes: dict[str, Iterator[int]] = attrs.Factory(dict)
    _left_out: dict[str, dict[str, None]] = attrs.Factory(dict)

    def leave_out(self, what: str, *examples: str) -> None:
        self._left_out.setdefault(what, {}).update(dict.fromkeys(examples))

    def report(self) -> list[str]:
        losses = [
            f"Left out: {what}" + f" ({listed(examples)})" * bool(examples) for what, examples in self._left_out.items()
        ]
        more = len(self.notes) - _MOST_NOTES
        notes = self.notes[:_MOST_NOTES] + [f"There are {more:,} more notes like these"] * (more > 0)
        return [printable(note) for note in (*notes, *losses)]

    def existing(self, words: str, *nouns: str) -> Symbol | None:
        """The rule set's own name for this thing, in whatever case."""
        wanted = folded(words)
        return next(
            (known for known in self.known.values() if known.noun in nouns and folded(known.name) == wanted), None
        )

    def name(self, noun: str, words: str) -> str:
        """The same words always get the same name, and different things never share one."""
        if (noun, words) not in self._names:
            known = self.existing(words, noun)
            self._names[noun, words] = known.name if known else self.new_name(noun, words)
        return self._names[noun, words]

    def new_name(self, noun: str, words: str) -> str:
        stem = capitalised(words)
        if not is_name(stem):
            stem = capitalised(noun) + stem
        tries = itertools.chain(
            [stem] * (noun == "kind" or not _LIKE_A_HEX.fullmatch(stem)),
            [stem + capitalised(noun)] * (noun != "kind"),
            (stem + column_letters(number) for number in self._suffixes.setdefault(stem, itertools.count(1))),
        )
        name = next(name for name in tries if name not in self._taken and name not in self.known)
        self._taken.add(name)
        if name != stem and noun != "board":
            self.notes.append(f"The {noun} {words} is called {name}, since {stem} means something else")
        return name


def listed(things: Iterable[str]) -> str:
    things = [thing if len(thing) <= 60 else thing[:57] + "..." for thing in things]
    more = len(things) - _MOST_LISTED
    return ", ".join(things[:_MOST_LISTED]) + f" and {more:,} more" * (more > 0)


def read_bytes(path: Path) -> bytes:
    with path.open("rb") as stream:
        data = stream.read(DEFAULT_LIMITS.source_bytes + 1)
    if len(data) > DEFAULT_LIMITS.source_bytes:
        raise Unreadable(f"it is larger than the limit of {DEFAULT_LIMITS.source_bytes:,} bytes")
    return data
