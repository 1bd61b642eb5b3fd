"""Tables of places: their values, and who holds each."""

from scnc.compiler import ir
from scnc.compiler.check.attributes import SPACE_ATTRIBUTES
from scnc.compiler.check.blocks import log, message
from scnc.compiler.check.constants import cell_expression, check_width, constant, required
from scnc.compiler.check.deployment import printed_area
from scnc.compiler.check.scope import Scope, spaces_listed, symbol_named
from scnc.compiler.check.triggers import listen
from scnc.compiler.model import Body, Family, Member, Model, Module, PlaceColumn, Places, Typed, Value
from scnc.compiler.types import PLAYER, SPACE
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, Related

_A_SPACE = [("place", SPACE)]
_SPACE = ir.Local(0)


def _parts(model: Model, places: Places) -> list[tuple[Module, tuple[syntax.Node, ...]]]:
    """The lines of the declaration, and of each `extend`."""
    parts = [(places.module, places.node.members)]
    for module in model.modules:
        extensions = module.declarations(syntax.Extend)
        parts += ((module, one.members) for one in extensions if module.visible.get(one.name.text) is places)
    return parts


def read_places(model: Model) -> None:
    """After the board, and before any rule that could ask about them."""
    box = model.box
    for places in box.places:
        for module, members in _parts(model, places):
            scope = Scope(model, module)
            for member in members:
                with model.reporting():
                    _line(scope, places, member)
            with model.reporting():
                _table(scope, places, [member for member in members if isinstance(member, syntax.Row)])
        for column in places.columns.values():
            place = ir.Add((ir.Position(_SPACE, spaces_listed(column.cells)), ir.Number(1)))
            _define(column.value, ir.Item(ir.list_of(column.default, *column.cells.values()), place))
    if not box.places:
        return
    holder: ir.Expr = ir.Named(model.nobody)
    if any(places.rule is None for places in box.places):
        box.last_holders = model.internal("holder#", PLAYER, holder)
        box.last_holders.keys = _A_SPACE
        holder = ir.Entry(box.last_holders, _SPACE)
    for places in box.places:
        if places.rule is not None and not only_names(model, places):
            holder = ir.If(ir.In(_SPACE, spaces_listed(places.titles)), ir.Call(places.rule, (_SPACE,)), holder)
    box.holder = model.internal_value("holder", box.places[0], _A_SPACE, Typed(PLAYER, holder), "Who holds the place")


def only_names(model: Model, places: Places) -> bool:
    """Whether it has no columns and is `held by nobody`. Another table may then list its spaces, and have them held."""
    lines = (line for _, members in _parts(model, places) for line in members)
    rules = [line.holder.span.text for line in lines if isinstance(line, syntax.HeldBy)]
    return places.rule is not None and not places.columns and rules[-1:] == ["nobody"]


def _define(value: Value, code: ir.Expr) -> None:
    assert value.base is not None
    value.base.amount = code


def _line(scope: Scope, places: Places, member: syntax.Node) -> None:
    match member:
        case syntax.Column():
            _column(scope, places, member)
        case syntax.HeldByLast():
            places.rule = None
            is_any = member.family.text in ("piece", "Piece", "side") and scope.find(member.family) is None
            places.taker = None if is_any else scope.symbol(member.family, "family of pieces", Family)
        case syntax.HeldBy():
            unheld = Typed(PLAYER, ir.Named(scope.model.nobody))
            places.rule = places.rule or scope.model.internal_value(f"{places.name}#holder", places, _A_SPACE, unheld)
        case syntax.Row():
            pass
        case _:
            help = "It takes columns such as `points: number`, a `held by` line, and rows."
            raise Mistake("misplaced", "This does not belong in a table of places", member.span, help)


def _column(scope: Scope, places: Places, node: syntax.Column) -> None:
    name, kind = node.name.text, scope.type(node.type)
    if name in (*SPACE_ATTRIBUTES, "holder", "place"):
        raise Mistake("duplicate-name", f"Every place already has `{name}`", node.name.span, "Choose another name.")
    for other in scope.model.box.places:
        if name in other.columns:
            related = [Related("the first", other.span)]
            raise Mistake(
                "duplicate-name", f"{other.name} already gives places their {name}", node.name.span, None, related
            )
    default = constant(scope, node.default, kind) if node.default else required(scope.model, kind, name, node.name.span)
    words = node.label.words.text if node.label else f"From {places.label.text or places.name}"
    value = scope.model.internal_value(f"{places.name}#{name}", places, _A_SPACE, Typed(kind, default), words)
    places.columns[name] = PlaceColumn(value, default)


