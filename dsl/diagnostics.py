"""What is wrong with a file, as data, and its rendering for a terminal."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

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
class Edit:
    span: Span
    text: str


@attrs.frozen
class Mend:
    """A cure that changes more than the place of the mistake. Its edits do not overlap."""

    title: str
    edits: tuple[Edit, ...]


@attrs.frozen
class Diagnostic:
    severity: Severity
    code: str
    message: str
    span: Span
    help: str | None = None
    related: tuple[Related, ...] = ()
    replacement: str | None = None  # Text that would mend it, put in place of the span.
    mend: Mend | None = None

    @property
    def file(self) -> str:
        return self.span.source.name

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column

    def to_json(self) -> dict[str, object]:
        return {
            "severity": self.severity,
            "code": self.code,
            "message": self.message,
            **_place(self.span),
            "help": self.help,
            "related": [{"message": item.message, **_place(item.span)} for item in self.related],
        }

    def render(self, colour: bool = False) -> str:
        spans = [self.span, *(item.span for item in self.related)]
        page = _Page(colour, margin=" " * max(len(str(span.line)) for span in spans))
        title = page.paint(f"{self.severity}[{self.code}]", self.severity)
        lines = [f"{title}: {page.paint(printable(self.message), 'bold')}"]
        lines += page.excerpt(self.span, "^", self.severity)
        for item in self.related:
            lines += page.excerpt(item.span, "-", "margin", item.message)
        if self.help:
            lines += page.help(self.help)
        return "\n".join(lines)

    def __str__(self) -> str:
        return self.render()


def _place(span: Span) -> dict[str, str | int]:
    return {"file": span.source.name, "line": span.line, "column": span.column}


@attrs.frozen
class _Page:
    """Lays out the parts of one diagnostic. `margin` is blank, and as wide as its longest line number."""

    colour: bool
    margin: str

    def paint(self, text: str, role: str) -> str:
        return f"\x1b[{_COLOURS[role]}m{text}\x1b[0m" if self.colour else text

    def excerpt(self, span: Span, underline: str, role: str, remark: str = "") -> list[str]:
        place = f"{self.margin}{self.paint('-->', 'margin')} {printable(span.source.name)}"
        if not span.source.text:
            return [place]
        text, indent, width = _underlined(span)
        number = self.paint(f"{span.line:>{len(self.margin)}} |", "margin")
        marker = self.paint(f"{underline * width} {printable(remark)}".rstrip(), role)
        return [
            f"{place}:{span.line}:{span.column}",
            f"{number} {text}".rstrip(),
            f"{self.margin} {self.paint('|', 'margin')} {' ' * indent}{marker}",
        ]

    def help(self, text: str) -> list[str]:
        first, *rest = map(printable, text.split("\n"))
        lines = [f"{self.margin} {self.paint('= help:', 'margin')} {first}"]
        return lines + [f"{self.margin}         {line}" for line in rest]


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
        mend: Mend | None = None,
    ) -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic("error", code, message, span, help, tuple(related), replacement, mend)


def warning(
    code: str, message: str, span: Span, help: str, related: Iterable[Related] = (), mend: Mend | None = None
) -> Diagnostic:
    return Diagnostic("warning", code, message, span, help, tuple(related), mend=mend)


def printable(text: str) -> str:
    """Text that cannot steer a terminal: control characters and reordering marks become U+FFFD."""
    if text.isprintable():
        return text
    return "".join(map(_harmless, text))


def _harmless(char: str) -> str:
    if char.isspace():
        return " "
    reorders = "\u202a" <= char <= "\u202e" or "\u2066" <= char <= "\u2069"
    if reorders or unicodedata.category(char) in ("Cc", "Cs"):
        return "\ufffd"
    return char


def display_width(text: str) -> int:
    """The columns that it takes in a terminal. A control character counts as the one that `printable` shows."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth  # Slow to import, and most runs never need it.

    return wcswidth(_CONTROLS.sub(" ", text))


def _underlined(span: Span) -> tuple[str, int, int]:
    """The span's first line, cut down if it is long, and the place and width of its underline."""
    line = span.source.line(span.line)
    column = span.column - 1
    start = max(0, column - _EXCERPT_WIDTH // 2) if len(line) > _EXCERPT_WIDTH else 0
    before = printable(line[start:column].replace("\t", "    "))
    if start:
        before = "..." + before
    rest = line[column : start + _EXCERPT_WIDTH]
    marked = printable(rest[: span.end - span.start])
    return before + printable(rest), display_width(before), max(1, display_width(marked.rstrip()))


def nearest(word: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `word` is most likely a slip for, if any is close enough."""
    by_case = {candidate.casefold(): candidate for candidate in sorted(candidates) if candidate != word}
    close = difflib.get_close_matches(word.casefold()[:80], by_case, n=3, cutoff=0.66)
    swapped = [
        name for name in close if sorted(name) == sorted(word.casefold())
    ]  # The right letters, in another order.
    return by_case[(swapped or close)[0]] if close else None


def unknown(what: str, word: str, span: Span, candidates: Iterable[str], otherwise: str | None = None) -> Mistake:
    """The error for a name that names nothing, with the nearest that does."""
    near = nearest(word, candidates)
    help = f"Did you mean {near}?" if near else otherwise
    message = f"Nothing is called {word}" if what == "name" else f"There is no {what} called {word}"
    return Mistake("unknown-name", message, span, help, replacement=near)


def either(words: Iterable[str], joiner: str = "or") -> str:
    *most, last = words
    return f"{', '.join(most)} {joiner} {last}" if most else last
