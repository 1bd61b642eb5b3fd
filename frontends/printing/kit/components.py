"""What is cut out and laid on the table: maps at playing size, counters, markers and a record sheet."""

import math
from collections import Counter

from scnc.compiler.tools import types
from scnc.compiler.tools.model import Attribute, Family, Member, Symbol
from scnc.dsl import syntax
from scnc.frontends.drawing import svg
from scnc.frontends.drawing.counters import SIZE
from scnc.frontends.drawing.features import Features
from scnc.frontends.drawing.sheet import Drawing
from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.rulebook import page, words
from scnc.frontends.printing.rulebook.charts import shown
from scnc.frontends.printing.rulebook.page import Item, markup, tag
from scnc.frontends.printing.rulebook.reach import Reach
from scnc.frontends.printing.rulebook.voice import Book
from scnc.runtime.records import Json

# Millimetres to a drawing's unit, the same for maps and counters so that they fit; and a page, in units.
_SCALE = 0.345
_PAGE_WIDTH, _PAGE_HEIGHT, _OVERLAP, _MARGIN = 182 / _SCALE, 236 / _SCALE, 16, 8
_MOST_SHEETS, _MOST_ALIKE, _MARKERS, _MOST_BOXES = 24, 60, 11, 1000
_SPARES_A_PLAYER, _FEWEST_SPARES, _MOST_SPARES = 70, 3, 7
_COUNTER = SIZE + 4
_CHANGES = syntax.Set | syntax.Add | syntax.Take | syntax.Spend
_Figure = tuple[Symbol, str]  # An attribute, and the number that is printed for it.
_Named = tuple[str, str, str | None]  # A piece's name, its kind and its owner.


def map_sheets(drawing: Drawing) -> str:
    """Each board at the size of the counters, cut into pages."""
    found, features = [], Features(drawing.description)
    for number, layer in enumerate(drawing.layers):
        plan = drawing.plans[layer]
        width, height = plan.width + 2 * _MARGIN, plan.height + 2 * _MARGIN
        across, down = _parts(width, _PAGE_WIDTH), _parts(height, _PAGE_HEIGHT)
        title = words.quoted(drawing.layer_title(layer))
        if across * down > _MOST_SHEETS:
            found.append(page.paragraph(f"{title} would take {across * down} sheets. Draw it with “scnc render”."))
            continue
        board = svg.at((_MARGIN, _MARGIN), drawing.board(plan, features))
        stored = svg.tag("g", board, id=f"map-{number}", font_family=svg.SANS, fill=svg.INK)
        found.append(tag("svg", tag("defs", stored), class_="store"))
        part_width, part_height = (width - _OVERLAP) / across + _OVERLAP, (height - _OVERLAP) / down + _OVERLAP
        for row in range(down):
            for column in range(across):
                corner = (column * (part_width - _OVERLAP), row * (part_height - _OVERLAP))
                window = tag(
                    "svg",
                    tag("use", href=f"#map-{number}"),
                    viewBox=f"{svg.pair(corner)} {svg.pair((part_width, part_height))}",
                    width=f"{part_width * _SCALE:.1f}mm",
                    height=f"{part_height * _SCALE:.1f}mm",
                )
                caption = title
                if across > 1:
                    caption += f": sheet {column + 1} of {across}"
                if down > 1:
                    caption += f", row {row + 1} of {down}"
                found.append(tag("figure", tag("figcaption", markup(caption)), window, class_="tile"))
    advice = "Print at full size, and paste the sheets together where they overlap."
    return page.paragraph(advice) + "".join(found) if found else ""


def _parts(length: float, room: float) -> int:
    return max(1, math.ceil((length - _OVERLAP) / (room - _OVERLAP)))


def _needed(book: Book) -> tuple[dict[str | None, Counter[str]], dict[str | None, list[str]], list[_Named]]:
    """By owner: the counters that the rules name, and the kinds of which play can bring any number.

    Then the pieces that have names of their own.
    """
    players = [player.name for player in book.model.players]
    named: dict[str | None, Counter[str]] = {owner: Counter() for owner in (*players, None)}
    spare: dict[str | None, list[str]] = {owner: [] for owner in named}
    famous: list[_Named] = []
    for declaration in book.declarations:
        for node in (part for part in syntax.walk(declaration) if isinstance(part, syntax.Place)):
            fixed = book.symbol(node.owner) if node.owner else None
            owners: list[str | None] = [None] if node.owner is None or node.owner.span.text == "nobody" else [*players]
            if isinstance(fixed, Member) and fixed.name in players:
                owners = [fixed.name]
            for what, count in map(_lot, node.lots):
                kind, sort = book.symbol(what), book.type(what)
                sort = sort.item or sort
                kind = kind.sole_kind if isinstance(kind, Family) else kind
                if isinstance(what, syntax.Text) or (isinstance(kind, Member) and _is_counted(kind)):
                    continue
                for owner in owners:
                    if isinstance(kind, Member) and node.name and node is declaration:
                        famous.append((node.name.text, kind.name, owner))
                    elif isinstance(kind, Member):
                        named[owner][kind.name] += count
                        if not isinstance(declaration, syntax.Place | syntax.Main) and not node.name:
                            spare[owner].append(kind.name)
                    elif sort.name == "Kind":
                        family = sort.family.kinds if sort.family else book.model.enums["Kind"].members
                        spare[owner] += [member.name for member in family if not _is_counted(member)]
    return named, spare, famous


