"""Breadth-first search of everything that can follow a position, while that is little. It finds the shortest games
of a small scenario, and proves what cannot follow: from positions that lead only to each other, or only to draws."""

import itertools
from collections import deque
from collections.abc import Hashable, Iterator

import networkx

from scnc.compiler.tools.exploring import moves_judged_by_route, moves_whose_route_matters
from scnc.playtest.exploration.findings import Findings, Line
from scnc.runtime import IllegalAction, RuleError
from scnc.runtime.inspection import fingerprint
from scnc.runtime.position import PositionFacts

_WIDEST = 300
_MOST_POSITIONS = 50_000
_STRETCHES = 8
_LEAST_PROMISE = 0.08
_ROUTES_TO_AN_ACTION = 8  # So many are looked at for the work of trying one action.


class Sweep:
    """Positions are numbered as they are met. The search can be left, and taken up again."""

    def __init__(self, findings: Findings, start: Line) -> None:
        self.findings = findings
        self._lines = [start]
        self._numbers: dict[Hashable, int] = {fingerprint(start.game): 0}
        self._earlier: networkx.DiGraph[int] = networkx.DiGraph()  # From each position to those that lead to it.
        self._earlier.add_node(0)
        self._expanded = 0
        # A player may name a route, and not take the cheapest. Routes are many, so they wait until all else is tried.
        self._with_routes = moves_whose_route_matters(findings.model)
        self._routes_due: deque[tuple[int, list[str]]] = deque()
        self._judged_by_route = moves_judged_by_route(findings.model)
        self._gaps: set[int] = set()  # The positions from which something may follow that will never be tried.
        self._failing: set[int] = set()

    @property
    def is_finished(self) -> bool:
        return self._expanded == len(self._lines) and not self._routes_due

    @property
    def is_whole(self) -> bool:
        """Whether every position that can follow was seen."""
        return self.is_finished and not self._gaps

    @property
    def promise(self) -> float:
        """The share of its positions that it has gone on from. In a large game it stays near 0."""
        return self._expanded / len(self._lines)

    def go_on(self, work: float) -> None:
        effort = self.findings.effort
        until = effort.spent + work
        while not self.is_finished and effort.spent < until and len(self._lines) < _MOST_POSITIONS:
            if self._expanded < len(self._lines):
                self._expand(self._expanded)
                self._expanded += 1
            else:
                number, moves = self._routes_due[0]
                for move in moves:
                    self._try_routes(number, move)
                self._routes_due.popleft()

    def go_on_while_promising(self, work: int) -> None:
        for _ in range(_STRETCHES):
            self.go_on(work / _STRETCHES)
            if self.promise < _LEAST_PROMISE:
                return

    def endless(self) -> Line | None:
        """The nearest position from which the game cannot end."""
        ended = [number for number, line in enumerate(self._lines) if line.game.over]
        return next(self._cut_off_from(ended), None)

    def unwinnable(self) -> list[Line]:
        """The positions in which a game that is not over has just lost its last victory, nearest first."""
        lost = dict.fromkeys(self._cut_off_from([number for number, line in enumerate(self._lines) if line.is_won]))
        return [line for line in lost if not line.game.over and line.earlier and line.earlier not in lost]

    def _cut_off_from(self, targets: list[int]) -> Iterator[Line]:
        """Whatever is not known in full is taken to lead there."""
        unknown = [*range(self._expanded, len(self._lines)), *(number for number, _ in self._routes_due)]
        unknown = [number for number in (*unknown, *self._gaps, *self._failing) if not self._lines[number].game.over]
        leading = set(itertools.chain.from_iterable(networkx.bfs_layers(self._earlier, [*targets, *unknown])))
        return (line for number, line in enumerate(self._lines) if number not in leading)

    def _expand(self, number: int) -> None:
        """Sealed orders resolve alike in any order, so one seat at a time is enough."""
        line = self._lines[number]
        if line.game.over:
            return
        player = line.game.to_act[0]
        try:
            actions = list(map(str, itertools.islice(line.game.legal_actions(player), _WIDEST + 1)))
        except RuleError as error:
            self.findings.failed(error, line, player)
            self._gaps.add(number)
            return
        if len(actions) > _WIDEST or not self._judged_by_route.isdisjoint(PositionFacts(line.game).on_offer):
            self._gaps.add(number)
        if len(actions) <= _WIDEST:
            for action in actions:
                self._try(number, action)
            if moves := [action for action in actions if action.partition(" ")[0] in self._with_routes]:
                self._routes_due.append((number, moves))

    def _try(self, number: int, action: str) -> None:
        line = self._lines[number]
        later = self.findings.after(line, line.game.to_act[0], action)
        if later is None:
            self._failing.add(number)
            return
        if PositionFacts(later.game).dice != PositionFacts(line.game).dice:
            self._gaps.add(number)  # A shuffle follows the seed, and could have fallen otherwise.
        place = self._numbers.setdefault(fingerprint(later.game), len(self._lines))
        if place == len(self._lines):
            self._lines.append(later)
        self._earlier.add_edge(place, number)

    def _try_routes(self, number: int, move: str) -> None:
        """Every other way to the same space. Each is named step by step, from a beginning that is legal itself."""
        game = self._lines[number].game
        player, position = game.to_act[0], PositionFacts(game)
        cheapest = game.route(player, move)
        routes = {cheapest}
        beginnings: list[tuple[str, ...]] = [()]
        for beginning in beginnings:
            spaces = position.neighbours(beginning[-1]) if beginning else position.spaces
            self.findings.effort.spend(1 + len(spaces) // _ROUTES_TO_AN_ACTION)
            if len(beginnings) > _WIDEST:
                self._gaps.add(number)
                return
            for space in spaces:
                steps = (*beginning, space)
                action = f"{move} via {' '.join(steps)}"
                if (space,) == cheapest[-1:]:
                    beginnings.append(steps)  # It may go on, and come back.
                elif route := self._route(number, action):
                    if route[: len(steps)] == steps:
                        beginnings.append(steps)
                    if route not in routes:
                        routes.add(route)
                        self._try(number, action)

    def _route(self, number: int, action: str) -> tuple[str, ...]:
        """Empty if the action is not legal."""
        line = self._lines[number]
        player = line.game.to_act[0]
        try:
            return line.game.route(player, action)
        except IllegalAction:
            return ()
        except RuleError as error:
            self.findings.failed(error, line, player, action)
            self._failing.add(number)
            return ()
