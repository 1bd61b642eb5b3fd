"""Says which piece is stopped where, and by what, when a goal lies out of every piece's reach.

Pieces are lifted over the barriers, a little further each time, until the goal comes within reach. The last
lift is the one that it took.
"""

import bisect
import functools
from collections.abc import Iterable, Iterator

import attrs

from scnc.compiler import ir, types
from scnc.compiler.analysis.chart import Aspect, Border, Spaces
from scnc.compiler.analysis.forecast.budget import Budget
from scnc.compiler.analysis.forecast.domain import BOTTOM, NO, YES, AbstractList
from scnc.compiler.analysis.forecast.evaluator import Frame, frame_of
from scnc.compiler.analysis.forecast.interpreter import Interpreter
from scnc.compiler.analysis.forecast.record import Move, Reachable
from scnc.compiler.analysis.forecast.world import Pieces
from scnc.compiler.analysis.outlook import QUESTION_STEPS, Goal, leading_pieces
from scnc.compiler.model import Clause, Effect
from scnc.compiler.modifiers import applies
from scnc.dsl.diagnostics import Related, either
from scnc.runtime.engine.geometry import NOWHERE


@attrs.frozen
class Barrier:
    """`opened` is all that would be reached but for it."""

    cause: str
    places: tuple[Related, ...]
    help: str
    opened: frozenset[Reachable]


def find_barrier(stuck: Interpreter, goal: Goal) -> Barrier | None:
    """Raises GaveUp if that takes too long."""
    stuck.budget = Budget(QUESTION_STEPS)
    leading, before = leading_pieces(stuck.survey), stuck
    for pieces in _suspects(stuck):
        after = _lifted(before, pieces, stuck.world.chart.everywhere)
        after.stabilise()
        if goal in after.record.reached or after.follow([goal], leading):
            return _Hunt(stuck, before, pieces, goal).barrier()
        before = after
    return None


def _movers(forecast: Interpreter) -> Pieces:
    return frozenset(task.piece for task in forecast.tasks if isinstance(task, Move))


def _suspects(stuck: Interpreter) -> list[Pieces]:
    """Pieces by kind or name: first those that can move at all, and of them those that goals speak of."""
    movers, leading = _movers(stuck), leading_pieces(stuck.survey)
    groups: dict[tuple[int, str | None], Pieces] = {}
    for piece in sorted(stuck.world.pieces(), key=lambda piece: (piece not in movers, not leading(piece), piece)):
        groups[piece.kind, piece.name] = groups.get((piece.kind, piece.name), BOTTOM) | {piece}
    return list(groups.values())


def _lifted(forecast: Interpreter, pieces: Pieces, spaces: Spaces) -> Interpreter:
    probe = forecast.fork()
    probe.task = None
    probe.travel(pieces, AbstractList(spaces))
    return probe


