"""What players call pieces and kinds, where actions and views have a name of one word."""

import re
from collections.abc import Iterable

from scnc.runtime.records import Json

_WORD = re.compile(r"\w+")


def title_of(entry: Json) -> str:
    """For a piece of a view, or a kind of the description."""
    return str(entry.get("title") or entry["name"])


def piece_titles(pieces: Iterable[Json]) -> dict[str, str]:
    """By name, for the pieces of a view that have a title."""
    return {piece["name"]: piece["title"] for piece in pieces if "title" in piece}


def retitled(text: str, titles: dict[str, str]) -> str:
    """An action, a refusal or an explanation, with titles for the names in it."""
    return _WORD.sub(lambda word: titles.get(word[0], word[0]), text) if titles else text
