"""What all nodes share, and the ways to walk them."""

from collections.abc import Iterable, Iterator
from typing import ClassVar, TypeVar, dataclass_transform

from scnc.dsl.source import Span

T = TypeVar("T", bound="_Fields")


@dataclass_transform(eq_default=False)
def node(cls: type[T]) -> type[T]:
    """Add a class's annotations to its fields."""
    cls._fields = (*cls._fields, *cls.__annotations__)
    return cls


class _Fields:
    """One `__init__` for all. To have attrs write one for each class would slow the start of every command."""

    _fields: ClassVar[tuple[str, ...]] = ()

    def __init__(self, *values: object, **named: object) -> None:
        vars(self).update(zip(self._fields[: len(self._fields) - len(named)], values, strict=True), **named)


@node
class Node(_Fields):
    """It is equal only to itself, so that the checker can key what it learns by node."""

    span: Span

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.span.text[:40]!r}>"


class Expr(Node):
    pass


def children(parent: Node) -> list[Node]:
    return _nodes_among(vars(parent).values())


def _nodes_among(fields: Iterable[object]) -> list[Node]:
    found: list[Node] = []
    for field in fields:
        if isinstance(field, Node):
            found.append(field)
        elif isinstance(field, tuple):
            found += _nodes_among(field)
    return found


def walk(root: Node) -> Iterator[Node]:
    """A node and all below it, in the order of the text."""
    pending = [root]
    while pending:
        current = pending.pop()
        yield current
        pending += reversed(children(current))
