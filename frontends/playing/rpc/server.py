"""Reads requests and writes responses. Whatever a line holds, the server and its games live on."""

import json
import math
import traceback
from typing import BinaryIO

from scnc.frontends.playing.rpc.handles import Handles, InvalidParams
from scnc.frontends.playing.rpc.methods import METHODS, FaultyScenario, Method
from scnc.runtime import FormatError, IllegalAction, Limits, RuleError
from scnc.runtime.errors import WrongArgument
from scnc.runtime.records import Json
from scnc.runtime.stored.files import nests_too_deeply

PARSE_ERROR, INVALID_REQUEST, METHOD_NOT_FOUND, INVALID_PARAMS, INTERNAL_ERROR = -32700, -32600, -32601, -32602, -32603
ILLEGAL_ACTION, RULE_ERROR, COMPILE_ERROR, FORMAT_ERROR = 1, 2, 3, 4
LONGEST_LINE = 2 * Limits().stored_bytes  # A save grows when it is quoted.


def serve(requests: BinaryIO, responses: BinaryIO, longest_line: int = LONGEST_LINE) -> None:
    """Answer each line in turn, until the input ends."""
    handles = Handles()
    while line := requests.readline(longest_line + 1):
        answer: Json | list[Json] | None
        if len(line) > longest_line:
            while line and not line.endswith(b"\n"):
                line = requests.readline(1 << 20)
            answer = _failure(None, INVALID_REQUEST, f"A message may be at most {longest_line:,} bytes long")
        else:
            answer = respond(handles, line)
        if answer:
            responses.write(json.dumps(answer, separators=(",", ":")).encode() + b"\n")
            responses.flush()


def respond(handles: Handles, line: bytes) -> Json | list[Json] | None:
    """The answer to one line. A blank line and a notification have none."""
    try:
        text = line.decode("utf-8-sig")
        if not text.strip():
            return None
        if nests_too_deeply(text):
            raise ValueError("it nests too deeply")
        message = json.loads(text, parse_constant=_number, parse_float=_number)
    except (ValueError, RecursionError) as error:
        return _failure(None, PARSE_ERROR, f"A line must be one JSON value, in UTF-8: {error}")
    if isinstance(message, list) and message:
        return [answer for request in message if (answer := _answer(handles, request))] or None
    return _answer(handles, message)


def _number(text: str) -> int | float:
    """Some languages write every number with a fraction, and JSON Schema counts 7.0 as an integer."""
    number = float(text)
    if not math.isfinite(number):
        raise ValueError(f"{text} is not a number that JSON can hold")
    return int(number) if number.is_integer() else number


def _failure(ident: object, code: int, message: str, data: Json | None = None) -> Json:
    error: Json = {"code": code, "message": message}
    if data:
        error["data"] = data
    return {"jsonrpc": "2.0", "id": ident, "error": error}


def _answer(handles: Handles, request: object) -> Json | None:
    if not isinstance(request, dict):
        return _failure(None, INVALID_REQUEST, "A request must be an object")
    ident, name, params = request.get("id"), request.get("method"), request.get("params", {})
    if isinstance(ident, bool | list | dict):
        return _failure(None, INVALID_REQUEST, "'id' must be a string, a number or null")
    if request.get("jsonrpc") != "2.0" or not isinstance(name, str) or not isinstance(params, dict | list):
        needs = "'jsonrpc': '2.0', a 'method' that is a string and, if it has 'params', an object or an array"
        return _failure(ident, INVALID_REQUEST, f"A request needs {needs}")
    if name not in METHODS:
        answer = _failure(ident, METHOD_NOT_FOUND, f"There is no method '{name}'. `version` lists them")
    else:
        try:
            result = METHODS[name].call(handles, _arguments(METHODS[name], params))
            answer = {"jsonrpc": "2.0", "id": ident, "result": result}
        except Exception as error:
            answer = _failure(ident, *_translated(error))
    return answer if "id" in request else None


def _translated(error: Exception) -> tuple[int, str, Json | None]:
    match error:
        case IllegalAction():
            return ILLEGAL_ACTION, str(error), {"kind": error.kind, "reasons": [why.to_json() for why in error.reasons]}
        case RuleError():
            data = {"message": error.message, "file": error.file, "line": error.line, "column": error.column}
            return RULE_ERROR, str(error), data | {"code": error.code, "details": error.details}
        case FaultyScenario():
            return COMPILE_ERROR, str(error), {"diagnostics": error.diagnostics}
        case FormatError():
            return FORMAT_ERROR, str(error), None
        # JSON can hold half of a surrogate pair, which no file's name can.
        case InvalidParams() | WrongArgument() | OSError() | UnicodeEncodeError():
            return INVALID_PARAMS, str(error), None
    traceback.print_exception(error)
    return INTERNAL_ERROR, f"A bug in scnc: {error!r}", None


def _arguments(method: Method, params: Json | list[object]) -> Json:
    takes = f"The parameters are: {', '.join(method.parameters) or 'none'}"
    if isinstance(params, list):
        if len(params) > len(method.parameters):
            raise InvalidParams(f"There are too many parameters. {takes}")
        params = dict(zip(method.parameters, params, strict=False))
    for name, value in params.items():
        if name not in method.parameters:
            raise InvalidParams(f"There is no parameter '{name}'. {takes}")
        shape = method.parameters[name]
        if not shape.fits(value):
            raise InvalidParams(f"'{name}' must fit the schema {json.dumps(shape.schema)}")
    if missing := [name for name in method.required if name not in params]:
        raise InvalidParams(f"'{missing[0]}' is missing. {takes}")
    return params
