"""What all nodes share, and the ways to walk them."""

from collections.abc import Iterable, Iterator
from typing import TypeVar, dataclass_transform

import attrs

from scnc.dsl.source import Span

T = TypeVar("T")


@dataclass_transform(eq_default=False, field_specifiers=(attrs.field,))
def node(cls: type[T]) -> type[T]:
    """An attrs class that is equal only to itself, so that the checker can key what it learns by node."""
    return attrs.define(eq=False, repr=False, slots=False, match_args=False)(cls)


@node
class Node:
    span: Span

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.span.text[:40]!r}>"


class Expr(Node):
    pass


def children(parent: Node) -> Iterator[Node]:
    return _nodes_among(vars(parent).values())


def _nodes_among(fields: Iterable[object]) -> Iterator[Node]:
    for field in fields:
        if isinstance(field, Node):
            yield field
        elif isinstance(field, tuple):
            yield from _nodes_among(field)


def walk(root: Node) -> Iterator[Node]:
    """A node and all below it, in the order of the text."""
    yield root
    for child in children(root):
        yield from walk(child)
