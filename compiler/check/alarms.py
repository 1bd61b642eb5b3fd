"""Checks `warn` and `reject`, by which a rule set says what `scnc check` should look for in a scenario."""

from scnc.compiler import ir
from scnc.compiler.check.blocks import worded
from scnc.compiler.check.conditions import guard
from scnc.compiler.check.scope import Scope
from scnc.compiler.model import Alarm, Model, Symbol, Typed, Value
from scnc.compiler.types import FLAG, Type, list_of
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake
from scnc.dsl.reading import head_of


def check_alarms(model: Model) -> None:
    for module in model.modules:
        for node in module.declarations(syntax.Alarm):
            with model.reporting():
                model.alarms.append(_alarm(Scope(model, module), node))


def _alarm(scope: Scope, node: syntax.Alarm) -> Alarm:
    if not (node.query or node.condition.when or node.condition.unless):
        raise Mistake("incomplete", "This does not say when it applies", node.span, "Add `if`, `unless` or `for`.")
    cases = Typed(list_of(FLAG), ir.list_of(ir.YES))
    slot = scope.slot(FLAG)
    if node.query is not None:
        head = head_of(node.query)
        cases = scope.list(node.query if isinstance(node.query, syntax.Query) else head.items)
        slot = scope.bind(head.name.text, cases.type.inner)
    condition = guard(scope, node.condition)
    words, figures = worded(scope.nested(condition.if_yes), "alarm", node.label)
    place = Symbol(node.verb, node.label.span, scope.module)

    def for_each_case(kind: Type, item: ir.Expr) -> Value:
        listed = Typed(list_of(kind), ir.Collect(slot, cases.code, condition.code, item))
        return scope.model.internal_value(f"{node.verb}#{len(scope.model.values)}", place, [], listed)

    holes = [for_each_case(kind, figure) for (_, kind), figure in zip(words.fields, figures, strict=True)]
    return Alarm(node, scope.module, words.text, for_each_case(FLAG, ir.YES), holes)
