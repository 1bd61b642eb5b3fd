"""Checks the statements that place, move, remove, hide and give pieces."""

from scnc.compiler import ir, types
from scnc.compiler.check.assignments import assign
from scnc.compiler.check.attributes import attribute, no_attribute
from scnc.compiler.check.blocks import Block, appended, check_statement, fail, log, message
from scnc.compiler.check.conditions import of_family
from scnc.compiler.check.hands import into_another_hand
from scnc.compiler.check.names import check_piece_name
from scnc.compiler.check.scope import Scope, quoted, symbol_named
from scnc.compiler.check.steps import STEP_SETTINGS, held_or_removed, starting_step
from scnc.compiler.check.whereabouts import no_longer_off_map
from scnc.compiler.model import Bag, Deck, Family, Model, Pile, Typed, Variable
from scnc.compiler.types import PIECE, PLAYER, SPACE, list_of
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake
from scnc.dsl.reading import whole_number
from scnc.runtime.errors import FaultCode

_PLACED = message("place", "{piece} is placed at {space}", piece=PIECE, space=SPACE)
_TAKEN_UP = message("hold", "{holder} takes {pieces}", pieces=list_of(PIECE), holder=PIECE)
_WITHDRAWN = message("withdraw", "{piece} leaves the board", piece=PIECE)
_GIVEN = message("give", "{piece} is now controlled by {player}", piece=PIECE, player=PLAYER)


def _may_stand(model: Model, piece: ir.Expr, space: ir.Expr) -> ir.Expr:
    return ir.Call(model.built_in.may_stand, (piece, space))


def must_stand(model: Model, piece: ir.Expr, space: ir.Expr) -> ir.Code:
    words = "{piece} may not stand at {space}. Test may_stand first, and say what happens then"
    problem = fail(FaultCode.MAY_NOT_STAND, words, piece, space, piece=PIECE, space=SPACE)
    return ir.when(ir.any_of(ir.Eq(space, ir.NOWHERE), ir.Not(_may_stand(model, piece, space))), (problem,))


def is_shuffled(node: syntax.Place, lots: list[types.Type]) -> bool:
    """Whether a line makes several kinds of one family face down."""
    items = {lot.item or lot for lot in lots}
    return bool(node.hidden) and (len(lots) > 1 or lots[0].is_list) and [item.name for item in items] == ["Kind"]


def _counting_to(lot: syntax.Lot) -> ir.Expr:
    return ir.Numbers(ir.Number(1), ir.Number(whole_number(lot.count)))


