"""A fitting colour and symbol for a terrain, a mark or a line, judged by its English name."""

import re
from typing import NamedTuple

from scnc.frontends.authoring.writing import words_of


class Look(NamedTuple):
    colour: str
    symbol: str


def _by_word(looks: dict[str, tuple[str, str]]) -> dict[str, Look]:
    return {word: Look(*look) for words, look in looks.items() for word in words.split()}


# Of the words in one name, that which stands earliest here decides: a forest hill is a hill.
_GROUNDS = _by_word(
    {
        "ocean sea": ("#6fa3d4", "~"),
        "water lake pond river coast shallow reef ford": ("#8dbbe0", "~"),
        "mountain peak alpine volcano crag cliff": ("#a59a8f", "^"),
        "hill highland ridge upland slope": ("#cfb27c", "^"),
        "swamp marsh bog fen wetland moor": ("#b4d0bd", "%"),
        "jungle": ("#5f9a62", "T"),
        "forest wood woodland tree fir pine orchard grove": ("#8fb573", "T"),
        "bush brush brushland scrub shrub heath bramble": ("#b7c18c", "*"),
        "snow ice glacier tundra white": ("#f2f5f7", "."),
        "desert sand dune beach dust": ("#ecd9a0", ":"),
        "rock rough stone badland waste wasteland grey gray": ("#bdb6aa", ","),
        "mud dirt soil": ("#b99b78", ","),
        "field farm farmland crop": ("#e3d889", "="),
        "grass grassland meadow steppe prairie savanna green": ("#c9dc9f", "."),
        "plain clear open land ground": ("#e9e6c4", "."),
    }
)
_BUILT = _by_word(
    {
        "city capital urban town": ("#c7b9b0", "#"),
        "village thorp hamlet house building": ("#dcc5ae", "#"),
        "castle keep fort fortress tower wall ruin": ("#aaa6a8", "+"),
    }
)
_LINES = _by_word(
    {
        "river stream creek canal": ("#3d7fc4", "="),
        "rail railway railroad": ("#2b2b2b", "="),
        "road highway trail track path": ("#a8743f", "="),
        "cliff": ("#5a4632", "|"),
    }
)
_HEX_TO_HEX = Look("", "=")


def is_ground(name: str) -> bool:
    """Whether it is a kind of country, and not something that stands on it."""
    return _first_fit(name, _GROUNDS) is not None


def look_of(role: str, name: str) -> Look:
    """What cannot be judged is blank, and is left to the drawing."""
    if role == "terrain":
        return _first_fit(name, _BUILT | _GROUNDS) or Look("", "")
    if role == "hexside":
        return _first_fit(name, _LINES) or _HEX_TO_HEX
    return Look("", "")


def _first_fit(name: str, looks: dict[str, Look]) -> Look | None:
    spaced = re.sub("(?<=[a-z])(?=[A-Z0-9])", " ", name)
    words = {word.lower() for word in words_of(spaced)}
    words |= {word.removesuffix(ending) for word in words for ending in ("s", "es", "y", "ed", "ous")}
    return next((look for word, look in looks.items() if word in words), None)
