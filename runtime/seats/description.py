"""Everything about a scenario that is the same in every game of it, for front ends to draw."""

from collections.abc import Mapping, Sequence

from scnc.runtime.engine.geometry import Geometry
from scnc.runtime.engine.options import option_choices
from scnc.runtime.engine.rules import Rules
from scnc.runtime.forms import Parameter, Usage
from scnc.runtime.records import Json
from scnc.runtime.stored.artwork import PARTS_OF_A_PIXEL, Backdrop, Outline, Picture, Sheet
from scnc.runtime.stored.tables import (
    Action,
    Attribute,
    Board,
    Family,
    Layer,
    NamedValue,
    Places,
    Terrain,
    Trigger,
    Variable,
    is_internal,
)
from scnc.runtime.stored.values import Value


def describe(rules: Rules) -> Json:
    tables, members = rules.tables, rules.members
    players = zip(rules.seat_names[: rules.nobody], tables.colours, strict=True)
    dues = _battle_column(rules, "due#", "number")
    offered = sorted({index for offer in tables.offers for index in offer.actions})
    return {
        "title": tables.title,
        "notes": [{"role": note.role, "text": note.text, "ruling": note.ruling} for note in tables.notes],
        "players": [{"name": name, "colour": colour} for name, colour in players],
        "terrains": describe_terrains(members["Terrain"], tables.terrains),
        **describe_board(tables.board, rules.board.geometry, members),
        "families": [_family(rules, family) for family in tables.families],
        "kinds": [_kind(rules, index, due) for index, due in enumerate(dues)],
        **_box(rules),
        "pictures": [describe_picture(picture) for picture in tables.pictures],
        "enums": {name: list(names) for name, names in members.items()},
        "labels": {name: dict(labels) for name, labels in tables.labels.items()},
        "variables": [
            _stored(rules, variable) | {"keys": list(variable.keys), "range": variable.range and list(variable.range)}
            for variable in tables.variables
            if variable.role == "variable"
        ],
        "options": [_option(rules, variable) for variable in tables.variables if variable.role == "option"],
        "actions": [describe_action(tables.actions[index]) for index in offered],
        "values": [_value(value) for value in rules.values.values()],
        "triggers": [_trigger(rules, trigger) for trigger in tables.triggers],
        "endings": [
            {"name": ending.name, "label": ending.label, "ruling": ending.ruling, "result": ending.result}
            for ending in tables.endings
        ],
    }


def describe_action(action: Action) -> Usage:
    parameters: list[Parameter] = [
        {"name": part.name, "type": part.type, "set": part.is_set, "route": part.movement is not None}
        for part in action.parameters
    ]
    return {"name": action.name, "label": action.label, "parameters": parameters}


def describe_terrains(names: Sequence[str], terrains: Sequence[Terrain]) -> list[Json]:
    """Without the first, which stands for a hole."""
    return [_terrain(name, terrain) for name, terrain in zip(names, terrains, strict=True)][1:]


def _terrain(name: str, terrain: Terrain) -> Json:
    return {
        "name": name,
        "role": terrain.role,
        "colour": terrain.colour,
        "symbol": terrain.symbol,
        "sloping": terrain.sloping,
    }


def describe_picture(picture: Picture) -> Json:
    size = {"width": picture.width, "height": picture.height}
    return {"id": picture.digest, "name": picture.name, "format": picture.format, **size}


def _stored(rules: Rules, entry: Variable | Attribute) -> Json:
    default = rules.notation.plain((), entry.type, entry.initial)
    return {"name": entry.name, "label": entry.label, "type": entry.type, "secret": entry.secret, "default": default}


def _option(rules: Rules, option: Variable) -> Json:
    bounds = None if option.range is None else list(option.range)
    return _stored(rules, option) | {"ruling": option.ruling, "range": bounds, "choices": option_choices(rules, option)}


def _value(value: NamedValue) -> Json:
    parameters = [{"name": parameter.name, "type": parameter.type} for parameter in value.parameters]
    return {
        "name": value.name,
        "label": value.label,
        "type": value.type,
        "in_rules": value.in_rules,
        "parameters": parameters,
    }


def _trigger(rules: Rules, trigger: Trigger) -> Json:
    file, line, column = rules.place(trigger.position)
    words = {"name": trigger.name, "label": trigger.label, "text": trigger.text, "ending": trigger.ending}
    return {**words, "file": file, "line": line, "column": column}


def _family(rules: Rules, family: Family) -> Json:
    attributes = [_stored(rules, field) for field in family.fields if not is_internal(field.name)]
    shown = {"show": list(family.show), "step_word": family.step_word, "can_be_spent": family.spent is not None}
    return {"name": family.name, "label": family.label, **shown, "attributes": attributes}


def _kind(rules: Rules, index: int, due: Value) -> Json:
    kind = rules.tables.kinds[index]
    return {
        "name": rules.members["Kind"][index],
        "family": rules.family(index).name,
        "counters": kind.counters,
        "symbol": kind.symbol,
        "title": kind.title,
        "text": kind.text,
        "side": rules.notation.plain((), "Player", kind.side),
        "due": due or None,
        "picture": kind.picture,
        "steps": [dict(side) for side in rules.sides[index]],
        "attributes": {
            column.name: rules.notation.plain((), column.type, column.values[index])
            for column in rules.tables.columns
            if column.family == kind.family and not is_internal(column.name)
        },
    }


