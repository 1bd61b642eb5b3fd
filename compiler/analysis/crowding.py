"""Rules that in mid-game put a piece on a space that may be taken, or bad ground under a piece."""

import copy
import functools
from collections.abc import Callable, Iterable, Iterator

from scnc.compiler import ir, types
from scnc.compiler.analysis.chart import Aspect, Spaces
from scnc.compiler.analysis.forecast.domain import BOTTOM, NO, YES, one
from scnc.compiler.analysis.forecast.interpreter import Interpreter
from scnc.compiler.analysis.forecast.record import Move, Site, Task
from scnc.compiler.analysis.inspection import code_in, is_guard, through_procedures, through_values, values_called
from scnc.compiler.analysis.outlook import Outlook
from scnc.compiler.analysis.survey import Survey, reachable
from scnc.compiler.model import Action, Body
from scnc.dsl.diagnostics import Diagnostic, Related, warning


def illegal_spaces(seen: Outlook) -> Iterator[Diagnostic]:
    survey, free = seen.survey, seen.free
    setting_up = {*survey.model.placements, *survey.model.setups}
    in_play = functools.cache(lambda: _in_play(free))

    def is_careless(site: Site) -> bool:
        if not survey.owns(site.line) or site.task in setting_up:
            return False
        return site.task in in_play() and not _looks_first(survey, site.task)

    free.thorough = True
    with seen.questioning():
        yield from _taken_spaces(seen, is_careless)
        if free.record.paintings and not _minds_the_stranded(survey):
            yield from _bad_ground(seen, is_careless)


def _taken_spaces(seen: Outlook, is_careless: Callable[[Site], bool]) -> Iterator[Diagnostic]:
    survey, free = seen.survey, seen.free
    for site, (pieces, space) in free.record.arrivals.items():
        if is_careless(site) and free.flag(survey.may_stand, {0: pieces, 1: one(space)}) != YES:
            name = survey.model.geometry.name(space)
            yield warning(
                "illegal-space",
                f"What happens if {name} is taken, or does not suit the piece? Play would stop here",
                site.line,
                f"Test it first, as in `if no(Piece at {name})`, or name several spaces to choose from.",
            )


def _bad_ground(seen: Outlook, is_careless: Callable[[Site], bool]) -> Iterator[Diagnostic]:
    survey, free = seen.survey, seen.free
    for site, (terrain, spaces) in free.record.paintings.items():
        if not is_careless(site):
            continue
        after = _painted(free, terrain, spaces)
        for piece in sorted(free.pieces_with(ir.PieceField.SPACE, spaces)):
            if after.flag(survey.may_stand, {0: one(piece), 1: spaces}) == NO:
                who = piece.name or f"any {free.kinds[piece.kind].name}"
                ground = survey.model.enums["Terrain"].members[terrain].name
                example = min(spaces)
                yield warning(
                    "illegal-space",
                    f"What happens if {who} is there? It may not stand in {ground}",
                    site.line,
                    "Remove or move the pieces that are there, or test that there are none.",
                    [Related(f"{survey.model.geometry.name(example)} is here", survey.chart.span(example))],
                )
                break


def _in_play(free: Interpreter) -> set[Task]:
    """The code that can run once the set-up is over. The set-up itself is tried for real."""
    starts: list[Task] = [task for task in free.tasks if isinstance(task, (Action, Move)) or task is free.model.play]
    return reachable(starts, [(cause, effect) for cause, effect in free.record.causes if cause is not None])


def _looks_first(survey: Survey, task: Task | None) -> bool:
    """Whether the code, or the condition that it runs on, asks at all about what stands where."""
    if isinstance(task, Action):
        assert task.done is not None
        body = task.done.body
        conditions = [clause.condition for clause in task.clauses]
    else:
        assert isinstance(task, Body)
        body = task
        conditions = [trigger.clause.condition for trigger in survey.model.triggers if trigger.body is task]
    return any(map(_asks_what_stands_where, through_values([*conditions, *_tests_in(code_in(body))])))


def _asks_what_stands_where(node: ir.Node) -> bool:
    if isinstance(node, ir.Field):
        return node.field is ir.PieceField.SPACE
    return isinstance(node, (ir.Occupants, ir.OccupantsOf))


def _tests_in(code: Iterable[ir.Statement]) -> Iterator[ir.Expr]:
    for node in through_procedures(code):
        match node:
            case ir.When() if not is_guard(node):
                yield node.condition
            case ir.For():
                yield node.source
            case ir.Let():
                yield node.value


def _minds_the_stranded(survey: Survey) -> bool:
    """Whether some block of the scenario goes through the pieces and asks how their ground suits them."""
    rules = {value for value in values_called(through_values(survey.may_stand)) if value.type == types.FLAG}
    tests = _tests_in(statement for body in survey.own_bodies for statement in body.code)
    selections = [test for test in tests if isinstance(test, ir.Collect)]
    return not rules.isdisjoint(values_called(through_values(selections)))


def _painted(free: Interpreter, terrain: int, spaces: Spaces) -> Interpreter:
    """The same pieces, on a map where these spaces surely have this terrain."""
    chart = copy.copy(free.world.chart)
    terrains = {other: holders - spaces for other, holders in chart.having[Aspect.TERRAIN].items()}
    terrains[terrain] = terrains.get(terrain, BOTTOM) | spaces
    chart.having = chart.having | {Aspect.TERRAIN: terrains}
    after = free.supposing_gone(BOTTOM)
    after.world.chart = chart
    after.world.changes = {}
    after.thorough = True
    return after
