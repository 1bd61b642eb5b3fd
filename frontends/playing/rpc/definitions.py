"""Turns Python's types into JSON Schema, so that the two cannot drift apart."""

import inspect
import types
from collections.abc import Callable, Mapping
from typing import Annotated, Any, ForwardRef, Literal, NotRequired, TypeVar, Union, get_args, get_origin, is_typeddict

from scnc.frontends.playing.rpc.shapes import NOTHING, NUMBER, REAL, TEXT, list_of, one_of, ref
from scnc.runtime import forms
from scnc.runtime.records import Json

_SIMPLE: Mapping[object, Json] = {
    str: TEXT,
    int: NUMBER,
    float: REAL,
    bool: {"type": "boolean"},
    None: NOTHING,
    type(None): NOTHING,
}
_ALIASES: Mapping[object, str] = {getattr(forms, name): name for name in ("Value", "Event", "Change", "Outline")}
_Bindings = Mapping[TypeVar, object]


class Definitions:
    """`found` has a schema for each named type that has been met."""

    def __init__(self) -> None:
        self.found: Json = {}
        self._named: dict[str, object] = {}

    def of(self, annotation: object, bindings: _Bindings | None = None) -> Json:
        """`bindings` give the types that a generic record's variables stand for."""
        if isinstance(annotation, TypeVar):
            return self.of((bindings or {})[annotation])
        if isinstance(annotation, str | ForwardRef):  # A record that holds itself, and so is being defined already.
            return ref(annotation if isinstance(annotation, str) else annotation.__forward_arg__)
        if annotation in _ALIASES:
            return self._defined(_ALIASES[annotation], annotation, lambda: self._built(annotation, {}))
        if isinstance(annotation, type) and is_typeddict(annotation):
            return self._defined(annotation.__name__, annotation, lambda: self._record(annotation, {}))
        return _SIMPLE.get(annotation) or self._built(annotation, bindings or {})

    def _defined(self, name: str, annotation: object, build: Callable[[], Json]) -> Json:
        if name not in self._named:
            self._named[name] = annotation
            self.found[name] = build()
        assert self._named[name] == annotation, f"two types are called {name}"
        return ref(name)

    def _built(self, annotation: object, bindings: _Bindings) -> Json:
        origin, arguments = get_origin(annotation), get_args(annotation)
        if origin is Annotated and arguments[1] == forms.OPEN:
            return self._record(arguments[0], {}) | {"description": forms.OPEN, "additionalProperties": ref("Value")}
        if origin is Annotated:
            return self.of(arguments[0], bindings) | {"description": arguments[-1]}
        if origin is NotRequired:
            return self.of(arguments[0], bindings)
        if origin is Literal:
            return one_of(*arguments)
        if origin in (Union, types.UnionType):
            return {"anyOf": [self.of(member, bindings) for member in arguments]}
        if origin in (list, tuple):
            return list_of(self.of(arguments[0], bindings))
        if origin is dict:
            return {"type": "object", "additionalProperties": self.of(arguments[1], bindings)}
        if is_typeddict(origin):
            return self._record(origin, _bound(annotation))
        raise TypeError(f"{annotation} has no schema")

    def _record(self, kind: Any, bindings: _Bindings) -> Json:
        for base in getattr(kind, "__orig_bases__", ()):
            if is_typeddict(get_origin(base)):
                bindings = {**bindings, **_bound(base)}
        fields = {name: self.of(field, bindings) for name, field in kind.__annotations__.items()}
        about = {"description": inspect.cleandoc(kind.__doc__)} if kind.__doc__ else {}
        required = [name for name in fields if name in kind.__required_keys__]
        return about | {"type": "object", "properties": fields, "required": required}


def _bound(generic: Any) -> _Bindings:
    return dict(zip(generic.__origin__.__parameters__, get_args(generic), strict=True))
