"""Parses a file one declaration at a time, so that one mistake gets one report."""

from __future__ import annotations

import functools
import itertools
from typing import Any

import attrs

from scnc.dsl import syntax, syntax_errors
from scnc.dsl.diagnostics import Diagnostic, Mistake
from scnc.dsl.machine import END, Branch, Machine, accepted, table
from scnc.dsl.source import Source, Span
from scnc.dsl.tokens import NEWLINE, Token, tokenize, unquote

LANGUAGE_VERSION = 1
# Frozen for `scn 1`. Every other keyword may also be a name.
RESERVED = frozenset(("and", "else", "for", "has", "if", "in", "is", "not", "of", "or", "then", "unless", "where"))
MOST_ERRORS = 100
_LEAVES = {
    "NAME": syntax.Name,
    "NUMBER": syntax.Number,
    "STRING": syntax.Text,
    "THROW": syntax.Dice,
    "GRID": syntax.Grid,
}


@attrs.frozen
class Parsed:
    source: Source
    declarations: tuple[syntax.Node, ...]
    comments: tuple[Span, ...]
    diagnostics: tuple[Diagnostic, ...]
    # Names in declarations that could not be read. They may be declared there, so none is reported unknown.
    doubtful_names: frozenset[str]


def parse(source: Source, nesting: int = 100) -> Parsed:
    words, comments = tokenize(source)
    tokens = _join_strings(words)
    declarations, diagnostics, doubtful = list[syntax.Node](), list[Diagnostic](), set[str]()
    start = 0
    while start < len(tokens) and len(diagnostics) < MOST_ERRORS:
        reader = _Reader(source, tokens, start, nesting)
        try:
            declarations.append(reader.declaration())
            start = reader.place + 1
        except Mistake as mistake:
            diagnostics.append(mistake.diagnostic)
            first, start = start, reader.next_declaration()
            doubtful |= {token.text for token in tokens[first:start] if token.kind == "NAME"}
    spans = tuple(Span(source, comment.start, comment.end) for comment in comments)
    return Parsed(source, tuple(declarations), spans, tuple(diagnostics), frozenset(doubtful))


def _join_strings(tokens: list[Token]) -> list[Token]:
    """Quoted words that follow one another are one text, so that a long one can be broken over lines."""
    joined: list[Token] = []
    for is_text, group in itertools.groupby(tokens, lambda token: token.kind == "STRING"):
        run = list(group)
        if is_text and len(run) > 1:
            run = [Token("STRING", f'"{" ".join(part.text[1:-1].strip() for part in run)}"', run[0].start, run[-1].end)]
        joined += run
    return joined


def parse_expression(span: Span, nesting: int) -> syntax.Expr:
    """An expression that stands inside quoted words. Raises Mistake."""
    # The grammar reads only declarations, so the expression is read as the base of a nameless value.
    lead = [("NAME", "value"), ("NAME", "_"), ("symbol", ":"), ("NAME", "_"), ("symbol", "=")]
    tokens = [Token(kind, text, span.start, span.start) for kind, text in lead]
    for kind, text, start, end in tokenize(Source("", span.text)).code:
        tokens.append(Token(kind, text, span.start + start, span.start + end))
    tokens.append(Token(NEWLINE, "", span.end, span.end))
    value = _Reader(span.source, tokens, 0, nesting).declaration()
    assert isinstance(value, syntax.Value)
    return value.base


