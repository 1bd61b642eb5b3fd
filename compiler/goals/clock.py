"""How much of a game's time has gone, where its turns are counted and limited."""

from scnc.compiler import ir, types
from scnc.compiler.goals.dependencies import Dependencies
from scnc.compiler.goals.reading import nodes_behind
from scnc.compiler.model import Model, Variable

_ONE = ir.Number(1)


def elapsed(model: Model, dependencies: Dependencies) -> ir.Expr:
    """A percentage. It stays 0 if no limit is found."""
    for counter in _turn_counters(model):
        limits = (limit for limit in _limits(model, counter) if not ir.free_slots(limit))
        if limit := next(filter(dependencies.is_static, limits), None):
            return ir.Div(ir.Mul(ir.Number(100), ir.Var(counter)), ir.Max(ir.list_of(_ONE, limit)))
    return ir.Number(0)


def _turn_counters(model: Model) -> list[Variable]:
    """The numbers that the sequence of play always raises by one, and that nothing else changes."""
    sequence = [model.play, *(routine.body for routine in model.routines if routine.role != "procedure")]
    counted: dict[Variable, bool] = {}
    for body in model.bodies:
        for one in ir.statements(body.code):
            if isinstance(one, ir.Set) and one.variable.type == types.NUMBER and body not in model.setups:
                is_a_tick = body in sequence and ir.Add((ir.Var(one.variable), _ONE)) in ir.walk(one.value)
                counted[one.variable] = is_a_tick and counted.get(one.variable, True)
    return [variable for variable, is_counter in counted.items() if is_counter]


def _limits(model: Model, counter: Variable) -> list[ir.Expr]:
    """What `play` or an ending compares the counter with, and then how often `play` repeats."""
    play = model.play.code if model.play else ()
    tests = [ending.cases for ending in model.endings if ending.cases]
    tests += (trigger.clause.condition for trigger in model.triggers if trigger.body and _concludes(trigger.body.code))
    tests += (one.condition for one in ir.statements(play) if isinstance(one, ir.When) and _stops(one))
    compared = [node for node in nodes_behind(tests) if isinstance(node, ir.Comparison)]
    limits = [comparison.right for comparison in compared if comparison.left == ir.Var(counter)]
    return limits + [one.source.high for one in play if isinstance(one, ir.For) and isinstance(one.source, ir.Numbers)]


def _concludes(code: ir.Code) -> bool:
    return any(isinstance(one, ir.Conclude) for one in ir.statements(code))


def _stops(branch: ir.When) -> bool:
    return any(isinstance(one, ir.Stop | ir.End) for one in branch.then)
