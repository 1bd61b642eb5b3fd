"""Reads the tables of kinds, and the lines for cards: which columns there are, and what each kind holds in them."""

import re

from scnc.compiler import ir, types
from scnc.compiler.check.constants import cell_expression, check_width, constant, plain_number, required
from scnc.compiler.check.deployment import read_start
from scnc.compiler.check.names import BUILT_IN_COLUMNS
from scnc.compiler.check.pictures import picture_named
from scnc.compiler.check.scope import Scope
from scnc.compiler.check.titles import lists_units
from scnc.compiler.model import Attribute, Deployment, Family, Member, Model
from scnc.compiler.types import Type, counted
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake
from scnc.dsl.source import Span

# A family's own column of one of these names comes first.
_OF_PIECES = {"steps": types.NUMBER, "figures": types.NUMBER}
_OF_UNITS = {"side": types.PLAYER, "starts": types.UNKNOWN}
_OF_CARDS = {"copies": types.NUMBER, "text": types.TEXT}
_OF_ALL = {"picture": types.TEXT}
_MOST_STEPS = 100
_MOST_COPIES = 1000
Cell = tuple[syntax.Expr, ...]


def fill_kind_tables(model: Model) -> None:
    for module in model.modules:
        for node in module.declarations(syntax.Family, syntax.Deck, syntax.Extend):
            family = module.visible.get(node.name.text)
            if isinstance(family, Family):
                _Table(Scope(model, module), family).read(node.members)
    for column in model.columns:
        if column.broken or not isinstance(column.initial, ir.Unknown) or column.node is None:
            continue
        for kind in column.family.kinds:
            if kind.index not in column.values and not model.has_errors:
                with model.reporting():
                    required(model, column.type, f"The {column.name} of {kind.name}", kind.span)