def _battle_column(rules: Rules, name: str, type: str) -> list[Value]:
    """What each kind's row of the order of battle says, or None."""
    by_family = {one.family: one.values for one in rules.tables.columns if (one.name, one.type) == (name, type)}
    return [by_family[family][kind] if family in by_family else None for kind, family in enumerate(rules.family_of)]


def _entries(rules: Rules) -> list[Json]:
    """Where units arrive, and the areas in which they are set up. Nothing says which units, since some are hidden."""
    sides = (kind.side for kind in rules.tables.kinds)
    dues, areas = _battle_column(rules, "due#", "number"), _battle_column(rules, "entry#", "list of space")
    found = dict.fromkeys(zip(sides, dues, areas, strict=True))
    plain = rules.notation.plain
    return [
        {"side": plain((), "Player", side), "due": due or None, "spaces": plain((), "list of space", spaces)}
        for side, due, spaces in found
        if isinstance(spaces, tuple) and len(spaces) > (0 if due else 1)
    ]


def _box(rules: Rules) -> Json:
    tables = rules.tables
    return {
        "piles": [
            {
                "name": pile.name,
                "label": pile.label,
                "role": "bag" if pile.discards is None else "deck",
                "family": tables.families[pile.family].name,
            }
            for pile in tables.piles
        ],
        "entries": _entries(rules),
        "dice": [{"name": die.name, "label": die.label, "faces": list(die.faces)} for die in tables.dice],
        "places": [_places(rules, places) for places in tables.places],
        "tracks": [
            {"name": track.name, "label": track.label, "stops": [stop._asdict() for stop in track.stops]}
            for track in tables.tracks
        ],
    }


def _places(rules: Rules, places: Places) -> Json:
    plain = rules.notation.plain
    spaces = [
        {
            "space": plain((), "space", space),
            "title": title or None,
            "values": {column.name: plain((), column.type, column.values[row]) for column in places.columns},
        }
        for row, (space, title) in enumerate(zip(places.spaces, places.titles, strict=True))
    ]
    return {"name": places.name, "label": places.label, "spaces": spaces}


def describe_board(board: Board, geometry: Geometry, members: Mapping[str, Sequence[str]]) -> Json:
    """The printed map, which needs no rules. `members` has the names of each enumeration."""
    name, terrains, regions = geometry.name, members["Terrain"], members["Region"]
    return {
        "layers": [_layer(board, index, geometry, members) for index in range(len(board.layers))],
        "regions": [
            {
                "name": region_name,
                "label": region.label,
                "role": region.role,
                "terrain": terrains[region.terrain] if region.terrain else None,
                "spaces": list(map(name, region.spaces)),
            }
            for region_name, region in zip(regions, board.regions, strict=True)
            if region.role != "layer"
        ],
        "sides": [
            {"terrain": terrains[feature], "atop": name(atop), "below": name(below)}
            for atop, below, feature in board.sides
        ],
        "links": [
            {
                "terrain": terrains[link.kind],
                "from": name(link.origin),
                "to": name(link.target),
                "both": link.both,
                "through": [list(map(name, side)) for side in link.through],
            }
            for link in board.links
        ],
    }


def _layer(board: Board, index: int, geometry: Geometry, members: Mapping[str, Sequence[str]]) -> Json:
    entry, layer, terrains = board.layers[index], geometry.layers[index], members["Terrain"]
    regions = zip(members["Region"], board.regions, strict=True)
    region_of = {space: name for name, region in regions if region.role == "region" for space in region.spaces}
    marks: dict[int, dict[str, None]] = {}
    for number, mark in board.marks:
        marks.setdefault(number, {})[terrains[mark]] = None

    def space(number: int) -> Json:
        column, row = layer.cell(number)
        label = layer.label(number)
        if layer.shape == "boxes":
            box = entry.boxes[column]
            column, row, label = box.x, box.y, box.label or label
        return {
            "name": geometry.name(number),
            "label": label,
            "column": column,
            "row": row,
            "terrain": terrains[board.terrain[number]],
            "elevation": board.elevation[number],
            "region": region_of.get(number),
            "marks": list(marks.get(number, ())),
        }

    return {
        "name": entry.name,
        "label": entry.label,
        "shape": entry.shape,
        "columns": entry.columns,
        "rows": entry.rows,
        "shifted": entry.shifted,
        "numbered": entry.numbered,
        "spaces": list(map(space, geometry.spaces(layer))),
        "framed": entry.framed,
        "sheet": _sheet(entry, entry.sheet, terrains) if entry.sheet else None,
        "picture": _backdrop(entry.backdrop) if entry.backdrop else None,
    }


def _sheet(layer: Layer, sheet: Sheet, terrains: Sequence[str]) -> Json:
    def rings(outline: Outline) -> list[list[list[int]]]:
        return [[[x, y] for x, y in zip(ring[::2], ring[1::2], strict=True)] for ring in outline]

    names = [box.name for box in layer.boxes]
    return {
        "width": sheet.width,
        "height": sheet.height,
        "outlines": dict(zip(names, map(rings, sheet.outlines), strict=True)),
        "borders": [[names[one], names[other]] for one, other in sheet.borders],
        "scenery": [{"terrain": terrains[terrain], "outline": rings(outline)} for terrain, outline in sheet.scenery],
    }


def _backdrop(backdrop: Backdrop) -> Json:
    grid = [part / PARTS_OF_A_PIXEL for part in backdrop.grid]
    return {"id": backdrop.picture, "alone": backdrop.alone, "grid": grid}
