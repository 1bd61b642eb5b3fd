"""Breaks a file's tokens into lines as their author did, then indents and spaces them.

Indentation carries meaning: a deeper line continues a statement. So every statement of a block starts at the
block's margin, and a line that continues one lies a step deeper than the line where the broken construct began.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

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
_COMMENT_GAP = "  "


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
    def ends_in_comment(self) -> bool:
        """Whether a comment follows code that takes one line."""
        return bool(self.text and self.comment) and "\n" not in self.text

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
    tokens = tokenize(source)
    spacing = Spacing(parsed.declarations)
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


def on_one_line(node: syntax.Expr | syntax.Happening) -> str:
    """An expression as the standard layout spells it, whatever its author's spaces, breaks and comments."""
    start = node.span.start
    words = [token for token in tokenize(Source("", node.span.text)).code if token.kind != NEWLINE]
    placed = [token._replace(start=token.start + start, end=token.end + start) for token in words]
    return _join(placed, Spacing([node]))


def _meaning(tokens: Tokens) -> list[object]:
    readers = {"STRING": unquote, "GRID": columns.grid_rows}
    return [(token.kind, readers.get(token.kind, str)(token.text)) for token in tokens.code]


def _break_lines(source: Source, tokens: Tokens) -> list[_Line]:
    forced = _tall_blocks(source, tokens.code)
    lines: list[_Line] = []
    previous: Token | None = None  # The last word or comment.
    last_word: Token | None = None
    current = _Line([])  # The last line of code.
    ended = True  # Whether its statement is over.
    for token in sorted([*tokens.code, *tokens.comments], key=lambda token: (token.start, token.end)):
        if token.kind == NEWLINE:
            ended = True
            continue
        breaks = source.text.count("\n", previous.end, token.start) if previous else 1
        blanks = 1 if breaks > 1 else 0
        previous = token
        if token.kind == "comment":
            if breaks or token.text.startswith("|") or not lines[-1].tokens:
                lines.append(_Line([], blanks_before=blanks))
            lines[-1].comment = token.text.rstrip()
            continue
        after_grid = last_word is not None and last_word.kind == "GRID" and "\n" in last_word.text
        if breaks or after_grid or token.start in forced or lines[-1] is not current:
            current.ends_statement = ended
            current = _Line([], blanks_before=blanks, starts_statement=ended)
            lines.append(current)
        elif ended and symbol(token) != "}" and symbol(current.tokens[-1]) != "{":
            current.tokens.append(Token(NEWLINE, ";", token.start, token.start))
        current.tokens.append(token)
        last_word = token
        ended = symbol(token) == "{"
    return lines


def _tall_blocks(source: Source, code: list[Token]) -> set[int]:
    """A block that takes several lines has nothing after its { or before its }. These tokens must start a line."""
    starts: set[int] = set()
    opened: list[int] = []
    for place, token in enumerate(code):
        if symbol(token) == "{":
            opened.append(place)
        elif symbol(token) == "}":
            first = opened.pop()
            if source.locate(code[first].start)[0] != source.locate(token.start)[0]:
                starts |= {code[first + 1].start, token.start}
    return starts


def _indent(lines: list[_Line], spacing: Spacing) -> None:
    """A comment alone on its line takes the indent of the code below it, or of the inside of what that closes."""
    indenter = _Indenter(spacing)
    comments: list[_Line] = []
    for line in lines:
        if not line.tokens:
            comments.append(line)
            continue
        indenter.place(line)
        closes = line.opening in ("}", ")", "]")
        for comment in comments:
            comment.indent = line.indent + STEP if closes else line.indent
        comments.clear()


class _Anchor(NamedTuple):
    """Where a bracket or a construct starts, and the indent of that line."""

    start: int
    indent: int


class _Construct(NamedTuple):
    anchor: _Anchor
    end: int


