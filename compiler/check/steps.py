"""Pieces with two sides, or several steps or figures: `reduce`, `restore`, `flip`, and losses that fall `at once`."""

import re
from collections.abc import Callable

from scnc.compiler import ir
from scnc.compiler.check.attributes import DERIVED_ATTRIBUTES
from scnc.compiler.check.blocks import Block, appended, check_statement, fail, log, message
from scnc.compiler.check.conditions import of_family
from scnc.compiler.check.scope import Scope, quoted
from scnc.compiler.model import Body, Family, HeldFire, Member, Model, Typed
from scnc.compiler.types import FLAG, NUMBER, PIECE, counted, list_of, piece_of
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake
from scnc.dsl.source import Span
from scnc.runtime.errors import FaultCode

_ZERO, _ONE, _TWO = map(ir.Number, range(3))


def prepare_steps(model: Model) -> None:
    """Once the tables are read, and before any rule is."""
    stepped = [family for family in model.families if any(_steps_of(kind) > 1 for kind in family.kinds)]
    for family in stepped:
        _fill_later_steps(family)
        family.steps = model.internal_attribute("steps", family, NUMBER, _ONE, is_column=True)
        family.steps.values = {kind.index: ir.Number(_steps_of(kind)) for kind in family.kinds}
        family.steps_lost = model.internal_attribute("steps_lost", family, NUMBER, _ZERO, is_column=False)
    if stepped:
        built_in, span = model.built_in, stepped[0].span
        built_in.reduced.body = Body(_changing_step(model, stepped, "reduce", "loses", _ONE), [PIECE], span)
        built_in.restored.body = Body(
            _changing_step(model, stepped, "restore", "regains", ir.Number(-1)), [PIECE], span
        )
    # Every loss must ask whether it is held back, and most are checked before the block that would hold them.
    if any(re.search(r"\bat\s+once\s*\{", module.parsed.source.text) for module in model.modules):
        names = ("held_losses", "held_removals", "held_recyclings")
        lists = (model.internal(name, list_of(PIECE), ir.EMPTY) for name in names)
        model.box.held_fire = HeldFire(model.internal("holding_fire", FLAG, ir.NO), *lists)


def _steps_of(kind: Member) -> int:
    return kind.details.get("steps", 1)


def _fill_later_steps(family: Family) -> None:
    """The last value that a cell gives holds for the steps after it."""
    for column in family.declared_attributes:
        for kind in family.kinds:
            value = column.values.get(kind.index, column.initial)
            for side in column.later:
                value = side.values.setdefault(kind.index, value)


def _changing_step(model: Model, families: list[Family], kind: str, verb: str, change: ir.Number) -> ir.Code:
    scope, piece = Scope(model, model.main), Typed(PIECE, ir.Local(0))
    code: ir.Code = ()
    for family in families:
        assert family.steps_lost is not None
        entry = message(kind, f"{{piece}} {verb} a {family.step_word}", piece=PIECE)
        changed = ir.SetField(family.steps_lost, piece.code, ir.Add((ir.Field(family.steps_lost, piece.code), change)))
        told: ir.Code = (log(entry, ir.Witnesses(piece.code), piece.code),)
        if family.secret and kind == "restore":  # Others would learn which hidden pieces had steps to regain.
            privately = log(entry, ir.list_of(ir.controller_of(piece.code)), piece.code)
            told = ir.when(ir.Field(ir.PieceField.HIDDEN, piece.code), (privately,), told)
        code += ir.when(of_family(scope, piece, family).code, (changed, *told))
    return code


def _by_family(scope: Scope, subject: Typed, read: Callable[[Family], ir.Expr], unstepped: ir.Expr) -> ir.Expr:
    code = unstepped
    for family in scope.model.families:
        if family.steps is not None and subject.type.family in (None, family):
            is_one = of_family(scope, subject, family).code
            code = read(family) if is_one == ir.YES else ir.If(is_one, read(family), code)
    return code


def _full(scope: Scope, subject: Typed) -> ir.Expr:
    kind = subject.code if subject.type.name == "Kind" else ir.kind_of(subject.code)
    return _by_family(scope, subject, lambda family: ir.Column(family.steps, kind) if family.steps else _ONE, _ONE)


def _lost(scope: Scope, piece: Typed) -> ir.Expr:
    def read(family: Family) -> ir.Expr:
        return ir.Field(family.steps_lost, piece.code) if family.steps_lost else _ZERO

    return _by_family(scope, piece, read, _ZERO)


