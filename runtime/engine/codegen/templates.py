"""Python syntax trees from templates with holes. Only the runtime's own templates are ever parsed."""

import ast
import functools
import re
from collections import Counter
from collections.abc import Callable, Mapping
from typing import TypeVar, cast

Statements = list[ast.stmt]
Holes = Mapping[str, ast.expr | Statements]
Located = TypeVar("Located", ast.expr, ast.stmt, ast.arg)
# Makes a fresh copy of one part of a template, with its holes filled and at this line.
_Copier = Callable[[Holes, int], object]


def fill(template: str, line: int, holes: Holes) -> Statements:
    """The template's statements, with each `_name` replaced by an expression, and `_body` by statements."""
    return cast("Statements", _parsed(template)(holes, line))


def fill_expression(template: str, line: int, holes: Holes) -> ast.expr:
    (statement,) = fill(template, line, holes)
    assert isinstance(statement, ast.Expr)
    return statement.value


@functools.cache
def uses(template: str) -> Counter[str]:
    """How many times the template has each hole."""
    return Counter(re.findall(r"\b_(\w+)", template))


def located(node: Located, line: int) -> Located:
    node.lineno = node.end_lineno = line
    node.col_offset = node.end_col_offset = 0
    return node


@functools.cache
def _parsed(template: str) -> _Copier:
    return _copier(ast.parse(template).body)


def _copier(node: object) -> _Copier:
    if isinstance(node, list):
        return _list_copier([_copier(item) for item in node])
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Name) and node.value.id == "_body":
        return lambda holes, line: holes["body"]
    if isinstance(node, ast.Name) and node.id.startswith("_"):
        hole = node.id.removeprefix("_")
        if isinstance(node.ctx, ast.Store):
            return lambda holes, line: located(ast.Name(cast("ast.Name", holes[hole]).id, ast.Store()), line)
        return lambda holes, line: holes[hole]
    if not isinstance(node, ast.AST) or not node._fields:
        return lambda holes, line: node
    make = cast("Callable[..., ast.expr]", type(node))
    fields = [_copier(getattr(node, field, None)) for field in node._fields]
    return lambda holes, line: located(make(*[copy(holes, line) for copy in fields]), line)


def _list_copier(copiers: list[_Copier]) -> _Copier:
    def copy_list(holes: Holes, line: int) -> list[object]:
        items: list[object] = []
        for copy in copiers:
            part = copy(holes, line)
            if isinstance(part, list):
                items += part
            else:
                items.append(part)
        return items

    return copy_list
