"""Checks that stored JSON has the expected shape, and says where it does not."""

from collections.abc import Callable, Sequence
from typing import Any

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
    shape: Any


def is_number(value: Any) -> bool:
    return type(value) is int and abs(value) <= LARGEST_NUMBER


def is_text(value: Any) -> bool:
    # Half a surrogate pair can be written in JSON, but cannot be printed or saved again.
    return isinstance(value, str) and (value.isascii() or not any("\ud800" <= char <= "\udfff" for char in value))


def anything(value: Any) -> bool:
    return True


def one_of(*choices: Any) -> Callable[[Any], bool]:
    return lambda value: any(type(value) is type(choice) and value == choice for choice in choices)


def check(value: Any, shape: Any) -> None:
    """A shape is a dict of fields, `[item]`, a tuple of items, a range, Maybe, `bool`, or a test."""
    if isinstance(shape, Maybe):
        if value is not None:
            check(value, shape.shape)
    elif isinstance(shape, dict):
        need(isinstance(value, dict), "should be an object")
        for field, inner in shape.items():
            need(field in value, "is missing", field)
            check_part(field, value[field], inner)
    elif isinstance(shape, list | tuple):
        if not isinstance(value, list) or (isinstance(shape, tuple) and len(value) != len(shape)):
            raise Damage("should be a list" + f" of {len(shape)}" * isinstance(shape, tuple))
        for place, item in enumerate(value):
            check_part(place, item, shape[place if isinstance(shape, tuple) else 0])
    elif isinstance(shape, range):
        if type(value) is not int or value not in shape:
            raise Damage("is out of range")
    elif not (isinstance(value, bool) if shape is bool else shape(value)):
        raise Damage("has an impossible value")


def check_part(place: str | int, value: Any, shape: Any) -> None:
    try:
        check(value, shape)
    except Damage as damage:
        damage.path = (place, *damage.path)
        raise


def shape_of(kind: str, members: dict[str, Any], terrain: Sequence[int], pieces: int) -> Any:
    """The shape of a value whose type is written as in a Program, such as "list of maybe piece"."""
    if kind.startswith("list of "):
        return [shape_of(kind.removeprefix("list of "), members, terrain, pieces)]
    if kind.startswith("maybe "):
        return Maybe(shape_of(kind.removeprefix("maybe "), members, terrain, pieces))
    if kind == "space":
        return lambda space: type(space) is int and 0 <= space < len(terrain) and (space == 0 or terrain[space] != 0)
    simple = {"number": is_number, "flag": bool, "text": is_text, "piece": range(pieces)}
    return simple[kind] if kind in simple else range(len(members[kind]))


def frozen(value: Any) -> Any:
    """A JSON value with its lists as tuples, as the State holds them."""
    return tuple(map(frozen, value)) if isinstance(value, list) else value
