"""Applies edits to a file. What was in the standard layout stays so, and the rest is left as its author had it."""

import bisect
import difflib
import functools
import re
from collections.abc import Iterable, Sequence

from scnc.dsl.diagnostics import Edit
from scnc.dsl.formatter import Unformattable, format_source
from scnc.dsl.parser import Parsed
from scnc.dsl.source import Source, Span, normalise

_BLANK_LINES = re.compile(r"\n(?:[ \t]*\n)+")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def edited(parsed: Parsed, edits: Sequence[Edit]) -> str:
    """The edits must not overlap. Those at one place keep their order."""
    text, starts = parsed.source.text, _paragraph_starts(parsed)
    by_paragraph: dict[int, list[Edit]] = {}
    for edit in sorted(edits, key=lambda edit: (edit.span.start, edit.span.end)):
        by_paragraph.setdefault(bisect.bisect_right(starts, edit.span.start) - 1, []).append(edit)
    paragraphs = [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]
    for place, its_edits in by_paragraph.items():
        old = paragraphs[place]
        paragraphs[place] = _as_tidy_as(old, _spliced(old, starts[place], its_edits))
        if place and not paragraphs[place] and old.endswith("\n\n\n"):  # The wider gap above a section stays.
            paragraphs[place - 1] = paragraphs[place - 1].rstrip("\n") + "\n\n\n"
    whole = "".join(paragraphs)
    return whole if paragraphs[-1] else whole.rstrip("\n") + "\n"


def _paragraph_starts(parsed: Parsed) -> list[int]:
    """Blank lines between declarations divide a file into parts that the formatter lays out each by itself."""
    spans = [declaration.span for declaration in parsed.declarations]
    firsts, text = [span.start for span in spans], parsed.source.text

    def is_between_declarations(offset: int) -> bool:
        earlier = bisect.bisect_right(firsts, offset)
        return not earlier or spans[earlier - 1].end <= offset

    gaps = (gap for gap in _BLANK_LINES.finditer(text) if is_between_declarations(gap.start()))
    return [0, *(gap.end() for gap in gaps if gap.end() < len(text))]


def _spliced(text: str, offset: int, edits: Iterable[Edit]) -> str:
    parts: list[str] = []
    done = 0
    for edit in edits:
        start, end = edit.span.start - offset, edit.span.end - offset
        assert start >= done, "two edits overlap"
        parts += (text[done:start], edit.text)
        done = end
    return "".join(parts) + text[done:]


def _as_tidy_as(old: str, new: str) -> str:
    if not new.strip():
        return ""
    body = old.rstrip("\n")
    if _formatted(body) != body:
        return new
    return _formatted(new.rstrip("\n")) + (old[len(body) :] or "\n")


@functools.lru_cache(maxsize=8)
def _formatted(text: str) -> str:
    try:
        return format_source(Source("", text)).rstrip("\n")
    except Unformattable:
        return text  # The check that follows will say what is wrong.


def as_saved(saved: str, new: str) -> str:
    """The new text with the line ends of the old, and with each line that has not changed exactly as it was."""
    if normalise(saved) == saved:
        return new
    mark = "\ufeff" if saved.startswith("\ufeff") else ""
    raw, lines = _LINE.findall(saved.removeprefix(mark)), _LINE.findall(new)
    line_end = next(iter(re.findall("\r\n|\r|\n", saved)), "\n")
    written = [line.replace("\n", line_end) for line in lines]
    matcher = difflib.SequenceMatcher(None, [normalise(line) for line in raw], lines, autojunk=False)
    for old_place, new_place, count in matcher.get_matching_blocks():
        written[new_place : new_place + count] = raw[old_place : old_place + count]
    return mark + "".join(written)


def line_in(other: Source, span: Span) -> int:
    """Where the span's line is in another version of its file."""
    if other.text == span.source.text:
        return span.line
    theirs, place = other.text.split("\n"), span.line - 1
    changes = difflib.SequenceMatcher(None, span.source.text.split("\n"), theirs, autojunk=False).get_opcodes()
    start, first, last = next((start, first, last) for _, start, end, first, last in changes if start <= place < end)
    return max(1, min(first + place - start + 1, last))
