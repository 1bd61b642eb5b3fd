"""Breaks a file's tokens into lines as their author did, then indents and spaces them.

Indentation carries meaning: a deeper line continues a statement. So every statement of a block starts at the
block's margin, and a line that continues one lies a step deeper than the line where the broken construct began.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import attrs

from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Mistake, display_width
from scnc.dsl.formatter import columns
from scnc.dsl.formatter.spacing import Spacing
from scnc.dsl.parser import parse
from scnc.dsl.source import Source, Span
from scnc.dsl.tokens import NEWLINE, Token, Tokens, symbol, tokenize, unquote

STEP = 2
PAGE_WIDTH = 120


class Unformattable(Exception):
    """The file does not parse, so that no layout is sure to keep its meaning."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(diagnostics[0].message)
        self.diagnostics = tuple(diagnostics)


@attrs.define
class _Line:
    """A line of code, or with no `tokens` a comment alone. NEWLINE tokens inside it are written as `;`."""

    tokens: list[Token]
    comment: str = ""
    blanks_before: int = 0
    starts_statement: bool = True
    ends_statement: bool = True
    indent: int = 0
    text: str = ""

    @property
    def opening(self) -> str:
        return symbol(self.tokens[0]) if self.tokens else ""

    @property
    def is_rule(self) -> bool:
        return self.comment.startswith("|")

    @property
    def is_row(self) -> bool:
        whole = self.starts_statement and self.ends_statement
        return self.opening == "|" and whole and all(token.kind != NEWLINE for token in self.tokens)


def format_source(source: Source) -> str:
    """The file's text in the standard layout. Raises Unformattable."""
    parsed = parse(source)
    if parsed.diagnostics:
        raise Unformattable(parsed.diagnostics)
    tokens, spacing = tokenize(source), Spacing(parsed.declarations)
    lines = _break_lines(source, tokens)
    _indent(lines, spacing)
    _space_vertically(lines, spacing)
    for line in lines:
        line.text = _join(line.tokens, spacing, line.indent)
    _align_tables(lines, spacing)
    text = "".join(_with_comments(lines))
    if _meaning(tokenize(Source(source.name, text))) != _meaning(tokens):
        message = "The standard layout would change what this file says"
        help = "This is a fault in scnc, and not in your file. Please report it."
        raise Unformattable([Mistake("internal", message, Span(source, 0, 0), help).diagnostic])
    return text


def on_one_line(node: syntax.Expr) -> str:
    """An expression as the standard layout spells it, whatever its author's spaces, breaks and comments."""
    start = node.span.start
    words = [token for token in tokenize(Source("", node.span.text)).code if token.kind != NEWLINE]
    placed = [token._replace(start=token.start + start, end=token.end + start) for token in words]
    return _join(placed, Spacing([node]))


def _meaning(tokens: Tokens) -> list[object]:
    readers = {"STRING": unquote, "GRID": columns.grid_rows}
    return [(token.kind, readers.get(token.kind, str)(token.text)) for token in tokens.code]


def _break_lines(source: Source, tokens: Tokens) -> list[_Line]:
    forced, lines = _tall_blocks(source, tokens.code), list[_Line]()
    previous: Token | None = None  # The last word or comment.
    last_word: Token | None = None
    current, ended = _Line([]), True  # The last line of code, and whether its statement is over.
    for token in sorted([*tokens.code, *tokens.comments], key=lambda token: (token.start, token.end)):
        if token.kind == NEWLINE:
            ended = True
            continue
        breaks = source.text.count("\n", previous.end, token.start) if previous else 1
        blanks, previous = int(breaks > 1), token
        if token.kind == "comment":
            if breaks or token.text.startswith("|") or not lines[-1].tokens:
                lines.append(_Line([], blanks_before=blanks))
            lines[-1].comment = token.text.rstrip()
            continue
        after_grid = last_word is not None and last_word.kind == "GRID" and "\n" in last_word.text
        if breaks or after_grid or token.start in forced or lines[-1] is not current:
            current.ends_statement = ended
            lines.append(current := _Line([], blanks_before=blanks, starts_statement=ended))
        elif ended and symbol(token) != "}" and symbol(current.tokens[-1]) != "{":
            current.tokens.append(Token(NEWLINE, ";", token.start, token.start))
        current.tokens.append(token)
        last_word, ended = token, symbol(token) == "{"
    return lines


def _tall_blocks(source: Source, code: list[Token]) -> set[int]:
    """A block that takes several lines has nothing after its { or before its }. These tokens must start a line."""
    starts, opened = set(), []
    for place, token in enumerate(code):
        if symbol(token) == "{":
            opened.append(place)
        elif symbol(token) == "}":
            first = opened.pop()
            if source.locate(code[first].start)[0] != source.locate(token.start)[0]:
                starts |= {code[first + 1].start, token.start}
    return starts


