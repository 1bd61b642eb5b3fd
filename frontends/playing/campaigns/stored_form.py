"""The JSON of a campaign's record, and its entries as `Progress` holds them."""

from scnc.frontends.playing.validation import Shape
from scnc.playtest.campaigns.progress import Purchase, Result
from scnc.runtime.limits import LARGEST_NUMBER
from scnc.runtime.records import Json


def _object(**fields: Json) -> Json:
    return {"description": "an object", "type": "object", "required": list(fields), "properties": fields}


def _list_of(item: Json) -> Json:
    return {"description": "a list", "type": "array", "items": item}


def _by_name(value: Json) -> Json:
    return {"description": "an object", "type": "object", "propertyNames": _TEXT, "additionalProperties": value}


# Half a surrogate pair can be written in JSON, but cannot be printed or saved again.
_TEXT = {"description": "valid text", "type": "string", "not": {"pattern": r"[\ud800-\udfff]"}}
_FLAG = {"description": "true or false", "type": "boolean"}
_NUMBER = {
    "description": f"a whole number of at most {LARGEST_NUMBER:,} either side of 0",
    "type": "integer",
    "minimum": -LARGEST_NUMBER,
    "maximum": LARGEST_NUMBER,
}
_CARRIED = {"description": "text, a whole number, true or false", "anyOf": [_TEXT, _NUMBER, _FLAG]}
# The surrogates that are left out stand for the bytes of a name that is not UTF-8.
_SOURCE = {
    "description": "the name of a .scn file",
    "type": "string",
    "pattern": r"\.scn\Z",
    "not": {"pattern": r"[\ud800-\udc7f\udd00-\udfff]"},
}
_RESULT = _object(
    chapter=_TEXT, ending=_TEXT, winners=_list_of(_TEXT), points=_by_name(_NUMBER), carried=_by_name(_CARRIED)
)
_PURCHASE = _object(player=_TEXT, advantage=_TEXT, cost=_NUMBER)
_ENTRY = {"if": {"type": "object", "required": ["advantage"]}, "then": _PURCHASE, "else": _RESULT}

RECORD = Shape(_object(source=_SOURCE, shipped=_FLAG, entries=_list_of(_ENTRY)))


def entry_of(stored: Json) -> Result | Purchase:
    if "advantage" in stored:
        return Purchase(stored["player"], stored["advantage"], stored["cost"])
    return Result(stored["chapter"], stored["ending"], tuple(stored["winners"]), stored["points"], stored["carried"])
