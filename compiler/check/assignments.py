"""Checks the statements that store a value: `let`, `set`, `add` and `take`."""

from collections.abc import Callable
from typing import NamedTuple

from scnc.compiler import ir, types
from scnc.compiler.check.arithmetic import negative
from scnc.compiler.check.blocks import Block, Place, check_statement
from scnc.compiler.check.scope import Scope, quoted
from scnc.compiler.model import Attribute, Bounds, Typed, Variable
from scnc.compiler.types import NUMBER
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake

_SETTABLE_FIELDS = (ir.PieceField.OWNER, ir.PieceField.FACING)
_FIXED_HINTS = {
    ir.PieceField.SPACE: "Use `move` or `place`.",
    ir.PieceField.CONTROLLER: "Use `give ... to ...`.",
    ir.PieceField.HOLDER: "Use `place ... inside ...`.",
    ir.PieceField.HIDDEN: "Use `hide` or `reveal`.",
}


@check_statement.register
def _let(node: syntax.Let, block: Block) -> ir.Code:
    scope = block.scope
    declared = scope.type(node.type) if node.type else None
    typed = Typed(declared, scope.expect(node.value, declared)) if declared else scope.check(node.value)
    if "(" in str(typed.type):
        raise Mistake(
            "missing-type",
            f"Say what sort of thing {node.name.text} holds",
            node.name.span,
            f"For example: let {node.name.text}: list of Space = []",
        )
    slot = scope.bind(node.name.text, typed.type)
    block.settable.add(slot)
    return (ir.Let(slot, typed.code),)


def stored_in(scope: Scope, node: syntax.Expr) -> Typed:
    """A variable, entry, attribute or local, with its declared type and not what is known of it now."""
    narrowed = scope.check(node)
    code = narrowed.code
    if isinstance(node, syntax.Attribute):
        if isinstance(code, ir.Field) and isinstance(code.field, Attribute):
            return Typed(code.field.type, code)
        return narrowed
    if isinstance(code, ir.Var | ir.Entry):
        return Typed(code.variable.type, code)
    if isinstance(code, ir.Local):
        return Typed(scope.slots[code.slot], code)
    return Typed(types.UNKNOWN, code)


class SecretKey(NamedTuple):
    """How the runtime's record of what has been revealed refers to a secret variable or attribute."""

    secret: Variable | Attribute
    key: ir.Expr


def secret_key(target: ir.Expr) -> SecretKey | None:
    match target:
        case ir.Var(variable=variable) if variable.secret:
            return SecretKey(variable, ir.NONE)
        case ir.Entry(variable=variable) if variable.secret:
            return SecretKey(variable, target.key)
        case ir.Field(field=Attribute(secret=True) as attribute):
            return SecretKey(attribute, target.piece)
    return None


def _store(block: Block, target: Place, value: ir.Expr) -> ir.Statement | None:
    """The statement that changes something, if a scenario may change it."""
    match target:
        case ir.Local(slot=slot) if slot in block.settable:
            return ir.Let(slot, value)
        case ir.Var(variable=variable) if variable.role == "variable":
            return ir.Set(variable, value)
        case ir.Entry(variable=variable) if variable.role == "variable":
            return ir.SetEntry(variable, target.key, value)
        case ir.Field(field=field) if isinstance(field, Attribute) or field in _SETTABLE_FIELDS:
            return ir.SetField(field, target.piece, value)
    return None


def _how_to_change(target: ir.Expr) -> str | None:
    match target:
        case ir.Field(field=ir.PieceField() as field):
            return _FIXED_HINTS.get(field)
        case ir.Column():
            return "It is the same for every piece of a kind. Declare it with `var` to let it change."
        case ir.Call():
            return "Change a value with `modify`."
    return "Only a `var`, or a name made with `let`, can be set."


def bounds_of(target: ir.Expr) -> Bounds | None:
    match target:
        case ir.Var(variable=stored) | ir.Entry(variable=stored):
            return stored.bounds
        case ir.Field(field=Attribute(bounds=bounds)):
            return bounds
    return None


def _kept_within(bounds: Bounds | None, value: ir.Expr) -> ir.Expr:
    if bounds and bounds.high:
        value = ir.Min(ir.list_of(value, bounds.high))
    if bounds and bounds.low:
        value = ir.Max(ir.list_of(value, bounds.low))
    return value


def assign(block: Block, target: ir.Expr, value: ir.Expr, node: syntax.Node) -> ir.Code:
    box = block.scope.model.box
    if isinstance(target, ir.Call) and target.function is box.holder and box.last_holders is not None:
        block.forget()
        return (ir.SetEntry(box.last_holders, target.arguments[0], value),)
    if isinstance(target, Place) and (store := _store(block, target, _kept_within(bounds_of(target), value))):
        block.forget(target)
        if hidden := secret_key(target):
            return (ir.Conceal(hidden.secret, hidden.key), store)
        return (store,)
    message = f"{quoted(node.span)} cannot be changed this way"
    is_a_step = isinstance(node, syntax.Attribute) and node.name.text in ("steps_left", "figures_left", "reduced")
    help = "Use `reduce`, `restore` or `flip`." if is_a_step else _how_to_change(target)
    raise Mistake("not-settable", message, node.span, help)


def _update(block: Block, node: syntax.Expr, build: Callable[[Typed], ir.Expr]) -> ir.Code:
    target = stored_in(block.scope, node)
    value = ir.NONE if target.type == types.UNKNOWN else build(target)
    return assign(block, target.code, value, node)


@check_statement.register
def _set(node: syntax.Set, block: Block) -> ir.Code:
    return _update(block, node.target, lambda target: block.scope.expect(node.value, target.type))


@check_statement.register
def _add_or_take(node: syntax.Add | syntax.Take, block: Block) -> ir.Code:
    scope, adding = block.scope, isinstance(node, syntax.Add)

    def build(target: Typed) -> ir.Expr:
        if not target.type.is_list:
            amount = scope.expect(node.amount, NUMBER)
            return ir.Add((scope.fit(target, NUMBER, node.target.span), amount if adding else negative(amount)))
        items = scope.one_or_many(node.amount, target.type.inner).code
        changed = ir.Join(target.code, items) if adding else ir.Without(target.code, items)
        return ir.Distinct(changed) if target.type.name == "set" else changed

    return _update(block, node.target, build)