def _steps(scope: Scope, subject: Typed) -> Typed | None:
    return Typed(NUMBER, _full(scope, subject)) if subject.type.name in ("piece", "Kind") else None


def _steps_left(scope: Scope, piece: Typed) -> Typed | None:
    """A piece is removed with its last step still on it, so that one which a rule brings back has a step."""

    def left(code: ir.Expr) -> ir.Expr:
        one = Typed(piece.type, code)
        return ir.If(_is_gone(code), _ZERO, ir.Add((_full(scope, one), ir.Neg(_lost(scope, one)))))

    return Typed(NUMBER, scope.sharing(piece, left)) if piece.type.name == "piece" else None


def _is_reduced(scope: Scope, piece: Typed) -> Typed | None:
    return Typed(FLAG, ir.Gt(_lost(scope, piece), _ZERO)) if piece.type.name == "piece" else None


DERIVED_ATTRIBUTES.update(
    steps=_steps, figures=_steps, steps_left=_steps_left, figures_left=_steps_left, reduced=_is_reduced
)
STEP_SETTINGS = ("reduced", "steps_left", "figures_left")


def _is_gone(piece: ir.Expr) -> ir.Expr:
    return ir.has_status(piece, ir.Status.GONE)


def _lacking(piece: ir.Expr, words: str) -> ir.Fail:
    return fail(FaultCode.NO_SUCH_STEP, words, piece, piece=PIECE)


def starting_step(block: Block, piece: Typed, kind: ir.Expr | None, setting: syntax.Setting) -> ir.Code:
    """`place ... with reduced`, or `with steps_left = 2`. `kind` is that of a new piece."""
    scope, code = block.scope, list[ir.Statement]()
    is_counted = setting.name.text != "reduced"
    if is_counted and setting.value is None:
        raise Mistake("wrong-type", f"{setting.name.text} needs a value", setting.span, "Write steps_left = 2.")
    given = scope.expect(setting.value, NUMBER if is_counted else FLAG) if setting.value else ir.YES
    _refuse_a_step_lacked(kind, given, setting.span)
    full = _full(scope, piece)
    lost = block.keep(NUMBER, ir.Add((full, ir.Neg(given))) if is_counted else ir.If(given, _ONE, _ZERO), code)
    is_lacked = ir.any_of(ir.Lt(lost, _ZERO), ir.Ge(lost, full))
    code += ir.when(is_lacked, (_lacking(piece.code, "{piece} has no such step"),))
    for family in scope.model.families:
        if family.steps_lost is not None and piece.type.family in (None, family):
            code += ir.when(of_family(scope, piece, family).code, (ir.SetField(family.steps_lost, piece.code, lost),))
    return tuple(code)


def _kinds(scope: Scope, family: Family | None) -> list[Member]:
    return family.kinds if family else scope.model.enums["Kind"].members


def _refuse_a_step_lacked(kind: ir.Expr | None, given: ir.Expr, span: Span) -> None:
    if not isinstance(kind, ir.Named):
        return
    steps = _steps_of(kind.member)
    is_too_many = isinstance(given, ir.Number) and not 1 <= given.value <= steps
    if is_too_many or (given == ir.YES and steps == 1):
        raise step_lacked(kind.member, span)


def step_lacked(kind: Member, span: Span) -> Mistake:
    word = kind.type.family.step_word if kind.type.family else "step"
    message = f"{kind.label.text or kind.name} has {counted(_steps_of(kind), word)}, so it cannot start like this"
    return Mistake("no-such-step", message, span, "Give it a value for each step, as in `8 then 4`.")


@check_statement.register
def _turn_over(node: syntax.TurnOver, block: Block) -> ir.Code:
    scope, code = block.scope, list[ir.Statement]()
    pieces = scope.one_or_many(node.pieces, PIECE)
    written = scope.model.type_of[node.pieces]
    piece_type = piece_of((written.item or written).family)
    piece = Typed(piece_type, ir.Local(scope.slot(piece_type)))
    if node.verb == "flip":
        each = _flipping(block, node, piece)
    else:
        if isinstance(node.amount, str):
            steps = _full(scope, piece)
        else:
            steps = block.keep(NUMBER, scope.expect(node.amount, NUMBER) if node.amount else _ONE, code)
        one_step = _held_or_lost(block, piece) if node.verb == "reduce" else _regained(block, piece)
        is_over = _is_gone(piece.code) if node.verb == "reduce" else ir.Eq(_lost(scope, piece), _ZERO)
        each = (ir.For(scope.slot(NUMBER), ir.Numbers(_ONE, steps), (*ir.when(is_over, (ir.Stop(),)), *one_step)),)
    block.forget()
    assert isinstance(piece.code, ir.Local)
    return (*code, ir.For(piece.code.slot, pieces.code, each))


