"""Says which piece is stopped where, and by what, when a goal lies out of every piece's reach.

Pieces are lifted over the barriers, a little further each time, until the goal comes within reach. The last
lift is the one that it took.
"""

import bisect
import functools
from collections.abc import Iterator

import attrs

from scnc.compiler import ir, types
from scnc.compiler.analysis.chart import Border
from scnc.compiler.analysis.forecast.expressions import Frame
from scnc.compiler.analysis.forecast.guesses import NO, NOTHING, YES, Listing, Sort, either_of
from scnc.compiler.analysis.forecast.search import Move, Search
from scnc.compiler.analysis.forecast.world import Budget
from scnc.compiler.analysis.outlook import QUESTION_STEPS, Goal, leading_pieces
from scnc.compiler.lower.rules import applies
from scnc.compiler.model import Clause
from scnc.dsl.diagnostics import Related, either
from scnc.runtime.engine import state

Sorts = frozenset[Sort]


@attrs.frozen
class Barrier:
    """`opened` is all that would be reached but for it."""

    cause: str
    places: tuple[Related, ...]
    help: str
    opened: frozenset[object]


def find_barrier(stuck: Search, goal: Goal) -> Barrier | None:
    """Raises GaveUp if that takes too long."""
    stuck.budget = Budget(QUESTION_STEPS)
    leading, before = leading_pieces(stuck.survey), stuck
    for sorts in _suspects(stuck):
        after = _lifted(before, sorts, stuck.chart.everywhere)
        after.settle()
        if goal in after.reached or after.follow([goal], leading):
            return _Hunt(stuck, before, sorts, goal).barrier()
        before = after
    return None


def _suspects(stuck: Search) -> list[Sorts]:
    """Pieces by kind or name: first those that can move at all, and of them those that goals speak of."""
    movers = {task.sort for task in stuck.reads if isinstance(task, Move)}
    leading, groups = leading_pieces(stuck.survey), dict[object, Sorts]()
    for sort in sorted(stuck.world.pieces(), key=lambda sort: (sort not in movers, not leading(sort), sort)):
        groups[sort.kind, sort.name] = groups.get((sort.kind, sort.name), NOTHING) | {sort}
    return list(groups.values())


def _lifted(search: Search, sorts: Sorts, spaces: frozenset[int]) -> Search:
    probe = search.fork()
    probe.task = None
    probe.travel(sorts, Listing(spaces))
    return probe


