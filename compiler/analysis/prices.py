"""A price that is paid with `take`, which stops at a bound, so that a player who lacks it pays less."""

from collections.abc import Iterable, Iterator

from scnc.compiler import ir
from scnc.compiler.analysis.survey import Survey, spoken
from scnc.compiler.model import Action, Attribute, Effect, Value, Variable
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, warning

_Purse = Variable | Attribute
_PRICE_WORDS = {"cost", "costs", "price", "fee"}


def unpaid_prices(survey: Survey) -> Iterator[Diagnostic]:
    for action in survey.model.actions:
        if not isinstance(action.node, syntax.Action) or not survey.owns(action.span):
            continue
        for line in action.node.body:
            if not isinstance(line, syntax.Take) or not _is_a_price(line, action.node):
                continue
            purse = _bounded_purse(survey, line)
            if purse and not _is_guarded(action, purse, line) and not _is_tested_first(action.node, purse, line):
                message = f"`take` stops at the least that {purse.name} can be, so a player who lacks this pays less"
                help = f"Write `spend {spoken(line.amount.span)} from {spoken(line.target.span)}`, which refuses them."
                yield warning("unpaid-price", message, line.span, help)


def _names(node: syntax.Node) -> list[str]:
    return [part.text for part in syntax.walk(node) if isinstance(part, syntax.Name)]


def _is_a_price(line: syntax.Take, action: syntax.Action) -> bool:
    """It is called one, or the actor gets a piece or a card for it. Fatigue and morale are meant to stop at a bound."""
    if any(not _PRICE_WORDS.isdisjoint(name.split("_")) for name in _names(line.amount)):
        return True
    is_own = not isinstance(line.target, syntax.Attribute) and _names(line.target)[1:] in ([], ["actor"])
    return is_own and any(map(_is_a_purchase, action.body))


def _is_a_purchase(line: syntax.Node) -> bool:
    match line:
        case syntax.Place(owner=buyer) | syntax.Draw(player=buyer) | syntax.Deal(who=buyer):
            return buyer is not None and buyer.span.text == "actor"
    return False


def _bounded_purse(survey: Survey, line: syntax.Take) -> _Purse | None:
    names = (part for part in syntax.walk(line.target) if isinstance(part, syntax.Name))
    name = line.target.name if isinstance(line.target, syntax.Attribute) else next(names, None)
    for span, symbol in survey.model.references:
        if name and span == name.span and isinstance(symbol, _Purse) and symbol.bounds and symbol.bounds.low:
            return symbol
    return None


def _is_tested_first(action: syntax.Action, purse: _Purse, line: syntax.Take) -> bool:
    earlier = (
        one for one in action.body if one.span.start < line.span.start and isinstance(one, syntax.If | syntax.Let)
    )
    return any(purse.name in _names(node) for node in (*earlier, line.amount))


def _is_guarded(action: Action, purse: _Purse, line: syntax.Take) -> bool:
    """Whether a rule of the action looks in the purse. To see that it is not empty is enough only for a price of 1."""
    rules = [clause.condition for clause in action.clauses if clause.effect is not Effect.ADVICE]
    rules += (part for one in action.parameters if one.movement for part in one.movement.parts.values())
    parts = list(_through_values([*rules, *(parameter.domain for parameter in action.parameters)]))
    looks = sum(_reads(part, purse) for part in parts)
    glances = sum(
        isinstance(part, ir.Comparison) and _reads(part.left, purse) and part.right == ir.Number(0) for part in parts
    )
    return looks > glances or (glances > 0 and line.amount.span.text == "1")


def _reads(code: ir.Node, purse: _Purse) -> bool:
    if isinstance(code, ir.Var | ir.Entry):
        return code.variable is purse
    return isinstance(code, ir.Field) and code.field is purse


def _through_values(code: Iterable[ir.Expr]) -> Iterator[ir.Node]:
    pending, entered = list(code), set[Value]()
    while pending:
        for part in ir.walk(pending.pop()):
            yield part
            if isinstance(part, ir.Call) and part.function not in entered:
                entered.add(value := part.function)
                for clause in filter(None, (value.base, *value.clauses)):
                    pending += (clause.condition, clause.amount)
