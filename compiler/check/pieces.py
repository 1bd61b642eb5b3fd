"""Checks the statements that change the table: placing, moving, removing, revealing, and altering the map."""

from scnc.compiler import ir, types
from scnc.compiler.check.blocks import Block, check_statement, fail, log, message
from scnc.compiler.check.conditions import of_family
from scnc.compiler.check.expressions import attribute, no_attribute
from scnc.compiler.check.layers import whole_number
from scnc.compiler.check.names import check_piece_name
from scnc.compiler.check.scope import Scope, Typed, quoted
from scnc.compiler.check.statements import assign, secret_key, stored_in
from scnc.compiler.model import Member, Model, Variable
from scnc.compiler.types import PIECE, PLAYER, SPACE, TERRAIN, list_of
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake
from scnc.runtime.engine import state

_PLACED = message("place", "{piece} is placed at {space}", piece=PIECE, space=SPACE)
_TAKEN_UP = message("hold", "{holder} takes {pieces}", pieces=list_of(PIECE), holder=PIECE)
_WITHDRAWN = message("withdraw", "{piece} leaves the board", piece=PIECE)
_GIVEN = message("give", "{piece} is now controlled by {player}", piece=PIECE, player=PLAYER)
_REVEALED = message("reveal", "{piece} is revealed: {kind}", piece=PIECE, kind=types.KIND)


def _may_stand(model: Model, piece: ir.Expr, space: ir.Expr) -> ir.Expr:
    return ("call", model.built_in["may_stand"], piece, space)


def _must_stand(model: Model, piece: ir.Expr, space: ir.Expr) -> ir.Code:
    problem = fail(
        "{piece} may not stand at {space}. Test may_stand first, and say what happens then",
        piece,
        space,
        piece=PIECE,
        space=SPACE,
    )
    return ir.when(ir.any_of(("eq", space, 0), ("not", _may_stand(model, piece, space))), (problem,))


def is_shuffled(node: syntax.Place, lots: list[types.Type]) -> bool:
    """Whether a line makes several kinds of one family face down."""
    items = {lot.item or lot for lot in lots}
    return bool(node.hidden) and (len(lots) > 1 or lots[0].is_list) and [item.name for item in items] == ["Kind"]


