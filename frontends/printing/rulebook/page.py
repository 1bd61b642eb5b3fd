"""The kit's HTML. All text reaches the page through `markup`, so a designer's words stay words."""

from __future__ import annotations

import html
from collections.abc import Iterable, Sequence

import attrs

from scnc.frontends.printing.rulebook import words

RULING = '<span class="ruling">our ruling</span> '
CUT = '<a class="cut" href="#fine-print">†</a>'


@attrs.frozen
class Item:
    """A rule or a step. `title` runs in before it, and `detail` is the exact wording behind the designer's."""

    text: str
    children: Sequence[Item] = ()
    detail: str = ""
    title: str = ""
    ruling: bool = False
    is_step: bool = False
    anchor: str = ""
    plays: str = ""  # The anchor of the phase or sequence that this step plays.
    is_worded: bool = False  # Whether `text` is the designer's.
    is_essential: bool = False  # Whether a summary of the steps must keep this one.
    detail_tells: bool = False  # Whether `detail` has a fact that `text` lacks.
    is_cut: bool = False  # Whether the fine print says more.
    chart: str = ""  # Markup that stands under the line.


def markup(text: str) -> str:
    return words.TERM.sub(r'<a href="#\2">\1</a>', html.escape(text))


def tag(name: str, *inside: str, **attributes: str) -> str:
    """An element round markup."""
    written = "".join(f' {key.rstrip("_")}="{html.escape(value)}"' for key, value in attributes.items() if value)
    return f"<{name}{written}>{''.join(inside)}</{name}>"


def paragraph(text: str, style: str = "") -> str:
    return tag("p", markup(text), class_=style)


def _line(item: Item) -> str:
    title = tag("b", markup(words.sentence(item.title))) + " " if item.title else ""
    detail = " " + tag("small", markup(words.sentence(item.detail))) if item.detail else ""
    ruling = RULING if item.ruling else ""
    dagger = CUT if item.is_cut else ""
    return title + ruling + markup(words.sentence(item.text)) + dagger + detail


def listing(items: Sequence[Item]) -> str:
    """Steps are numbered, and other items are not."""
    runs: list[list[Item]] = []
    for item in items:
        if not runs or runs[-1][0].is_step != item.is_step:
            runs.append([])
        runs[-1].append(item)
    return "".join(
        tag(
            "ol" if run[0].is_step and len(run) > 1 else "ul",
            *(tag("li", _line(item), item.chart, listing(item.children), id=item.anchor) for item in run),
        )
        for run in runs
    )


def rule(item: Item) -> str:
    return tag("div", tag("p", _line(item)), listing(item.children), class_="rule", id=item.anchor) + "\n"


def table(heading: Sequence[str], rows: Iterable[Sequence[str]], caption: str = "", style: str = "") -> str:
    """`heading` is text. The caption and the cells are markup."""
    head = tag("thead", tag("tr", *(tag("th", markup(words.capital(cell))) for cell in heading)))
    body = tag("tbody", *(tag("tr", *(tag("td", cell) for cell in row)) for row in rows))
    return tag("table", tag("caption", caption) if caption else "", head, body, class_=style) + "\n"