def _is_counted(kind: Member) -> bool:
    """Whether its own line says how many there are, as that of a named unit or a card does."""
    return kind.is_named_unit or bool(kind.type.family and kind.type.family.is_deck)


def _set_up_figures(book: Book) -> dict[tuple[str | None, str], list[_Figure | None]]:
    """By owner and kind, for each counter that the set-up is sure to place: its figure, if it has one."""
    found = dict[tuple[str | None, str], list[_Figure | None]]()
    setups = (node.body for node in book.declarations if isinstance(node, syntax.Main) and node.role == "setup")
    for node in (part for body in (book.declarations, *setups) for part in body if isinstance(part, syntax.Place)):
        side = book.symbol(node.owner) if node.owner else None
        if node.hidden or (node.name and node in book.declarations) or (node.owner and not isinstance(side, Member)):
            continue
        figures = (
            (book.symbols[setting.name.span], setting.value.text)
            for setting in node.settings or ()
            if isinstance(setting.value, syntax.Number) and _is_fixed_figure(book.symbol(setting.name), book)
        )
        figure, owner = next(figures, None), side.name if side and side.name != "nobody" else None
        for what, count in map(_lot, node.lots):
            if isinstance(kind := book.symbol(what), Member):
                found.setdefault((owner, kind.name), []).extend([figure] * min(count, _MOST_ALIKE))
    return found


def _is_fixed_figure(attribute: Symbol | None, book: Book) -> bool:
    """Whether a number can be printed on a counter: it is no secret, and no rule changes it."""
    if not isinstance(attribute, Attribute) or attribute.secret or attribute.type != types.NUMBER:
        return False
    changes = (part for node in book.declarations for part in syntax.walk(node) if isinstance(part, _CHANGES))
    return not any(attribute in book.mentions(change.target) for change in changes)


def _meaning(attribute: Symbol, book: Book) -> str:
    label = words.uncapital(book.filled(attribute.label.text))
    name = f"“{words.common(attribute.name)}”"
    return f"{name} ({label})" if label else name


def _lot(lot: syntax.Lot | syntax.SingleLot) -> tuple[syntax.Expr, int]:
    return lot.what, int(lot.count.text) if isinstance(lot, syntax.Lot) else 1