class _Placing:
    def __init__(self, node: syntax.Place, block: Block) -> None:
        self.node, self.block, self.scope, self.model = node, block, block.scope, block.scope.model
        self.code: list[ir.Statement] = []
        self.owner = block.keep(PLAYER, self.scope.expect(node.owner, PLAYER), self.code) if node.owner else None
        self.where = self._destination()
        self.taken_up = self.scope.slot(list_of(PIECE)) if self.where.type == PIECE else 0

    def _destination(self) -> Typed:
        node, scope = self.node, self.scope
        if node.where is None:
            return Typed(types.RESERVE, 0)
        typed = scope.check_as(node.where, SPACE)
        if typed.type == types.RESERVE and node.way == "at":
            return typed
        anywhere_in = typed.type.is_list or typed.type == types.REGION
        kind = PIECE if node.way == "inside" else list_of(SPACE) if anywhere_in else SPACE
        return Typed(kind, self.block.keep(kind, scope.fit(typed, kind, node.where.span), self.code))

    def lots(self) -> None:
        lots = [(lot, self._what(lot)) for lot in self.node.lots]
        given = [what.type for _, what in lots]
        if is_shuffled(self.node, given):
            self._shuffled(given[0].item or given[0], lots)
            return
        for lot, what in lots:
            self._lot(lot, what)

    def _shuffled(self, item: types.Type, lots: list[tuple[syntax.Lot | syntax.SingleLot, Typed]]) -> None:
        """Face-down pieces are numbered as they are made, so the written order would tell everyone their kinds."""
        pile, slot = self.scope.slot(list_of(item)), self.scope.slot(item)
        self.code.append(("let", pile, ("list",)))
        for lot, what in lots:
            kinds = what.code if what.type.is_list else ("list", what.code)
            if isinstance(lot, syntax.Lot):
                kinds = ("flatten", self.scope.slot(types.NUMBER), ("numbers", 1, whole_number(lot.count)), True, kinds)
            self.code.append(("let", pile, ("join", ir.local(pile), kinds)))
        self.code.append(("shuffle", pile, ir.local(pile)))
        self.code.append(("for", slot, ir.local(pile), self.new_piece(Typed(item, ir.local(slot)))))

    def _what(self, lot: syntax.Lot | syntax.SingleLot) -> Typed:
        scope = self.scope
        written = lot.what
        what = scope.check(written)
        item = what.type.inner if what.type.is_list else what.type
        if item.name != "Kind" and (item.name != "piece" or isinstance(lot, syntax.Lot)):
            raise scope.mismatch(what, "a kind of piece", written.span)
        if self.node.name and (len(self.node.lots) > 1 or isinstance(lot, syntax.Lot) or what.type.name != "Kind"):
            raise Mistake(
                "misplaced", "`as` names one new piece, so this must place just one kind", self.node.name.span
            )
        if self.node.hidden and not (item.family and item.family.secret):
            raise _not_secret(written)
        return what

    def _lot(self, lot: syntax.Lot | syntax.SingleLot, what: Typed) -> None:
        scope, item = self.scope, what.type.inner if what.type.is_list else what.type
        slot = scope.slot(item)
        each = what.code if not what.type.is_list and not isinstance(what.code, tuple) else ir.local(slot)
        code = self.new_piece(Typed(item, each)) if item.name == "Kind" else self.old_piece(Typed(item, each))
        if what.type.is_list:
            code = (("for", slot, what.code, code),)
        elif isinstance(what.code, tuple):
            code = (("let", slot, what.code), *code)
        self.code += (
            (("for", scope.slot(types.NUMBER), ("numbers", 1, whole_number(lot.count)), code),)
            if isinstance(lot, syntax.Lot)
            else code
        )

    def new_piece(self, kind: Typed) -> ir.Code:
        node, piece_type = self.node, types.piece_of(kind.type.family)
        slot = self.scope.slot(piece_type)
        piece = Typed(piece_type, ir.local(slot))
        name = ("text", node.name.text) if node.name else None
        owner = self.model.nobody if self.owner is None else self.owner
        created = ("create", slot, kind.code, owner, name, node.hidden is not None)
        return (
            created,
            *(self.naming(node.name, piece) if node.name else ()),
            *self.settings(piece),
            *self.arrival(piece, True),
        )

    def naming(self, name: syntax.Name, piece: Typed) -> ir.Code:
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
        self.scope.names[name.text] = Typed(piece.type, ("variable", named[name.text]))
        return (("set", named[name.text], piece.code),)

    def old_piece(self, piece: Typed) -> ir.Code:
        code: list[ir.Statement] = []
        code += (
            []
            if self.owner is None
            else [("set_field", field, piece.code, self.owner) for field in (state.OWNER, state.CONTROLLER)]
        )
        code += _hide(piece.code) if self.node.hidden else ()
        return (*code, *self.settings(piece), *self.arrival(piece, False))

    def settings(self, piece: Typed) -> ir.Code:
        code: list[ir.Statement] = []
        for setting in self.node.settings or ():
            target = attribute(self.scope, piece, setting.name, setting.name)
            if target is None:
                raise no_attribute(self.scope, piece, setting.name, setting.name)
            if setting.value is None and target.type != types.FLAG:
                raise Mistake(
                    "wrong-type", f"{setting.name.text} needs a value", setting.span, f"Write {setting.name.text} = ..."
                )
            code += assign(
                self.block,
                target,
                self.scope.expect(setting.value, target.type) if setting.value else True,
                setting.name,
            )
        return tuple(code)

    def arrival(self, typed: Typed, is_new: bool) -> ir.Code:
        piece, where, seen = typed.code, self.where.code, ("witnesses", typed.code)
        families = [family for family in self.model.families if typed.type.family in (None, family)]
        covered = ir.any_of(
            *(of_family(self.scope, typed, family).code for family in families if family.secret_when_held)
        )
        uncover = () if self.node.hidden else ir.when(covered, (("set_field", state.HIDDEN, piece, False), ("expose",)))
        if self.where.type == types.RESERVE:
            return () if is_new else (*uncover, log(_WITHDRAWN, seen, piece), ("put", piece, 0, None))
        placed = self.block.raising(self.model.built_in["placed"], piece)
        if self.where.type == PIECE:
            for family in families:
                family.is_ever_held = True
            # Pieces that all can see are announced together.
            together = ("let", self.taken_up, ("join", ir.local(self.taken_up), ("list", piece)))
            told = ir.when(("eq", seen, None), (together,), (log(_TAKEN_UP, seen, ("list", piece), where),))
            return (("put", piece, 0, where), *ir.when(covered, _hide(piece)), *told, placed)
        if self.where.type == SPACE:
            checks = _must_stand(self.model, piece, where)
        else:
            option, chosen = self.scope.slot(SPACE), self.scope.slot(types.maybe(SPACE))
            free = _may_stand(self.model, piece, ir.local(option))
            crowding = ("list", ("len", ("occupants", ir.local(option))), ir.local(option))
            empty = (
                "find",
                option,
                where,
                ("and", ("not", ("some", ("occupants", ir.local(option)))), free),
                ir.local(option),
            )
            first = ("otherwise", empty, ("first", ("sorted_by", ("collect", option, where, free, crowding))))
            where = ir.local(chosen)
            checks = (
                ("let", chosen, first),
                *ir.when(("eq", where, None), (fail("There is no room here for {piece}", piece, piece=PIECE),)),
            )
        return (*checks, *uncover, ("put", piece, where, None), log(_PLACED, seen, piece, where), placed)


