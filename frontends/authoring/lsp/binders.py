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
        elif isinstance(child, syntax.Origin) or (isinstance(child, syntax.Each) and child.among):
            yield Binder(child.name, start, end)
    for field in vars(node).values():
        if isinstance(field, tuple):
            yield from _named_by_statements(field, declaration)
    head = _loop_head(node)
    if isinstance(head, syntax.Compare) and isinstance(head.left, syntax.Name):
        # An alarm's words come before its `for`, and speak of the name.
        yield Binder(head.left, start if isinstance(node, syntax.Alarm) else head.span.end, end)
    if isinstance(node, syntax.Trigger | syntax.Ending) and node.happening:
        match node.happening.subject:
            case (_article, _family, name):
                yield Binder(name, start, end)


def _named_by_statements(block: syntax.Block, declaration: syntax.Node) -> Iterator[Binder]:
    for statement in block:
        if isinstance(statement, syntax.NamingStatement) and statement.name:
            lasts_for_test = isinstance(statement, syntax.Place) and isinstance(declaration, syntax.Test)
            end = declaration.span.end if lasts_for_test else block[-1].span.end
            yield Binder(statement.name, statement.span.end, end)


def _loop_head(node: syntax.Node) -> syntax.Expr | None:
    """Where `unit in Army` would bring in the name `unit`, and not be a test."""
    match node:
        case syntax.For() | syntax.Activate() | syntax.Ending() | syntax.Alarm():
            return node.query.item if isinstance(node.query, syntax.Query) else node.query
        case syntax.Query(sources=()):
            return node.item
    return None