def counters(reach: Reach, drawing: Drawing) -> str:
    book = reach.book
    named, spare, famous = _needed(book)
    found, figures = [], _set_up_figures(book)
    for owner, counts in named.items():
        kinds = dict.fromkeys(spare[owner])
        spares = min(max(_SPARES_A_PLAYER // max(len(kinds), 1), _FEWEST_SPARES), _MOST_SPARES)
        for kind in kinds:
            mix = drawing.counters.kinds[kind]["counters"]
            counts[kind] = max(counts[kind], min(counts[kind] + spares, mix or _MOST_ALIKE))
        units = (unit.name for unit in book.model.box.order_of_battle)
        own = [(unit, unit) for unit in units if _side(drawing, unit) == owner]
        own += [(name, kind) for name, kind, whose in famous if whose == owner]
        faces = [face for name, kind in own for face in _sides(drawing, kind, owner, name)]
        meanings = []
        for kind, count in counts.items():
            printed = dict(enumerate(figures.get((owner, kind), ())))
            for number in range(min(count, _MOST_ALIKE)):
                face, *weaker = _sides(drawing, kind, owner, f"{kind}{number + 1}" if count > 1 else kind)
                if figure := printed.get(number):
                    meanings.append(_meaning(figure[0], book))
                    face = tag("div", face, tag("b", figure[1]))
                faces += [face, *weaker]
        if faces:
            sheet = tag("div", *faces, class_="counters")
            if meanings:
                key = f"A circled number gives {words.listed(dict.fromkeys(meanings), 'or')}."
                sheet += page.paragraph(key, "aside")
            found.append(tag("h3", markup(spaced(owner or "Neutral"))) + sheet)
    if any(map(_has_other_sides, drawing.description["kinds"])):
        found.insert(0, page.paragraph("A counter’s weaker sides follow it. Paste a pair back to back."))
    if any(spare.values()):
        found.insert(0, page.paragraph("Print these again if play needs more. Paste them on card before cutting."))
    return "".join(found) + _markers(reach, drawing.description)


def _side(drawing: Drawing, kind: str) -> str | None:
    side: str | None = drawing.counters.kinds[kind]["side"]
    return None if side == "nobody" else side


def _has_other_sides(kind: Json) -> bool:
    return any(step != kind["steps"][0] for step in kind["steps"])


def _sides(drawing: Drawing, kind: str, owner: str | None, name: str) -> list[str]:
    """A counter at full strength, and then at each lower step if its values change."""
    found, entry = [drawing.counter(kind, owner, name)], drawing.counters.kinds[kind]
    steps = entry["steps"] if _has_other_sides(entry) else []
    for lost, values in enumerate(steps[1:], 1):
        state = {"name": name, "face": values, "steps": len(steps), "steps_left": len(steps) - lost}
        face = drawing.counters.face(drawing.counters.fresh(kind, owner) | state)
        found.append(svg.document(svg.at((_COUNTER / 2 - 0.5,) * 2, face), _COUNTER, _COUNTER, kind))
    return found


def _markers(reach: Reach, description: Json) -> str:
    book = reach.book
    faces, players = [], [markup(spaced(player.name)) for player in book.model.players]
    for track in book.model.box.tracks.values():
        name = markup(words.common(track.name))
        faces += (
            [tag("span", f"{player} {name}") for player in players]
            if track.position.parameters
            else [tag("span", name)]
        )
    held = sum(len(places.titles) for places in book.model.box.places if places.rule is None)
    faces += [tag("span", f"held by {player}") for player in players for _ in range(min(held, _MOST_ALIKE))]
    for family in book.model.families:
        kinds = (kind for kind in description["kinds"] if kind["family"] == family.name)
        if any(len(kind["steps"]) > 1 and not _has_other_sides(kind) for kind in kinds):
            lost = f"{family.step_word}s lost"
            faces += [tag("span", tag("b", str(amount)), lost) for amount in (1, 2, 3) for _ in range(_MARKERS)]
        for attribute in (entry for entry in _changing(family, reach) if not entry.secret):
            name = markup(words.common(attribute.name))
            if attribute.type == types.FLAG:
                faces += [tag("span", name)] * _MARKERS
            elif attribute.type == types.NUMBER and attribute.name in family.show:
                faces += [tag("span", tag("b", str(amount)), name) for amount in (1, 2, 5) for _ in range(_MARKERS)]
    return tag("h3", "Markers") + tag("div", *faces, class_="counters") if faces else ""


def _changing(family: Family, reach: Reach) -> list[Attribute]:
    return [entry for entry in family.declared_attributes if not entry.is_column and reach.has_use_for(entry)]


def record_rows(variables: list[Json]) -> list[list[str]]:
    """A line to write on for each variable."""
    rows = []
    for entry in variables:
        title = tag("b", markup(words.capital(words.common(entry["name"]))))
        if entry["keys"]:
            title += markup(f" (by {words.listed(map(words.common, entry['keys']))})")
        title += tag("small", markup(words.quoted(entry["label"])))
        rows.append([title, markup(shown(entry["default"]).replace("nobody", "")), ""])
    return rows


def records(reach: Reach, description: Json) -> str:
    book = reach.book
    idle = {variable.name for variable in book.model.variables if not reach.has_use_for(variable)}
    idle -= {variable.name for variable in book.model.variables if reach.has_use_for(variable)}
    kept = [entry for entry in description["variables"] if not entry["secret"] and entry["name"] not in idle]
    players = [spaced(player["name"]) for player in description["players"]]
    found = page.table(["", *players], [["Points", *[""] * len(players)]], style="form") if players else ""
    if kept:
        found += page.table(["keep track of", "at the start", "now"], record_rows(kept), style="form")
    traits = []
    for family in book.model.families:
        changing = (entry for entry in _changing(family, reach) if entry.type != types.FLAG)
        if names := [f"“{words.common(entry.name)}”" for entry in changing]:
            traits.append(Item(f"for each {words.common(family.name)}, keep track of {words.listed(names)}"))
    return found + page.listing(traits)


def tracks(description: Json, view: Json | None) -> str:
    """A row of boxes for each track, with the ends that it has under the usual options."""
    found, described = [], {track["name"]: track for track in description["tracks"]}
    for ends in view["tracks"] if view else ():
        track, boxes = described[ends["name"]], []
        for number in range(ends["low"], ends["high"] + 1)[:_MOST_BOXES]:
            titles = (stop["title"] for stop in track["stops"] if stop["first"] <= number <= stop["last"])
            boxes.append(tag("span", tag("b", str(number)), markup(words.quoted(", ".join(titles)))))
        title = words.quoted(track["label"]) or words.capital(words.common(track["name"]))
        found.append(tag("h3", markup(title)) + tag("div", *boxes, class_="counters"))
    return "".join(found)