@check_statement.register
def _place(node: syntax.Place, block: Block) -> ir.Code:
    placing = _Placing(node, block)
    placing.lots()
    if placing.where.type != PIECE:
        return tuple(placing.code)
    pieces = ir.local(placing.taken_up)
    told = ir.when(("some", pieces), (log(_TAKEN_UP, None, pieces, placing.where.code),))
    return (("let", placing.taken_up, ("list",)), *placing.code, *told)


@check_statement.register
def _move(node: syntax.Move, block: Block) -> ir.Code:
    scope = block.scope
    piece, raw = scope.expect(node.piece, PIECE), block.replacing is scope.model.built_in["step"]
    if node.way == "along":
        code: ir.Code = (("travel", piece, scope.expect(node.where, list_of(SPACE)), raw),)
    else:
        space = scope.expect(node.where, SPACE)
        code = (*_must_stand(scope.model, piece, space), ("travel", piece, ("list", space), raw))
    block.forget()
    return code


def _not_secret(node: syntax.Expr) -> Mistake:
    return Mistake(
        "not-secret",
        f"{quoted(node.span)} is not declared secret",
        node.span,
        "Put `secret` before its `var` or `piece`.",
    )


def _hide(piece: ir.Expr) -> ir.Code:
    return (("set_field", state.HIDDEN, piece, True), ("conceal", ~state.HIDDEN, piece))


def _each_piece(scope: Scope, node: syntax.Expr, secret: bool = False) -> tuple[int, ir.Expr]:
    pieces = scope.one_or_many(node, PIECE)
    family = pieces.type.inner.family
    if secret and family is not None and not (family.secret or family.secret_when_held):
        raise _not_secret(node)
    return scope.slot(PIECE), pieces.code


@check_statement.register
def _dispose(node: syntax.Dispose, block: Block) -> ir.Code:
    slot, pieces = _each_piece(block.scope, node.pieces, secret=node.verb == "hide")
    piece = ir.local(slot)
    if node.verb == "hide":
        if block.scope.one_or_many(node.pieces, PIECE).type.inner.family is None:
            raise _not_secret(node.pieces)
        return (("for", slot, pieces, _hide(piece)),)
    block.forget()
    removal = block.raising(block.scope.model.built_in["removed"], piece, node.verb == "recycle")
    return (("for", slot, pieces, ir.when(("ne", ir.field(state.STATUS, piece), state.GONE), (removal,))),)


