"""Rules that in mid-game put a piece on a space that may be taken, or bad ground under a piece."""

import copy
from collections.abc import Hashable, Iterator
from contextlib import suppress

from scnc.compiler import ir, types
from scnc.compiler.analysis.forecast.guesses import NO, NOTHING, YES, one
from scnc.compiler.analysis.forecast.search import Move, Search
from scnc.compiler.analysis.forecast.world import Budget, GaveUp
from scnc.compiler.analysis.outlook import QUESTION_STEPS, Outlook
from scnc.compiler.analysis.survey import Survey, reachable, through_procedures, through_values
from scnc.compiler.model import Action, Body
from scnc.dsl.diagnostics import Diagnostic, Related, warning
from scnc.runtime.engine import state


def illegal_spaces(seen: Outlook) -> Iterator[Diagnostic]:
    survey, free = seen.survey, seen.free
    name, asked = survey.model.geometry.name, survey.may_stand
    free.budget, free.thorough = Budget(QUESTION_STEPS), True
    in_play = _in_play(free)
    with suppress(GaveUp):
        for (task, line), (pieces, space) in free.arrivals.items():
            careless = task in in_play and survey.owns(line) and not _looks_first(survey, task)
            if careless and free.flag(asked, {0: pieces, 1: one(space)}) != YES:
                yield warning(
                    "illegal-space",
                    f"What happens if {name(space)} is taken, or does not suit the piece? Play would stop here",
                    line,
                    f"Test it first, as in `if no(Piece at {name(space)})`, or name several spaces to choose from.",
                )
        if free.paintings and _minds_the_stranded(survey, asked):
            return
        for (task, line), (terrain, spaces) in free.paintings.items():
            if task in in_play and survey.owns(line) and not _looks_first(survey, task):
                after = _painted(free, terrain, spaces)
                there = sorted(free.having(state.SPACE, spaces))
                if sort := next((sort for sort in there if after.flag(asked, {0: one(sort), 1: spaces}) == NO), None):
                    who = sort.name or f"any {free.kinds[sort.kind].name}"
                    ground = survey.model.enums["Terrain"].members[terrain].name
                    yield warning(
                        "illegal-space",
                        f"What happens if {who} is there? It may not stand in {ground}",
                        line,
                        "Remove or move the pieces that are there, or test that there are none.",
                        [Related(f"{name(min(spaces))} is here", survey.chart.span(min(spaces)))],
                    )


def _in_play(free: Search) -> set[Hashable]:
    """The code that can run once the set-up is over. The set-up itself is tried for real."""
    effects: dict[Hashable, list[Hashable]] = {}
    for cause, effect in free.causes:
        effects.setdefault(cause, []).append(effect)
    actions = (task for task in free.reads if isinstance(task, Action | Move))
    return reachable([free.model.play, *actions], effects)


def _looks_first(survey: Survey, task: Hashable) -> bool:
    """Whether the code, or the condition that it runs on, asks at all about what stands where."""
    model = survey.model
    if isinstance(task, Action):
        assert task.done and task.done.body
        code = [task.done.body.code, *(clause.condition for clause in task.clauses)]
    else:
        assert isinstance(task, Body)
        code = [task.code, *(trigger.clause.condition for trigger in model.triggers if trigger.body is task)]
    tests = (*code[1:], *_tests_in(tuple(code)))
    return any(
        part[0] in ("occupants", "occupants_of") or part[:2] == ("field", state.SPACE) for part in through_values(tests)
    )


def _tests_in(code: ir.Code) -> Iterator[ir.Expr]:
    for part in through_procedures(code):
        # The language's own check of may_stand is followed by nothing but a failure.
        if part[0] == "when" and [line[0] for line in part[2]] != ["fail"]:
            yield part[1]
        elif part[0] in ("for", "let"):
            yield part[2]


def _minds_the_stranded(survey: Survey, asked: ir.Expr) -> bool:
    """Whether some block of the scenario goes through the pieces and asks how their ground suits them."""
    rules = {part[1] for part in through_values(asked) if part[0] == "call" and part[1].type == types.FLAG}
    tests = _tests_in(tuple(body.code for body in survey.bodies if survey.owns(body.span)))
    lists = tuple(test for test in tests if ir.is_op(test, "collect"))
    return any(part[0] == "call" and part[1] in rules for part in through_values(lists))


def _painted(free: Search, terrain: int, spaces: frozenset[int]) -> Search:
    """The same pieces, on a map where these spaces surely have this terrain."""
    after = free.supposing_gone(NOTHING)
    after.chart = after.world.chart = chart = copy.copy(free.chart)
    terrains = {other: holders - spaces for other, holders in chart.having["terrain"].items()}
    chart.having = chart.having | {"terrain": terrains | {terrain: terrains.get(terrain, NOTHING) | spaces}}
    after.world.changes, after.thorough = {}, True
    return after
