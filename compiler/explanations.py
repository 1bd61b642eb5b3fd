"""What each message's code means. The words and the examples are in explanations.txt."""

import functools
import re
import textwrap
from pathlib import Path

import attrs

_SECTION = re.compile(r"^-- (\w+)\n", re.MULTILINE)


@attrs.frozen
class Explanation:
    """`wrong` and `right` each make a whole file when put after `scn 1` and `given`."""

    title: str
    text: str
    wrong: str = ""
    right: str = ""
    given: str = ""


@functools.cache
def explanations() -> dict[str, Explanation]:
    """An entry with no title is not a code. It is lines that others include by writing its name in braces."""
    found, shared = {}, dict[str, str]()
    for entry in Path(__file__).with_suffix(".txt").read_text("utf-8").split("\n== ")[1:]:
        heading, _, rest = entry.partition("\n")
        code, _, title = heading.partition(": ")
        for name, lines in shared.items():
            rest = rest.replace(f"{{{name}}}", lines)
        text, *sections = (part.strip("\n") for part in _SECTION.split(rest))
        if title:
            examples = dict(zip(sections[::2], sections[1::2], strict=True))
            found[code] = Explanation(title, textwrap.fill(text, 78), **examples)
        else:
            shared[code] = text
    return found
