"""Splits source text into words, and decides where statements end.

A line that is indented deeper than the start of its statement continues it. Comments are kept aside,
drawn grids are taken whole, and a word processor's quotes, dashes and spaces read as the plain ones.
"""

import re
import unicodedata
from typing import NamedTuple

from scnc.dsl.source import Source

GRIDS = ("legend", "map", "elevation", "regions")
NEWLINE = "_NL"
_SPELLINGS = {
    "–": "-", "—": "-", "−": "-", "‑": "-", "‐": "-", "→": "->", "↔": "<->", "…": "..", "×": "*",
    "≤": "<=", "≥": ">=", "≠": "!=", "–>": "->", "—>": "->", "<–>": "<->", "<—>": "<->",
}  # fmt: skip
_BLANK = r"[^\S\n]|[\u200b\ufeff]"
_TOKEN = re.compile(
    rf"""
    (?:\ +|{_BLANK})*+
    (?:
      (?P<plain>[A-Za-z_][A-Za-z_0-9]*+(?![^\x00-\x7f]))
    | (?P<newline>\n)
    | (?P<comment>\#[^\n]*|\|(?:\ *:?-{{2,}}:?\ *\|)+)
    | (?P<STRING>"(?:[^"\\\n]|\\.)*+"|[“„](?:[^“”"\\\n]|\\.|“[^“”"\n]*”(?=[^\n]*[”"]))*+[”“"])
    | (?P<open_string>["“”„][^\n]*)
    | (?P<THROW>[0-9]+[dD][0-9]+(?!\w))
    | (?P<fraction>[0-9]+\.[0-9]+(?!\w))
    | (?P<NUMBER>[0-9]+(?!\w))
    | (?P<symbol><[-–—]>|[-–—]>|[=!<>]=|\.\.|[-+*/=<>(){{}}\[\],.:;|–—−‑‐→↔…×≤≥≠])
    | (?P<NAME>\w(?:\w|[^\x00-\u02ff\s\u2000-\u200b\u200e-\u2bff\ufeff\ufffd])*)
    | (?P<stray>.)
    )
    """,
    re.VERBOSE,
)
_GRID = re.compile(rf"(?:{_BLANK})*\{{([^{{}}]*)\}}")


class Token(NamedTuple):
    """`kind` is NAME, NUMBER, STRING, THROW, GRID, _NL, symbol, comment, or a fault: open_string, stray."""

    kind: str
    text: str
    start: int
    end: int


def symbol(token: Token) -> str:
    """A piece of punctuation, or nothing for any other token."""
    return token.text if token.kind == "symbol" else ""


class Tokens(NamedTuple):
    code: list[Token]
    comments: list[Token]


def tokenize(source: Source) -> Tokens:
    text = source.text
    code: list[Token] = []
    comments: list[Token] = []
    statement_indents = [0]  # One for each open block, and last the current statement's.
    offset = line_start = 0
    fresh_line = True
    while match := _TOKEN.match(text, offset):
        kind = str(match.lastgroup)
        word = match[kind]
        start, offset = match.span(kind)
        if kind == "plain":
            kind = "NAME"
            if not fresh_line and word not in GRIDS:  # By far the commonest case.
                code.append(Token(kind, word, start, offset))
                continue
        if kind == "newline":
            line_start, fresh_line = offset, True
            continue
        if kind == "comment":
            comments.append(Token(kind, word, start, offset))
            continue
        if kind == "symbol":
            word = _SPELLINGS.get(word, word)
        elif kind == "fraction" or (kind == "NAME" and not _is_all_letters(word)):
            kind = "stray"
        if fresh_line:
            indent = len(text[line_start:start].expandtabs(4))
            if word != "}" and not _continues(code, word, indent > statement_indents[-1]):
                _end_statement(code)
                statement_indents[-1] = indent
            fresh_line = False
        if word in (";", "}") and kind == "symbol":
            _end_statement(code)
            if word == ";":
                continue
            if len(statement_indents) > 1:
                statement_indents.pop()
        elif word == "{" and kind == "symbol":
            statement_indents.append(statement_indents[-1])
        starts_statement = not code or _is_boundary(code[-1])
        code.append(Token(kind, word, start, offset))
        if starts_statement and word in GRIDS and (grid := _GRID.match(text, offset)):
            code.append(Token("GRID", grid[1], grid.start(1), grid.end(1)))
            offset = grid.end()
    _end_statement(code)
    return Tokens(code, comments)


def _is_all_letters(word: str) -> bool:
    """Whether it holds only what a name may: letters, their marks and joiners, digits and underscores."""
    return word.isascii() or all(unicodedata.category(char)[0] in "LMN" or char in "_\u200c\u200d" for char in word)


def _is_boundary(token: Token) -> bool:
    return token.kind == NEWLINE or symbol(token) == "{"


def _continues(code: list[Token], word: str, deeper: bool) -> bool:
    if not code or _is_boundary(code[-1]) or word == "|":
        return False
    if code[-1].kind == "GRID" or symbol(code[-1]) == "}":
        return word in ("else", "otherwise")
    return deeper or word in (")", "]", "{")


def _end_statement(code: list[Token]) -> None:
    if code and not _is_boundary(code[-1]):
        code.append(Token(NEWLINE, "", code[-1].end, code[-1].end))


def unquote(literal: str) -> str:
    """What a STRING token says. A backslash keeps the next character as it is."""
    return re.sub(r"\\(.)", r"\1", literal[1:-1]).replace("\u00a0", " ")