@check_statement.register
def _give(node: syntax.Give, block: Block) -> ir.Code:
    slot, pieces = _each_piece(block.scope, node.pieces)
    code: list[ir.Statement] = []
    piece, player = ir.local(slot), block.keep(PLAYER, block.scope.expect(node.player, PLAYER), code)
    handover = (("set_field", state.CONTROLLER, piece, player), log(_GIVEN, ("witnesses", piece), piece, player))
    return (*code, ("for", slot, pieces, ir.when(("ne", ir.field(state.CONTROLLER, piece), player), handover)))


@check_statement.register
def _reveal(node: syntax.Reveal, block: Block) -> ir.Code:
    scope = block.scope
    audience = scope.one_or_many(node.audience, PLAYER).code if node.audience else None
    everyone = ir.items(scope.model.enums["Player"].members)
    target = stored_in(scope, node.secret)
    if secret := secret_key(target.code):
        name = target.code[1].name
        if target.code[0] == "field":
            told = log(
                message("reveal", f"Revealed: the {name} of {{piece}} is {{value}}", piece=PIECE, value=target.type),
                audience,
                secret[1],
                target.code,
            )
        else:
            kinds = [kind for _, kind in target.code[1].keys]
            keys = secret[1][1:] if len(kinds) > 1 else (secret[1],) * len(kinds)
            fields = {f"key{place}": kind for place, kind in enumerate(kinds, 1)}
            about = f" for {', '.join(f'{{{field}}}' for field in fields)}" * bool(fields)
            told = log(
                message("reveal", f"Revealed: {name}{about} is {{value}}", **fields, value=target.type),
                audience,
                *keys,
                target.code,
            )
        return (("reveal", *secret, audience or everyone), told)
    typed = scope.check(node.secret)
    if scope.convert(typed, PIECE) is None and scope.convert(typed, list_of(PIECE)) is None:
        raise _not_secret(node.secret)
    slot, pieces = _each_piece(scope, node.secret, secret=True)
    piece = ir.local(slot)
    shown: ir.Code = (
        (("reveal", ~state.HIDDEN, piece, audience),)
        if audience
        else (("set_field", state.HIDDEN, piece, False), ("expose",))
    )
    return (
        (
            "for",
            slot,
            pieces,
            ir.when(ir.field(state.HIDDEN, piece), (*shown, log(_REVEALED, audience, piece, ir.kind_of(piece)))),
        ),
    )


@check_statement.register
def _alter(node: syntax.AlterSpace | syntax.AlterSide, block: Block) -> ir.Code:
    scope, putting = block.scope, node.verb == "put"
    feature = scope.expect(node.feature, TERRAIN)
    if not isinstance(feature, Member):
        raise Mistake("not-fixed", "Name the terrain, mark, hexside or passage itself", node.feature.span)
    on_space = isinstance(node, syntax.AlterSpace)
    if on_space != (feature.role in ("terrain", "mark")):
        help = f"Write `{node.verb} {feature.name} {'between ... and ...' if on_space else 'at ...'}`."
        raise Mistake(
            "wrong-sort",
            f"{feature.name} lies {'between spaces' if on_space else 'on a space'}",
            node.feature.span,
            help,
        )
    if feature.role == "terrain" and not putting:
        raise Mistake("misplaced", "A space always has some terrain", node.span, "`put` another in its place.")
    what = {"hexside": "side", "passage": "link"}.get(feature.role, feature.role)
    verb = "appears" if putting else "is gone"
    if isinstance(node, syntax.AlterSpace):
        slot = scope.slot(SPACE)
        here = ir.local(slot)
        entry = message("map", f"{{terrain}} {verb} at {{space}}", terrain=TERRAIN, space=SPACE)
        change = ("change", what, putting, feature, here, 0)
        return (("for", slot, scope.one_or_many(node.space, SPACE).code, (change, log(entry, None, feature, here))),)
    here, there = scope.expect(node.here, SPACE), scope.expect(node.there, SPACE)
    entry = message(
        "map", f"{{terrain}} {verb} between {{space}} and {{other}}", terrain=TERRAIN, space=SPACE, other=SPACE
    )
    return (log(entry, None, feature, here, there), ("change", what, putting, feature, here, there))
