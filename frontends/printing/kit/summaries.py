"""The scenario card and the player aid, which each keep to the two sides of one sheet."""

from collections.abc import Sequence

from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.kit import columns
from scnc.frontends.printing.kit.columns import SIZES
from scnc.frontends.printing.kit.paper import Page
from scnc.frontends.printing.kit.stock import Stock
from scnc.frontends.printing.rulebook import page, words
from scnc.frontends.printing.rulebook.page import markup, tag
from scnc.frontends.printing.rulebook.text import CHARTS, Chapter, Chart, RulesText

_SMALLEST_ON_ONE_PAGE = 8
_DEPTH = 243.0  # Of a page of Letter paper in millimetres, less what its breaks waste.


def scenario_card(stock: Stock) -> list[Page]:
    """Special rules and charts that would run over are named, and left to the rules."""
    text = stock.text
    if stock.model.play is None:
        return []
    facts = f"For {words.listed(spaced(player.name) for player in stock.model.players)}."
    if text.rule_sets:
        facts += f" Standard rules: {words.listed(text.rule_sets)}."
    head = text.credits + tag("div", text.opening, class_="story") + page.paragraph(facts)
    chapters = [text.setup, text.sequence, text.victory, *text.own]
    written = [chapter.html for chapter in chapters]
    for place in sorted(range(len(chapters)), key=lambda place: -columns.height(written[place], SIZES[-1])):
        if _fits(head, written):
            break
        written[place] = _in_outline(chapters[place])
    given = {chapter.number for chapter in chapters}
    charts = [(one.title, one.html) for one in _charts(text) if one.is_own and one.chapter not in given]
    if charts and text.rule_sets:  # Without standard rules, every chart is its own, and the aid has them all.
        written = _with_those_that_fit(head, [*written, tag("h2", "Charts for this scenario")], charts)
    return [_summary(text.title, head, written)]


def player_aid(stock: Stock) -> list[Page]:
    text = stock.text
    wanted = [(text.sequence.title, text.sequence.html), *((chart.title, chart.html) for chart in _charts(text))]
    written = _with_those_that_fit("", [], [*wanted, (text.victory.title, text.victory.html)])
    return [_summary(f"Player aid: {text.title}", "", written)] if any(written[:-1]) else []


def _charts(text: RulesText) -> list[Chart]:
    return sorted((one for one in text.charts if one.sort in CHARTS), key=lambda one: CHARTS.index(one.sort))


def _with_those_that_fit(head: str, first: Sequence[str], wanted: Sequence[tuple[str, str]]) -> list[str]:
    """`wanted` has titles and markup. The last of the result names those that did not fit."""
    kept, left = list(first), list[str]()
    for title, written in wanted:
        if _fits(head, [*kept, written, _elsewhere([*left, title])]):
            kept.append(written)
        else:
            left.append(title)
    return [*kept, _elsewhere(left)]


def is_slight(summary: Page) -> bool:
    """Whether it would fill under a third of a page, and so is not worth one beside the rules."""
    return columns.height(summary.markup, SIZES[0]) < 2 * _DEPTH / 3


def _elsewhere(titles: list[str]) -> str:
    named = [title for title in titles if title]
    return page.paragraph(f"See the rules for: {'; '.join(named)}.", "aside") if named else ""


def _in_outline(chapter: Chapter) -> str:
    if not chapter.body:
        return ""
    lines, count = [], 0
    for section in (section for section in chapter.sections if section.cases):
        first, count = f"{chapter.number}.{count + 1}", count + len(section.cases)
        cases = first if len(section.cases) == 1 else f"{first} to {chapter.number}.{count}"
        lines.append(tag("li", tag("b", markup(section.title or chapter.title)), f": {cases}"))
    heading = tag("h2", tag("span", str(chapter.number)), " ", markup(chapter.title))
    return heading + page.paragraph("These are too long for the card. Read them in the rules.") + tag("ul", *lines)


def _summary(title: str, head: str, written: Sequence[str]) -> Page:
    on_one = (size for size in SIZES if size >= _SMALLEST_ON_ONE_PAGE and _fits(head, written, size, pages=1))
    size = next(on_one, None) or next((size for size in SIZES if _fits(head, written, size)), SIZES[-1])
    return Page(columns.set_in_columns(tag("header", tag("h1", markup(title)), head), "".join(written), size))


def _fits(head: str, written: Sequence[str], size: float = SIZES[-1], pages: int = 2) -> bool:
    across_the_page = 14 + columns.height(head, size) * 0.56
    return 2 * across_the_page + columns.height("".join(written), size) <= 2 * pages * _DEPTH
