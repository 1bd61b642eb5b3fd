"""What every reader needs: names that the language accepts, and a list of what could not be carried over."""

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import attrs

from scnc.compiler.tools.model import Model, Symbol
from scnc.dsl.diagnostics import printable
from scnc.frontends.authoring.writing import capitalised, folded, is_name
from scnc.runtime.engine.geometry import column_letters
from scnc.runtime.limits import DEFAULT_LIMITS

_MOST_LISTED, _MOST_NOTES = 12, 200
_LIKE_A_HEX = re.compile("[A-Za-z]{1,2}[0-9]+")


class Unreadable(Exception):
    """The file cannot be imported. The message says where and why."""


class Disk:
    """Where the imported files are read from."""

    def has(self, path: Path) -> bool:
        return path.is_file()

    def read(self, path: Path) -> bytes:
        data = self._start_of(path, DEFAULT_LIMITS.source_bytes + 1)
        if len(data) > DEFAULT_LIMITS.source_bytes:
            raise Unreadable(f"it is larger than the limit of {DEFAULT_LIMITS.source_bytes:,} bytes")
        return data

    def _start_of(self, path: Path, size: int) -> bytes:
        with path.open("rb") as stream:
            return stream.read(size)


class Picked(Disk):
    """Files that were handed over with no folders, so that a path means the one that has its last name."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files

    def has(self, path: Path) -> bool:
        return path.name in self._files

    def _start_of(self, path: Path, size: int) -> bytes:
        return self._files[path.name][:size]


@attrs.define
class Job:
    """One import. `model` is the rule set that the result is meant for."""

    model: Model
    disk: Disk = attrs.Factory(Disk)
    notes: list[str] = attrs.Factory(list)
    shared: list[str] = attrs.Factory(list)  # What a file of its own must make `public`.
    _names: dict[tuple[str, str], str] = attrs.Factory(dict)
    _taken: set[str] = attrs.Factory(set)
    _suffixes: dict[str, Iterator[int]] = attrs.Factory(dict)
    _left_out: dict[str, dict[str, None]] = attrs.Factory(dict)

    @property
    def known(self) -> Mapping[str, Symbol]:
        return self.model.main.visible

    def leave_out(self, what: str, *examples: str) -> None:
        self._left_out.setdefault(what, {}).update(dict.fromkeys(examples))

    def report(self) -> list[str]:
        notes = self.notes[:_MOST_NOTES]
        if len(self.notes) > _MOST_NOTES:
            notes.append(f"There are {len(self.notes) - _MOST_NOTES:,} more notes like these")
        for what, examples in self._left_out.items():
            notes.append(f"Left out: {what} ({listed(examples)})" if examples else f"Left out: {what}")
        return [printable(note) for note in notes]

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
        name = next(name for name in self._candidates(noun, stem) if name not in self._taken and name not in self.known)
        self._taken.add(name)
        if name != stem and noun != "board":
            self.notes.append(f"The {noun} {words} is called {name}, since {stem} means something else")
        return name

    def _candidates(self, noun: str, stem: str) -> Iterator[str]:
        if noun == "kind" or not _LIKE_A_HEX.fullmatch(stem):
            yield stem
        if noun != "kind":
            yield stem + capitalised(noun)
        for number in self._suffixes.setdefault(stem, itertools.count(1)):
            yield stem + column_letters(number)


def listed(things: Iterable[str]) -> str:
    things = [thing if len(thing) <= 60 else thing[:57] + "..." for thing in things]
    more = len(things) - _MOST_LISTED
    shown = ", ".join(things[:_MOST_LISTED])
    return f"{shown} and {more:,} more" if more > 0 else shown
