"""The types of the language."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import attrs

if TYPE_CHECKING:
    from scnc.compiler.model import Family


@attrs.frozen
class Type:
    """`name` is a built-in type's or an enumeration's. Pieces and kinds may be narrowed to a `family`."""

    name: str
    item: Type | None = None
    family: Family | None = None

    @property
    def is_list(self) -> bool:
        return self.name in ("list", "set")

    @property
    def inner(self) -> Type:
        assert self.item is not None
        return self.item

    @property
    def is_single(self) -> bool:
        """Whether one word can stand for a value of this type."""
        return self.item is None and self not in (TEXT, NONE, RESERVE, UNKNOWN)

    @property
    def is_too_deep(self) -> bool:
        """Whether a Program could not store a list of these."""
        return len(self.stored().split()) > 20

    def stored(self) -> str:
        """As a Program writes it."""
        if self.item is not None:
            return f"{'list of' if self.is_list else 'maybe'} {self.item.stored()}"
        return "maybe number" if self in (NONE, UNKNOWN, RESERVE) else self.name

    def __str__(self) -> str:
        """As a designer writes it."""
        if self.item is not None:
            return f"{self.name} of {self.item}" if self.is_list else f"{self.name} {self.item}"
        if self.name in ("piece", "Kind"):
            family = self.family.name if self.family else "Piece"
            return f"{family} kind" if self.name == "Kind" else family
        return "Space" if self == SPACE else self.name

    def spoken(self) -> str:
        special = {
            FLAG: "yes or no",
            TEXT: "words in quotes",
            NONE: "none",
            RESERVE: "the reserve",
            list_of(UNKNOWN): "an empty list",
        }
        if self.name == "maybe":
            return f"{self.inner.spoken()} that may be absent"
        return special.get(self) or with_article(str(self))


NUMBER, FLAG, TEXT, SPACE, PIECE = map(Type, ("number", "flag", "text", "space", "piece"))
PLAYER, TERRAIN, DIRECTION, PHASE, REGION, KIND = map(
    Type, ("Player", "Terrain", "Direction", "Phase", "Region", "Kind")
)
# The types of `none`, of `reserve`, and of the items of `[]`.
NONE, RESERVE, UNKNOWN = map(Type, ("(none)", "(reserve)", "(unknown)"))


def article(noun: str) -> str:
    return "an" if re.match("(?!uni|use|eu|one)[aeiou]", noun.lower()) else "a"


def with_article(noun: str) -> str:
    return f"{article(noun)} {noun}"


def counted(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number} {noun}es" if noun.endswith("x") else f"{number} {noun}s"


def list_of(item: Type) -> Type:
    return Type("list", item)


def maybe(item: Type) -> Type:
    return item if item.name == "maybe" or item == NONE else Type("maybe", item)


def from_stored(words: str) -> Type:
    """The type that a Program writes in these words."""
    if words.startswith("list of "):
        return list_of(from_stored(words.removeprefix("list of ")))
    if words.startswith("maybe "):
        return maybe(from_stored(words.removeprefix("maybe ")))
    return Type(words)


def piece_of(family: Family | None) -> Type:
    return Type("piece", family=family)


def kind_of(family: Family | None) -> Type:
    return Type("Kind", family=family)


def accepts(wanted: Type, given: Type) -> bool:
    """Whether a value of one type is, just as it stands, a value of another."""
    if wanted == given or given == UNKNOWN:
        return True
    if wanted.name == "maybe":
        return given == NONE or accepts(wanted.inner, given.inner if given.name == "maybe" else given)
    if wanted.is_list and given.is_list:
        has_no_repeats = given.name == "set" or given.item == UNKNOWN
        return (wanted.name == "list" or has_no_repeats) and accepts(wanted.inner, given.inner)
    return wanted.name == given.name and wanted.item is None and wanted.family is None


def common(one: Type, other: Type) -> Type | None:
    """The narrowest type that accepts both."""
    if accepts(one, other):
        return one
    if accepts(other, one):
        return other
    if NONE in (one, other):
        return maybe(other if one == NONE else one)
    if "maybe" in (one.name, other.name):
        shared = common(*(kind.inner if kind.name == "maybe" else kind for kind in (one, other)))
        return shared and maybe(shared)
    if one.is_list and other.is_list:
        shared = common(one.inner, other.inner)
        return shared and list_of(shared)
    return Type(one.name) if one.name == other.name else None
