"""Finds what a player means by a typed name."""

from collections.abc import Iterable

from scnc.dsl.diagnostics import nearest
from scnc.runtime.records import folded


class Refusal(Exception):
    """What was asked for cannot be done. The message says why."""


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
    message = f"There is no {what} called '{word}'"
    if near := nearest(word, known):
        message += f". Did you mean {near}?"
    raise Refusal(message)
