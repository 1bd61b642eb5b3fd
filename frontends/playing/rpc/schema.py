"""The JSON Schema of the protocol: its messages, each method's parameters and result, and the records in them."""

from scnc.frontends.playing.rpc import results, server
from scnc.frontends.playing.rpc.definitions import Definitions
from scnc.frontends.playing.rpc.methods import METHODS, PROTOCOL
from scnc.frontends.playing.rpc.shapes import NUMBER, TEXT, list_of, one_of, record, ref
from scnc.runtime.records import Json

_ID = {"type": ["string", "number", "null"]}
_VERSION = {"const": "2.0"}
_ERROR_DATA = {
    server.ILLEGAL_ACTION: results.Refusal,
    server.RULE_ERROR: results.RuleFailure,
    server.COMPILE_ERROR: results.Diagnostics,
}


def _when(field: str, value: object, then: Json) -> Json:
    return {"if": {"properties": {field: {"const": value}}}, "then": then}


def schema() -> Json:
    """Any message fits the whole. `$defs` has `NAME.params` and `NAME.result` for each method."""
    methods: Json = {}
    calls = []
    definitions = Definitions()
    for name, method in METHODS.items():
        parameters = {parameter: shape.schema for parameter, shape in method.parameters.items()}
        by_name = {"type": "object", "properties": parameters, "required": list(method.required)}
        methods[f"{name}.params"] = {"description": method.run.__doc__, **by_name, "additionalProperties": False}
        methods[f"{name}.result"] = definitions.of(method.result_type)
        in_order = {"type": "array", "minItems": len(method.required), "items": False}
        if parameters:
            in_order["prefixItems"] = list(parameters.values())
        params = {"properties": {"params": {"anyOf": [ref(f"{name}.params"), in_order]}}}
        required = ["params"] if method.required else []
        calls.append(_when("method", name, params | {"required": required}))
    data = [
        _when("code", code, {"properties": {"data": definitions.of(kind)}, "required": ["data"]})
        for code, kind in _ERROR_DATA.items()
    ]
    messages = {
        "Request": record({"id": _ID, "params": {}}, jsonrpc=_VERSION, method=one_of(*METHODS)) | {"allOf": calls},
        "Response": {
            "oneOf": [record(jsonrpc=_VERSION, id=_ID, result={}), record(jsonrpc=_VERSION, id=_ID, error=ref("Error"))]
        },
        "Error": record({"data": {}}, code=NUMBER, message=TEXT) | {"allOf": data},
    }
    single = [ref("Request"), ref("Response")]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"scnc protocol {PROTOCOL}",
        "anyOf": [*single, *(list_of(message) | {"minItems": 1} for message in single)],
        "$defs": messages | methods | definitions.found,
    }
