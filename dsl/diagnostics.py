"""What is wrong with a file, as data, and its rendering for a terminal."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Iterable
from typing import Any, Literal

import attrs

from scnc.dsl.source import Span

Severity = Literal["error", "warning", "note"]
_COLOURS = {"error": "1;31", "warning": "1;33", "note": "1;36", "margin": "34", "bold": "1"}
_EXCERPT_WIDTH = 160
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


@attrs.frozen
class Related:
    message: str
    span: Span


@attrs.frozen
class Diagnostic:
    severity: Severity
    code: str
    message: str
    span: Span
    help: str | None = None
    related: tuple[Related, ...] = ()
    replacement: str | None = None  # Text that would mend it, put in place of the span.

    @property
    def file(self) -> str:
        return self.span.source.name

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column

    def to_json(self) -> dict[str, Any]:
        fields = ("severity", "code", "message", "file", "line", "column", "help")
        related = [
            {"message": item.message, "file": item.span.source.name, "line": item.span.line, "column": item.span.column}
            for item in self.related
        ]
        return {field: getattr(self, field) for field in fields} | {"related": related}

    def render(self, colour: bool = False) -> str:
        def paint(text: str, role: str) -> str:
            return f"\x1b[{_COLOURS[role]}m{text}\x1b[0m" if colour else text

        spans = [self.span, *(item.span for item in self.related)]
        margin = " " * max(len(str(span.line)) for span in spans)

        def excerpt(span: Span, role: str, remark: str = "") -> list[str]:
            place = f"{margin}{paint('-->', 'margin')} {printable(span.source.name)}"
            if not span.source.text:
                return [place]
            text, indent, width = _underlined(span)
            marker = paint(f"{'^' * width if role != 'margin' else '-' * width} {printable(remark)}".rstrip(), role)
            return [
                f"{place}:{span.line}:{span.column}",
                f"{paint(f'{span.line:>{len(margin)}} |', 'margin')} {text}".rstrip(),
                f"{margin} {paint('|', 'margin')} {' ' * indent}{marker}",
            ]

        lines = [f"{paint(f'{self.severity}[{self.code}]', self.severity)}: {paint(printable(self.message), 'bold')}"]
        lines += excerpt(self.span, self.severity)
        for item in self.related:
            lines += excerpt(item.span, "margin", item.message)
        if self.help:
            first, *rest = map(printable, self.help.split("\n"))
            lines += [f"{margin} {paint('= help:', 'margin')} {first}", *(f"{margin}         {line}" for line in rest)]
        return "\n".join(lines)

    def __str__(self) -> str:
        return self.render()


class Mistake(Exception):
    """Abandons the construct being read, with an error. Its caller reports it and goes on."""

    def __init__(
        self,
        code: str,
        message: str,
        span: Span,
        help: str | None = None,
        related: Iterable[Related] = (),
        replacement: str | None = None,
    ) -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic("error", code, message, span, help, tuple(related), replacement)


def warning(code: str, message: str, span: Span, help: str, related: Iterable[Related] = ()) -> Diagnostic:
    return Diagnostic("warning", code, message, span, help, tuple(related))


def printable(text: str) -> str:
    """Text that cannot steer a terminal: control characters and reordering marks become U+FFFD."""
    if text.isprintable():
        return text
    return "".join(" " if char.isspace() else "\ufffd" if _steers(char) else char for char in text)


def _steers(char: str) -> bool:
    return unicodedata.category(char) in ("Cc", "Cs") or "\u202a" <= char <= "\u202e" or "\u2066" <= char <= "\u2069"


def display_width(text: str) -> int:
    """The columns that it takes in a terminal. A control character counts as the one that `printable` shows."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth  # Slow to import, and most runs never need it.

    return wcswidth(_CONTROLS.sub(" ", text))


def _underlined(span: Span) -> tuple[str, int, int]:
    """The span's first line, cut down if it is long, and the place and width of its underline."""
    line, column = span.source.line(span.line), span.column - 1
    start = max(0, column - _EXCERPT_WIDTH // 2) if len(line) > _EXCERPT_WIDTH else 0
    before = ("..." if start else "") + line[start:column]
    rest = line[column : start + _EXCERPT_WIDTH]
    before, marked = printable(before.replace("\t", "    ")), printable(rest[: span.end - span.start])
    return before + printable(rest), display_width(before), max(1, display_width(marked.rstrip()))


def nearest(word: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `word` is most likely a slip for, if any is close enough."""
    by_case = {candidate.casefold(): candidate for candidate in sorted(candidates) if candidate != word}
    close = difflib.get_close_matches(word.casefold()[:80], by_case, n=1, cutoff=0.66)
    return by_case[close[0]] if close else None


def unknown(what: str, word: str, span: Span, candidates: Iterable[str], otherwise: str | None = None) -> Mistake:
    """The error for a name that names nothing, with the nearest that does."""
    near = nearest(word, candidates)
    help = f"Did you mean {near}?" if near else otherwise
    message = f"Nothing is called {word}" if what == "name" else f"There is no {what} called {word}"
    return Mistake("unknown-name", message, span, help, replacement=near)


def either(words: Iterable[str], joiner: str = "or") -> str:
    *most, last = words
    return f"{', '.join(most)} {joiner} {last}" if most else last
