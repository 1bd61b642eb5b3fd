"""Checks that stored JSON has the expected shape, and says where it does not."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias, TypeGuard

import attrs

from scnc.runtime.limits import LARGEST_NUMBER


class Damage(Exception):
    """Something is wrong at `path`, which callers extend on the way out."""

    def __init__(self, problem: str, *path: str | int) -> None:
        self.problem = problem
        self.path = path

    def __str__(self) -> str:
        place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in self.path)
        return f"{place.lstrip('.') or 'it'} {self.problem}"


def need(condition: bool, problem: str, *path: str | int) -> None:
    if not condition:
        raise Damage(problem, *path)


@attrs.frozen
class Maybe:
    shape: "Shape"


# An object's fields, `[item]` for a list, a tuple of items, a range of numbers, something optional, or a test.
Shape: TypeAlias = dict[str, "Shape"] | list["Shape"] | tuple["Shape", ...] | range | Maybe | Callable[[object], bool]


def is_number(value: object) -> TypeGuard[int]:
    return type(value) is int and abs(value) <= LARGEST_NUMBER


def is_flag(value: object) -> bool:
    return isinstance(value, bool)


def is_text(value: object) -> TypeGuard[str]:
    # Half a surrogate pair can be written in JSON, but cannot be printed or saved again.
    return isinstance(value, str) and (value.isascii() or not any("\ud800" <= char <= "\udfff" for char in value))


def anything(value: object) -> bool:
    return True


def one_of(*choices: object) -> Callable[[object], bool]:
    return lambda value: any(type(value) is type(choice) and value == choice for choice in choices)


def as_object(value: object) -> Mapping[str, object]:
    if not isinstance(value, dict):
        raise Damage("should be an object")
    return value


def as_list(value: object, length: int | None = None) -> Sequence[object]:
    if isinstance(value, list | tuple) and length in (None, len(value)):
        return value
    raise Damage("should be a list" if length is None else f"should be a list of {length}")


def as_index(value: object, allowed: range) -> int:
    if type(value) is not int or value not in allowed:
        raise Damage("is out of range")
    return value


def check(value: object, shape: Shape) -> None:
    if isinstance(shape, range):
        as_index(value, shape)
    elif callable(shape):
        if not shape(value):
            raise Damage("has an impossible value")
    elif isinstance(shape, Maybe):
        if value is not None:
            check(value, shape.shape)
    elif isinstance(shape, list):
        for place, item in enumerate(as_list(value)):
            check_part(place, item, shape[0])
    elif isinstance(shape, tuple):
        for place, item in enumerate(as_list(value, len(shape))):
            check_part(place, item, shape[place])
    else:
        fields = as_object(value)
        for field, inner in shape.items():
            need(field in fields, "is missing", field)
            check_part(field, fields[field], inner)


def check_part(place: str | int, value: object, shape: Shape) -> None:
    try:
        check(value, shape)
    except Damage as damage:
        damage.path = (place, *damage.path)
        raise


def fits(value: object, shape: Shape) -> bool:
    try:
        check(value, shape)
    except Damage:
        return False
    return True


def shape_of(kind: str, members: Mapping[str, Sequence[str]], terrain: Sequence[int], pieces: int) -> Shape:
    """The shape of a value whose type is written as in a Program, such as "list of maybe piece"."""
    if kind.startswith("list of "):
        return [shape_of(kind.removeprefix("list of "), members, terrain, pieces)]
    if kind.startswith("maybe "):
        return Maybe(shape_of(kind.removeprefix("maybe "), members, terrain, pieces))
    if kind == "space":
        return lambda space: type(space) is int and 0 <= space < len(terrain) and (space == 0 or terrain[space] != 0)
    simple: dict[str, Shape] = {"number": is_number, "flag": is_flag, "text": is_text, "piece": range(pieces)}
    return simple[kind] if kind in simple else range(len(members[kind]))
