"""Prints lines in colour, by prompt_toolkit."""

import os

from prompt_toolkit import print_formatted_text
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.output import ColorDepth

from scnc.frontends.playing.terminal.text import Line


def print_styled(lines: list[Line]) -> None:
    depth = ColorDepth.TRUE_COLOR if os.environ.get("COLORTERM") in ("truecolor", "24bit") else None
    fragments = [fragment for line in lines for fragment in (*line, ("", "\n"))]
    print_formatted_text(FormattedText(fragments), end="", color_depth=depth)