class _Indenter:
    """Takes the lines of code in order, and keeps track of what is open. In each list the innermost is last."""

    def __init__(self, spacing: Spacing) -> None:
        self.spacing = spacing
        self.margin = 0
        self.brackets: list[_Anchor] = []
        self.constructs: list[_Construct] = []
        # The next to start is last, and of two that start together, the outer.
        self.waiting = sorted(spacing.constructs, key=lambda span: (-span.start, span.end))

    def place(self, line: _Line) -> None:
        while self.constructs and self.constructs[-1].end <= line.tokens[0].start:
            self.constructs.pop()
        line.indent = self._indent_of(line)
        for token in line.tokens:
            self._pass(token, line.indent)
        while self.waiting and self.waiting[-1].start <= line.tokens[-1].start:
            span = self.waiting.pop()
            self.constructs.append(_Construct(_Anchor(span.start, line.indent), span.end))

    def _indent_of(self, line: _Line) -> int:
        first = line.tokens[0]
        if line.opening == "}":
            return self.margin - STEP
        if line.starts_statement or line.opening == "{" or self._follows_block(first):
            return self.margin
        if line.opening in (")", "]") and self.brackets and not self.spacing.is_spelt(first):
            return self.brackets[-1].indent
        anchors = self.brackets[-1:] + [construct.anchor for construct in self.constructs[-1:]]
        if not anchors:
            return self.margin + STEP
        return max(anchors).indent + STEP

    def _follows_block(self, token: Token) -> bool:
        """Whether it is the `else` or `otherwise` of a statement, and not of an expression."""
        if self.constructs or self.spacing.is_spelt(token):
            return False
        return self.spacing.is_keyword(token, "else", "otherwise")

    def _pass(self, token: Token, indent: int) -> None:
        match symbol(token):
            case "{":
                self.margin += STEP
            case "}":
                self.margin -= STEP
            case "(" | "[" if not self.spacing.is_spelt(token):
                self.brackets.append(_Anchor(token.start, indent))
            case ")" | "]" if not self.spacing.is_spelt(token):
                self.brackets.pop()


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
    if lines:
        lines[0].blanks_before = 0


def _join(tokens: Sequence[Token], spacing: Spacing, indent: int = 0) -> str:
    parts = [_written(token, None, spacing, indent) for token in tokens[:1]]
    for left, right in pairwise(tokens):
        touches = right.kind == NEWLINE or (left.kind != NEWLINE and spacing.touches(left, right))
        if not touches:
            parts.append(" ")
        parts.append(_written(right, left, spacing, indent))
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
                line.text = text
                if not line.is_row:
                    line.comment = ""  # A rule was read as a comment, and has just been drawn afresh.


def _cells(tokens: Sequence[Token], spacing: Spacing) -> list[str]:
    bars = [place for place, token in enumerate(tokens) if symbol(token) == "|"]
    return [_join(tokens[left + 1 : right], spacing) for left, right in pairwise(bars)]


def _with_comments(lines: list[_Line]) -> Iterator[str]:
    """Comments at the ends of neighbouring lines share a column, where the page has room."""
    for run in _commented_runs(lines):
        width = max(line.indent + display_width(line.text) for line in run)
        longest_comment = max(display_width(line.comment) for line in run)
        if width + len(_COMMENT_GAP) + longest_comment > PAGE_WIDTH:
            width = 0
        for line in run:
            code = " " * line.indent + line.text
            if line.text and line.comment:
                code = columns.pad(code, width) + _COMMENT_GAP
            yield "\n" * line.blanks_before + code + line.comment + "\n"


def _commented_runs(lines: list[_Line]) -> list[list[_Line]]:
    """Neighbours that each end in a comment make one run. Any other line is a run by itself."""
    runs: list[list[_Line]] = []
    for line in lines:
        if runs and runs[-1][-1].ends_in_comment and line.ends_in_comment and not line.blanks_before:
            runs[-1].append(line)
        else:
            runs.append([line])
    return runs
