"""Numbers that stay between bounds, and `spend`, which refuses what a player lacks."""

from scnc.compiler import ir
from scnc.compiler.check.arithmetic import negative
from scnc.compiler.check.assignments import assign, bounds_of, stored_in
from scnc.compiler.check.blocks import Block, check_statement
from scnc.compiler.check.scope import Scope
from scnc.compiler.model import Action, Attribute, Clause, Effect, Label, Message, Typed, label_of
from scnc.compiler.types import NUMBER
from scnc.dsl import syntax
from scnc.runtime.errors import FaultCode


def _purse(scope: Scope, node: syntax.Spend) -> tuple[Typed, Label]:
    purse = stored_in(scope, node.target)
    scope.fit(scope.check(node.target), NUMBER, node.target.span)
    match purse.code:
        case ir.Var(variable=stored) | ir.Entry(variable=stored):
            name = stored.name
        case ir.Field(field=Attribute(name=name)):
            pass
        case _:
            name = node.target.span.text
    return purse, label_of(node.label) if node.label else Label(f"Not enough {name.replace('_', ' ')}")


def _is_short(purse: ir.Expr, amount: ir.Expr) -> ir.Expr:
    bounds = bounds_of(purse)
    return ir.Lt(ir.Add((purse, negative(amount))), bounds.low if bounds and bounds.low else ir.Number(0))


@check_statement.register
def _spend(node: syntax.Spend, block: Block) -> ir.Code:
    code: list[ir.Statement] = []
    purse, label = _purse(block.scope, node)
    amount = block.keep(NUMBER, block.scope.expect(node.amount, NUMBER), code)
    refusal = ir.Fail(Message(FaultCode.NOT_ENOUGH.value, [label.text], []), ir.EMPTY)
    code += ir.when(_is_short(purse.code, amount), (refusal,))
    return (*code, *assign(block, purse.code, ir.Add((purse.code, negative(amount))), node.target))


def require_means(scope: Scope, action: Action, effects: syntax.Block) -> None:
    """An action requires what its first effects use up: what it will `spend`, and a card that it can `play`."""
    if not any(isinstance(line, syntax.Spend | syntax.Handle) for line in effects):
        return
    unknown_yet = {"route"} - scope.names.keys()
    spent: dict[ir.Expr, ir.Expr] = {}
    for line in effects:
        names = {part.text for part in syntax.walk(line) if isinstance(part, syntax.Name)}
        with scope.model.reporting():
            if isinstance(line, syntax.Spend):
                if not names.isdisjoint(unknown_yet):
                    continue
                purse, label = _purse(scope, line)
                amount = scope.expect(line.amount, NUMBER)
                total = spent[purse.code] = ir.Add((spent[purse.code], amount)) if purse.code in spent else amount
                _require(scope, action, line, label, _is_short(purse.code, total))
            elif isinstance(line, syntax.Handle) and line.verb == "play" and names.isdisjoint(unknown_yet):
                _require_playable(scope, action, line)
        if isinstance(line, syntax.NamingStatement) and line.name:
            unknown_yet.add(line.name.text)


def _require(scope: Scope, action: Action, line: syntax.Node, label: Label, refusal: ir.Expr) -> None:
    action.clauses.append(Clause("", line.span, scope.module, Effect.REQUIRE, action.signature, refusal, label=label))


def _require_playable(scope: Scope, action: Action, line: syntax.Handle) -> None:
    card = scope.check(line.cards)
    deck = scope.model.box.deck_of(card.type.family) if card.type.name == "piece" else None
    if deck and deck.playable:
        refusal = ir.Not(ir.Call(deck.playable, (card.code,)))
        _require(scope, action, line, Label("That card cannot be played now"), refusal)
