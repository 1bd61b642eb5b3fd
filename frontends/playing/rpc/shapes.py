"""Pieces of JSON Schema. Objects stay open, since a later release may add fields."""

from scnc.runtime.records import Json

TEXT: Json = {"type": "string"}
NUMBER: Json = {"type": "integer"}
REAL: Json = {"type": "number"}
NOTHING: Json = {"type": "null"}


def ref(name: str) -> Json:
    return {"$ref": f"#/$defs/{name}"}


def maybe(shape: Json) -> Json:
    return {"anyOf": [shape, NOTHING]}


def list_of(shape: Json) -> Json:
    return {"type": "array", "items": shape}


def one_of(*words: str) -> Json:
    return {"type": "string", "enum": list(words)}


def record(optional: Json | None = None, /, **fields: Json) -> Json:
    return {"type": "object", "properties": fields | (optional or {}), "required": list(fields)}
