"""How one view differs from another, as changes that a front end can show and that JSON Patch can apply."""

import copy
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, cast

from scnc.runtime.forms import Change, View
from scnc.runtime.records import Json

_Path = tuple[str | int, ...]
_ABSENT = object()


def whole(view: View) -> Change:
    return {"kind": "view", "op": "replace", "path": "", "value": view}


def between(before: View, after: View) -> list[Change]:
    old, new = cast("Json", before), cast("Json", after)
    changed = (field for field in new if old[field] != new[field])
    return [change for field in changed for change in _of_field(field, old[field], new[field])]


def patched(view: View | None, changes: Iterable[Change]) -> View:
    """The view after some changes from `Game.news`. The one that is given is left as it was."""
    for change in changes:
        steps = [step.replace("~1", "/").replace("~0", "~") for step in change["path"].split("/")[1:]]
        if steps and view is None:
            raise ValueError("these changes need the view that they follow")
        view = _patched(view, steps, change)
    if view is None:
        raise ValueError("there is neither a view nor a change that gives one")
    return view


def _patched(part: Any, steps: Sequence[str], change: Change) -> Any:
    if not steps:
        return change["value"]
    part = copy.copy(part)
    step: Any = int(steps[0]) if isinstance(part, list) else steps[0]
    if len(steps) > 1:
        part[step] = _patched(part[step], steps[1:], change)
    elif change["op"] == "remove":
        del part[step]
    elif change["op"] == "add" and isinstance(part, list):
        part.insert(step, change["value"])
    else:
        part[step] = change["value"]
    return part


def _change(kind: str, path: _Path, was: object, value: object, **about: str) -> Change:
    op = "add" if was is _ABSENT else "remove" if value is _ABSENT else "replace"
    pointer = "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in path)
    values = {name: one for name, one in (("value", value), ("was", was)) if one is not _ABSENT}
    return cast("Change", {"kind": kind, **about, "op": op, "path": pointer, **values})


def _differing(old: Json, new: Json) -> Iterator[tuple[str, Any, Any]]:
    for name in old | new:
        was, value = old.get(name, _ABSENT), new.get(name, _ABSENT)
        if was != value:
            yield name, was, value


def _aligned(old: list[Json], new: list[Json], identity: Callable[[Json], str]) -> Iterator[tuple[int, Any, Any]]:
    """The edits that turn one list into another, each with its index at that moment, and the item before and after."""
    places = {identity(item): index for index, item in enumerate(old)}
    kept: dict[int, int] = {}  # The old place, by the new. An item that is out of order goes, and comes again.
    last = -1
    for index, item in enumerate(new):
        if (place := places.get(identity(item), -1)) > last:
            kept[index] = last = place
    for place in sorted(set(range(len(old))) - set(kept.values()), reverse=True):
        yield place, old[place], _ABSENT
    for index, item in enumerate(new):
        was = old[kept[index]] if index in kept else _ABSENT
        if was != item:
            yield index, was, item


def _name(item: Json) -> str:
    return str(item["name"])


def _of_field(field: str, old: Any, new: Any) -> Iterator[Change]:
    match field:
        case "pieces":
            for index, was, piece in _aligned(old, new, _name):
                yield from _of_piece((field, index), was, piece)
        case "variables":
            for name, was, value in _differing(old, new):
                yield from _of_variable(name, was, value)
        case "changes":
            for index, was, feature in _aligned(old, new, json.dumps):
                yield _change("feature", (field, index), was, feature)
        case "points":
            for player, was, points in _differing(old, new):
                yield _change("points", (field, player), was, points, player=player)
        case "holders":
            for space, was, holder in _differing(old, new):
                yield _change("holder", (field, space), was, holder, space=space)
        case "piles" | "tracks":
            for index, was, item in _aligned(old, new, _name):
                yield _change(field.removesuffix("s"), (field, index), was, item, name=_name(item))
        case _:
            yield _change("status", (field,), old, new, name=field)


def _of_piece(path: _Path, old: Any, new: Any) -> Iterator[Change]:
    piece = _name(old if new is _ABSENT else new)
    if old is _ABSENT or new is _ABSENT:
        yield _change("piece", path, old, new, piece=piece)
        return
    for field, before, after in _differing(old, new):
        if field != "attributes":
            yield _change("counter", (*path, field), before, after, piece=piece, name=field)
            continue
        for name, was, value in _differing(before, after):
            yield _change("attribute", (*path, field, name), was, value, piece=piece, name=name)


def _of_variable(name: str, old: Any, new: Any) -> Iterator[Change]:
    has_keys = any(isinstance(side, list) and side and isinstance(side[0], dict) for side in (old, new))
    if not has_keys:
        yield _change("variable", ("variables", name), old, new, name=name)
        return
    for index, was, entry in _aligned(old, new, lambda entry: json.dumps(entry["key"])):
        yield _change("entry", ("variables", name, index), was, entry, name=name)