class _Placing:
    """The code of one `place` statement. `where` is the reserve, a holder, a space or a list of spaces."""

    def __init__(self, node: syntax.Place, block: Block) -> None:
        self.node, self.block, self.scope, self.model = node, block, block.scope, block.scope.model
        self.code: list[ir.Statement] = []
        self.owner = block.keep(PLAYER, self.scope.expect(node.owner, PLAYER), self.code) if node.owner else None
        named = symbol_named(self.scope, node.where) if node.where else None
        self.bag = named if isinstance(named, Bag) else None
        self.is_hidden = node.hidden is not None or (self.bag is not None and self.bag.family.secret)
        self.where = self._destination()
        # The pieces that all can see going into a holder, which are announced together.
        self.taken_up = ir.Local(self.scope.slot(list_of(PIECE))) if self.where.type == PIECE else None

    def _destination(self) -> Typed:
        node, scope = self.node, self.scope
        if node.where is None or self.bag:
            return Typed(types.RESERVE, ir.NOWHERE)
        typed = scope.as_piece(scope.check_as(node.where, SPACE))
        if typed.type == types.RESERVE and node.way == "at":
            return typed
        if node.way == "inside":
            kind = PIECE
        elif typed.type.is_list or typed.type in (types.REGION, types.TERRAIN, types.TEXT):
            kind = list_of(SPACE)
        else:
            kind = SPACE
        return Typed(kind, self.block.keep(kind, scope.fit(typed, kind, node.where.span), self.code))

    def statements(self) -> ir.Code:
        lots = [(lot, self._what(lot)) for lot in self.node.lots]
        given = [what.type for _, what in lots]
        if is_shuffled(self.node, given):
            self._shuffled(given[0].item or given[0], lots)
        else:
            for lot, what in lots:
                self._lot(lot, what)
        if self.bag and self.bag.remaking:
            self.code.append(self.block.raising(self.bag.remaking))
        if self.taken_up is None:
            return tuple(self.code)
        told = ir.when(ir.Some(self.taken_up), (log(_TAKEN_UP, ir.NONE, self.taken_up, self.where.code),))
        return (ir.Let(self.taken_up.slot, ir.EMPTY), *self.code, *told)

    def _what(self, lot: syntax.Lot | syntax.SingleLot) -> Typed:
        node, what = self.node, self.scope.as_piece(self.scope.check(lot.what))
        if isinstance(named := symbol_named(self.scope, lot.what), Family) and named.sole_kind:
            what = Typed(named.sole_kind.type, ir.Named(named.sole_kind))
        if what.type.is_list and isinstance(what.code, ir.ListOf) and what.type.inner.name == "Kind":
            units = [self.scope.as_piece(Typed(what.type.inner, item)) for item in what.code.items]
            if units and all(unit.type.name == "piece" for unit in units):
                what = Typed(list_of(units[0].type), ir.ListOf(tuple(unit.code for unit in units)))
        item = what.type.inner if what.type.is_list else what.type
        is_counted = isinstance(lot, syntax.Lot)
        if item.name != "Kind" and (item.name != "piece" or is_counted):
            raise self.scope.mismatch(what, "a kind of piece", lot.what.span)
        if node.name and (len(node.lots) > 1 or is_counted or what.type.name != "Kind"):
            raise Mistake("misplaced", "`as` names one new piece, so this must place just one kind", node.name.span)
        if item.name == "Kind" and item.family and item.family.is_deck:
            help = f"A deck makes its own cards. Write `deal {quoted(lot.what.span)} from {item.family.name} to ...`."
            raise Mistake("wrong-sort", f"{quoted(lot.what.span)} is a card", lot.what.span, help)
        if self.bag and item.family is not self.bag.family:
            raise self.scope.mismatch(what, types.piece_of(self.bag.family).spoken(), lot.what.span)
        if self.bag and self.bag.family.secret and node.name:
            raise Mistake("misplaced", "What goes into this bag loses its name", node.name.span)
        if node.hidden and not (item.family and item.family.secret):
            raise not_secret(lot.what)
        return what

    def _shuffled(self, item: types.Type, lots: list[tuple[syntax.Lot | syntax.SingleLot, Typed]]) -> None:
        """Face-down pieces are numbered as they are made, so the written order would tell everyone their kinds."""
        pile, kind = ir.Local(self.scope.slot(list_of(item))), ir.Local(self.scope.slot(item))
        self.code.append(ir.Let(pile.slot, ir.EMPTY))
        for lot, what in lots:
            kinds = what.code if what.type.is_list else ir.list_of(what.code)
            if isinstance(lot, syntax.Lot):
                kinds = ir.Flatten(self.scope.slot(types.NUMBER), _counting_to(lot), ir.YES, kinds)
            self.code.append(ir.Let(pile.slot, ir.Join(pile, kinds)))
        self.code.append(ir.Shuffle(pile.slot, pile))
        self.code.append(ir.For(kind.slot, pile, self._new_piece(Typed(item, kind))))

    def _lot(self, lot: syntax.Lot | syntax.SingleLot, what: Typed) -> None:
        item = what.type.inner if what.type.is_list else what.type
        place = self._new_piece if item.name == "Kind" else self._old_piece
        slot = self.scope.slot(item)
        each = Typed(item, ir.Local(slot))
        code: ir.Code
        if what.type.is_list:
            code = (ir.For(slot, what.code, place(each)),)
        elif ir.is_constant(what.code):
            code = place(what)
        else:
            code = (ir.Let(slot, what.code), *place(each))
        if isinstance(lot, syntax.Lot):
            code = (ir.For(self.scope.slot(types.NUMBER), _counting_to(lot), code),)
        self.code += code

    def _new_piece(self, kind: Typed) -> ir.Code:
        node, piece_type = self.node, types.piece_of(kind.type.family)
        slot = self.scope.slot(piece_type)
        piece = Typed(piece_type, ir.Local(slot))
        name = ir.Text(node.name.text) if node.name else ir.NONE
        owner = self.owner or ir.Named(self.model.nobody)
        code: list[ir.Statement] = [ir.Create(slot, kind.code, owner, name, hidden=self.is_hidden)]
        if node.name:
            code += self._naming(node.name, piece)
        return (*code, *self._settings(piece, kind.code), *self._arrival(piece, is_new=True))

    def _naming(self, name: syntax.Name, piece: Typed) -> ir.Code:
        check_piece_name(self.model, name)
        named = self.block.named_pieces
        if named is None:
            self.scope.names[name.text] = piece
            return ()
        if name.text not in named:
            named[name.text] = Variable(name.text, name.span, self.scope.module, "named piece", piece.type)
            self.model.variables.append(named[name.text])
        elif named[name.text].node is not self.node:
            raise Mistake("duplicate-name", f"Another piece is already called {name.text}", name.span)
        self.scope.names[name.text] = Typed(piece.type, ir.Var(named[name.text]))
        return (ir.Set(named[name.text], piece.code),)

    def _old_piece(self, piece: Typed) -> ir.Code:
        code = list(out_of_piles(self.scope, piece))
        if self.owner is not None:
            code.append(ir.SetField(ir.PieceField.OWNER, piece.code, self.owner))
            code.append(ir.SetField(ir.PieceField.CONTROLLER, piece.code, self.owner))
        if self.node.hidden:
            code += face_down(piece.code)
        return (*code, *self._settings(piece, None), *self._arrival(piece, is_new=False))

    def _settings(self, piece: Typed, kind: ir.Expr | None) -> ir.Code:
        code: list[ir.Statement] = []
        for setting in self.node.settings or ():
            name = setting.name
            if name.text in STEP_SETTINGS and name.text not in self.scope.attributes(piece.type.family):
                code += starting_step(self.block, piece, kind, setting)
                continue
            target = attribute(self.scope, piece, name, name)
            if target is None:
                raise no_attribute(self.scope, piece, name, name)
            if setting.value is None and target.type != types.FLAG:
                raise Mistake("wrong-type", f"{name.text} needs a value", setting.span, f"Write {name.text} = ...")
            value = self.scope.expect(setting.value, target.type) if setting.value else ir.YES
            code += assign(self.block, target.code, value, name)
        return tuple(code)

    def _arrival(self, typed: Typed, is_new: bool) -> ir.Code:
        piece, seen_by = typed.code, ir.Witnesses(typed.code)
        families = [family for family in self.model.families if typed.type.family in (None, family)]
        secret_when_held = ir.any_of(
            *(of_family(self.scope, typed, family).code for family in families if family.secret_when_held)
        )
        uncover = () if self.node.hidden else ir.when(secret_when_held, face_up(piece))
        if self.where.type == types.RESERVE:
            leaving = (*uncover, log(_WITHDRAWN, seen_by, piece), ir.Put(piece, ir.NOWHERE, ir.NONE))
            withdrawal = () if is_new else (*leaving, *no_longer_off_map(self.model, piece))
            return (*withdrawal, *into_pile(self.model, self.bag, piece)) if self.bag else withdrawal
        if self.taken_up is not None:
            placed = self.block.raising(self.model.built_in.placed, piece)
            for family in families:
                family.is_ever_held = True
            holder = self.where.code
            together = ir.Let(self.taken_up.slot, ir.Join(self.taken_up, ir.list_of(piece)))
            alone = log(_TAKEN_UP, seen_by, ir.list_of(piece), holder)
            told = ir.When(ir.Eq(seen_by, ir.NONE), (together,), (alone,))
            return (ir.Put(piece, ir.NOWHERE, holder), *ir.when(secret_when_held, face_down(piece)), told, placed)
        return landing(self.block, piece, self.where, uncover)


