"""Makes mutants of a scenario, each with one slip of the kind that designers make. Line numbers stay as they were."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from scnc.dsl.source import Source
from scnc.dsl.tokens import NEWLINE, Token, symbol, tokenize

KINDS = ("line dropped", "side swapped", "number changed", "comparison changed", "once left out")
_NOT_RULES = ("scn", "scenario", "credit", "note", "section", "advice")
_MISTAKEN_FOR = {
    "<": (">", "<="), "<=": (">=", "<"), ">": ("<", ">="), ">=": ("<=", ">"), "==": ("!=", ">"), "!=": ("==",)
}  # fmt: skip


class Mutant(NamedTuple):
    path: Path
    kind: str
    line: int
    text: str

    def __str__(self) -> str:
        before, after = (text.splitlines()[self.line - 1].strip() for text in (self.path.read_text("utf-8"), self.text))
        return f"{self.path.name}:{self.line} {self.kind}\n  - {before}\n  + {after}"


def mutants_of(path: Path, players: Sequence[str], chance: random.Random) -> Iterator[Mutant]:
    """For each statement, one mutant of each kind that fits it."""
    text = path.read_text("utf-8")
    for statement in _statements(text):
        edits: dict[str, list[tuple[int, int, str]]] = {}
        for kind, start, end, words in _slips(statement, text, players):
            edits.setdefault(kind, []).append((start, end, words))
        for kind, choices in edits.items():
            start, end, words = chance.choice(choices)
            yield Mutant(path, kind, text.count("\n", 0, start) + 1, text[:start] + words + text[end:])


def _statements(text: str) -> Iterator[list[Token]]:
    """The rules, cut at each line's end and each opening brace. Bots' advice is left alone, since they judge harm."""
    statement: list[Token] = []
    is_advice = False
    for token in tokenize(Source("", text)).code:
        if token.kind != NEWLINE:
            statement.append(token)
        if statement and (token.kind == NEWLINE or symbol(token) == "{"):
            if statement[0].text == "section":
                is_advice = "advice" in statement[1].text.lower()
            if not is_advice and statement[0].text not in _NOT_RULES:
                yield statement
            statement = []


def _slips(statement: list[Token], text: str, players: Sequence[str]) -> Iterator[tuple[str, int, int, str]]:
    """Each with its kind, the stretch of text that it replaces, and what it puts there."""
    start, end = statement[0].start, statement[-1].end
    if not any(symbol(token) in ("{", "}") or token.kind == "GRID" for token in statement):
        yield "line dropped", start, end, "\n" * text.count("\n", start, end)
    for token in statement:
        others: Sequence[str] = ()
        if token.kind == "NUMBER":
            number = int(token.text)
            kind, others = "number changed", [str(other) for other in (number + 1, abs(number - 1), number * 10 or 10)]
            if token.text.startswith("0") and number:  # A hex's number.
                others = [other.zfill(len(token.text)) for other in others[:2]]
        elif token.kind == "NAME" and token.text in players:
            kind, others = "side swapped", [player for player in players if player != token.text]
        elif token.kind == "NAME" and token.text == "once":
            kind, others = "once left out", [""]
        elif symbol(token) in _MISTAKEN_FOR:
            kind, others = "comparison changed", _MISTAKEN_FOR[token.text]
        for other in others:
            yield kind, token.start, token.end, other