class _Table:
    def __init__(self, scope: Scope, family: Family) -> None:
        self.scope, self.model, self.family = scope, scope.model, family
        self.columns = {name: entry for name, entry in scope.attributes(family).items() if entry.is_column}

    def read(self, members: tuple[syntax.Node, ...]) -> None:
        for card in members:
            if isinstance(card, syntax.Card) and (kind := self._kind_of(card)):
                with self.model.reporting():
                    self._card(kind, card)
        table = [member for member in members if isinstance(member, syntax.Row)]
        if not table:
            return
        header, *rows = table
        with self.model.reporting():
            headings = self._headings(header)
            for row in rows:
                with self.model.reporting():
                    check_width(row, header)
                    if kind := self._kind_of(row):
                        self._row(kind, headings, row)

    def _kind_of(self, line: syntax.Card | syntax.Row) -> Member | None:
        kind = self.scope.module.declared.get(line)
        if not isinstance(kind, Member):
            return None
        if self.family.is_deck or kind.is_named_unit:
            kind.details.setdefault("counters", 1)
        written = line.title if isinstance(line, syntax.Card) else line.cells[0][0]
        name = written.key if isinstance(written, syntax.Titled) else written
        if isinstance(name, syntax.Name):
            self.model.references.append((name.span, kind))
        return kind

    def _built_in(self, of_units: bool) -> dict[str, Type]:
        if self.family.is_deck:
            return BUILT_IN_COLUMNS | _OF_ALL | _OF_CARDS
        if of_units:
            return {"symbol": types.TEXT} | _OF_ALL | _OF_PIECES | _OF_UNITS
        return BUILT_IN_COLUMNS | _OF_ALL | _OF_PIECES

    def _headings(self, header: syntax.Row) -> list[Attribute | str]:
        names = [cell[0] for cell in header.cells if len(cell) == 1 and isinstance(cell[0], syntax.Name)]
        first = ("card", "kind") if self.family.is_deck else ("kind", "unit")
        if len(names) != len(header.cells) or names[0].text not in first:
            message = "A table of pieces starts with a heading that names its columns"
            raise Mistake("table-shape", message, header.span, f"For example: | {first[0]} | attack | defence |")
        # An order of battle can also give a unit's variables their first values.
        declared = self.scope.attributes(self.family) if lists_units(header) else self.columns
        built_in = self._built_in(lists_units(header))
        headings: list[Attribute | str] = []
        for name in names[1:]:
            if name.text not in declared and name.text not in built_in:
                help = f"Declare it above the table, as in `{name.text}: number`."
                if name.text in _OF_UNITS:
                    help = "It belongs in an order of battle, whose first heading is `unit`."
                raise self.scope.unknown("column", name, [*declared, *built_in], help)
            heading = declared.get(name.text, name.text)
            if heading in headings:
                raise Mistake("duplicate-name", f"This table has two columns called {name.text}", name.span)
            if isinstance(heading, Attribute):
                self.model.references.append((name.span, heading))
            headings.append(heading)
        return headings

    def _row(self, kind: Member, headings: list[Attribute | str], row: syntax.Row) -> None:
        # The count of steps comes last, to be held against the cells that list a value for each.
        cells = sorted(zip(headings, row.cells[1:], strict=True), key=lambda pair: pair[0] in _OF_PIECES)
        if kind.is_named_unit:
            self._deployment(kind, row.span)
        for heading, cell in cells:
            if cell and not (isinstance(heading, Attribute) and heading.broken):
                with self.model.reporting():
                    self._cell(kind, heading, cell, row.span)

    def _deployment(self, kind: Member, row: Span) -> Deployment:
        units = self.model.box.order_of_battle
        return units.setdefault(kind, Deployment(kind, row))

    def _cell(self, kind: Member, heading: Attribute | str, cell: Cell, row: Span) -> None:
        if heading == "starts":
            read_start(self.scope, self._deployment(kind, row), cell)
        elif isinstance(heading, str):
            wanted = (BUILT_IN_COLUMNS | _OF_ALL | _OF_PIECES | _OF_UNITS | _OF_CARDS)[heading]
            self._detail(kind, heading, self._constant(cell, wanted, row), cell[0].span)
        elif not heading.is_column:
            self._deployment(kind, row).settings.append((heading, self._constant(cell, heading.type, row)))
        elif len(cell) == 1 and isinstance(cell[0], syntax.Succession):
            self._each_step(kind, heading, cell[0])
        else:
            _fill_cell(heading, kind, self._constant(cell, heading.type, row))

    def _constant(self, cell: Cell, wanted: Type, row: Span) -> ir.Expr:
        node = cell_expression(cell, wanted, row)
        assert node is not None
        return constant(self.scope, node, wanted)

    def _detail(self, kind: Member, heading: str, value: ir.Expr, span: Span) -> None:
        if isinstance(value, ir.Text) and heading == "picture":
            if picture := picture_named(self.model, syntax.Text(span, value.text)):
                kind.details["picture"] = picture.digest
        elif isinstance(value, ir.Text):
            kind.details["text" if heading == "text" else "symbol"] = value.text
        elif heading == "side":
            kind.details["side"] = plain_number(value)
        elif heading in _OF_PIECES:
            self.family.step_word = heading.removesuffix("s")
            self._steps(kind, plain_number(value), span)
        elif self.family.is_deck and not 0 <= plain_number(value) <= _MOST_COPIES:
            raise Mistake("bad-setting", f"A deck can hold up to {_MOST_COPIES:,} copies of a card", span)
        else:
            kind.details["counters"] = plain_number(value)

    def _steps(self, kind: Member, steps: int, span: Span) -> None:
        word = self.family.step_word
        if not 1 <= steps <= _MOST_STEPS:
            raise Mistake("no-such-step", f"A piece has from 1 to {_MOST_STEPS} {word}s", span)
        listed = max((_steps_listed(column, kind) for column in self.columns.values()), default=1)
        if steps < listed:
            message = f"{kind.label.text or kind.name} has {counted(steps, word)}, but values are given for {listed}"
            raise Mistake("no-such-step", message, span)
        kind.details["steps"] = steps

    def _each_step(self, kind: Member, column: Attribute, cell: syntax.Succession) -> None:
        if self.family.is_deck:
            raise Mistake("no-such-step", "A card has no steps", cell.span)
        full, *later = (self._constant((value,), column.type, cell.span) for value in cell.values)
        self._steps(kind, max(len(cell.values), kind.details.get("steps", 1)), cell.span)
        column.values[kind.index] = full
        for step, value in enumerate(later):
            if step == len(column.later):
                name = f"{column.name}#{step + 2}"
                column.later.append(
                    self.model.internal_attribute(name, self.family, column.type, value, is_column=True)
                )
            column.later[step].values[kind.index] = value

    def _card(self, kind: Member, card: syntax.Card) -> None:
        deck = self.model.box.deck_of(self.family)
        assert deck is not None
        if card.body is not None:
            deck.cards[kind] = (self.scope.module, card)
        if card.text:
            kind.details["text"] = card.text.words.text
        if card.copies:
            if not re.fullmatch("[xX][0-9]{1,9}", card.copies.text):
                help = 'Write x4 for four copies. Put a title of several words in quotes: card "Forced march": "..."'
                raise Mistake("syntax", f"{card.copies.text} does not say how many there are", card.copies.span, help)
            self._detail(kind, "copies", ir.Number(int(card.copies.text[1:])), card.copies.span)
        for setting in card.settings or ():
            self._setting(kind, setting)

    def _setting(self, kind: Member, setting: syntax.Setting) -> None:
        name = setting.name
        heading = self.columns.get(name.text, name.text if name.text in ("symbol", "picture") else None)
        if heading is None:
            help = f"Declare it at the top of the deck, as in `{name.text}: number`."
            raise self.scope.unknown("value of a card", name, [*self.columns, "symbol", "picture"], help)
        if isinstance(heading, Attribute):
            self.model.references.append((name.span, heading))
        if setting.value is not None:
            self._cell(kind, heading, (setting.value,), setting.span)
        elif isinstance(heading, Attribute) and heading.type == types.FLAG:
            _fill_cell(heading, kind, ir.YES)
        else:
            raise Mistake("wrong-type", f"{name.text} needs a value", setting.span, f"Write {name.text} = ...")


def _steps_listed(column: Attribute, kind: Member) -> int:
    return 1 + sum(kind.index in side.values for side in column.later)


def _fill_cell(column: Attribute, kind: Member, value: ir.Expr) -> None:
    if column.type.is_list and kind.index in column.values:
        # A later row for the same kind adds to a list, so that a scenario can give it one more trait.
        joined = ir.ListOf(_items_of(column.values[kind.index]) + _items_of(value))
        value = ir.Distinct(joined) if column.type.name == "set" else joined
    column.values[kind.index] = value
    for side in column.later:
        side.values.pop(kind.index, None)


def _items_of(listed: ir.Expr) -> tuple[ir.Expr, ...]:
    """The items of a constant list or set, as they are written."""
    if isinstance(listed, ir.Distinct):
        return _items_of(listed.source)
    assert isinstance(listed, ir.ListOf)
    return listed.items