def _indent(lines: list[_Line], spacing: Spacing) -> None:
    waiting = sorted(spacing.constructs, key=lambda span: (-span[0], span[1]))
    around: list[tuple[int, int, int]] = []  # The start, end and indent of constructs, innermost last.
    brackets: list[tuple[int, int]] = []  # The start and indent of each that is open.
    margin, comments = 0, list[_Line]()
    for line in lines:
        if not line.tokens:
            comments.append(line)
            continue
        first = line.tokens[0]
        while around and around[-1][1] <= first.start:
            around.pop()
        if line.opening == "}":
            line.indent = margin - STEP
        elif line.starts_statement or line.opening == "{" or _follows_block(line, spacing, around):
            line.indent = margin
        elif line.opening in (")", "]") and brackets and not spacing.is_spelt(first):
            line.indent = brackets[-1][1]
        else:
            inner = [(-1, margin), *brackets[-1:], *((start, indent) for start, _, indent in around[-1:])]
            line.indent = max(inner)[1] + STEP
        for comment in comments:
            comment.indent = line.indent + STEP * (line.opening in ("}", ")", "]"))
        comments.clear()
        for token in line.tokens:
            margin += STEP * ((symbol(token) == "{") - (symbol(token) == "}"))
            if symbol(token) in ("(", "[") and not spacing.is_spelt(token):
                brackets.append((token.start, line.indent))
            elif symbol(token) in (")", "]") and not spacing.is_spelt(token):
                brackets.pop()
        while waiting and waiting[-1][0] <= line.tokens[-1].start:
            around.append((*waiting.pop(), line.indent))


def _follows_block(line: _Line, spacing: Spacing, around: list[tuple[int, int, int]]) -> bool:
    """Whether the line starts with the `else` or `otherwise` of a statement, and not of an expression."""
    return (
        not around and spacing.is_keyword(line.tokens[0], "else", "otherwise") and not spacing.is_spelt(line.tokens[0])
    )


def _space_vertically(lines: list[_Line], spacing: Spacing) -> None:
    """At most one blank line anywhere, none just inside a block, and two before a section and its comment."""
    for place, line in enumerate(lines):
        above = lines[place - 1].tokens if place else []
        if line.opening == "}" or (above and symbol(above[-1]) == "{"):
            line.blanks_before = 0
        elif line.tokens and not line.indent and spacing.is_keyword(line.tokens[0], "section"):
            while place and not lines[place].blanks_before and not lines[place - 1].tokens:
                place -= 1
            lines[place].blanks_before = 2
    for line in lines[:1]:
        line.blanks_before = 0


def _join(tokens: Sequence[Token], spacing: Spacing, indent: int = 0) -> str:
    parts = [_written(token, None, spacing, indent) for token in tokens[:1]]
    for left, right in pairwise(tokens):
        touches = right.kind == NEWLINE or (left.kind != NEWLINE and spacing.touches(left, right))
        parts += ["" if touches else " ", _written(right, left, spacing, indent)]
    return "".join(parts)


def _written(token: Token, previous: Token | None, spacing: Spacing, indent: int) -> str:
    if token.kind == "STRING":
        return f'"{token.text[1:-1]}"'
    if token.kind != "GRID" or previous is None:
        return token.text
    rows = columns.grid_rows(token.text)
    if previous.text == "legend":
        drawn = columns.legend_lines(rows)
    else:
        shifted = spacing.shifted_rows.get(token.start) if len(rows) > 1 else None
        drawn = columns.grid_lines(rows, shifted, numeric=previous.text == "elevation")
    if "\n" not in token.text:
        return " ".join(["{", *drawn, "}"])
    return "{\n" + "".join(f"{' ' * (indent + STEP)}{row}\n" for row in drawn) + " " * indent + "}"


def _align_tables(lines: list[_Line], spacing: Spacing) -> None:
    """A table runs on through comments and blank lines."""
    for in_table, run in groupby(lines, key=lambda line: line.is_row or not line.tokens):
        table = [line for line in run if line.is_row or line.is_rule]
        if in_table and any(line.is_row for line in table):
            rows = [_cells(line.tokens, spacing) if line.is_row else None for line in table]
            for line, text in zip(table, columns.table_lines(rows), strict=True):
                line.text, line.comment = text, line.comment if line.is_row else ""


def _cells(tokens: Sequence[Token], spacing: Spacing) -> list[str]:
    bars = [place for place, token in enumerate(tokens) if symbol(token) == "|"]
    return [_join(tokens[left + 1 : right], spacing) for left, right in pairwise(bars)]


def _with_comments(lines: list[_Line]) -> Iterator[str]:
    """Comments at the ends of neighbouring lines share a column, where the page has room."""
    group = 0

    def run_of(line: _Line) -> int:
        nonlocal group
        has_both = bool(line.text and line.comment) and "\n" not in line.text
        group += bool(line.blanks_before)
        return group if has_both else -1

    for key, members in groupby(lines, key=run_of):
        run = list(members)
        width = max(line.indent + display_width(line.text) for line in run)
        if key < 0 or width + 2 + max(display_width(line.comment) for line in run) > PAGE_WIDTH:
            width = 0
        for line in run:
            code = " " * line.indent + line.text
            gap = "  " * bool(line.text and line.comment)
            yield "\n" * line.blanks_before + columns.pad(code, width) + gap + line.comment + "\n"
