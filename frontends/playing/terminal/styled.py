"""Prints lines in colour, by prompt_toolkit."""

import os
import sys

from prompt_toolkit import print_formatted_text
from prompt_toolkit.data_structures import Size
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.output.vt100 import Vt100_Output
from prompt_toolkit.styles import Style

from scnc.frontends.playing.terminal.text import Line


def print_styled(lines: list[Line]) -> None:
    depth = ColorDepth.TRUE_COLOR if os.environ.get("COLORTERM") in ("truecolor", "24bit") else None
    if sys.stdout.isatty():
        fragments = [fragment for line in lines for fragment in (*line, ("", "\n"))]
        print_formatted_text(FormattedText(fragments), end="", color_depth=depth)
    else:
        _pipe_styled(lines, depth or ColorDepth.DEFAULT)


def _pipe_styled(lines: list[Line], depth: ColorDepth) -> None:
    """Only colour codes and plain line ends, as `less -R` takes them. `print_formatted_text` needs a screen."""
    output, styles = Vt100_Output(sys.stdout, lambda: Size(0, 0)), Style([])
    for line in lines:
        for style, text in line:
            if style:
                output.set_attributes(styles.get_attrs_for_style_str(style), depth)
                output.write(text)
                output.reset_attributes()
            else:
                output.write(text)
        output.write("\n")
    output.flush()
