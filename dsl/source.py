"""Source text, however it was saved, and places in it."""

from __future__ import annotations

import bisect
import codecs
import functools
import re
import unicodedata

import attrs

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DOCUMENTS = {
    b"{\\rtf": "rich text",
    b"PK\x03\x04": "a word processor's document or an archive",
    b"\xd0\xcf\x11\xe0": "a word processor's document",
    b"%PDF": "a PDF",
    b"<!doctype": "a web page",
    b"<html": "a web page",
}
_TELLTALE_UTF8 = re.compile(rb"\xc3[\xa0-\xbf]|\xe2\x80[\x93-\xa6]|^\xef\xbb\xbf")


def decode(data: bytes) -> str:
    """Read UTF-8, UTF-16 or UTF-32, and failing those Windows-1252. Bytes that fit none become U+FFFD."""
    return _read(data)[0]


def encoding_of(data: bytes) -> str:
    return _read(data)[1]


def _read(data: bytes) -> tuple[str, str]:
    """The text and its encoding, which is UTF-8, UTF-16, UTF-32 or Windows-1252.

    Files in all of these must keep opening (docs/promises.md), and no one call reads them all. A codec knows one
    encoding, and a detector guesses by statistics, so that it takes some short Windows-1252 files for other scripts.
    """
    if encoding := _wide_encoding(data):
        return data.decode(encoding, "replace"), encoding
    try:
        return data.decode("utf-8"), "utf-8"
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace"), "cp1252"


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    start = data[:200]
    if start.count(0) > len(start) // 4:  # UTF-16 with no mark, where one byte of each ASCII character is zero.
        is_little_endian = start[1::2].count(0) > start[::2].count(0)
        return "utf-16-le" if is_little_endian else "utf-16-be"
    return None


def unfit(data: bytes) -> str | None:
    """Why these bytes cannot be read as plain text, where the cause can be told."""
    start = data.removeprefix(codecs.BOM_UTF8)[:40].lstrip().lower()
    for signature, what in _DOCUMENTS.items():
        if start.startswith(signature.lower()):
            return f"This file was saved as {what}, not as plain text"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError as error:
        # Windows-1252 never holds a run of UTF-8's own by chance, so one file has both, and either reading is wrong.
        if b"\0" not in data and _TELLTALE_UTF8.search(data):
            line = data.count(b"\n", 0, error.start) + 1
            return f"This file is in UTF-8, but line {line} holds a character in another encoding"
    return None


def normalise(text: str) -> str:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", well_formed(text))


def well_formed(text: str) -> str:
    """Without lone surrogates, which is how Python holds the bytes of a file name that is not UTF-8."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


@attrs.frozen(eq=False, slots=False)
class Source:
    """One file. `name` is how messages refer to it."""

    name: str
    text: str = attrs.field(converter=normalise, repr=False)

    @functools.cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def locate(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both from 1."""
        line = bisect.bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def line(self, number: int) -> str:
        start = self.line_starts[number - 1]
        end = self.text.find("\n", start)
        return self.text[start:] if end < 0 else self.text[start:end]


# Never changed, but not frozen: that would double the cost of making one for every word of a file.
@attrs.define(unsafe_hash=True, on_setattr=attrs.setters.NO_OP)
class Span:
    source: Source
    start: int
    end: int

    def __reduce__(self) -> tuple[type[Span], tuple[Source, int, int]]:
        return Span, (self.source, self.start, self.end)

    @property
    def line(self) -> int:
        return self.source.locate(self.start)[0]

    @property
    def column(self) -> int:
        return self.source.locate(self.start)[1]

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def contains(self, inner: Span) -> bool:
        return inner.source is self.source and self.start <= inner.start and inner.end <= self.end
