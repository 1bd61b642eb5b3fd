"""Writes the declarations that say how often, or for how long."""

from scnc.compiler.analysis.slips import mending, words
from scnc.compiler.model import Action, Attribute, Model, Routine, Variable
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mend


def _called(model: Model, said: str) -> Routine | None:
    """The phase or sequence that a label's "turn" or "round" must mean."""
    found = words.EACH_PERIOD.search(said) or words.THIS_PERIOD.search(said)
    word = found[1].capitalize() if found else "Turn"
    routines = (model.main.visible.get(name) for name in (word, f"Player{word}", f"Game{word}"))
    return next((one for one in routines if isinstance(one, Routine) and one.role != "procedure"), None)


def _offering(model: Model, action: Action | None) -> list[Routine]:
    return [one for one in model.routines if any(action in offer.actions for offer in one.offers)]


def period_for(model: Model, action: Action, said: str) -> str | None:
    """What to write after `per`."""
    offering = _offering(model, action)
    if len(offering) == 1 and offering[0].role == "phase":
        return "phase"
    routine = _called(model, said) or next(iter(offering), None)
    return routine.name if routine else None


def only_line(times: int, period: str, subject: str | None) -> str:
    often = {1: "once", 2: "twice"}.get(times, f"{times} times")
    return f"only {often} per {period}" + (f" for each {subject}" if subject else "")


def running_out(model: Model, kept: Variable | Attribute, said: str, action: Action | None) -> Mend | None:
    routine = _called(model, said) or next(iter(_offering(model, action)), None)
    if routine is None or not isinstance(node := kept.node, syntax.Variable):
        return None
    until = f"until {routine.name} ends"
    return mending.mend(
        f"Write `{until}`", mending.behind((node.initial or node.bounds or node.type).span, f" {until}")
    )
