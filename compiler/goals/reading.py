"""Walks through checked code and the values that it draws on."""

from collections.abc import Collection, Iterable, Iterator

from scnc.compiler import ir
from scnc.compiler.model import Value


def formulas_of(value: Value) -> Iterator[ir.Expr]:
    for clause in (value.base, *value.clauses):
        if clause is not None:
            yield clause.condition
            yield clause.amount


def nodes_behind(code: Iterable[ir.Node], closed: Collection[Value | None] = ()) -> list[ir.Node]:
    """The nodes of some code, and once each those of the values that it calls, apart from the `closed` ones."""
    nodes, seen = list(ir.walk(code)), set(closed)
    for node in nodes:
        if isinstance(node, ir.Call) and node.function not in seen:
            seen.add(node.function)
            nodes += ir.walk(formulas_of(node.function))
    return nodes
