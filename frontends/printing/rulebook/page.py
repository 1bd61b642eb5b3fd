"""The kit's HTML. All text reaches the page through `markup`, so a designer's words stay words."""

from __future__ import annotations

import html
import itertools
import re
from collections.abc import Iterable, Mapping, Sequence

import attrs

from scnc.dsl import syntax
from scnc.frontends.printing.rulebook import words

RULING = '<span class="ruling">our ruling</span> '
_LETTERS_IN_A_COLUMN = 58  # Of a page that is set in two.
_ROWS_KEPT_WHOLE, _LETTERS_KEPT_WHOLE = 12, 600  # A longer table would leave too large a hole by moving on.
Numbers = Mapping[syntax.Node, str]  # The case in which each rule is printed.


@attrs.frozen
class Item:
    """A rule or a step. `title` runs in before it, and the cases that give the rules in `see` are cited after it."""

    text: str
    children: Sequence[Item] = ()
    title: str = ""
    ruling: bool = False
    is_step: bool = False
    see: Sequence[syntax.Node | None] = ()
    chart: str = ""  # Markup that stands under the line.


def markup(text: str) -> str:
    return html.escape(text)


def tag(name: str, *inside: str, **attributes: str) -> str:
    """An element round markup."""
    written = "".join(f' {key.rstrip("_")}="{html.escape(value)}"' for key, value in attributes.items() if value)
    return f"<{name}{written}>{''.join(inside)}</{name}>"


def paragraph(text: str, style: str = "") -> str:
    return tag("p", markup(text), class_=style)


def _line(item: Item, numbers: Numbers, here: str) -> str:
    title = tag("b", markup(words.sentence(item.title))) + " " if item.title else ""
    cited = sorted({numbers[rule] for rule in item.see if rule and rule in numbers} - {here}, key=_in_order)
    links = ", ".join(tag("a", number, href=f"#case-{number}") for number in cited)
    see = " " + tag("span", f"({links})", class_="see") if links else ""
    return title + RULING * item.ruling + markup(words.sentence(item.text)) + see


def _in_order(number: str) -> list[tuple[int, str]]:
    return [(len(part) if part.isdigit() else len(number), part) for part in number.split(".")]


def listing(items: Sequence[Item], numbers: Numbers | None = None, here: str = "") -> str:
    """Steps are numbered, and other items are not. `here` is the case that they stand in."""
    found = []
    for is_step, grouped in itertools.groupby(items, lambda item: item.is_step):
        lines = [
            tag("li", _line(item, numbers or {}, here), item.chart, listing(item.children, numbers, here))
            for item in grouped
        ]
        found.append(tag("ol" if is_step and len(lines) > 1 else "ul", *lines))
    return "".join(found)


def case(item: Item, number: str, numbers: Numbers) -> str:
    line = tag("p", tag("b", number, class_="number"), " ", _line(item, numbers, number))
    inside = listing(item.children, numbers, number)
    return tag("div", line, item.chart, inside, class_="case", id=f"case-{number}") + "\n"


def table(heading: Sequence[str], rows: Iterable[Sequence[str]], caption: str = "", style: str = "") -> str:
    """`heading` is text. The caption and the cells are markup."""
    rows = list(rows)
    longest = (
        max(len(word) for cell in column for word in (cell.split() or [""]))
        for column in zip(heading, *rows, strict=False)
    )
    style += " wide" * (sum(length + 2 for length in longest) > _LETTERS_IN_A_COLUMN)
    letters = sum(len(re.sub("<[^>]*>", "", cell)) for row in rows for cell in row)
    style += " short" * (len(rows) <= _ROWS_KEPT_WHOLE and letters <= _LETTERS_KEPT_WHOLE)
    head = tag("thead", tag("tr", *(tag("th", markup(words.capital(cell))) for cell in heading)))
    body = tag("tbody", *(tag("tr", *(tag("td", cell) for cell in row)) for row in rows))
    return tag("table", tag("caption", caption) if caption else "", head, body, class_=style.strip()) + "\n"
