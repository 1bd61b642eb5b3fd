"""The report as one page of HTML, with its plots and maps inside it, and no scripts."""

from collections.abc import Sequence
from importlib import resources

from scnc.frontends.drawing.sheet import Drawing
from scnc.frontends.drawing.svg import escaped, tag
from scnc.frontends.printing.report import fairness, outline
from scnc.frontends.printing.report.blocks import (
    Block,
    Caution,
    Command,
    Heat,
    Histogram,
    Rates,
    ReportTable,
    counted,
    figure_columns,
    interval,
    percent,
    share,
)
from scnc.runtime import Program
from scnc.runtime.records import Json

_NEUTRAL, _INK = "#a08c62", "#2b2620"
_MOST_MAPS = 12  # A long sweep would otherwise make a page too large to open.


def _element(name: str, *children: str, class_: str | None = None) -> str:
    """HTML, unlike SVG, has no short form for an empty element."""
    opening = f'{name} class="{class_}"' if class_ else name
    return f"<{opening}>{''.join(children)}</{name}>"


def _words(name: str, words: str, class_: str | None = None) -> str:
    return _element(name, escaped(words), class_=class_)


def _paragraph(words: str, class_: str | None = None) -> str:
    parts = (_words("code", part) if place % 2 else escaped(part) for place, part in enumerate(words.split("`")))
    return _element("p", *parts, class_=class_)


def _bar(rate: Json, colour: str) -> str:
    """The rate as a bar, its interval as a whisker, and a line at one half."""
    low, high = 2 + 296 * rate["low"], 2 + 296 * rate["high"]
    return tag(
        "svg",
        tag("rect", x=2, y=2, width=296, height=16, rx=2, fill="#eee8d8"),
        tag("rect", x=2, y=2, width=296 * rate["rate"], height=16, rx=2, fill=colour, fill_opacity=0.8),
        tag("path", d="M150 0V20", stroke="#6b6253", stroke_dasharray="2 2"),
        tag("path", d=f"M{low:.1f} 6v8m0-4H{high:.1f}m0-4v8", stroke=_INK, stroke_width=1.5, fill="none"),
        viewBox="0 0 300 20",
        role="img",
        aria_label=f"{percent(rate['rate'])}, {interval(rate)}",
    )


def _histogram(block: Histogram) -> str:
    tallest, step = max(entry["games"] for entry in block.bins), 660 / max(len(block.bins), 8)
    parts = []
    for place, entry in enumerate(block.bins):
        height, x = 130 * entry["games"] / tallest, 20 + place * step
        tip = tag("title", f"{entry['from']} to {entry['to']} {block.unit}: {counted(entry['games'], 'game')}")
        parts.append(tag("rect", tip, x=x + 1, y=150 - height, width=step - 2, height=height, fill=_NEUTRAL))
        if entry["games"]:
            parts.append(tag("text", f"{entry['games']:,}", x=x + step / 2, y=146 - height))
        if len(block.bins) <= 12 or place % 2 == 0:
            parts.append(tag("text", f"{entry['from']:,}", x=x, y=165))
    axis = tag("path", d=f"M20 150.5h{step * len(block.bins):.0f}", stroke=_INK)
    title = tag("text", f"Games, by their number of {block.unit}", x=max(110, 20 + step * len(block.bins) / 2), y=184)
    return tag("svg", *parts, axis, title, viewBox="0 0 700 190", class_="histogram", role="img")


class _Page:
    def __init__(self, program: Program) -> None:
        self.drawing, self.players, self.maps = Drawing(program.describe()), program.players, 0

    def block(self, block: Block) -> str:
        match block:
            case str():
                return _paragraph(block)
            case Caution():
                return _paragraph(block.words, "caution")
            case Command():
                return _words("pre", block.line)
            case ReportTable():
                return self.table(block)
            case Rates():
                caption = _words("caption", block.caption) if block.caption else ""
                rows = (self.rate(name, rate, remark, block.glosses.get(name)) for name, rate, remark in block.rows)
                return _element("table", caption, *rows, class_="rates")
            case Histogram():
                return _histogram(block)
        return self.heat(block)

    def table(self, table: ReportTable) -> str:
        figures = figure_columns(table)

        def row(cell: str, cells: Sequence[str]) -> str:
            written = (_words(cell, words, "figure" if place in figures else None) for place, words in enumerate(cells))
            return _element("tr", *written)

        return _element("table", row("th", table.heading), *(row("td", cells) for cells in table.rows))

    def rate(self, name: str, rate: Json, remark: str, gloss: str | None) -> str:
        player = name.partition(",")[0]
        colour = self.drawing.colour(player) if player in self.players else _NEUTRAL
        return _element(
            "tr",
            _element("th", escaped(name), _words("small", gloss, "faint") if gloss else ""),
            _element("td", _bar(rate, colour), class_="bar"),
            _words("td", percent(rate["rate"]), "figure"),
            _words("td", share(rate), "figure faint"),
            _words("td", interval(rate), "figure faint"),
            _words("td", remark, "faint"),
        )

    def heat(self, heat: Heat) -> str:
        if not heat.counts or not self.drawing.layers or self.maps >= _MOST_MAPS:
            return ""
        self.maps += 1
        unit = heat.unit.removesuffix("s") if max(heat.counts.values(), default=0) == 1 else heat.unit
        picture = self.drawing.map(heat=heat.counts, heat_label=unit, title=len(self.drawing.layers) > 1)
        return _element("figure", _words("figcaption", heat.title), picture)


def simulation_page(report: Json, command: Sequence[str], program: Program) -> str:
    page = _Page(program)
    preface = f"{outline.summary(report)}. {outline.legend(report)} {outline.luck(report)}"
    verdict = fairness.verdict(report)
    body = [_words("h1", report["title"]), verdict and _words("p", verdict, "verdict"), _words("p", preface, "faint")]
    for section in outline.sections(report, command):
        content = "".join(map(page.block, section.blocks))
        if content or not section.blocks:
            body.append(
                _element("section", _words("h2", section.title, "run" if section.level == 1 else None), content)
            )
    head = (
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">',
        _words("title", f"Playtest of {report['title']}"),
        _element("style", resources.files(__package__).joinpath("page.css").read_text("utf-8")),
    )
    return f'<!doctype html>\n<html lang="en">{_element("head", *head)}\n{_element("body", *body)}</html>\n'
