"""Binds the parts of a kit into one page of HTML."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from importlib import resources

import attrs

from scnc.compiler.tools.building import Compilation
from scnc.frontends.drawing import svg
from scnc.frontends.printing.kit import blocks, briefs, cards, counters, diagram, dice, maps, records, summaries
from scnc.frontends.printing.kit.paper import Page
from scnc.frontends.printing.kit.stock import Stock
from scnc.frontends.printing.rulebook import page
from scnc.frontends.printing.rulebook.page import markup, tag


@attrs.frozen
class Part:
    """`printing` says how its pages are printed, and on what."""

    title: str
    make: Callable[[Stock], list[Page]]
    printing: str


def _rules(stock: Stock) -> list[Page]:
    return [Page(tag("div", stock.text.html(), class_="text"))]


PARTS = {
    "scenario": Part("Scenario card", summaries.scenario_card, "Set-up, victory, special rules and its own charts"),
    "setup": Part("Set-up diagram", diagram.set_up_sheets, "Where the pieces begin, and the key to the map"),
    "aid": Part("Player aid", summaries.player_aid, "The sequence of play and the charts. One for each player"),
    "rules": Part("Rules", _rules, "Every rule, by case number"),
    "records": Part("Record sheet", records.record_sheet, "One for each game"),
    "counters": Part("Counters and markers", counters.counter_sheets, "On card"),
    "blocks": Part("Block labels", blocks.block_sheets, "On sticky paper"),
    "dice": Part("Dice", dice.dice_sheets, "On sticky paper or card"),
    "cards": Part("Cards", cards.card_sheets, "On card"),
    "map": Part("Maps at playing size", maps.map_sheets, "On one side"),
    "briefs": Part("Briefs", briefs.briefs, "On one side. Hand them out unread"),
}
_PRINTING = (
    "Print at 100% on A4 or Letter paper, a part at a time. Where sheets have backs, start at the first sheet of "
    "fronts, and print on both sides, turning on the long edge."
)
_LINK, _ANCHOR = re.compile('<a href="#([^"]*)">'), re.compile(' id="([^"]*)"')


class Kit:
    """The kit of a scenario or a rule set that compiled without errors, or the `wanted` parts of it."""

    def __init__(self, compilation: Compilation, wanted: Collection[str] = ()) -> None:
        self._stock = Stock(compilation)
        made = {name: part.make(self._stock) for name, part in PARTS.items() if name in wanted or not wanted}
        self._pages = {name: pages for name, pages in made.items() if pages}
        self._is_whole = not wanted
        for name in ("scenario", "aid"):
            if self._is_whole and name in self._pages and summaries.is_slight(self._pages[name][0]):
                del self._pages[name]
        self.parts = {name: [one.markup for one in pages] for name, pages in self._pages.items()}

    @property
    def notices(self) -> list[str]:
        """The rules that have no words, and whatever the sheets may be short of."""
        has_words = not self.parts.keys().isdisjoint(("scenario", "rules", "aid"))
        return [str(gap) for gap in self._stock.text.gaps if has_words] + self._stock.notices

    def html(self) -> str:
        """One page, which needs no other file."""
        body = self._cover() if self._is_whole else ""
        body += "".join(tag("article", *pages, id=f"part-{name}") + "\n" for name, pages in self.parts.items())
        anchors = set(_ANCHOR.findall(body))
        body = _LINK.sub(lambda link: link[0] if link[1] in anchors else "<a>", body)
        body = svg.tag("svg", counters.TRIM, class_="store") + self._stock.drawing.pictures.store(body) + body
        head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
        head += tag("title", markup(self._stock.text.title))
        head += tag("style", _style("rulebook", "rules.css"), _style("kit", "kit.css"))
        return "<!doctype html>\n" + tag("html", tag("head", head), "\n", tag("body", body), lang="en") + "\n"

    def _cover(self) -> str:
        text, rows = self._stock.text, []
        for name, pages in self._pages.items():
            part = PARTS[name]
            rows.append([tag("a", tag("b", part.title), href=f"#part-{name}"), f"{part.printing}. {_extent(pages)}"])
        header = tag("header", tag("h1", markup(text.title)), text.credits)
        contents = page.table(["in this kit", ""], rows) + page.paragraph(_PRINTING, "aside")
        return tag(
            "div", header, tag("div", diagram.picture(self._stock), class_="picture"), contents, class_="text cover"
        )


def _extent(pages: list[Page]) -> str:
    roles = Counter(one.role for one in pages)
    sheets, backs = roles["front"], roles["back"]
    return f"{sheets} {'sheet' if sheets == 1 else 'sheets'}{', with backs' if backs else ''}." if sheets else ""


def _style(package: str, name: str) -> str:
    return resources.files(f"scnc.frontends.printing.{package}").joinpath(name).read_text("utf-8")
