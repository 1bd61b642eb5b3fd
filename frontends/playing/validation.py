"""Checks JSON from outside against a JSON Schema.

The libraries that do this need compiled code, which a browser's Python lacks. So this knows only the keywords that our
own schemas use, and a test holds its answers against jsonschema's.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from scnc.runtime.records import Json

# JSON Schema counts 7.0 as an integer, but a float must not get into a game.
_TYPES: Mapping[str, tuple[type, ...]] = {
    "null": (type(None),),
    "boolean": (bool,),
    "integer": (int,),
    "number": (int, float),
    "string": (str,),
    "array": (list,),
    "object": (dict,),
}
_RULES = {"description", "type", "enum", "minimum", "maximum", "pattern", "minItems", "maxItems", "required"}
_HOLDING_A_SCHEMA = {"not", "if", "then", "else", "items", "propertyNames", "additionalProperties"}


class _Misfit(NamedTuple):
    place: str
    schema: Json | None  # None for a field that is missing.


class Shape:
    def __init__(self, schema: Json) -> None:
        _require_known_keywords(schema)
        self.schema = schema

    def fits(self, value: object) -> bool:
        return _fits(self.schema, value)

    def problem(self, value: object) -> str | None:
        """Where a value first goes wrong, and how. Each part of the schema must have a `description` of what fits."""
        misfit = next(_misfits(self.schema, value, ""), None)
        if misfit is None:
            return None
        place = misfit.place.removeprefix(".") or "it"
        return f"{place} should be {misfit.schema['description']}" if misfit.schema else f"{place} is missing"


def _require_known_keywords(schema: Json) -> None:
    """To pass one over would let anything through."""
    if unknown := schema.keys() - _RULES - _HOLDING_A_SCHEMA - {"anyOf", "properties"}:
        raise NotImplementedError(f"Shape does not know the keywords {sorted(unknown)}")
    single = [schema[keyword] for keyword in _HOLDING_A_SCHEMA & schema.keys()]
    for inner in (*single, *schema.get("anyOf", ()), *schema.get("properties", {}).values()):
        _require_known_keywords(inner)


def _fits(schema: Json, value: object) -> bool:
    return next(_misfits(schema, value, ""), None) is None


def _misfits(schema: Json, value: object, place: str) -> Iterator[_Misfit]:
    """It goes only as deep as the schema does, however deeply the value is nested."""
    if not (_is_allowed(schema, value) and _is_within_bounds(schema, value)):
        yield _Misfit(place, schema)
    if "if" in schema:
        yield from _misfits(schema.get("then" if _fits(schema["if"], value) else "else", {}), value, place)
    if isinstance(value, list) and "items" in schema:
        for index, item in enumerate(value):
            yield from _misfits(schema["items"], item, f"{place}[{index}]")
    if isinstance(value, dict):
        yield from _misfit_fields(schema, value, place)


def _misfit_fields(schema: Json, value: Json, place: str) -> Iterator[_Misfit]:
    yield from (_Misfit(f"{place}.{name}", None) for name in schema.get("required", ()) if name not in value)
    for name, field in value.items():
        yield from _misfits(schema.get("propertyNames", {}), name, place)
        if inner := schema.get("properties", {}).get(name, schema.get("additionalProperties")):
            yield from _misfits(inner, field, f"{place}.{name}")


def _is_allowed(schema: Json, value: object) -> bool:
    names = schema.get("type", list(_TYPES))
    if not any(type(value) in _TYPES[name] for name in ([names] if isinstance(names, str) else names)):
        return False
    if "enum" in schema and not any(type(member) is type(value) and member == value for member in schema["enum"]):
        return False
    if "anyOf" in schema and not any(_fits(inner, value) for inner in schema["anyOf"]):
        return False
    return not ("not" in schema and _fits(schema["not"], value))


def _is_within_bounds(schema: Json, value: object) -> bool:
    if isinstance(value, str):
        return re.search(schema.get("pattern", ""), value) is not None
    if isinstance(value, list):
        return bool(schema.get("minItems", 0) <= len(value) <= schema.get("maxItems", len(value)))
    if isinstance(value, int | float) and not isinstance(value, bool):
        return bool(schema.get("minimum", value) <= value <= schema.get("maximum", value))
    return True
