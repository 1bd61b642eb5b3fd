"""From a line of the normal form back to the designer's text, and the edits that mend it."""

import re
import textwrap

from scnc.compiler.analysis.survey import Survey
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Edit, Mend
from scnc.dsl.source import Span


def declaration_of(survey: Survey, span: Span) -> syntax.Node | None:
    return next((node for node in survey.declarations if node.span.contains(span)), None)


def ancestry(survey: Survey, span: Span) -> list[syntax.Node]:
    """The nodes that hold a span, from its declaration down to the first that it is the whole of."""
    found = []
    node = declaration_of(survey, span)
    while node is not None:
        found.append(node)
        inner = (child for child in syntax.children(node) if child.span.contains(span))
        node = None if node.span == span else next(inner, None)
    return found


def statement_at(survey: Survey, line: Span) -> syntax.Node | None:
    return next((node for node in ancestry(survey, line) if node.span == line), None)


def names_in(node: syntax.Node) -> set[str]:
    return {part.text for part in syntax.walk(node) if isinstance(part, syntax.Name)}


def names_given(node: syntax.Node) -> set[str]:
    """Those that the statements of a block give, with `let`, `roll` and the like."""
    naming = (part for part in syntax.walk(node) if isinstance(part, syntax.NamingStatement))
    return {part.name.text for part in naming if part.name}


def written(node: syntax.Node) -> str:
    """Its text, on one line."""
    return re.sub(r"\s*(?:#[^\n\"]*)?\n\s*", " ", node.span.text)


def as_term(node: syntax.Expr) -> str:
    """Its text, fit to stand in an `and`."""
    is_loose = isinstance(node, syntax.Or | syntax.Choice | syntax.Otherwise | syntax.Query)
    return f"({written(node)})" if is_loose else written(node)


def as_denied(node: syntax.Expr) -> str:
    match node:
        case syntax.Not(operand=operand):
            return as_term(operand)
        case syntax.Compare(operator="!=", left=left, right=right):
            return f"{written(left)} == {written(right)}"
        case syntax.Name():
            return f"not {node.text}"
    return f"not ({written(node)})"


def before(span: Span, text: str) -> Edit:
    return Edit(Span(span.source, span.start, span.start), text)


def behind(span: Span, text: str) -> Edit:
    return Edit(Span(span.source, span.end, span.end), text)


def indent_of(span: Span) -> str | None:
    """None if something else stands before it on its line."""
    start = span.source.line(span.line)[: span.column - 1]
    return None if start.strip() else start


def line_before(span: Span, text: str) -> Edit:
    indent = indent_of(span)
    return before(span, f"{text}; " if indent is None else f"{text}\n{indent}")


def removal(span: Span) -> Edit:
    """Takes out a statement or a declaration, with its line or the `;` after it."""
    indent, rest = indent_of(span), re.match(r"[ \t]*(\n|;[ \t]*)?", span.source.text[span.end : span.end + 200])
    assert rest is not None
    if indent is not None and rest[1] == "\n":
        return Edit(Span(span.source, span.start - len(indent), span.end + rest.end()), "")
    return Edit(Span(span.source, span.start, span.end + (0 if rest[1] == "\n" else rest.end())), "")


def unwrapping(branch: syntax.If) -> Edit:
    """Puts the lines of an `if` in its place."""
    first, last = branch.then[0].span, branch.then[-1].span
    inner = textwrap.dedent((indent_of(first) or "") + first.source.text[first.start : last.end])
    return Edit(branch.span, textwrap.indent(inner, indent_of(branch.span) or "  ").lstrip())


def mend(title: str, *edits: Edit) -> Mend | None:
    """None if the edits overlap, or lie in several files."""
    ordered = sorted(dict.fromkeys(edits), key=lambda edit: (edit.span.start, edit.span.end))
    for earlier, later in zip(ordered, ordered[1:], strict=False):
        if earlier.span.source is not later.span.source or earlier.span.end > later.span.start:
            return None
    return Mend(title, tuple(ordered))


def making_once(node: syntax.Node) -> Mend | None:
    return mend("Make it `once`", before(node.span, "once ")) if isinstance(node, syntax.Trigger) else None


def adding_test(node: syntax.Trigger, test: str) -> Edit:
    """Adds a term to the `if` in a trigger's header."""
    if node.condition.when:
        return Edit(node.condition.when.span, f"{as_term(node.condition.when)} and {test}")
    return behind((node.label or node.name or node.happening).span, f" if {test}")
