"""Where each named unit starts, from the rows of its family's tables."""

import attrs

from scnc.compiler.tools.model import Attribute, Bag, Member
from scnc.dsl import syntax
from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.rulebook import page, words
from scnc.frontends.printing.rulebook.cases import Case
from scnc.frontends.printing.rulebook.instructions import REFEREE
from scnc.frontends.printing.rulebook.page import Item, markup
from scnc.frontends.printing.rulebook.phrases import NeedsWords, Phrases
from scnc.frontends.printing.rulebook.voice import Book, title_of

_Cell = tuple[syntax.Expr, ...]


@attrs.define
class _Unit:
    """What the rows of one unit say of its start. A later file's cell takes the place of an earlier one's."""

    row: syntax.Row
    start: _Cell = ()
    settings: dict[Attribute, _Cell] = attrs.Factory(dict)


def charts(book: Book) -> list[Case]:
    """A table for each side."""
    model, sides = book.model, dict[Member, list[list[str]]]()
    for kind, unit in _units(book).items():
        side = model.enums["Player"].members[kind.details.get("side", model.nobody.index)]
        sides.setdefault(side, []).append([markup(title_of(kind)), markup(_in_public(kind, unit, side, book))])
    found = []
    for side in sorted(sides, key=lambda side: side.index):
        name = "Neutral" if side is model.nobody else spaced(side.name)
        table = page.table(["unit", "starts"], sides[side], style="muster")
        found.append(Case(Item("", title=f"Order of battle: {name}", chart=table)))
    if any(unit.is_chosen and not unit.due for unit in model.box.order_of_battle.values()):
        found.append(Case(Item("place the units with fixed starts first. Then each player in turn places the rest")))
    return found


def _place(area: syntax.Expr, book: Book) -> str:
    try:
        return Phrases(book).place(area)
    except NeedsWords:
        return f"in {Phrases(book).as_written(area)}"


def _units(book: Book) -> dict[Member, _Unit]:
    units: dict[Member, _Unit] = {}
    for module in book.model.modules:
        for table in module.declarations(syntax.Family, syntax.Extend):
            rows = [line for line in table.members if isinstance(line, syntax.Row)]
            for row in rows[1:]:
                kind = module.declared.get(row)
                if isinstance(kind, Member) and kind.is_named_unit:
                    _read(units.setdefault(kind, _Unit(row)), rows[0], row, book)
    return units


def _read(unit: _Unit, header: syntax.Row, row: syntax.Row, book: Book) -> None:
    for (heading, *_), cell in zip(header.cells, row.cells, strict=True):
        attribute = book.symbol(heading)
        if cell and isinstance(attribute, Attribute) and not attribute.is_column:
            unit.settings[attribute] = cell
        elif cell and attribute is None and heading.span.text == "starts":
            unit.start = cell


def _in_public(kind: Member, unit: _Unit, side: Member, book: Book) -> str:
    """A start that would give a secret away goes to its side's brief."""
    text = _start(kind, unit, book)
    is_hidden = kind.type.family is not None and kind.type.family.secret and bool(unit.start or unit.settings)
    if not (is_hidden or any(attribute.secret for attribute in unit.settings)):
        return words.capital(text)
    keeper = REFEREE if side is book.model.nobody else side.name
    notes = book.confided.setdefault(keeper, {})
    notes[unit.row] = f"{title_of(kind)} starts {text}"
    return f"See note {len(notes)} of {'the referee’s' if keeper == REFEREE else 'this side’s'} brief"


def _start(kind: Member, unit: _Unit, book: Book) -> str:
    deployment = book.model.box.order_of_battle[kind]
    areas = [
        entry.area if isinstance(entry, syntax.Anywhere) else entry for entry in unit.start if _is_area(entry, book)
    ]
    where = words.listed((_place(area, book) for area in areas), "or")
    if deployment.due:
        parts = ["in reserve", f"due on turn {deployment.due}", *([f"entering {where}"] if areas else [])]
    elif deployment.bag:
        parts = [f"in {Phrases(book).pile(deployment.bag.node.name)}"]
    elif deployment.is_chosen:
        parts = [f"{where}, as its player chooses"]
    else:
        parts = [
            where if areas else "in reserve",
            *(["in the first empty space, or else the least crowded"] * (len(deployment.spaces) > 1)),
        ]
    if deployment.is_reduced:
        parts.append("reduced")
    for attribute, cell in unit.settings.items():
        parts.append(f"with {words.common(attribute.name)} set to {words.listed(map(Phrases(book).as_written, cell))}")
    return ", ".join(parts)


def _is_area(entry: syntax.Expr, book: Book) -> bool:
    named = book.symbol(entry)
    is_word = named is None and entry.span.text in ("reduced", "reserve")
    return not (is_word or isinstance(named, Bag) or isinstance(entry, syntax.Due))
