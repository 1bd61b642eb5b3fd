"""The record sheet: tracks, and lines for what has no marker."""

from collections.abc import Iterable, Iterator

from scnc.compiler.tools import types
from scnc.compiler.tools.model import Attribute, Symbol, Variable
from scnc.dsl import syntax
from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.kit.markers import changing, has_marker
from scnc.frontends.printing.kit.paper import Page
from scnc.frontends.printing.kit.stock import Stock
from scnc.frontends.printing.rulebook import page, words
from scnc.frontends.printing.rulebook.charts import shown
from scnc.frontends.printing.rulebook.page import markup, tag

_MOST_BOXES, _BOXES_ACROSS, _RULED_LINES = 110, 12, 32
_FEWEST_LINES, _MOST_LINES = 2, 12  # Of a roster.
_PAGE, _ROW, _BOX, _ROSTER_FRAME, _ROSTER_LINE = 232, 11, 19, 17, 7  # Heights, in millimetres.


def record_sheet(stock: Stock) -> list[Page]:
    players = [spaced(player.name) for player in stock.model.players]
    kept = [one for one in variables(stock) if not one.secret and _is_worth_a_line(one, stock)]
    each = [one for one in kept if [kind for _, kind in one.keys] == [types.PLAYER]]
    rows = [[_title(one, stock, len(one.keys)), *[""] * len(players)] for one in each]
    if any(isinstance(part, syntax.Award) for node in stock.book.declarations for part in stock.book.live_parts(node)):
        rows.append([tag("b", "Points"), *[""] * len(players)])
    parts = list(_tracks(stock))
    if rows:
        parts.append((page.table(["", *players], rows, style="form"), _ROW * (1 + len(rows))))
    if others := [one for one in kept if one not in each]:
        parts.append((lines(others, stock), _ROW * (1 + len(others))))
    passing = {one.stored for one in stock.model.usage.lasting}
    noted = (one for one, _ in changing(stock) if not (has_marker(one) or one.secret or one in passing))
    worthy = [one for one in noted if one in stock.changed and (_is_own(one, stock) or one.type == types.NUMBER)]
    rosters_wanted = len({one.family for one in worthy})
    found, room = "".join(written for written, _ in parts), _PAGE - sum(height for _, height in parts)
    found += rosters(worthy, stock, int((room / max(rosters_wanted, 1) - _ROSTER_FRAME) / _ROSTER_LINE))
    return [form(f"Record sheet: {stock.text.title}", found, "Notes")] if found else []


def form(title: str, body: str, rest: str) -> Page:
    """A page to write on. `rest` heads the ruled lines that take up what room is left."""
    ruled = tag("div", tag("div"), tag("div", tag("h3", markup(rest)), "<hr>"), "<hr>" * _RULED_LINES, class_="ruled")
    inside = tag("h2", markup(title)), body, tag("div", ruled, class_="rest")
    return Page(tag("div", *inside, class_="text form-page") + "\n")


def variables(stock: Stock) -> list[Variable]:
    declared = (one for one in stock.model.variables if one.role == "variable" and one.node)
    return [one for one in declared if stock.text.reach.has_use_for(one)]


def _is_worth_a_line(variable: Variable, stock: Stock) -> bool:
    """Much of what a rule set keeps is only its place in a procedure, which the players can see on the table."""
    if variable.name in stock.model.box.tracks:
        return False
    is_passing = any(one.stored is variable for one in stock.model.usage.lasting)
    is_kept_up = variable in stock.changed and not is_passing
    is_plain = variable.type == types.NUMBER and all(kind == types.PLAYER for _, kind in variable.keys)
    return _is_own(variable, stock) or (is_plain and is_kept_up and bool(variable.label.text))


def _is_own(symbol: Symbol, stock: Stock) -> bool:
    return symbol.span.source in stock.book.own


def _title(variable: Variable, stock: Stock, given: int) -> str:
    """`given` is how many of its keys go without saying."""
    title = tag("b", markup(words.capital(words.common(variable.name))))
    keys = sorted(variable.keys, key=lambda key: key[1] != types.PLAYER)[given:]
    if keys:
        title += markup(f" (by {words.listed(words.common(name) for name, _ in keys)})")
    first = next(entry["default"] for entry in stock.description["variables"] if entry["name"] == variable.name)
    said = words.sentence(stock.book.filled(variable.label.text))
    if first and first not in ("nobody", "nowhere"):
        said += f" At first: {shown(first, variable.type)}."
    return title + tag("small", markup(said))


def lines(kept: Iterable[Variable], stock: Stock, given: int = 0) -> str:
    rows = [[_title(variable, stock, given), ""] for variable in kept]
    return page.table(["keep track of", "now"], rows, style="form") if rows else ""


def rosters(attributes: list[Attribute], stock: Stock, length: int = _MOST_LINES) -> str:
    """For each family, a table with a line for a piece."""
    found, length = "", max(_FEWEST_LINES, min(length, _MOST_LINES))
    for family in dict.fromkeys(attribute.family for attribute in attributes):
        own = [attribute for attribute in attributes if attribute.family is family]
        heading = [words.common(one.name) for one in (family, *own)]
        found += page.table(heading, [[""] * len(heading)] * length, style="form roster")
        labelled = (one for one in own if one.label.text)
        key = (f"{words.common(one.name)}: {words.uncapital(stock.book.filled(one.label.text))}" for one in labelled)
        found += page.paragraph(" ".join(map(words.sentence, key)), "aside")
    return found


def _tracks(stock: Stock) -> Iterator[tuple[str, float]]:
    """Each with its height, and its ends under the usual options. One too long for boxes gets a line to write on."""
    described = {track["name"]: track for track in stock.description["tracks"]}
    for ends in stock.opening["tracks"] if stock.opening else ():
        track, numbers = described[ends["name"]], range(ends["low"], ends["high"] + 1)
        heading = tag("h3", markup(words.quoted(track["label"]) or words.capital(words.common(track["name"]))))
        if ends["high"] - ends["low"] >= _MOST_BOXES:
            yield heading + page.table([f"from {numbers[0]} to {numbers[-1]}"], [[""]], style="form"), _BOX + 2 * _ROW
            continue
        boxes = []
        for number in numbers:
            titles = (stop["title"] for stop in track["stops"] if stop["first"] <= number <= stop["last"])
            boxes.append(tag("span", tag("b", str(number)), markup(words.quoted(", ".join(titles)))))
        yield heading + tag("div", *boxes, class_="boxes"), _BOX * (1 + len(boxes) / _BOXES_ACROSS)