def _table(scope: Scope, places: Places, table: list[syntax.Row]) -> None:
    if not table:
        return
    header, *rows = table
    names = [cell[0] for cell in header.cells if len(cell) == 1 and isinstance(cell[0], syntax.Name)]
    if len(names) != len(header.cells) or names[0].text != "place":
        message = "A table of places starts with a heading that names its columns"
        raise Mistake("table-shape", message, header.span, "For example: | place | points | holder |")
    for name in names[1:]:
        if name.text not in (*places.columns, "holder"):
            help = f"Declare it above the table, as in `{name.text}: number`."
            raise scope.unknown("column", name, [*places.columns, "holder"], help)
    listed: set[int] = set()
    for row in rows:
        with scope.model.reporting():
            check_width(row, header)
            spaces = _spaces(scope, places, row)
            if again := listed.intersection(spaces):
                raise Mistake("duplicate-name", f"{scope.model.geometry.name(min(again))} is listed twice", row.span)
            listed.update(spaces)
            for name, cell in zip(names[1:], row.cells[1:], strict=True):
                column = places.columns.get(name.text)
                kind, cells = (column.value.type, column.cells) if column else (PLAYER, places.first_holders)
                if (node := cell_expression(cell, kind, row.span)) is not None:
                    cells |= dict.fromkeys(spaces, constant(scope, node, kind))


def _spaces(scope: Scope, places: Places, row: syntax.Row) -> list[int]:
    if not row.cells[0]:
        raise Mistake("table-shape", "The first cell of this row must name a place", row.span)
    spaces = []
    for entry in row.cells[0]:
        area, title = (entry.key, entry.title.text) if isinstance(entry, syntax.Titled) else (entry, "")
        listed, named = printed_area(scope, area), symbol_named(scope, area)
        if not title and len(listed) == 1 and isinstance(named, Member) and named.role == "region":
            title = scope.model.board.regions[named.index].label or named.name
        for space in listed:
            places.titles[space] = title or places.titles.get(space, "")
            spaces.append(space)
    return spaces


def check_holders(model: Model) -> None:
    """A place changes hands by triggers that come before all others, so that those find it changed."""
    for places in model.box.places:
        with model.reporting():
            if places.rule is not None:
                _held_by_rule(model, places, places.rule)
            elif places.titles:
                _held_by_last(model, places)


def _held_by_rule(model: Model, places: Places, rule: Value) -> None:
    lines = [(module, line) for module, members in _parts(model, places) for line in members]
    module, line = [(module, line) for module, line in lines if isinstance(line, syntax.HeldBy)][-1]
    scope = Scope.taking(model, module, _A_SPACE)
    _define(rule, scope.expect(line.holder, PLAYER))
    if places.first_holders:
        help = "Leave the `holder` column out."
        raise Mistake("misplaced", "This rule says who holds each place from the start", line.span, help)


def _held_by_last(model: Model, places: Places) -> None:
    holders, span = model.box.last_holders, places.span
    assert holders is not None
    first = tuple(ir.SetEntry(holders, ir.Space(space), player) for space, player in places.first_holders.items())
    model.placements.append(Body(first, [], span))
    piece = ir.Local(0)
    side, subject = ir.controller_of(piece), (syntax.Name(span, "a"), syntax.Name(span, "unit"))
    for verb, event, space in (("enters", None, ir.Local(1)), ("is", "placed", ir.space_of(piece))):
        happening = syntax.Happening(span, subject, verb, syntax.Name(span, event) if event else None)
        label = syntax.Label(span, None, syntax.Text(span, "A place is held by the last side to enter it"))
        node = syntax.Trigger(span, None, None, happening, None, label, syntax.Condition(span, None, None), ())
        references = len(model.references)
        trigger, scope = listen(Scope(model, model.modules[0]), node, happening)
        del model.references[references:]  # Nobody wrote these words.
        trigger.name = "holder#"  # Reports leave out the compiler's own.
        is_taken = ir.all_of(
            ir.In(space, spaces_listed(places.titles)),
            ir.is_of_family(ir.kind_of(piece), places.taker) if places.taker else ir.YES,
            ir.Not(ir.Among(side, ir.list_of(ir.Named(model.nobody), ir.Entry(holders, space)))),
        )
        told = log(message("capture", "{player} takes {space}", player=PLAYER, space=SPACE), ir.NONE, side, space)
        trigger.body = Body(ir.when(is_taken, (ir.SetEntry(holders, space, side), told)), scope.slots, span)
