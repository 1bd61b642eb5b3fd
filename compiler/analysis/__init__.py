"""Finds what a first playtest would, in a scenario whose names and types are sound.

Some analyses only read the code and the map, through a `Survey`. One plays the set-up for real. The rest read an
`Outlook`, which is the result of the abstract interpreter in `forecast`.

networkx is imported where an analysis needs it, since most checks never do.
"""

from collections.abc import Callable

import attrs

from scnc.compiler.analysis import (
    alarms,
    briefing,
    cards,
    dead,
    distances,
    hiding,
    hollow,
    idle,
    indexing,
    levels,
    maps,
    openings,
    outlook,
    placings,
    setups,
    slips,
    stranding,
    tables,
    tracks,
)
from scnc.compiler.analysis.logic.rules import Rules
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.model import Model, Trigger
from scnc.dsl.diagnostics import Diagnostic
from scnc.runtime import Game
from scnc.runtime.errors import FaultCode
from scnc.runtime.program import Program


@attrs.frozen
class Findings:
    """`cut_short` says that the scenario was too much to follow in full, so some mistakes may have been missed."""

    diagnostics: list[Diagnostic]
    cut_short: bool = False


def findings(model: Model, program: Program, optimised: Callable[[], Program] | None) -> Findings:
    """If the Program is not optimised, `optimised` makes the one that would be played."""
    survey = Survey(model)
    rules = Rules(survey)
    found = [
        *(problem for problem in model.warnings if survey.owns(problem.span)),
        *maps.islands(survey),
        *maps.one_way_links(survey),
        *maps.uphill_slopes(survey),
        *maps.odd_facings(survey),
        *maps.altered_sides(survey),
        *hiding.telling_order(survey),
        *_secrets_given_away(survey),
        *briefing.thresholds(survey),
        *tables.overlaps(survey),
        *tables.unread_rolls(survey),
        *hollow.faults(survey),
        *slips.in_the_text(rules),
    ]
    if not survey.is_playable:
        return Findings([*found, *dead.no_players(survey)])
    found += dead.never_set(survey)
    tried = setups.trial(survey, program)
    if optimised and isinstance(tried, setups.Failure) and tried.code == FaultCode.OUT_OF_STEPS:
        tried = setups.trial(survey, optimised())  # A very large game may need its short cuts.
    if isinstance(tried, setups.Failure):
        return Findings([*found, _root_cause(survey, tried)])
    found += alarms.raised(survey, tried)
    if any(problem.code == "rules-reject" for problem in found):
        return Findings(found)
    if (seen := outlook.look_ahead(survey)) is None:
        return Findings(found, cut_short=True)
    found += [*tables.gaps(seen), *indexing.missing_items(seen), *briefing.lengths(seen)]
    found += [*tracks.overruns(seen), *placings.faults(seen)]
    found = slips.in_play(rules, seen, found)
    # What follows from an error would only be reported again in other words.
    if not any(problem.severity == "error" for problem in found):
        out_of_reach = slips.unexplained(_out_of_reach(seen, tried), found)
        found += out_of_reach or [*levels.gaps(seen, tried), *slips.unforeseen(rules, seen)]
    return Findings(found, seen.cut_short)


def _out_of_reach(seen: outlook.Outlook, tried: Game) -> list[Diagnostic]:
    """Causes come first, and what may only follow from them waits until they are mended."""
    if at_once := setups.over_at_once(seen, tried):
        return [at_once]
    causes = [*cards.faults(seen), *idle.faults(seen), *stranding.stranded(seen, tried)]
    causes += dead.dead_logic(seen, is_explained=bool(causes))
    return causes or distances.too_far(seen) or openings.shut_out(seen, tried) or list(dead.empty_loops(seen))


def _secrets_given_away(survey: Survey) -> list[Diagnostic]:
    if not survey.model.may_keep_secrets:
        return []
    from scnc.compiler.analysis import redealing, secrets  # Not at the top, since most games have none.

    return [*redealing.recognised_pieces(survey), *secrets.given_away(survey)]


def _root_cause(survey: Survey, failure: setups.Failure) -> Diagnostic:
    """What the trial ran into is better told by its cause, where that can be found."""
    if failure.code in (FaultCode.OUT_OF_STEPS, FaultCode.NO_ROW) and (seen := outlook.glance(survey)):
        causes = tables.gaps(seen) if failure.code == FaultCode.NO_ROW else slips.endless_chains(Rules(survey), seen)
        for found in causes:
            return attrs.evolve(found, severity="error")
    return failure.diagnostic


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