def landing(block: Block, piece: ir.Expr, where: Typed, uncover: ir.Code = ()) -> ir.Code:
    """Put a piece down on a space, or somewhere in a list of them."""
    model = block.scope.model
    if where.type == SPACE:
        space, checks = where.code, must_stand(model, piece, where.code)
    else:
        space, checks = _finding_room(block.scope, piece, where.code)
    told, placed = log(_PLACED, ir.Witnesses(piece), piece, space), block.raising(model.built_in.placed, piece)
    return (*checks, *uncover, ir.Put(piece, space, ir.NONE), told, placed)


def _finding_room(scope: Scope, piece: ir.Expr, spaces: ir.Expr) -> tuple[ir.Expr, ir.Code]:
    """The first empty space where a piece may stand, or else the least crowded, and the code that picks it."""
    option, chosen = ir.Local(scope.slot(SPACE)), ir.Local(scope.slot(types.maybe(SPACE)))
    occupants, allowed = ir.Occupants(option), _may_stand(scope.model, piece, option)
    empty = ir.Find(option.slot, spaces, ir.And((ir.Not(ir.Some(occupants)), allowed)), option)
    by_crowding = ir.SortedBy(ir.Collect(option.slot, spaces, allowed, ir.list_of(ir.Len(occupants), option)))
    no_room = fail(FaultCode.NO_ROOM, "There is no room here for {piece}", piece, piece=PIECE)
    choosing = ir.Let(chosen.slot, ir.Otherwise(empty, ir.First(by_crowding)))
    return chosen, (choosing, *ir.when(ir.Eq(chosen, ir.NONE), (no_room,)))