class _Reader:
    def __init__(self, source: Source, tokens: list[Token], start: int, nesting: int) -> None:
        self.source, self.tokens, self.nesting = source, tokens, nesting
        self.start = self.place = start
        self.open_blocks: list[Token] = []

    def declaration(self) -> syntax.Node:
        machine = Machine()
        keywords, moves, states = machine.table.words, machine.table.moves, machine.states
        for place in range(self.start, len(self.tokens)):
            self.place, token = place, self.tokens[place]
            kind, text = token.kind, token.text
            if kind == "symbol" or (
                kind == "NAME" and text in keywords and (text in RESERVED or keywords[text] in moves[states[-1]])
            ):
                kind = keywords[text]
            elif kind in ("open_string", "stray"):
                raise syntax_errors.unreadable_token(self.source, token)
            elif kind == NEWLINE and not self.open_blocks:
                kind = END
            if len(states) > 6 * self.nesting:
                raise self._too_deep(Span(self.source, token.start, token.end))
            before = states[:]
            if not machine.feed((kind, text, token.start, token.end)):
                raise self._unexpected(token, accepted(before))
            if kind == END:
                node: syntax.Node = self._build(machine.stack[-1][0], 0)
                return node
            if token.kind == "symbol" and text in "{}":
                self.open_blocks[len(self.open_blocks) - (text == "}") :] = [token] * (text == "{")
        raise self._unclosed()

    def _unexpected(self, token: Token, accepted: set[str]) -> Mistake:
        if self.open_blocks and self._starts_declaration(self.place):
            return self._unclosed()
        return syntax_errors.unexpected(self.source, self.tokens[self.start : self.place], token, accepted, RESERVED)

    def _unclosed(self) -> Mistake:
        brace = self.open_blocks[-1]
        # The block left open is the first whose closing brace lines up with an outer one.
        opened: list[Token] = []
        for token in self.tokens[self.start : self.place]:
            if token.kind == "symbol" and token.text == "{":
                opened.append(token)
            elif (
                token.kind == "symbol"
                and token.text == "}"
                and self._indent(token) < self._indent(inner := opened.pop())
            ):
                brace = inner
                break
        return Mistake(
            "open-block",
            "This { is never closed",
            Span(self.source, brace.start, brace.end),
            "Add a } where the block ends.",
        )

    def _indent(self, token: Token) -> int:
        line = self.source.line(self.source.locate(token.start)[0]).expandtabs(4)
        return len(line) - len(line.lstrip())

    def _too_deep(self, span: Span) -> Mistake:
        return Mistake(
            "too-deep",
            f"This nests more than {self.nesting} levels deep",
            span,
            "Give its inner parts names of their own.",
        )

    def _starts_declaration(self, place: int) -> bool:
        token = self.tokens[place]
        column = self.source.locate(token.start)[1]
        on_the_margin = column <= self.source.locate(self.tokens[self.start].start)[1]
        return token.kind == "NAME" and on_the_margin and token.text in _declaration_words()

    def next_declaration(self) -> int:
        later = range(max(self.place, self.start + 1), len(self.tokens))
        return next(filter(self._starts_declaration, later), len(self.tokens))

    def _build(self, tree: Branch | None, depth: int) -> Any:
        if tree is None:
            return None
        rule, parts, start, end = tree
        if start is None or end is None:
            start, end = self.tokens[self.start].start, self.tokens[self.start].end
        if isinstance(parts, str):
            return _LEAVES[rule](Span(self.source, start, end), unquote(parts) if rule == "STRING" else parts)
        if rule == "kw_spelling":
            return "".join(" " * (i > 0 and part[2] > parts[i - 1][3]) + part[1] for i, part in enumerate(parts))
        if rule.startswith("kw_"):
            return " ".join([part[1] for part in parts])
        if rule.startswith("seq_"):
            return tuple([self._build(part, depth) for part in parts])
        if rule == "query" and not parts[1][1] and parts[2:] == [None, None]:
            return self._build(parts[0], depth)
        span = Span(self.source, start, end)
        if depth > self.nesting:
            raise self._too_deep(span)
        return _node_class(rule)(span, *[self._build(part, depth + 1) for part in parts])


@functools.cache
def _node_class(rule: str) -> Any:
    return getattr(syntax, rule.title().replace("_", ""))


@functools.cache
def _declaration_words() -> frozenset[str]:
    first = table().moves[table().first]
    return frozenset(word for word, terminal in table().words.items() if terminal in first)
