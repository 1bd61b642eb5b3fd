"""Finds the endings that a scenario's settings switch off, such as a sudden death that is set to 0."""

import operator
from collections.abc import Callable

from scnc.compiler import ir
from scnc.compiler.check.constants import plain_number
from scnc.compiler.model import Ending, Model, Variable
from scnc.dsl import syntax

_COMPARISONS: dict[type[ir.Comparison], Callable[[int, int], bool]] = {
    ir.Eq: operator.eq,
    ir.Ne: operator.ne,
    ir.Lt: operator.lt,
    ir.Le: operator.le,
    ir.Gt: operator.gt,
    ir.Ge: operator.ge,
}


def is_ruled_out(model: Model, ending: Ending, holds: ir.Expr) -> bool:
    """One that is false with no setting to blame is a mistake. It stays, so that `scnc check` can say so."""
    return _verdict(holds) is False and _reads_a_setting(model, ending) and not _is_called_for(model, ending)


def leave_out(model: Model, ending: Ending) -> None:
    """The later endings move up, so none of them may have been checked yet."""
    model.endings.remove(ending)
    for index, other in enumerate(model.endings):
        other.index = index
    for trigger in [trigger for trigger in model.triggers if trigger.clause.node is ending.node]:
        model.triggers.remove(trigger)
        trigger.event.triggers.remove(trigger)


def _verdict(code: ir.Expr) -> bool | None:
    """None if only play can tell. A setting has been written into the code by now, unless it was given an option."""
    match code:
        case ir.Flag(value=value):
            return value
        case ir.Not(operand=operand):
            verdict = _verdict(operand)
            return None if verdict is None else not verdict
        case ir.And(terms=terms) | ir.Or(terms=terms):
            verdicts, deciding = [_verdict(term) for term in terms], isinstance(code, ir.Or)
            if deciding in verdicts:
                return deciding
            return None if None in verdicts else not deciding
        case ir.Comparison(left=left, right=right):
            try:
                return _COMPARISONS[type(code)](plain_number(left), plain_number(right))
            except ValueError:
                return None
        case ir.Some(source=ir.ListOf(items=items)):
            return bool(items)
        case ir.Some(source=ir.Collect() as search):
            return _finds_any(search)
        case ir.Exists():
            return _finds_any(code)
    return None


def _finds_any(search: ir.Search) -> bool | None:
    return False if search.source == ir.EMPTY or _verdict(search.condition) is False else None


def _reads_a_setting(model: Model, ending: Ending) -> bool:
    inside = {part.span for part in syntax.walk(ending.node)}
    named = (symbol for span, symbol in model.references if span in inside)
    return any(isinstance(symbol, Variable) and symbol.role == "setting" for symbol in named)


def _is_called_for(model: Model, ending: Ending) -> bool:
    """An `end` line leads to an ending whatever its condition. Not all of them have been checked yet."""
    declarations = (node for module in model.modules for node in module.parsed.declarations)
    suspects = (node for node in declarations if ending.name in node.span.text)
    parts = (part for node in suspects for part in syntax.walk(node))
    return any(isinstance(part, syntax.End) and part.name.text == ending.name for part in parts)