class _Hunt:
    def __init__(self, stuck: Search, before: Search, sorts: Sorts, goal: Goal) -> None:
        self.stuck, self.before, self.sorts, self.goal = stuck, before, sorts, goal
        self.chart, self.patches, self.model = stuck.chart, stuck.patches, stuck.model
        self.reached = stuck.world.spaces(either_of(stuck.fields(state.SPACE, sorts).values())) - {0}
        sort = min(sorts)
        self.who = sort.name or types.with_article(stuck.kinds[sort.kind].name)

    def barrier(self) -> Barrier | None:
        import networkx

        patches, leading = self.patches, leading_pieces(self.stuck.survey)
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

        @functools.cache
        def probe(count: int) -> Search:
            lifted = _lifted(
                self.before, self.sorts, NOTHING.union(*(patches.spaces[patch] for patch in order[:count]))
            )
            lifted.follow([self.goal], lambda sort: sort in self.sorts or leading(sort))
            return lifted

        # The barrier is usually among the nearest, so the lifts start small.
        most = 1
        while most < len(order) and self.goal not in probe(most).reached:
            most *= 4
        counts = range(min(most, len(order)) + 1)
        needed = bisect.bisect_left(counts, True, most // 4 + 1, key=lambda n: self.goal in probe(n).reached)
        if needed > len(order):
            return None
        target, opened = order[needed - 1], frozenset(probe(needed).reached)
        if target not in distances:
            return self.apart(min(patches.spaces[target]), opened)
        path = networkx.multi_source_dijkstra(graph, inside, target)[1]
        assert isinstance(path, list)
        return self.blocked(path[0], graph.edges[path[0], path[1]]["border"], opened)

    def confines(self) -> str:
        regions = self.model.enums["Region"].members
        names = [regions[index].name for index in sorted({self.chart.aspects["region"][s] for s in self.reached})]
        if len(names) > 4:
            names = [regions[index].name for index in sorted({self.chart.aspects["layer"][s] for s in self.reached})]
        count = f"{len(self.reached):,} space{'s' * (len(self.reached) != 1)}"
        return f"It can reach at most {count}, in {either(names[:6], 'and')}."

    def apart(self, space: int, opened: frozenset[object]) -> Barrier:
        if not self.reached:
            return Barrier(f"{self.who} never gets onto a board", (), "Put it on a space with `place ... at`.", opened)
        there = self.chart.geometry.name(space)
        places = (Related(f"{there} is cut off from it", self.chart.span(space)),)
        help = f"{self.confines()} Join them to the rest with a `link`."
        return Barrier(f"nothing leads {self.who} to {there}", places, help, opened)

    def blocked(self, patch: int, border: Border, opened: frozenset[object]) -> Barrier:
        here, there = map(self.chart.geometry.name, border.step)
        if not any(isinstance(task, Move) and task.sort in self.sorts for task in self.before.reads):
            help = "Give it to a player with `for` or `give`, and allow an action that moves it."
            return Barrier(f"no player can ever move {self.who}", (), help, opened)
        places = [Related(f"{there} is out of reach", self.chart.span(border.step[1]))]
        places += [*self.features(*border.step), *self.rules(patch, border)]
        help = f"{self.confines()}\nLeave a way through, or open one in play with `clear` or `put`."
        return Barrier(f"{self.who} cannot get from {here} to {there}", tuple(places), help, opened)

    def features(self, here: int, there: int) -> Iterator[Related]:
        terrains, board = self.model.enums["Terrain"].members, self.model.board
        drawn = {
            "sides": board["sides"],
            "links": [(link["from"], link["to"], link["kind"]) for link in board["links"]],
        }
        for table, entries in drawn.items():
            for index, (first, second, feature) in enumerate(entries):
                if {first, second} == {here, there}:
                    yield Related(f"{terrains[feature].name} lies between them", self.model.board_spans[table, index])

    def rules(self, patch: int, border: Border) -> Iterator[Related]:
        for (movement, mover), traveller in self.stuck.travellers.items():
            if mover and isinstance(mover[0], frozenset) and mover[0] <= self.sorts:
                if (obstacle := traveller.obstacle(patch, border)) is None:
                    continue
                part, asked = obstacle
                if part == "step_cost":
                    yield Related("the step costs more than its whole allowance", movement.span)
                    return
                rule = refusing_rule(self.stuck, movement.parts[part], dict(enumerate((*mover, *asked))))
                yield Related("this rule stops it", rule.span) if rule else Related(f"{part} says no", movement.span)
                return


def refusing_rule(search: Search, code: ir.Expr, frame: Frame) -> Clause | None:
    """The innermost `forbid` that surely makes this condition fail."""
    search.thorough = True
    if not ir.is_op(code, "call", "and", "or") or search.flag(code, frame) != NO:
        return None
    if code[0] != "call":
        return next(filter(None, (refusing_rule(search, term, frame) for term in code[1:])), None)
    value, inner = code[1], {slot: search.guess(argument, frame) for slot, argument in enumerate(code[2:])}
    for clause in value.clauses:
        if clause.effect == "forbid" and search.flag(applies(clause), inner) == YES:
            deeper = (refusing_rule(search, ir.negate(term), inner) for term in ir.terms(clause.condition))
            return next(filter(None, deeper), clause)
    return refusing_rule(search, value.base.amount, inner)
