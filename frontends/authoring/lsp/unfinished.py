"""Makes sense of a declaration that is still being typed, by asking the grammar how it could go on."""

import re

import attrs
import lark

from scnc.dsl.parser import DeclarationParser
from scnc.dsl.source import Source
from scnc.dsl.tables import END, terminals
from scnc.dsl.tokens import NEWLINE, Token, symbol, tokenize

PROBE = "_being_typed_"
# What to write next so as to finish soonest, best first.
_ENDINGS = (
    END, "}", NEWLINE, "because", ")", "]", "|", "{", "then", "else", "wins", ":", "NAME", "STRING", "=", "NUMBER",
    "to", "as", "from", "times", "by", "dice", "per", "this", "ends", "enter", "play", "along", "->", "in", "at", "and",
    "(", "choose", "one", "of",
)  # fmt: skip
_SAMPLES = {NEWLINE: ";", "NAME": "yes", "STRING": '""', "NUMBER": "1"}
_LONGEST_ENDING = 80


@attrs.frozen
class Unfinished:
    """`finished` is the whole file with PROBE at the cursor and the declaration closed, if a name can stand there."""

    keywords: list[str]
    finished: str | None = None
    line: tuple[Token, ...] = ()  # The statement so far.


def unfinished(text: str, start: int, end: int) -> Unfinished:
    """The word being typed lies from `start` to `end`."""
    source = Source("", text[:start] + PROBE)
    tokens = tokenize(source).code[:-1]
    if not tokens or tokens[-1].text != PROBE:
        return Unfinished([])  # In a comment, or between quotes.
    try:
        declaration = _parsed_so_far(source, tokens)
    except lark.UnexpectedToken:
        return Unfinished([])
    accepted = declaration.accepts()
    keywords = sorted(word for word, terminal in terminals().items() if word.isalpha() and terminal in accepted)
    if "NAME" not in accepted:
        return Unfinished(keywords)
    declaration.feed(tokens[-1])
    following = re.compile(r"^\w", re.MULTILINE).search(text, max(end, start + 1))
    rest = text[following.start() :] if following else ""
    boundary = max((place + 1 for place, one in enumerate(tokens) if one.kind == NEWLINE or one.text == "{"), default=0)
    return Unfinished(keywords, f"{source.text} {_ending(declaration)}\n{rest}", tuple(tokens[boundary:-1]))


def _parsed_so_far(source: Source, tokens: list[Token]) -> DeclarationParser:
    """The declaration that the last token is in, up to that token."""
    first = max((place for place in range(len(tokens)) if _starts_declaration(source, tokens, place)), default=0)
    declaration = DeclarationParser()
    open_blocks = 0
    for token in tokens[first:-1]:
        if symbol(token) == "{":
            open_blocks += 1
        elif symbol(token) == "}":
            open_blocks -= 1
        if token.kind == NEWLINE and not open_blocks:
            declaration = DeclarationParser()
        else:
            declaration.feed(token)
    return declaration


def _starts_declaration(source: Source, tokens: list[Token], place: int) -> bool:
    token = tokens[place]
    return token.kind == "NAME" and source.text[token.start - 1] == "\n" and tokens[place - 1].kind == NEWLINE


def _ending(declaration: DeclarationParser) -> str:
    """Words that would finish the declaration."""
    words = []
    for _ in range(_LONGEST_ENDING):
        accepted = declaration.accepts()
        ending = next((ending for ending in _ENDINGS if terminals().get(ending, ending) in accepted), END)
        if ending == END:
            break
        declaration.feed(_sample(ending))
        words.append(_SAMPLES.get(ending, ending))
    return " ".join(words)


def _sample(ending: str) -> Token:
    if ending in _SAMPLES:
        return Token(ending, _SAMPLES[ending], 0, 0)
    return Token("NAME" if ending.isalpha() else "symbol", ending, 0, 0)
