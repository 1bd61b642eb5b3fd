"""Makes sense of a declaration that is still being typed, by asking the grammar how it could go on."""

import re
from typing import Any

import attrs
import lark

from scnc.dsl.parser import RESERVED
from scnc.dsl.source import Source
from scnc.dsl.tables import parser, terminals
from scnc.dsl.tokens import NEWLINE, Token, tokenize

PROBE = "_being_typed_"
_END = "$END"
# What to write next so as to finish soonest, best first.
_ENDINGS = (
    _END, "}", NEWLINE, "because", ")", "]", "|", "{", "then", "else", "wins", ":", "NAME", "STRING", "=", "NUMBER",
    "to", "as", "from", "times", "by", "dice", "along", "->", "at", "and", "(", "choose", "one", "of",
)  # fmt: skip
_SAMPLES = {_END: "", NEWLINE: ";", "NAME": "yes", "STRING": '""', "NUMBER": "1"}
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
    machine, depth = _machine(), 0
    first = max((place for place in range(len(tokens)) if _starts_declaration(source, tokens, place)), default=0)
    try:
        for token in tokens[first:-1]:
            depth += (token.text == "{") - (token.text == "}") if token.kind == "symbol" else 0
            if token.kind == NEWLINE and not depth:
                machine = _machine()
            else:
                _feed(machine, token.kind, token.text)
    except lark.UnexpectedToken:
        return Unfinished([])
    accepted = machine.accepts()
    keywords = sorted(word for word, terminal in terminals().items() if word.isalpha() and terminal in accepted)
    if "NAME" not in accepted:
        return Unfinished(keywords)
    _feed(machine, "NAME", PROBE)
    following = re.compile(r"^\w", re.MULTILINE).search(text, max(end, start + 1))
    boundary = max((place + 1 for place, one in enumerate(tokens) if one.kind == NEWLINE or one.text == "{"), default=0)
    rest = text[following.start() :] if following else ""
    return Unfinished(keywords, f"{source.text} {_ending(machine)}\n{rest}", tuple(tokens[boundary:-1]))


def _machine() -> Any:
    return parser().parse_interactive("")


def _starts_declaration(source: Source, tokens: list[Token], place: int) -> bool:
    token = tokens[place]
    return token.kind == "NAME" and source.text[token.start - 1] == "\n" and tokens[place - 1].kind == NEWLINE


def _feed(machine: Any, kind: str, text: str) -> None:
    keyword = terminals().get(text) if kind in ("symbol", "NAME") else None
    if keyword and (kind == "symbol" or text in RESERVED or keyword in machine.choices()):
        kind = keyword
    machine.feed_token(lark.Token(kind, text, 0, 1, 1, 1, 1, 0))


def _ending(machine: Any) -> str:
    words = []
    for _ in range(_LONGEST_ENDING):
        accepted = machine.accepts()
        word = next((word for word in _ENDINGS if terminals().get(word, word) in accepted), _END)
        if word == _END:
            break
        machine.feed_token(lark.Token(terminals().get(word, word), word, 0, 1, 1, 1, 1, 0))
        words.append(_SAMPLES.get(word, word))
    return " ".join(words)
