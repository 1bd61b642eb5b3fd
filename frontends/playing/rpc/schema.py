"""The JSON Schema of the protocol: its messages, each method's parameters and result, and the records in them."""

from scnc.frontends.playing.rpc import server
from scnc.frontends.playing.rpc.methods import METHODS, PROTOCOL
from scnc.frontends.playing.rpc.shapes import NUMBER, PLACE, RECORDS, TEXT, list_of, one_of, record, ref
from scnc.runtime.records import Json

_ID = {"type": ["string", "number", "null"]}
_VERSION = {"const": "2.0"}
_ERROR_DATA = {
    server.ILLEGAL_ACTION: record(kind=one_of("unreadable", "ambiguous", "refused"), reasons=list_of(ref("Reason"))),
    server.RULE_ERROR: record(message=TEXT, **PLACE),
    server.COMPILE_ERROR: record(diagnostics=list_of(ref("Diagnostic"))),
}


def _when(field: str, value: object, then: Json) -> Json:
    return {"if": {"properties": {field: {"const": value}}}, "then": then}


def schema() -> Json:
    """Any message fits the whole. `$defs` has `NAME.params` and `NAME.result` for each method."""
    methods: Json = {}
    calls = []
    for name, method in METHODS.items():
        parameters = {parameter: shape.schema for parameter, shape in method.parameters.items()}
        by_name = {"type": "object", "properties": parameters, "required": list(method.required)}
        methods[f"{name}.params"] = {"description": method.run.__doc__, **by_name, "additionalProperties": False}
        methods[f"{name}.result"] = method.result
        in_order = {"type": "array", "minItems": len(method.required), "items": False}
        if parameters:
            in_order["prefixItems"] = list(parameters.values())
        params = {"properties": {"params": {"anyOf": [ref(f"{name}.params"), in_order]}}}
        required = ["params"] if method.required else []
        calls.append(_when("method", name, params | {"required": required}))
    data = [
        _when("code", code, {"properties": {"data": shape}, "required": ["data"]})
        for code, shape in _ERROR_DATA.items()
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
        "$defs": messages | methods | RECORDS,
    }
