"""Checks a Program before any code is built from it: every table, index, arity and jump, and no recursion."""

import re
from collections.abc import Mapping, Sequence
from typing import cast

from scnc.runtime.errors import FormatError
from scnc.runtime.limits import LARGEST_NUMBER, Limits
from scnc.runtime.stored.artwork import LARGEST_SHEET
from scnc.runtime.stored.codec import read_checked
from scnc.runtime.stored.pictures import DIGEST_LENGTH
from scnc.runtime.stored.schema import (
    Damage,
    Maybe,
    Shape,
    anything,
    as_list,
    as_object,
    check,
    check_part,
    is_number,
    is_text,
    need,
    shape_of,
)
from scnc.runtime.stored.tables import Attribute, Board, Tables, Variable
from scnc.runtime.stored.values import ACTION_MESSAGE, DIRECTIONS, FIXED_SEATS, FIXED_VARIABLES
from scnc.runtime.stored.verify_box import check_box
from scnc.runtime.stored.verify_code import SLOTS, check_code

_INDEXED_TABLES = (
    "files", "positions", "clauses", "messages", "families", "columns", "variables", "functions", "procedures",
    "movements", "actions", "offers", "endings", "values", "kinds",
)  # fmt: skip
_REQUIRED_ENUMS = ("Player", "Terrain", "Direction", "Phase", "Region", "Kind")


def verified(stored: Mapping[str, object], limits: Limits) -> Tables:
    """The tables of a stranger's Program. Raises FormatError for anything wrong."""
    try:
        check(stored, dict.fromkeys(_INDEXED_TABLES, _is_list))
        indexes = {table: range(len(as_list(stored[table]))) for table in _INDEXED_TABLES}
        tables = read_checked(Tables, stored, {**indexes, **_shapes(stored, limits)})
        _check_names(tables, limits)
        _check_board(tables.board, len(tables.enums["Region"]), limits)
        _check_messages(tables)
        _check_constants(tables)
        check_box(tables)
        check_code(tables, indexes, limits)
    except Damage as damage:
        raise FormatError(f"this program is damaged: {damage}") from None
    except RecursionError:
        raise FormatError("this program is damaged: it nests too deeply") from None
    return tables


def _is_list(value: object) -> bool:
    as_list(value)
    return True


def _is_word(value: object) -> bool:
    return is_text(value) and re.fullmatch(r"[^\s,()\[\]]+", value) is not None


def _is_ring(value: object) -> bool:
    ring = as_list(value)
    is_on_sheet = all(type(part) is int and abs(part) <= LARGEST_SHEET for part in ring)
    return is_on_sheet and len(ring) >= 6 and len(ring) % 2 == 0


def _shapes(stored: Mapping[str, object], limits: Limits) -> dict[str, Shape]:
    """What the words in the annotations of `tables` demand. Some depend on the enumerations and the terrain."""
    check(stored, {"enums": dict.fromkeys(_REQUIRED_ENUMS, _is_list), "board": {"terrain": _is_list}})
    enums = cast("Mapping[str, Sequence[str]]", stored["enums"])
    terrain = cast("Sequence[int]", as_object(stored["board"])["terrain"])

    def is_type(value: object) -> bool:
        if not is_text(value):
            return False
        base = re.sub("^(list of |maybe ){0,20}", "", value)
        return base in ("number", "flag", "text", "space", "piece") or base in enums

    return {
        "word": _is_word,
        "type": is_type,
        "code": [anything],  # `check_code` looks inside.
        "slot": SLOTS,
        "parts of a point": SLOTS[1:],
        "words or a hole": lambda part: is_text(part) or is_number(part),
        "columns of a layer": range(limits.spaces + 1),
        "rows of a layer": range(1, limits.spaces + 1),
        "parity": range(2),
        "digest": lambda digest: is_text(digest) and re.fullmatch(f"[0-9a-f]{{{DIGEST_LENGTH}}}", digest) is not None,
        "length": range(1, LARGEST_NUMBER),
        "outline": [_is_ring],
        **{kind: shape_of(kind, enums, terrain, 0) for kind in ("space", "Terrain", "Region", "Player")},
    }


def _check_names(tables: Tables, limits: Limits) -> None:
    enums = tables.enums
    players = len(enums["Player"]) - len(FIXED_SEATS)
    need(enums["Player"][-len(FIXED_SEATS) :] == FIXED_SEATS, "lacks the fixed seats", "enums")
    need(players <= limits.players, "has too many players", "enums")
    need(enums["Direction"] == DIRECTIONS and bool(enums["Phase"]), "is incomplete", "enums")
    need(len(tables.kinds) == len(enums["Kind"]), "does not match the kinds' names", "kinds")
    need(len(tables.terrains) == len(enums["Terrain"]), "does not match their names", "terrains")
    need(len(tables.colours) == players, "does not match the players", "colours")
    first = tuple((variable.type, *variable.keys) for variable in tables.variables[: len(FIXED_VARIABLES)])
    need(first == FIXED_VARIABLES, "lacks the fixed ones", "variables")


def _check_board(board: Board, regions: int, limits: Limits) -> None:
    spaces = sum(layer.columns * layer.rows for layer in board.layers)
    need(spaces <= limits.spaces, f"has more than {limits.spaces:,} spaces", "board")
    need(spaces + 1 == len(board.terrain) == len(board.elevation), "has the wrong size", "board")
    for layer in board.layers:
        if layer.shape == "boxes":
            need((layer.columns, layer.rows) == (len(layer.boxes), 1), "has the wrong number of boxes", "board")
        if sheet := layer.sheet:
            need(len(sheet.outlines) == len(layer.boxes) > 0 and all(sheet.outlines), "lacks an outline", "board")
            need(
                all(0 <= one < other < len(layer.boxes) for one, other in sheet.borders), "has a wrong border", "board"
            )
    need(len(board.regions) == regions, f"should be a list of {regions}", "board", "regions")
    need(regions > 0, "has no regions", "board")


def _check_messages(tables: Tables) -> None:
    fields = tables.messages[ACTION_MESSAGE].fields if tables.messages else ()
    need([field.type for field in fields] == ["Player", "text"], "lacks the message for actions", "messages")
    for place, message in enumerate(tables.messages):
        holes = range(len(message.fields))
        need(all(isinstance(part, str) or part in holes for part in message.text), "lacks a field", "messages", place)


def _check_constants(tables: Tables) -> None:
    def shape(kind: str) -> Shape:
        return shape_of(kind, tables.enums, tables.board.terrain, 0)

    holders: list[Variable | Attribute] = [*tables.variables]
    for family in tables.families:
        holders += family.fields
    for holder in holders:
        check_part(holder.name, holder.initial, shape(holder.type))
    for variable in tables.variables:
        check_part(variable.name, variable.choices, Maybe([shape(variable.type.removeprefix("list of "))]))
    for column in tables.columns:
        check_part(column.name, column.values, (Maybe(shape(column.type)),) * len(tables.kinds))
