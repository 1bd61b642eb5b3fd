"""The words that a player types to the program, as opposed to the scenario's actions."""

import re
from collections.abc import Callable, Iterable

import attrs

from scnc.runtime.records import folded

Words = list[tuple[str, str]]  # Each word that could come next, with a remark on it.
_LONGEST_TITLE = 8  # In words.


@attrs.frozen
class Command:
    usage: str
    summary: str
    run: Callable[[str], None]
    follow: Callable[[str], Words] = lambda _: []

    @property
    def name(self) -> str:
        return self.usage.partition(" ")[0]


def split(line: str) -> tuple[str, str]:
    """A line's first word, and the rest."""
    first, *rest = line.split(maxsplit=1) or [""]
    return first, "".join(rest)


def bare(names: Iterable[str]) -> Words:
    return [(name, "") for name in names]


def suggestions(text: str, follow: Callable[[str], Words]) -> tuple[int, Words]:
    """The length of the unfinished end of `text`, and what it could become. A title may be several words."""
    starts = [0, *(gap.end() for gap in re.finditer(r"[\s,(\[]", text))]
    for start in reversed(starts[-_LONGEST_TITLE:]):
        typed = folded(text[start:])
        if words := [entry for entry in follow(text[:start]) if _begins(folded(entry[0]), typed)]:
            return len(text) - start, words
    return len(text) - starts[-1], []


def _begins(word: str, typed: str) -> bool:
    """A space's layer may be left out."""
    return word.startswith(typed) or word.rpartition(".")[2].startswith(typed)
