"""Edits to whole statements, which keep every comment and follow the indents that are there."""

import re
from collections.abc import Sequence

from scnc.dsl import syntax
from scnc.dsl.diagnostics import Edit, display_width
from scnc.dsl.formatter.lines import PAGE_WIDTH, STEP
from scnc.dsl.source import Source, Span
from scnc.dsl.tokens import NEWLINE, tokenize

INDENT = " " * STEP
_WORD = re.compile(r'(?:"(?:[^"\\]|\\.)*"|\S)+')
_STARTS_A_LINE = ("and", "except", "<->", "->")


def words(node: syntax.Node) -> str:
    """Its text on one line, without comments."""
    text = node.span.text
    if "\n" not in text:
        return text
    return " ".join(token.text for token in tokenize(Source("", text)).code if token.kind != NEWLINE)


def _whole(statement: syntax.Node) -> Span:
    """The span of a drawn grid stops short of its closing brace."""
    span = statement.span
    return Span(span.source, span.start, span.end + 1) if isinstance(statement, syntax.Drawing) else span


def _before(span: Span) -> str:
    return span.source.line(span.line)[: span.column - 1]


def _after(span: Span) -> str:
    line, column = span.source.locate(span.end)
    return span.source.line(line)[column - 1 :]


def indent_of(span: Span) -> str:
    before = _before(span)
    return before[: len(before) - len(before.lstrip())]


def _starts_its_line(span: Span) -> bool:
    return not _before(span).strip()


def _ends_its_line(span: Span) -> bool:
    return _after(span).lstrip("; \t")[:1] in ("", "#")


def _at(span: Span, offset: int) -> Span:
    return Span(span.source, offset, offset)


def _wrapped(text: str, indent: str, column: int) -> str:
    """A statement, or the rest of one from `column` on. A grid, a block and a row of a table keep their lines."""
    if "\n" in text:
        return re.sub("\n(?=.)", f"\n{indent}", text)
    if column + display_width(text) <= PAGE_WIDTH or text.startswith("|"):
        return text
    phrases: list[str] = []
    for word in _WORD.findall(text):
        if not phrases or phrases[-1].endswith(",") or word in _STARTS_A_LINE:
            phrases.append(word)
        else:
            phrases[-1] += f" {word}"
    rows = [phrases[0]]
    for phrase in phrases[1:]:
        is_full = column + display_width(f"{rows[-1]} {phrase}") > PAGE_WIDTH
        if is_full or phrase.startswith("and "):
            rows.append(phrase)
            column = len(indent + INDENT)
        else:
            rows[-1] += f" {phrase}"
    return f"\n{indent}{INDENT}".join(rows)


def _comments(span: Span, indent: str) -> str:
    """Those inside a span that is about to go, as lines to stand above its statement."""
    found = tokenize(Source("", span.text)).comments if "#" in span.text else []
    return "".join(f"{comment.text}\n{indent}" for comment in found if comment.text.startswith("#"))


def _joined(near: Span, statements: Sequence[str]) -> str:
    if not _starts_its_line(near):
        return "; ".join(filter(None, statements))
    indent = indent_of(near)
    return f"\n{indent}".join(_wrapped(statement, indent, len(indent)) for statement in statements)


def reworded(statement: syntax.Node, part: Span, text: str) -> list[Edit]:
    """Other words for a part of a statement."""
    whole, indent = _whole(statement), indent_of(statement.span)
    if _starts_its_line(whole):
        text = _wrapped(text, indent, part.column - 1)
    comments = _comments(part, indent)
    return [Edit(_at(whole, whole.start), comments), Edit(part, text)] if comments else [Edit(part, text)]


def rewritten(statement: syntax.Node, statements: Sequence[str]) -> list[Edit]:
    """Any number of statements in place of one."""
    span = _whole(statement)
    comments = _comments(span, indent_of(span))
    if statements:
        return [Edit(span, comments + _joined(span, statements))]
    rest = _after(span)
    end = span.end + len(rest) - len(rest.lstrip("; \t"))
    if not _starts_its_line(span) or rest.strip("; \t"):
        return [Edit(Span(span.source, span.start, end), comments)]
    whole_lines = Span(span.source, span.start - len(_before(span)), min(end + 1, len(span.source.text)))
    return [Edit(whole_lines, (_before(span) + comments).rstrip(" \t"))]


def after(statement: syntax.Node, text: str, apart: bool = False) -> Edit:
    """A new statement. One that stands `apart` has a blank line above it."""
    span, indent = _whole(statement), indent_of(statement.span)
    if not (_starts_its_line(span) and _ends_its_line(span)):
        return Edit(_at(span, span.end), f"; {text}")
    lines = f"{indent}{_wrapped(text, indent, len(indent))}\n"
    if apart:
        lines = f"\n{lines}"
    end_of_line = span.end + len(_after(span))
    if end_of_line == len(span.source.text):
        return Edit(_at(span, end_of_line), f"\n{lines}")
    return Edit(_at(span, end_of_line + 1), lines)


def before(statement: syntax.Node, text: str, apart: bool = False) -> Edit:
    """A new statement, above the comments that belong to this one. One that stands `apart` has a blank line below."""
    span, indent = _whole(statement), indent_of(statement.span)
    if not _starts_its_line(span):
        return Edit(_at(span, span.start), f"{text}; ")
    line = span.line
    while line > 1 and _is_comment(span.source.line(line - 1)):
        line -= 1
    lines = f"{indent}{_wrapped(text, indent, len(indent))}\n"
    return Edit(_at(span, span.source.line_starts[line - 1]), f"{lines}\n" if apart else lines)


def has_comment_above(statement: syntax.Node) -> bool:
    span = statement.span
    return span.line > 1 and _is_comment(span.source.line(span.line - 1))


def _is_comment(line: str) -> bool:
    """The last row of a grid may start with # too, but then it has the grid's closing brace."""
    return line.lstrip().startswith("#") and "}" not in line


def inside_empty(block: syntax.Node, text: str) -> Edit:
    """The first statement of a block that has none."""
    brace = Span(block.span.source, block.span.end - 1, block.span.end)
    indent = indent_of(block.span)
    line = f"{indent}{INDENT}{text}\n"
    if _starts_its_line(brace):
        return Edit(_at(brace, brace.start - len(_before(brace))), line)
    return Edit(_at(brace, brace.start), f"\n{line}{indent}")


def opened_out(block: syntax.Node, statements: Sequence[syntax.Node]) -> list[Edit]:
    """Gives each statement a line of its own, if the whole block is on one."""
    span = block.span
    if "\n" in span.text or not statements:
        return []
    indent = indent_of(span)
    first = span.source.text.rindex("{", span.start, statements[0].span.start) + 1
    inside = "".join(f"\n{indent}{INDENT}{_whole(statement).text}" for statement in statements)
    return [Edit(Span(span.source, first, span.end - 1), f"{inside}\n{indent}")]