def _regained(block: Block, piece: Typed) -> ir.Code:
    return (block.raising(block.scope.model.built_in.restored, piece.code),)


def _step_lost(block: Block, piece: Typed, after_the_last: ir.Code) -> ir.Code:
    scope, built_in = block.scope, block.scope.model.built_in
    is_last = ir.Ge(ir.Add((_lost(scope, piece), _ONE)), _full(scope, piece))
    removal = block.raising(built_in.removed, piece.code, ir.NO)
    return ir.when(is_last, (removal, *after_the_last), (block.raising(built_in.reduced, piece.code),))


def _held_or_lost(block: Block, piece: Typed) -> ir.Code:
    held, now = block.scope.model.box.held_fire, _step_lost(block, piece, (ir.Stop(),))
    return ir.when(ir.Var(held.is_held), (appended(held.losses, piece.code),), now) if held else now


def _flipping(block: Block, node: syntax.TurnOver, piece: Typed) -> ir.Code:
    scope, built_in = block.scope, block.scope.model.built_in
    if node.amount is not None:
        raise Mistake("misplaced", "A piece is flipped once", node.span, "To lose several steps, write `reduce`.")
    kinds = _kinds(scope, piece.type.family)
    if kinds and all(_steps_of(kind) != 2 for kind in kinds):
        help = "Give it two sides, with cells such as `8 then 4`. To turn a secret piece, write `hide` or `reveal`."
        raise Mistake("no-such-step", f"{quoted(node.pieces.span)} has no other side", node.pieces.span, help)
    code = ir.when(ir.Ne(_full(scope, piece), _TWO), (_lacking(piece.code, "{piece} does not have two sides"),))
    for family in scope.model.families:
        if family.steps_lost is not None and piece.type.family in (None, family):
            other_side = ir.Add((_ONE, ir.Neg(ir.Field(family.steps_lost, piece.code))))
            turned = ir.SetField(family.steps_lost, piece.code, other_side)
            code += ir.when(of_family(scope, piece, family).code, (turned,))
    told = log(message("flip", "{piece} is flipped", piece=PIECE), ir.Witnesses(piece.code), piece.code)
    return (*code, told, block.raising(built_in.flipped, piece.code))


def held_or_removed(block: Block, piece: ir.Expr, recycle: bool) -> ir.Code:
    held = block.scope.model.box.held_fire
    now = (block.raising(block.scope.model.built_in.removed, piece, ir.Flag(recycle)),)
    if held is None:
        return now
    return ir.when(ir.Var(held.is_held), (appended(held.recyclings if recycle else held.removals, piece),), now)


@check_statement.register
def _at_once(node: syntax.AtOnce, block: Block) -> ir.Code:
    scope, held = block.scope, block.scope.model.box.held_fire
    if held is None:
        raise Mistake("syntax", "Write `at once {` with nothing between the words", node.span)
    for inner in syntax.walk(node):
        if isinstance(inner, syntax.Jump) and inner.word == "finish":
            raise Mistake("misplaced", "`finish` would skip the losses that this block holds back", inner.span)
    inside = block.nested()
    inside.in_loop = False
    code: list[ir.Statement] = []
    was_held = block.keep(FLAG, ir.Var(held.is_held), code)
    code += (ir.Set(held.is_held, ir.YES), *inside.code(node.body), ir.Line(node.span))
    if block.directs:
        code.append(ir.WorkOff())
    piece = Typed(PIECE, ir.Local(slot := scope.slot(PIECE)))
    effects = {
        held.losses: _step_lost(block, piece, ()),
        held.removals: (block.raising(scope.model.built_in.removed, piece.code, ir.NO),),
        held.recyclings: (block.raising(scope.model.built_in.removed, piece.code, ir.YES),),
    }
    release: list[ir.Statement] = [ir.Set(held.is_held, ir.NO)]
    for variable, effect in effects.items():
        due = block.keep(variable.type, ir.Var(variable), release)
        release += (ir.Set(variable, ir.EMPTY), ir.For(slot, due, ir.when(ir.negate(_is_gone(piece.code)), effect)))
    block.forget()
    return (*code, *ir.when(ir.Not(was_held), release))
