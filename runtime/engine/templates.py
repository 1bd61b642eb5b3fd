"""Python syntax trees from templates with holes. Only the runtime's own templates are ever parsed."""

import ast
import functools
from collections.abc import Callable
from typing import Any

Holes = dict[str, Any]
Builder = Callable[[Holes, int], Any]


def fill(template: str, line: int, *operands: Any, **named: Any) -> list[ast.stmt]:
    """The template's statements, with `_0` or `_name` replaced by an expression or a list of statements."""
    holes = {f"_{key}": value for key, value in (*enumerate(operands), *named.items())}
    statements: list[ast.stmt] = _parsed(template)(holes, line)
    return statements


def fill_expression(template: str, line: int, *operands: Any, **named: Any) -> ast.expr:
    (statement,) = fill(template, line, *operands, **named)
    assert isinstance(statement, ast.Expr)
    return statement.value


def located(node: Any, line: int) -> Any:
    node.lineno = node.end_lineno = line
    node.col_offset = node.end_col_offset = 0
    return node


@functools.cache
def _parsed(template: str) -> Builder:
    return _builder(ast.parse(template).body)


def _builder(node: Any) -> Builder:
    if isinstance(node, list):
        return _list_builder([_builder(item) for item in node])
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Name) and node.value.id == "_body":
        return lambda holes, line: holes["_body"]
    if isinstance(node, ast.Name) and node.id.startswith("_"):
        hole = node.id
        if isinstance(node.ctx, ast.Store):
            return lambda holes, line: located(ast.Name(holes[hole].id, ast.Store()), line)
        return lambda holes, line: holes[hole]
    if not isinstance(node, ast.AST) or not node._fields:
        return lambda holes, line: node
    kind, fields = type(node), [_builder(getattr(node, field, None)) for field in node._fields]
    return lambda holes, line: located(kind(*[build(holes, line) for build in fields]), line)


def _list_builder(builders: list[Builder]) -> Builder:
    def build(holes: Holes, line: int) -> list[Any]:
        items: list[Any] = []
        for builder in builders:
            built = builder(holes, line)
            items += built if isinstance(built, list) else [built]
        return items

    return build
