"""Writes the part of the package that follows from the protocol's schema: its types, and its table of methods."""

import json
import re
from collections.abc import Iterator, Mapping

from scnc.runtime.records import Json

_HEADING = "// Made from `scnc serve --schema`. Do not edit.\n\n"
_SIMPLE = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"}
_MESSAGES = ("Request", "Response", "Error")
# The handles by which a method of the protocol becomes a method of each class.
_HANDLES = {"Game": ("game", "handle"), "Program": ("program", "handle")}


def declarations(schema: Json) -> str:
    """protocol.d.ts"""
    definitions = schema["$defs"]
    records = (name for name in definitions if "." not in name and name not in _MESSAGES)
    parts = [_declaration(name, definitions[name]) for name in records]
    calls = (
        f"  {name}: {{ params: {_type(params, '  ')}; result: {_type(result, '  ')} }};\n"
        for name, params, result in _methods(schema)
    )
    parts.append(f"/** For `call`. */\nexport interface Calls {{\n{''.join(calls)}}}\n")
    for owner in _HANDLES:
        signatures = "".join(_signature(*method) for method in _methods_of(owner, schema))
        parts.append(f"export interface {owner}Methods {{\n{signatures}}}\n")
    return _HEADING + "\n".join(parts)


def table(schema: Json) -> str:
    """methods.js, which has each class's methods with their names in the protocol and their parameters."""
    lines = []
    for owner in _HANDLES:
        methods = {_camel(name): [name, *params["properties"]] for name, params, _ in _methods_of(owner, schema)}
        lines.append(f"export const {owner.upper()}_METHODS = {json.dumps(methods)};\n")
    return _HEADING + "".join(lines)


def _methods(schema: Json) -> Iterator[tuple[str, Json, Json]]:
    definitions = schema["$defs"]
    for name in definitions["Request"]["properties"]["method"]["enum"]:
        yield name, definitions[f"{name}.params"], definitions[f"{name}.result"]


def _methods_of(owner: str, schema: Json) -> Iterator[tuple[str, Json, Json]]:
    """Those that open a game are left to api.js, which wraps its handle."""
    for name, params, result in _methods(schema):
        if next(iter(params["properties"]), None) in _HANDLES[owner] and _type(result, "") != "Opened":
            yield name, params, result


def _camel(name: str) -> str:
    return re.sub("_(.)", lambda letter: letter[1].upper(), name)


def _signature(name: str, params: Json, result: Json) -> str:
    _, *given = params["properties"].items()
    listed = ", ".join(f"{part}{_optional(part, params)}: {_type(shape, '  ')}" for part, shape in given)
    return f"{_comment(params, '  ')}  {_camel(name)}({listed}): Promise<{_type(result, '  ')}>;\n"


def _declaration(name: str, shape: Json) -> str:
    if "properties" in shape:
        return f"{_comment(shape, '')}export interface {name} {_type(shape, '')}\n"
    return f"{_comment(shape, '')}export type {name} = {_type(shape, '')};\n"


def _comment(shape: Mapping[str, object], indent: str) -> str:
    return f"{indent}/** {shape['description']} */\n" if shape.get("description") else ""


def _optional(name: str, record: Json) -> str:
    return "" if name in record["required"] else "?"


def _type(shape: Json, indent: str) -> str:
    if "$ref" in shape:
        return str(shape["$ref"]).rpartition("/")[2]
    if "enum" in shape:
        return " | ".join(map(json.dumps, shape["enum"]))
    if "anyOf" in shape:
        return " | ".join(_type(member, indent) for member in shape["anyOf"])
    if shape["type"] == "array":
        item = _type(shape["items"], indent)
        return f"{item}[]" if re.fullmatch(r"[\w\[\]]+", item) else f"Array<{item}>"
    if shape["type"] == "object":
        return _object(shape, indent)
    return _SIMPLE[shape["type"]]


def _object(shape: Json, indent: str) -> str:
    others, inner = shape.get("additionalProperties"), indent + "  "
    rest = f"{{ [name: string]: {_type(others, indent) if others else 'unknown'} }}"
    if "properties" not in shape:
        return rest
    fields = "".join(
        f"{_comment(field, inner)}{inner}{name}{_optional(name, shape)}: {_type(field, inner)};\n"
        for name, field in shape["properties"].items()
    )
    named = f"{{\n{fields}{indent}}}"
    return f"{named} & {rest}" if others else named
