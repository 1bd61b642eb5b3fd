"""The words that a player types to the program, as opposed to the scenario's actions."""

import re
from collections.abc import Callable, Iterable

import attrs

from scnc.runtime.records import folded

Words = list[tuple[str, str]]  # Each word that could come next, with a remark on it.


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
    """The length of the unfinished last word of `text`, and the words that it could become."""
    typed = re.split(r"[\s,(\[]", text)[-1]
    start = folded(typed)
    words = follow(text[: len(text) - len(typed)])
    return len(typed), [
        entry
        for entry in words
        if any(part.startswith(start) for part in (folded(entry[0]), folded(entry[0]).rpartition(".")[2]))
    ]
