"""Everything about a scenario that is the same in every game of it, for front ends to draw."""

from typing import Any

from scnc.runtime.engine.options import option_choices
from scnc.runtime.engine.rules import Rules
from scnc.runtime.records import Json


def describe(rules: Rules) -> Json:
    data, members = rules.data, rules.members
    players = members["Player"][: rules.nobody]
    terrains = [{"name": name} | entry for name, entry in zip(members["Terrain"], data["terrains"], strict=True)]
    offered = sorted({index for offer in data["offers"] for index in offer["actions"]})
    return {
        "title": data["title"],
        "notes": [dict(note) for note in data["notes"]],
        "players": [{"name": name, "colour": colour} for name, colour in zip(players, data["colours"], strict=True)],
        "terrains": terrains[1:],  # The first stands for a hole.
        **_board(rules),
        "families": [_family(rules, family) for family in data["families"]],
        "kinds": [_kind(rules, index) for index in range(len(rules.kinds))],
        "enums": {name: list(names) for name, names in members.items()},
        "labels": {name: dict(labels) for name, labels in data["labels"].items()},
        "variables": [
            _stored(rules, entry) | {"keys": list(entry["keys"])}
            for entry in data["variables"]
            if entry["role"] == "variable"
        ],
        "options": [
            _stored(rules, entry)
            | {"ruling": entry["ruling"], "range": entry["range"] and list(entry["range"])}
            | {"choices": option_choices(rules, entry)}
            for entry in data["variables"]
            if entry["role"] == "option"
        ],
        "actions": [describe_action(data["actions"][index]) for index in offered],
        "values": [
            {
                "name": entry["name"],
                "label": entry["label"],
                "type": entry["type"],
                "in_rules": entry["in_rules"],
                "parameters": [{"name": name, "type": kind} for name, kind, _ in entry["parameters"]],
            }
            for entry in rules.values.values()
        ],
        "triggers": [
            {key: entry[key] for key in ("name", "label", "text", "ending")}
            | dict(zip(("file", "line", "column"), rules.place(entry["position"]), strict=True))
            for entry in data["triggers"]
        ],
        "endings": [dict(ending) for ending in data["endings"]],
    }


def describe_action(entry: Json) -> Json:
    parameters = [
        {"name": part["name"], "type": part["type"], "set": part["set"], "route": part["movement"] is not None}
        for part in entry["parameters"]
    ]
    return {"name": entry["name"], "label": entry["label"], "parameters": parameters}


def _stored(rules: Rules, entry: Json) -> Json:
    default = rules.notation.plain(None, entry["type"], entry["initial"])
    return {key: entry[key] for key in ("name", "label", "type", "secret")} | {"default": default}


def _family(rules: Rules, family: Json) -> Json:
    attributes = [_stored(rules, field) for field in family["fields"]]
    return {"name": family["name"], "label": family["label"], "show": list(family["show"]), "attributes": attributes}


def _kind(rules: Rules, index: int) -> Json:
    kind = rules.kinds[index]
    return {
        "name": rules.members["Kind"][index],
        "family": rules.data["families"][kind["family"]]["name"],
        "counters": kind["counters"],
        "symbol": kind["symbol"],
        "attributes": {
            column["name"]: rules.notation.plain(None, column["type"], column["values"][index])
            for column in rules.data["columns"]
            if column["family"] == kind["family"]
        },
    }


def _board(rules: Rules) -> Json:
    board, name = rules.data["board"], rules.board.geometry.name
    terrains, regions = rules.members["Terrain"], rules.members["Region"]
    return {
        "layers": [_layer(rules, index) for index in range(len(board["layers"]))],
        "regions": [
            {
                "name": region_name,
                "label": region["label"],
                "role": region["role"],
                "terrain": terrains[region["terrain"]] if region["terrain"] else None,
                "spaces": list(map(name, region["spaces"])),
            }
            for region_name, region in zip(regions, board["regions"], strict=True)
            if region["role"] != "layer"
        ],
        "sides": [
            {"terrain": terrains[feature], "atop": name(atop), "below": name(below)}
            for atop, below, feature in board["sides"]
        ],
        "links": [
            {
                "terrain": terrains[link["kind"]],
                "from": name(link["from"]),
                "to": name(link["to"]),
                "both": link["both"],
                "through": [list(map(name, side)) for side in link["through"]],
            }
            for link in board["links"]
        ],
    }


def _layer(rules: Rules, index: int) -> Json:
    entry, geometry = rules.data["board"]["layers"][index], rules.board.geometry
    layer, terrains = geometry.layers[index], rules.members["Terrain"]

    def space(number: int) -> Json:
        column, row = layer.cell(number)
        label: Any = layer.label(number)
        if layer.shape == "boxes":
            box = entry["boxes"][column]
            column, row, label = box["x"], box["y"], box["label"] or label
        region = rules.tables["REGION_OF"][number]
        return {
            "name": geometry.name(number),
            "label": label,
            "column": column,
            "row": row,
            "terrain": terrains[rules.board.terrain[number]],
            "elevation": rules.data["board"]["elevation"][number],
            "region": None if region == entry["region"] else rules.members["Region"][region],
            "marks": [terrains[mark] for mark in rules.board.marks.get(number, ())],
        }

    shape = {key: entry[key] for key in ("name", "label", "shape", "columns", "rows", "shifted", "numbered")}
    return shape | {"spaces": list(map(space, geometry.spaces(layer)))}