@check_statement.register
def _place(node: syntax.Place, block: Block) -> ir.Code:
    return _Placing(node, block).statements()


def out_of_piles(scope: Scope, piece: Typed, regains_control: bool = True) -> ir.Code:
    """Take a piece from whichever deck, bag or discard pile it is in. One from a bag goes back to its owner."""
    code: list[ir.Statement] = []
    for pile in scope.model.box.piles:
        if piece.type.family not in (None, pile.family):
            continue
        lists = [pile.contents]
        if isinstance(pile, Deck):
            lists += (pile.discards, pile.on_table, pile.kept)
        elif regains_control:
            returned = ir.SetField(ir.PieceField.CONTROLLER, piece.code, ir.Field(ir.PieceField.OWNER, piece.code))
            code += ir.when(ir.In(piece.code, ir.Var(pile.contents)), (returned,))
        code += (ir.Set(one, ir.Without(ir.Var(one), ir.list_of(piece.code))) for one in lists)
    return tuple(code)


def into_pile(model: Model, pile: Pile, piece: ir.Expr) -> ir.Code:
    released = ir.SetField(ir.PieceField.CONTROLLER, piece, ir.Named(model.nobody))
    return (released, appended(pile.contents, piece))


def not_secret(node: syntax.Expr) -> Mistake:
    help = "Put `secret` before its `var` or `piece`."
    return Mistake("not-secret", f"{quoted(node.span)} is not declared secret", node.span, help)


def face_down(piece: ir.Expr) -> ir.Code:
    return (ir.SetField(ir.PieceField.HIDDEN, piece, ir.YES), ir.Conceal(ir.PieceField.HIDDEN, piece))


def face_up(piece: ir.Expr) -> ir.Code:
    return (ir.SetField(ir.PieceField.HIDDEN, piece, ir.NO), ir.Expose())


def each_piece(scope: Scope, node: syntax.Expr, secret: bool = False) -> tuple[ir.Local, ir.Expr]:
    """A local for a loop over one piece or several, and the list of them."""
    pieces = scope.one_or_many(node, PIECE)
    family = pieces.type.inner.family
    if secret and family is not None and not (family.secret or family.secret_when_held):
        raise not_secret(node)
    return ir.Local(scope.slot(types.piece_of(family))), pieces.code


@check_statement.register
def _dispose(node: syntax.Dispose, block: Block) -> ir.Code:
    piece, pieces = each_piece(block.scope, node.pieces, secret=node.verb == "hide")
    if node.verb == "hide":
        if block.scope.one_or_many(node.pieces, PIECE).type.inner.family is None:
            raise not_secret(node.pieces)
        return (ir.For(piece.slot, pieces, face_down(piece)),)
    block.forget()
    typed = Typed(block.scope.slots[piece.slot], piece)
    removal = (*out_of_piles(block.scope, typed), *held_or_removed(block, piece, node.verb == "recycle"))
    is_left = ir.negate(ir.has_status(piece, ir.Status.GONE))
    return (ir.For(piece.slot, pieces, ir.when(is_left, removal)),)


@check_statement.register
def _give(node: syntax.Give, block: Block) -> ir.Code:
    piece, pieces = each_piece(block.scope, node.pieces)
    code: list[ir.Statement] = []
    player = block.keep(PLAYER, block.scope.expect(node.player, PLAYER), code)
    handover = (ir.SetField(ir.PieceField.CONTROLLER, piece, player), log(_GIVEN, ir.Witnesses(piece), piece, player))
    typed = Typed(block.scope.slots[piece.slot], piece)
    each = list(out_of_piles(block.scope, typed, regains_control=False))
    if block.scope.model.box.deck_of(typed.type.family):
        each += into_another_hand(block.scope, piece)
    each += ir.when(ir.Ne(ir.controller_of(piece), player), handover)
    return (*code, ir.For(piece.slot, pieces, tuple(each)))