class _Hunt:
    """`before` is the forecast in which lifting these pieces everywhere was found to bring the goal within reach."""

    def __init__(self, stuck: Interpreter, before: Interpreter, pieces: Pieces, goal: Goal) -> None:
        self.stuck = stuck
        self.before = before
        self.pieces = pieces
        self.goal = goal
        self.model = stuck.model
        self.chart = stuck.world.chart
        self.patches = stuck.survey.patches
        self.reached = stuck.world.spaces(stuck.field_of(ir.PieceField.SPACE, pieces)) - {NOWHERE}
        piece = min(pieces)
        self.who = piece.name or types.with_article(stuck.kinds[piece.kind].name)

    def barrier(self) -> Barrier | None:
        import networkx

        patches = self.patches
        graph: networkx.DiGraph[int] = networkx.DiGraph()
        graph.add_nodes_from(range(len(patches.spaces)))
        for patch, borders in enumerate(patches.borders):
            self.stuck.budget.spend(len(borders))
            # Of a long wall, the stretch with most drawn on it is likeliest to be the door.
            for border in sorted(borders, key=lambda border: len(border.sides)):
                graph.add_edge(patch, border.patch, border=border, weight=20 - min(10, len(border.sides)))
        inside = {patches.of[space] for space in self.reached}
        distances = networkx.multi_source_dijkstra_path_length(graph, inside) if inside else {}
        order = sorted(set(graph) - inside, key=lambda patch: (distances.get(patch, float("inf")), patch))
        if (lift := self.smallest_lift(order)) is None:
            return None
        target, opened = lift
        if target not in distances:
            return self.apart(min(patches.spaces[target]), opened)
        path = networkx.multi_source_dijkstra(graph, inside, target)[1]
        assert isinstance(path, list)
        last_inside, first_outside, *_ = path
        return self.blocked(last_inside, graph.edges[last_inside, first_outside]["border"], opened)

    def smallest_lift(self, order: list[int]) -> tuple[int, frozenset[Reachable]] | None:
        """The first of these patches that, with those before it, opens the goal, and all that is then reached."""
        leading = leading_pieces(self.stuck.survey)

        @functools.cache
        def reached_with(count: int) -> frozenset[Reachable]:
            lifted = _lifted(self.before, self.pieces, self.patches.spaces_of(order[:count]))
            lifted.follow([self.goal], lambda piece: piece in self.pieces or leading(piece))
            return frozenset(lifted.record.reached)

        # An exponential search, since the barrier is usually among the nearest.
        enough = 1
        while enough < len(order) and self.goal not in reached_with(enough):
            enough *= 4
        counts = range(min(enough, len(order)) + 1)
        needed = bisect.bisect_left(counts, True, enough // 4 + 1, key=lambda count: self.goal in reached_with(count))
        if needed > len(order):
            return None
        return order[needed - 1], reached_with(needed)

    def areas_reached(self, aspect: Aspect) -> list[str]:
        regions = self.model.enums["Region"].members
        return [regions[index].name for index in sorted({self.chart.aspects[aspect][space] for space in self.reached})]

    def confines(self) -> str:
        names = self.areas_reached(Aspect.REGION)
        if len(names) > 4:
            names = self.areas_reached(Aspect.LAYER)
        noun = "space" if len(self.reached) == 1 else "spaces"
        return f"It can reach at most {len(self.reached):,} {noun}, in {either(names[:6], 'and')}."

    def apart(self, space: int, opened: frozenset[Reachable]) -> Barrier:
        if not self.reached:
            return Barrier(f"{self.who} never gets onto a board", (), "Put it on a space with `place ... at`.", opened)
        there = self.chart.geometry.name(space)
        places = (Related(f"{there} is cut off from it", self.chart.span(space)),)
        help = f"{self.confines()} Join them to the rest with a `link`."
        return Barrier(f"nothing leads {self.who} to {there}", places, help, opened)

    def blocked(self, patch: int, border: Border, opened: frozenset[Reachable]) -> Barrier:
        here, there = map(self.chart.geometry.name, (border.here, border.there))
        if self.pieces.isdisjoint(_movers(self.before)):
            help = "Give it to a player with `for` or `give`, and allow an action that moves it."
            return Barrier(f"no player can ever move {self.who}", (), help, opened)
        places = [Related(f"{there} is out of reach", self.chart.span(border.there))]
        places += [*self.features(border.here, border.there), *self.rules(patch, border)]
        help = f"{self.confines()}\nLeave a way through, or open one in play with `clear` or `put`."
        return Barrier(f"{self.who} cannot get from {here} to {there}", tuple(places), help, opened)

    def features(self, here: int, there: int) -> Iterator[Related]:
        terrains, board = self.model.enums["Terrain"].members, self.model.board
        drawn = [*board.sides, *((link.origin, link.target, link.kind) for link in board.links)]
        for (first, second, feature), span in zip(drawn, board.side_spans + board.link_spans, strict=True):
            if {first, second} == {here, there}:
                yield Related(f"{terrains[feature].name} lies between them", span)

    def rules(self, patch: int, border: Border) -> Iterator[Related]:
        for (movement, mover), traveller in self.stuck.travellers.items():
            moved = mover[0] if mover else None
            if not isinstance(moved, frozenset) or not moved <= self.pieces:
                continue
            if (obstacle := traveller.obstacle(patch, border)) is None:
                continue
            if obstacle.part == "step_cost":
                yield Related("the step costs more than its whole allowance", movement.span)
            elif rule := refusing_rule(self.stuck, movement.parts[obstacle.part], frame_of((*mover, *obstacle.asked))):
                yield Related("this rule stops it", rule.span)
            else:
                yield Related(f"{obstacle.part} says no", movement.span)
            return


def refusing_rule(forecast: Interpreter, code: ir.Expr, frame: Frame) -> Clause | None:
    """The innermost `forbid` that surely makes this condition fail."""
    forecast.thorough = True
    if not isinstance(code, (ir.Call, ir.And, ir.Or)) or forecast.flag(code, frame) != NO:
        return None
    if not isinstance(code, ir.Call):
        return _first_refusing_rule(forecast, code.terms, frame)
    value, inner = code.function, frame_of(forecast.evaluate_all(code.arguments, frame))
    for clause in value.clauses:
        if clause.effect is Effect.FORBID and forecast.flag(applies(clause), inner) == YES:
            return _first_refusing_rule(forecast, map(ir.negate, ir.conjuncts(clause.condition)), inner) or clause
    assert value.base is not None
    return refusing_rule(forecast, value.base.amount, inner)


def _first_refusing_rule(forecast: Interpreter, conditions: Iterable[ir.Expr], frame: Frame) -> Clause | None:
    for condition in conditions:
        if rule := refusing_rule(forecast, condition, frame):
            return rule
    return None
