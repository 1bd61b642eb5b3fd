"""The steps of lowering, in order."""

import copy

from scnc.compiler.check.tests import is_expectation
from scnc.compiler.lower.actions import ActionLowering
from scnc.compiler.lower.advice import Advice, position_advice
from scnc.compiler.lower.flow import FlowLowering
from scnc.compiler.lower.graph import CallGraph, call_graph, callees_first, reachable
from scnc.compiler.lower.link import Linker
from scnc.compiler.lower.movements import lower_movement
from scnc.compiler.lower.split import split
from scnc.compiler.lower.values import lower_value
from scnc.compiler.model import Model, Variable
from scnc.compiler.units import Function, Unit, Units
from scnc.runtime.stored.tables import Tables


def lower(model: Model, optimise: bool = True, advice: Advice = "written") -> Tables:
    """The Program's tables. Raises Mistake for recursion and for nesting too deep."""
    is_advised = advice != "none"
    own_values = set(model.values)
    model, heading = _with_judgement(model, advice) if optimise else (without_tests(model), None)
    flow = FlowLowering(model)
    units = _lower_rules(model, flow, is_advised)
    unseen: set[Variable] = set()
    if model.may_keep_secrets:
        from scnc.compiler.lower.secrets import split_keeping_secrets  # Not at the top, since most games have none.

        unseen = split_keeping_secrets(model, flow, units)
    else:
        for procedure in flow.procedures:
            split(procedure)
    standing = position_advice(model.standing) if is_advised else None
    scores = [score for score in (standing, heading) if score]
    graph = call_graph([*units, *flow.procedures, *scores], units)
    order = callees_first(graph, model.limits)
    if optimise:
        from scnc.compiler import optimise as optimiser  # Not at the top, since `scnc check` has no use for it.

        optimiser.optimise(order, units)
    gauges = {units.values[value] for value in model.values if value not in own_values}
    linker = Linker(model, units, _only_for_bots(graph, order, units, flow, standing) | gauges, unseen)
    return linker.program(flow.main, standing, heading)


def without_tests(model: Model) -> Model:
    model = copy.copy(model)
    model.tests = []
    model.values = [value for value in model.values if not is_expectation(value)]
    return model


def _lower_rules(model: Model, flow: FlowLowering, is_advised: bool) -> Units:
    actions = ActionLowering(model, is_advised)
    return Units(
        values={value: lower_value(value) for value in (*model.values, *model.usage.questions.values())},
        movements={movement: lower_movement(movement) for movement in model.movements},
        actions={action: actions.action(action, flow.effects.get(action)) for action in model.actions},
        offers={offer: actions.offer(offer) for offer in (*model.offers, *flow.dice_offers)},
    )


def _with_judgement(model: Model, advice: Advice) -> tuple[Model, Function | None]:
    from scnc.compiler.goals import with_judgement  # Not at the top, since `scnc check` has no use for it.

    return with_judgement(model, always=advice == "tunable", heeding_advice=advice != "none")


def _only_for_bots(
    graph: CallGraph, order: list[Unit], units: Units, flow: FlowLowering, standing: Function | None
) -> set[Unit]:
    actions = units.actions.values()
    for_advice = reachable([standing, *(action.advice for action in actions)], graph, order)
    return for_advice - reachable([*flow.procedures, *actions], graph, order)
