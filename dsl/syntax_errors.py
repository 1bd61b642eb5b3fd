"""Says what the parser could not read, in a designer's words."""

import unicodedata
from collections.abc import Sequence

from scnc.dsl.diagnostics import Mistake, either, nearest
from scnc.dsl.source import Source, Span
from scnc.dsl.tables import terminals
from scnc.dsl.tokens import NEWLINE, Token

# Words that could always follow a value, and so tell the reader nothing.
_OPERATORS = {
    "+", "-", "*", "/", "mod", ".", "..", "[", "(", "==", "!=", "<", "<=", ">", ">=", "in", "not", "has", "is", "can",
    "cannot", "ordered", "of", "at", "and", "or", "otherwise", "for", "where", "sorted",
}  # fmt: skip
_KINDS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "words in quotes",
    "THROW": "dice such as 2d6",
    "GRID": "a grid between { and }",
}


def unreadable_token(source: Source, token: Token) -> Mistake:
    span = Span(source, token.start, token.end)
    if token.kind == "open_string":
        return Mistake("open-quote", "These words have no closing quote", span, 'End them with " on the same line.')
    char = next((char for char in token.text if not char.isalnum()), token.text[0])
    if char in "\ufffd\x00":
        return Mistake("encoding", "This file is not text that scnc can read", span, "Save it as plain text, in UTF-8.")
    help = 'Put words in double quotes: "like this".' if char in "'‘’" else "Remove it, or start a comment with #."
    name = unicodedata.name(char, f"U+{ord(char):04X}").lower()
    return Mistake("stray-character", f"The character {char} ({name}) has no meaning here", span, help)


def unexpected(
    source: Source, before: Sequence[Token], token: Token, accepted: set[str], reserved: frozenset[str]
) -> Mistake:
    """`before` holds the declaration's tokens up to the one that does not fit."""
    span = Span(source, token.start, token.end)
    words = {word for word, terminal in terminals().items() if terminal in accepted}
    near = nearest(token.text, filter(str.isalpha, words)) if token.kind == "NAME" else None
    if not before or before[-1].kind == NEWLINE or before[-1].text == "{":
        return _bad_start(span, token, words, near, top_level=not before)
    found = "the line ends" if token.kind == NEWLINE else f"found {span.text.strip()[:40] or 'a grid'}"
    help = f"Did you mean {near}?" if near else _advice(source, before[-1], token, accepted, words, reserved)
    return Mistake(
        "syntax", f"Expected {either(_wanted(accepted, words))} here, but {found}", span, help, replacement=near
    )


def _bad_start(span: Span, token: Token, words: set[str], near: str | None, top_level: bool) -> Mistake:
    if token.text == "}" and top_level:
        return Mistake("syntax", "This } closes nothing", span, "Remove it, or look above for a missing {.")
    starters = sorted(filter(str.isalpha, words))
    help = f"Did you mean {near}?" if near else f"A line here starts with one of: {', '.join(starters)}."
    where = "A line" if top_level else "A line in this block"
    return Mistake("syntax", f"{where} cannot start with {span.text[:40]}", span, help, replacement=near)


def _wanted(accepted: set[str], words: set[str]) -> list[str]:
    if {"NAME", "NUMBER", "STRING"} <= accepted and "(" in words:
        return ["a value", *(f"'{word}'" for word in sorted(words & {")", "]", "{", "|"}))]
    if "*" in words:
        words = words - _OPERATORS
    wanted = [f"'{word}'" for word in sorted(words)] + [phrase for kind, phrase in _KINDS.items() if kind in accepted]
    return wanted[:9] + ["the end of the line"] * bool({NEWLINE, "$END"} & accepted) or ["something else"]


def _advice(
    source: Source, previous: Token, token: Token, accepted: set[str], words: set[str], reserved: frozenset[str]
) -> str | None:
    if token.kind != NEWLINE and source.locate(previous.end)[0] < source.locate(token.start)[0]:
        return "This line is indented deeper than the one above, so it continues it. To start afresh, line them up."
    if token.text == "=" and "==" in words:
        return "To compare two things, write ==."
    if token.text in reserved and "NAME" in accepted and "NUMBER" not in accepted:
        return f"'{token.text}' is a reserved word, and cannot be a name."
    if "STRING" in accepted and "NAME" not in accepted:
        return 'Say what the rule is in your own words, "in quotes". Players see them when it applies.'
    if token.kind == NEWLINE:
        return "To go on in the next line, indent it deeper than this one."
    return None
