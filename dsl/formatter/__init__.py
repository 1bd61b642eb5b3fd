"""Gives a file the one standard layout, keeping its author's line breaks, comments and meaning."""

from scnc.dsl.formatter.files import format_bytes
from scnc.dsl.formatter.lines import Unformattable, format_source, on_one_line

__all__ = ["Unformattable", "format_bytes", "format_source", "on_one_line"]
