"""The JSON object that a call brings."""

import json

from scnc.frontends.playing.validation import Shape
from scnc.runtime.records import Json

_MOST_ASKED = 200
_TEXT = Shape({"description": "text", "type": "string"})
_MAYBE_TEXT = Shape({"description": "text or null", "type": ["string", "null"]})
_MAYBE_COUNT = Shape({"description": "a whole number or null", "type": ["integer", "null"]})
_TEXTS = Shape(
    {
        "description": f"a list of at most {_MOST_ASKED} texts",
        "type": "array",
        "maxItems": _MOST_ASKED,
        "items": {"type": "string"},
    }
)


class Refused(Exception):
    """A call will not be answered. `status` is HTTP's number for the cause, whatever carries the call."""

    def __init__(self, status: int, words: str) -> None:
        super().__init__(words)
        self.status = status


class Fields:
    """Each field is checked as it is read."""

    def __init__(self, content: bytes) -> None:
        try:
            data = json.loads(content)
            json.dumps(data, ensure_ascii=False).encode()  # Half a surrogate pair could never be echoed.
        except (ValueError, RecursionError):
            data = None
        if not isinstance(data, dict):
            raise Refused(400, "The request must be a JSON object")
        self._data: Json = data

    def _check(self, name: str, shape: Shape) -> None:
        if not shape.fits(self._data.get(name)):
            raise Refused(400, f"The request's '{name}' must be {shape.schema['description']}")

    def text(self, name: str) -> str:
        self._check(name, _TEXT)
        return str(self._data[name])

    def maybe_text(self, name: str) -> str | None:
        self._check(name, _MAYBE_TEXT)
        return self._data.get(name)

    def maybe_count(self, name: str) -> int | None:
        self._check(name, _MAYBE_COUNT)
        count: int | None = self._data.get(name)
        return None if count is None else max(0, count)

    def texts(self, name: str) -> list[str]:
        self._check(name, _TEXTS)
        return list(self._data[name])
