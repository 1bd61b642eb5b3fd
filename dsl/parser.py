"""Parses a file one declaration at a time, so that one mistake gets one report."""

from __future__ import annotations

import functools
import itertools

import attrs
import lark

from scnc.dsl import syntax, syntax_errors
from scnc.dsl.building import Branch, Builder
from scnc.dsl.diagnostics import Diagnostic, Mistake
from scnc.dsl.source import Source, Span
from scnc.dsl.tables import END, parser, terminals
from scnc.dsl.tokens import NEWLINE, Token, symbol, tokenize

LANGUAGE_VERSION = 1
# Frozen for `scn 1`. Every other keyword may also be a name.
RESERVED = frozenset(("and", "else", "for", "has", "if", "in", "is", "not", "of", "or", "then", "unless", "where"))
# These can follow a condition, and came after `x is a NAME` could take them for names, which it still does.
GIVE_WAY_TO_NAMES = frozenset(("shown", "until"))
MOST_ERRORS = 100
# Round brackets build no node, so the limit on the tree's depth would never stop them.
_BRACKETS_PER_LEVEL = 6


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
    declarations: list[syntax.Node] = []
    diagnostics: list[Diagnostic] = []
    doubtful: set[str] = set()
    start = 0
    while start < len(tokens) and len(diagnostics) < MOST_ERRORS:
        reader = _Reader(source, tokens, start, nesting)
        try:
            declarations.append(reader.declaration())
            start = reader.place + 1
        except Mistake as mistake:
            diagnostics.append(mistake.diagnostic)
            start = reader.next_declaration()
            doubtful |= {token.text for token in tokens[reader.start : start] if token.kind == "NAME"}
    spans = tuple(Span(source, comment.start, comment.end) for comment in comments)
    return Parsed(source, tuple(declarations), spans, tuple(diagnostics), frozenset(doubtful))


def _join_strings(tokens: list[Token]) -> list[Token]:
    """Quoted words that follow one another are one text, so that a long one can be broken over lines."""
    joined: list[Token] = []
    for is_text, group in itertools.groupby(tokens, lambda token: token.kind == "STRING"):
        run = list(group)
        if is_text and len(run) > 1:
            words = " ".join(part.text[1:-1].strip() for part in run)
            joined.append(Token("STRING", f'"{words}"', run[0].start, run[-1].end))
        else:
            joined += run
    return joined


@functools.lru_cache(maxsize=1024)  # An editor's every check meets those of the rule sets again.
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


class DeclarationParser:
    """Lark's parser, part of the way through one declaration. A token that cannot come next raises UnexpectedToken."""

    def __init__(self) -> None:
        self._lark = parser().parse_interactive("")
        self._terminals = terminals()

    def feed(self, token: Token) -> None:
        terminal = self._terminal(token)
        self._lark.feed_token(lark.Token(terminal, token.text, start_pos=token.start, end_pos=token.end))

    def finish(self) -> Branch:
        tree: Branch = self._lark.feed_token(lark.Token(END, ""))
        return tree

    def accepts(self) -> set[str]:
        """The terminals that can come next."""
        accepted: set[str] = self._lark.accepts()  # type: ignore[no-untyped-call]
        return accepted

    def _terminal(self, token: Token) -> str:
        """A word is a keyword only where the parser can take that keyword, unless it is reserved."""
        if token.kind == "symbol":
            return self._terminals[token.text]
        keyword = self._terminals.get(token.text) if token.kind == "NAME" else None
        if keyword is None:
            return token.kind
        choices = self._lark.choices()  # type: ignore[no-untyped-call]
        if token.text in GIVE_WAY_TO_NAMES and token.kind in choices:
            return token.kind
        return keyword if keyword in choices or token.text in RESERVED else token.kind


class _Reader:
    """Reads the declaration whose first token is at `start`. `place` is the last token that it looked at."""

    def __init__(self, source: Source, tokens: list[Token], start: int, nesting: int) -> None:
        self.source = source
        self.tokens = tokens
        self.nesting = nesting
        self.start = self.place = start
        self.open_blocks: list[Token] = []
        self.open_brackets = 0  # Of every shape.

    def declaration(self) -> syntax.Node:
        try:
            tree = self._tree()
        except lark.UnexpectedToken:
            raise self._unexpected() from None
        return Builder(self._span(self.tokens[self.start]), self.nesting).declaration(tree)

    def _tree(self) -> Branch:
        declaration = DeclarationParser()
        for place in range(self.start, len(self.tokens)):
            self.place = place
            token = self.tokens[place]
            if token.kind in ("open_string", "stray"):
                raise syntax_errors.unreadable_token(self.source, token)
            if token.kind == NEWLINE and not self.open_blocks:
                return declaration.finish()
            declaration.feed(token)
            if token.kind == "symbol":
                self._count_brackets(token)
        raise self._unclosed()

    def _count_brackets(self, token: Token) -> None:
        if token.text == "{":
            self.open_blocks.append(token)
        elif token.text == "}":
            self.open_blocks.pop()
        if token.text in ("(", "[", "{"):
            self.open_brackets += 1
        elif token.text in (")", "]", "}"):
            self.open_brackets -= 1
        if self.open_brackets > _BRACKETS_PER_LEVEL * self.nesting:
            raise syntax_errors.too_deep(self._span(token), self.nesting)

    def _unexpected(self) -> Mistake:
        if self.open_blocks and self._starts_declaration(self.place):
            return self._unclosed()
        *before, token = self.tokens[self.start : self.place + 1]
        accepted = _accepted_after(before)
        if syntax_errors.is_stray_number(before, accepted):
            token = before.pop()
            accepted = _accepted_after(before)
        return syntax_errors.unexpected(self.source, before, token, accepted, RESERVED)

    def _unclosed(self) -> Mistake:
        span = self._span(self._brace_left_open())
        return Mistake("open-block", "This { is never closed", span, "Add a } where the block ends.")

    def _brace_left_open(self) -> Token:
        """The first whose closing brace lines up with an outer block, or else the innermost."""
        opened: list[Token] = []
        for token in self.tokens[self.start : self.place]:
            if symbol(token) == "{":
                opened.append(token)
            elif symbol(token) == "}":
                brace = opened.pop()
                if self._indent(token) < self._indent(brace):
                    return brace
        return self.open_blocks[-1]

    def _span(self, token: Token) -> Span:
        return Span(self.source, token.start, token.end)

    def _indent(self, token: Token) -> int:
        line = self.source.line(self._span(token).line).expandtabs(4)
        return len(line) - len(line.lstrip())

    def _starts_declaration(self, place: int) -> bool:
        token = self.tokens[place]
        if token.kind != "NAME" or token.text not in _declaration_words():
            return False
        margin = self._span(self.tokens[self.start]).column
        return self._span(token).column <= margin

    def next_declaration(self) -> int:
        later = range(max(self.place, self.start + 1), len(self.tokens))
        return next(filter(self._starts_declaration, later), len(self.tokens))


def _accepted_after(tokens: list[Token]) -> set[str]:
    # An LALR parser may reduce before it refuses a token, and so forget some of what it could have taken.
    replay = DeclarationParser()
    for token in tokens:
        replay.feed(token)
    return replay.accepts()


@functools.cache
def _declaration_words() -> frozenset[str]:
    first = DeclarationParser().accepts()
    return frozenset(word for word, terminal in terminals().items() if terminal in first)
