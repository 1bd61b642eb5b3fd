"""Finds what a first playtest would, in a scenario whose names and types are sound."""

import attrs

from scnc.compiler.analysis import dead, endings, maps, outlook, setups, tables, triggers
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.model import Model, Trigger
from scnc.dsl.diagnostics import Diagnostic
from scnc.runtime.program import Program


def findings(model: Model, program: Program) -> list[Diagnostic]:
    survey = Survey(model)
    found = [
        *maps.islands(survey),
        *maps.one_way_links(survey),
        *maps.uphill_slopes(survey),
        *tables.overlaps(survey),
        *tables.unread_rolls(survey),
        *triggers.wasted_once(survey),
    ]
    if not survey.is_playable:
        return found
    found += [*dead.never_set(survey), *endings.states_as_events(survey)]
    seen = outlook.look_ahead(survey)
    faults = list(setups.trial(survey, program, seen))
    if seen is None:
        return found + faults
    gaps, rings = list(tables.gaps(seen)), list(triggers.cycles(seen))
    if faults:
        # What the trial ran into is better told by its cause, where that is known.
        causes = [gap for gap in gaps if gap.severity == "error" and "has no row" in faults[0].message]
        causes += [attrs.evolve(ring, severity="error") for ring in rings if faults[0].code == "runaway"]
        return found + (causes or faults)
    found += [*gaps, *rings, *triggers.conflicts(seen), *endings.at_once(seen)]
    dead_logic = list(dead.dead_logic(seen, quiet=any(problem.severity == "error" for problem in found)))
    return found + (dead_logic or list(endings.open_questions(seen)))


@attrs.frozen
class Impossible:
    """What no game can reach, whatever the dice, the choices and the options. Endings are given by name."""

    endings: frozenset[str] = frozenset()
    triggers: frozenset[Trigger] = frozenset()


def proved_impossible(model: Model) -> Impossible:
    survey = Survey(model)
    seen = outlook.look_ahead(survey) if survey.is_playable else None
    if seen is None:
        return Impossible()
    return Impossible(
        frozenset(ending.name for ending in model.endings if not seen.is_possible(ending)),
        frozenset(trigger for trigger in model.triggers if not seen.is_possible(trigger)),
    )
