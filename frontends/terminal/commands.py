"""The words that a player types to the program, as opposed to the scenario's actions."""

import re
import unicodedata
from collections.abc import Callable, Iterable

import attrs

from scnc.dsl.diagnostics import nearest

Words = list[tuple[str, str]]  # Each word that could come next, with a remark on it.


class Refusal(Exception):
    """A command cannot be done as typed. The message says why."""


@attrs.frozen
class Command:
    usage: str
    summary: str
    run: Callable[[str], None]
    follow: Callable[[str], Words] = lambda _: []

    @property
    def name(self) -> str:
        return self.usage.partition(" ")[0]


def folded(word: str) -> str:
    return unicodedata.normalize("NFC", word).casefold()


def split(line: str) -> tuple[str, str]:
    """A line's first word, and the rest."""
    first, *rest = line.split(maxsplit=1) or [""]
    return first, "".join(rest)


def bare(names: Iterable[str]) -> Words:
    return [(name, "") for name in names]


def named(word: str, names: Iterable[str], what: str) -> str:
    """The name that a word means, in any letter case and with or without its layer."""
    known = list(names)
    for matches in (
        [name for name in known if name == word],
        [name for name in known if folded(name) == folded(word)],
        [name for name in known if folded(name).endswith(f".{folded(word)}")],
    ):
        if len(set(matches)) > 1:
            raise Refusal(f"'{word}' could be {' or '.join(matches)}")
        if matches:
            return matches[0]
    near = nearest(word, known)
    raise Refusal(f"There is no {what} called '{word}'" + f". Did you mean {near}?" * bool(near))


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
