"""Reads the records of `tables` from JSON and writes them back, as their annotations say."""

import functools
import types
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Literal, NamedTuple, TypeVar, Union, cast, get_args, get_origin

import attrs

from scnc.runtime.stored.schema import Damage, Shape, as_list, as_object, check, is_flag, is_number, is_text, one_of
from scnc.runtime.stored.values import frozen

T = TypeVar("T")
_Read = Callable[[object], object]
_SIMPLE: dict[object, Shape] = {int: is_number, bool: is_flag, str: is_text}


class _Field(NamedTuple):
    name: str
    key: str
    annotation: object
    default: object


def read_checked(kind: type[T], stored: object, shapes: Mapping[str, Shape]) -> T:
    """Raises Damage for anything wrong. `shapes` says what each word in an `Annotated` type demands."""
    return cast("T", _Readers(shapes).of(kind)(stored))


def as_record(kind: type[T], given: T | Mapping[str, object]) -> T:
    """A record as it is, or read without checks from JSON that the compiler wrote."""
    if isinstance(given, kind):
        return given
    return cast("T", _Readers(None).of(kind)(given))


def stored_fields(record: object) -> dict[str, object]:
    """A record as a JSON object, one level deep. It suits the `default` of `json.dumps`."""
    kind: type = type(record)
    values = ((field, getattr(record, field.name)) for field in _fields(kind))
    return {field.key: value for field, value in values if value != field.default}


@functools.cache
def _fields(kind: type) -> tuple[_Field, ...]:
    return tuple(
        _Field(field.name, field.metadata.get("key", field.name), field.type, field.default)
        for field in attrs.fields(kind)
    )


def _unchanged(stored: object) -> object:
    return stored


def _read_parts(parts: Iterable[tuple[str | int, object, _Read]]) -> list[object]:
    """Read each part with its reader, and give any damage its place."""
    found = []
    for place, stored, read in parts:
        try:
            found.append(read(stored))
        except Damage as damage:
            damage.path = (place, *damage.path)
            raise
    return found


class _Readers:
    """Builds the function that reads each type. Without `shapes`, they take single values on trust."""

    def __init__(self, shapes: Mapping[str, Shape] | None) -> None:
        self.shapes = shapes

    def of(self, annotation: object) -> _Read:
        origin, arguments = get_origin(annotation), get_args(annotation)
        if origin is Annotated:
            return self.annotated(arguments[1])
        if origin is Literal:
            return self.single(one_of(*arguments))
        if origin in (Union, types.UnionType):
            present, _ = arguments  # The second is None.
            return self.optional(self.of(present))
        if origin is dict:
            return self.mapping(self.of(arguments[1]))
        if origin is tuple and arguments[-1] is ...:
            return self.sequence(self.of(arguments[0]))
        if origin is tuple:
            return self.row(arguments, tuple)
        assert isinstance(annotation, type), annotation
        if issubclass(annotation, tuple):
            return self.row(annotation.__annotations__.values(), cast("type[NamedTuple]", annotation)._make)
        if attrs.has(annotation):
            return self.record(annotation)
        return self.single(_SIMPLE[annotation])

    def annotated(self, demand: str) -> _Read:
        if demand == "constant":
            return frozen
        if demand == "outline":
            checked = _unchanged if self.shapes is None else self.single(self.shapes[demand])
            return lambda stored: frozen(checked(stored))
        return _unchanged if self.shapes is None else self.single(self.shapes[demand])

    def single(self, shape: Shape) -> _Read:
        def read(stored: object) -> object:
            check(stored, shape)
            return stored

        return _unchanged if self.shapes is None else read

    def optional(self, read: _Read) -> _Read:
        return lambda stored: None if stored is None else read(stored)

    def mapping(self, read_value: _Read) -> _Read:
        def read(stored: object) -> object:
            given = as_object(stored)
            values = _read_parts((key, value, read_value) for key, value in given.items())
            return dict(zip(given, values, strict=True))

        return read

    def sequence(self, read_item: _Read) -> _Read:
        if read_item is _unchanged:
            return lambda stored: tuple(as_list(stored))
        return lambda stored: tuple(_read_parts((place, item, read_item) for place, item in enumerate(as_list(stored))))

    def row(self, annotations: Iterable[object], make: Callable[[Iterable[object]], object]) -> _Read:
        readers = [self.of(annotation) for annotation in annotations]
        places = range(len(readers))
        if all(read is _unchanged for read in readers):
            return lambda stored: make(as_list(stored))
        return lambda stored: make(_read_parts(zip(places, as_list(stored, len(readers)), readers, strict=True)))

    def record(self, kind: type) -> _Read:
        readers = [(field, self.of(field.annotation)) for field in _fields(kind)]

        def read(stored: object) -> object:
            given, values = as_object(stored), {}
            for field, read_field in readers:
                try:
                    if field.key in given:
                        values[field.name] = read_field(given[field.key])
                    elif field.default is attrs.NOTHING:
                        raise Damage("is missing")
                except Damage as damage:
                    damage.path = (field.key, *damage.path)
                    raise
            return kind(**values)

        return read
