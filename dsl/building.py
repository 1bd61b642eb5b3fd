"""Turns Lark's tree of one declaration into syntax nodes, by the conventions at the top of `grammar/scn.lark`."""

import functools
from collections.abc import Callable
from itertools import pairwise
from typing import TypeAlias, cast

import lark

from scnc.dsl import syntax, syntax_errors
from scnc.dsl.source import Source, Span
from scnc.dsl.tokens import unquote

Branch: TypeAlias = "lark.Tree[lark.Token] | lark.Token | None"  # None stands for an optional part that is left out.
Field: TypeAlias = "syntax.Node | str | tuple[Field, ...] | None"

_LEAVES: dict[str, Callable[[Span, str], syntax.Node]] = {
    "NAME": syntax.Name,
    "NUMBER": syntax.Number,
    "STRING": syntax.Text,
    "THROW": syntax.Dice,
    "GRID": syntax.Grid,
}


class Builder:
    """Works from the top down, unlike a `lark.Transformer`, so that it can refuse a tree that is too deep to walk.

    `opening` is the declaration's first word, where a node that has no words of its own is placed.
    """

    def __init__(self, opening: Span, nesting: int) -> None:
        self.source: Source = opening.source
        self.opening = opening
        self.nesting = nesting

    def declaration(self, tree: Branch) -> syntax.Node:
        node = self._field(tree, depth=0)
        assert isinstance(node, syntax.Node)
        return node

    def _field(self, branch: Branch, depth: int) -> Field:
        branch = _without_bare_queries(branch)
        if branch is None:
            return None
        if isinstance(branch, lark.Token):
            return self._leaf(branch)
        rule = branch.data
        if rule.startswith("kw_"):
            words = cast(list[lark.Token], branch.children)
            return _as_typed(words) if rule == "kw_spelling" else " ".join(words)
        if rule.startswith("name_"):
            (keyword,) = cast(list[lark.Token], branch.children)
            return syntax.Name(Span(self.source, branch.meta.start_pos, branch.meta.end_pos), keyword.value)
        if rule.startswith("seq_"):
            return tuple([self._field(child, depth) for child in branch.children])
        span = self.opening if branch.meta.empty else Span(self.source, branch.meta.start_pos, branch.meta.end_pos)
        if depth > self.nesting:
            raise syntax_errors.too_deep(span, self.nesting)
        fields = [self._field(child, depth + 1) for child in branch.children]
        return _node_class(rule)(span, *fields)

    def _leaf(self, token: lark.Token) -> syntax.Node:
        assert token.start_pos is not None and token.end_pos is not None
        text = unquote(token.value) if token.type == "STRING" else token.value
        return _LEAVES[token.type](Span(self.source, token.start_pos, token.end_pos), text)


def _without_bare_queries(branch: Branch) -> Branch:
    """A query with no `for`, `where` or `sorted by` is only its expression."""
    while isinstance(branch, lark.Tree) and branch.data == "query":
        item, sources, where, order = branch.children
        assert isinstance(sources, lark.Tree)
        if sources.children or where is not None or order is not None:
            break
        branch = item
    return branch


def _as_typed(words: list[lark.Token]) -> str:
    """The words, with one space wherever the author left any."""
    parts = [words[0].value]
    for left, right in pairwise(words):
        if left.end_pos != right.start_pos:
            parts.append(" ")
        parts.append(right.value)
    return "".join(parts)


@functools.cache
def _node_class(rule: str) -> Callable[..., syntax.Node]:
    """`roll_total` builds a `RollTotal`."""
    node_class: type[syntax.Node] = vars(syntax)[rule.title().replace("_", "")]
    return node_class
