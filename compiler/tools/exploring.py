"""What a search for games needs to know about the endings and triggers that it aims at."""

from collections.abc import Sequence

from scnc.compiler import ir
from scnc.compiler.analysis import proved_impossible
from scnc.compiler.analysis.inspection import through_values
from scnc.compiler.analysis.outlook import ways_to
from scnc.compiler.analysis.prospects import Outline, Prospects
from scnc.compiler.analysis.routes import moves_judged_by_route, moves_whose_route_matters
from scnc.compiler.blame import own_modules
from scnc.compiler.goals import HOPELESS, distance_name, with_distances
from scnc.compiler.lower.program import lower
from scnc.compiler.model import Ending, Model, Trigger
from scnc.runtime.program import Program

__all__ = [
    "HOPELESS",
    "Outline",
    "Prospects",
    "distance_name",
    "impossible_goals",
    "is_from_a_rule_set",
    "moves_judged_by_route",
    "moves_whose_route_matters",
    "options_read_by",
    "program_with_distances",
]


def program_with_distances(model: Model, goals: Sequence[Ending | Trigger]) -> Program:
    """The scenario with one more value for each goal, `distance_name(N)`, which estimates how far off it is."""
    return Program(lower(with_distances(model, goals)), model.limits)


def impossible_goals(model: Model) -> set[Ending | Trigger]:
    """Those that no game can reach, whatever the dice, the choices and the options."""
    proofs = proved_impossible(model)
    return {*(ending for ending in model.endings if ending.name in proofs.endings), *proofs.triggers}


def is_from_a_rule_set(model: Model, goal: Ending | Trigger) -> bool:
    return goal.module not in own_modules(model)


def options_read_by(model: Model, goal: Ending | Trigger) -> list[str]:
    """The options that a goal's own condition depends on."""
    variables = (part.variable for part in through_values(ways_to(model, goal)) if isinstance(part, ir.Var))
    return list(dict.fromkeys(variable.name for variable in variables if variable.role == "option"))
