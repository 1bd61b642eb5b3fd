"""JSON Schemas of the runtime's records. Objects stay open, since a later release may add fields."""

from scnc.runtime.records import Json

TEXT: Json = {"type": "string"}
NUMBER: Json = {"type": "integer"}
FLAG: Json = {"type": "boolean"}
NOTHING: Json = {"type": "null"}


def ref(name: str) -> Json:
    return {"$ref": f"#/$defs/{name}"}


def maybe(shape: Json) -> Json:
    return {"anyOf": [shape, NOTHING]}


def list_of(shape: Json) -> Json:
    return {"type": "array", "items": shape}


def map_of(shape: Json) -> Json:
    return {"type": "object", "additionalProperties": shape}


def one_of(*words: str) -> Json:
    return {"type": "string", "enum": list(words)}


def record(optional: Json | None = None, /, **fields: Json) -> Json:
    return {"type": "object", "properties": fields | (optional or {}), "required": list(fields)}


NAMES, VALUE = list_of(TEXT), ref("Value")
PLACE = {"file": TEXT, "line": NUMBER, "column": NUMBER}
STATUS = {"players": NAMES, "to_act": NAMES, "over": FLAG, "outcome": maybe(ref("Outcome"))}
_STORED = {"name": TEXT, "label": TEXT, "type": TEXT, "secret": FLAG, "default": VALUE}

_PLAY = {
    "Value": {"anyOf": [TEXT, NUMBER, FLAG, NOTHING, list_of(VALUE)]},
    "Action": record(text=TEXT, name=TEXT, words=NAMES),
    "Usage": record(
        {"dice": NUMBER, "sides": NUMBER, "faces": NAMES, "withdraws": FLAG},
        name=TEXT,
        label=TEXT,
        parameters=list_of(record(name=TEXT, type=TEXT, set=FLAG, route=FLAG)),
    ),
    "Decision": record(player=TEXT, prompt=TEXT, actions=list_of(ref("Usage")), sealed=FLAG, secret=FLAG),
    "Reason": record(label=TEXT, ruling=FLAG, **{name: maybe(shape) for name, shape in PLACE.items()}),
    "Event": record(kind=TEXT, text=TEXT, data=map_of(VALUE)),
    "Step": record(
        effect=one_of("base", "set", "times", "add", "at least", "at most", "forbid", "waive"),
        amount=VALUE,
        reason=ref("Reason"),
        parts=list_of(ref("Explanation")),
    ),
    "Explanation": record(question=TEXT, value=VALUE, steps=list_of(ref("Step"))),
    "Outcome": record(
        ending=TEXT,
        label=TEXT,
        result=one_of("victory", "draw", "defeat"),
        winners=NAMES,
        points=map_of(NUMBER),
        endings=map_of(TEXT),
    ),
    "Piece": record(
        {"title": TEXT, "steps": NUMBER, "steps_left": NUMBER, "face": map_of(VALUE), "spent": FLAG, "off_map": FLAG},
        name=TEXT,
        kind=maybe(TEXT),
        family=TEXT,
        owner=maybe(TEXT),
        controller=maybe(TEXT),
        space=maybe(TEXT),
        holder=maybe(TEXT),
        facing=maybe(TEXT),
        hidden=FLAG,
        holds=NUMBER,
        attributes=map_of(VALUE),
    ),
    "Heap": record(count=NUMBER, pieces=NAMES),
    "Pile": record(
        {"discards": ref("Heap"), "in_play": ref("Heap"), "hands": map_of(ref("Heap"))}, name=TEXT, pile=ref("Heap")
    ),
    "Track": record(name=TEXT, low=NUMBER, high=NUMBER, markers=list_of(record(player=maybe(TEXT), at=NUMBER))),
    "View": record(
        player=maybe(TEXT),
        active=maybe(TEXT),
        phase=maybe(TEXT),
        outer_phase=maybe(TEXT),
        waiting_for=NAMES,
        orders=NAMES,
        points=map_of(NUMBER),
        pieces=list_of(ref("Piece")),
        piles=list_of(ref("Pile")),
        holders=map_of(maybe(TEXT)),
        tracks=list_of(ref("Track")),
        variables=map_of({"anyOf": [VALUE, list_of(record(key=list_of(VALUE), value=VALUE))]}),
        options=map_of(VALUE),
        changes=list_of(
            record(change=one_of("terrain", "mark", "side", "link"), present=FLAG, terrain=TEXT, spaces=NAMES)
        ),
        outcome=maybe(ref("Outcome")),
    ),
}

