"""Finds where a declaration introduces its local names, and how far each one reaches."""

from collections.abc import Iterator
from typing import NamedTuple

from scnc.dsl import syntax


class Binder(NamedTuple):
    name: syntax.Name
    start: int
    end: int


def binders(declaration: syntax.Node) -> list[Binder]:
    """Of those that reach a place, the innermost comes last."""
    found = [binder for node in syntax.walk(declaration) for binder in _introduced(node, declaration)]
    return sorted(found, key=lambda binder: (binder.start, -binder.end))


def _introduced(node: syntax.Node, declaration: syntax.Node) -> Iterator[Binder]:
    start, end = node.span.start, node.span.end
    for child in syntax.children(node):
        if isinstance(child, syntax.Parameter | syntax.Destination):
            yield Binder(child.name, child.span.start, end)
        elif isinstance(child, syntax.Origin):
            yield Binder(child.name, start, end)
    for block in (value for value in vars(node).values() if isinstance(value, tuple)):
        for statement in block:
            if isinstance(statement, syntax.NamingStatement) and statement.name:
                lasts_for_test = isinstance(statement, syntax.Place) and isinstance(declaration, syntax.Test)
                yield Binder(
                    statement.name, statement.span.end, (declaration if lasts_for_test else block[-1]).span.end
                )
    query = node.query if isinstance(node, syntax.For | syntax.Ending) else node
    if query is not node or (isinstance(node, syntax.Query) and not node.sources):
        head = query.item if isinstance(query, syntax.Query) else query
        if isinstance(head, syntax.Compare) and isinstance(head.left, syntax.Name):
            yield Binder(head.left, head.span.end, end)
    if isinstance(node, syntax.Trigger | syntax.Ending) and node.happening and len(node.happening.subject) == 3:
        yield Binder(node.happening.subject[2], start, end)
