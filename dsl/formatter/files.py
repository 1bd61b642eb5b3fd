"""Formats a file's bytes, and saves them the way that they were saved before."""

from scnc.dsl.diagnostics import Mistake
from scnc.dsl.formatter.lines import Unformattable, format_source
from scnc.dsl.source import Source, Span, decode

_ENCODINGS = ("utf-8", "cp1252", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")


def format_bytes(name: str, data: bytes) -> bytes:
    """Keeps the encoding, the byte-order mark and Windows line ends. Raises Unformattable."""
    text = decode(data)
    source = Source(name, text)
    formatted = format_source(source)
    if text.count("\r\n") * 2 > text.count("\n"):
        formatted = formatted.replace("\n", "\r\n")
    for encoding in _ENCODINGS:
        for mark in ("", "\ufeff"):
            if (mark + text.removeprefix("\ufeff")).encode(encoding, "replace") == data:
                return (mark + formatted).encode(encoding)
    place = max(0, source.text.find("\ufffd"))
    message = "Some of this file is not text that scnc can read, and would be lost"
    mistake = Mistake("encoding", message, Span(source, place, place + 1), "Save it as plain text, in UTF-8.")
    raise Unformattable([mistake.diagnostic])