_SCENARIO = {
    "Diagnostic": record(
        severity=one_of("error", "warning", "note"),
        code=TEXT,
        message=TEXT,
        help=maybe(TEXT),
        related=list_of(record(message=TEXT, **PLACE)),
        **PLACE,
    ),
    "Space": record(
        name=TEXT,
        label=TEXT,
        column=NUMBER,
        row=NUMBER,
        terrain=TEXT,
        elevation=NUMBER,
        region=maybe(TEXT),
        marks=NAMES,
    ),
    "Layer": record(
        name=TEXT,
        label=TEXT,
        shape=one_of("flat", "pointy", "boxes"),
        columns=NUMBER,
        rows=NUMBER,
        shifted=NUMBER,
        numbered=FLAG,
        spaces=list_of(ref("Space")),
        framed=FLAG,
        sheet=maybe(ref("Sheet")),
        picture=maybe(record(id=TEXT, alone=FLAG, grid=list_of({"type": "number"}))),
    ),
    "Outline": list_of(list_of(list_of(NUMBER))),
    "Sheet": record(
        width=NUMBER,
        height=NUMBER,
        outlines=map_of(ref("Outline")),
        borders=list_of(NAMES),
        scenery=list_of(record(terrain=TEXT, outline=ref("Outline"))),
    ),
    "Family": record(
        name=TEXT,
        label=TEXT,
        show=NAMES,
        step_word=maybe(TEXT),
        can_be_spent=FLAG,
        attributes=list_of(record(**_STORED)),
    ),
    "Kind": record(
        name=TEXT,
        family=TEXT,
        counters=maybe(NUMBER),
        symbol=maybe(TEXT),
        title=maybe(TEXT),
        text=maybe(TEXT),
        side=maybe(TEXT),
        due=maybe(NUMBER),
        picture=maybe(TEXT),
        steps=list_of(map_of(VALUE)),
        attributes=map_of(VALUE),
    ),
    "Place": record(space=TEXT, title=maybe(TEXT), values=map_of(VALUE)),
    "Description": record(
        title=TEXT,
        notes=list_of(record(role=TEXT, text=TEXT, ruling=FLAG)),
        players=list_of(record(name=TEXT, colour=maybe(TEXT))),
        terrains=list_of(record(name=TEXT, role=TEXT, colour=maybe(TEXT), symbol=maybe(TEXT), sloping=FLAG)),
        layers=list_of(ref("Layer")),
        regions=list_of(record(name=TEXT, label=TEXT, role=TEXT, terrain=maybe(TEXT), spaces=NAMES)),
        sides=list_of(record(terrain=TEXT, atop=TEXT, below=TEXT)),
        links=list_of(record(terrain=TEXT, to=TEXT, both=FLAG, through=list_of(NAMES), **{"from": TEXT})),
        families=list_of(ref("Family")),
        kinds=list_of(ref("Kind")),
        piles=list_of(record(name=TEXT, label=TEXT, role=one_of("deck", "bag"), family=TEXT)),
        entries=list_of(record(side=maybe(TEXT), due=maybe(NUMBER), spaces=NAMES)),
        pictures=list_of(record(id=TEXT, name=TEXT, format=one_of("png", "jpeg", "svg"), width=NUMBER, height=NUMBER)),
        dice=list_of(record(name=TEXT, label=TEXT, faces=NAMES)),
        places=list_of(record(name=TEXT, label=TEXT, spaces=list_of(ref("Place")))),
        tracks=list_of(record(name=TEXT, label=TEXT, stops=list_of(record(first=NUMBER, last=NUMBER, title=TEXT)))),
        enums=map_of(NAMES),
        labels=map_of(map_of(TEXT)),
        variables=list_of(record(keys=NAMES, range=maybe(list_of(NUMBER)), **_STORED)),
        options=list_of(record(ruling=FLAG, range=maybe(list_of(NUMBER)), choices=maybe(list_of(VALUE)), **_STORED)),
        actions=list_of(ref("Usage")),
        values=list_of(
            record(name=TEXT, label=TEXT, type=TEXT, in_rules=FLAG, parameters=list_of(record(name=TEXT, type=TEXT)))
        ),
        endings=list_of(record(name=TEXT, label=TEXT, ruling=FLAG, result=TEXT)),
        triggers=list_of(record(name=maybe(TEXT), label=TEXT, text=TEXT, ending=maybe(TEXT), **PLACE)),
    ),
}

RECORDS: dict[str, Json] = _PLAY | _SCENARIO
