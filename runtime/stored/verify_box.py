"""Checks that a Program's piles, places, tracks and counters refer to things of the types that views expect."""

from scnc.runtime.stored.schema import check_part, need, shape_of
from scnc.runtime.stored.tables import Tables


def check_box(tables: Tables) -> None:
    def is_value(index: int, result: str | None, *parameters: str) -> bool:
        value = tables.values[index]
        return result in (None, value.type) and tuple(parameter.type for parameter in value.parameters) == parameters

    for family in tables.families:
        need(all(is_value(shown.value, None, "piece") for shown in family.shown), "shows a wrong value", family.name)
        need(family.spent is None or is_value(family.spent, "flag", "piece"), "shows a wrong value", family.name)
        counts_steps = any((field.name, field.type) == ("steps_lost#", "number") for field in family.fields)
        need(family.step_word is None or counts_steps, "does not count its steps", family.name)
    need(all(1 <= kind.steps <= 100 for kind in tables.kinds), "has an impossible number of steps", "kinds")
    for pile in tables.piles:
        lists = (tables.variables[one] for one in (pile.contents, pile.discards, pile.on_table) if one is not None)
        need(all((one.type, one.keys) == ("list of piece", ()) for one in lists), "is not a list of pieces", pile.name)
    for places in tables.places:
        need(is_value(places.holder, "Player", "space"), "has no holders", places.name)
        need(len(places.titles) == len(places.spaces), "does not match its titles", places.name)
        for column in places.columns:
            shape = shape_of(column.type, tables.enums, tables.board.terrain, 0)
            check_part(column.name, column.values, (shape,) * len(places.spaces))
    for track in tables.tracks:
        has_ends = is_value(track.low, "number") and is_value(track.high, "number")
        has_position = is_value(track.position, "number") or is_value(track.position, "number", "Player")
        need(has_ends and has_position, "is not a track of numbers", track.name)
