"""Breadth-first search of everything that can follow a position, while that is little. It finds the shortest games
of a small scenario, and proves dead ends: positions that lead only to each other."""

import itertools
from collections.abc import Hashable

import networkx

from scnc.playtest.exploration.findings import DeadEnd, Findings, Line
from scnc.runtime import RuleError
from scnc.runtime.inspection import fingerprint

_WIDEST = 300
_OUT = -1  # Where a position leads if the game ends there, a rule fails, or the search stops short.


def try_everything(findings: Findings, start: Line, most_actions: int) -> bool:
    """Whether every position that can follow was seen."""
    lines: list[Line] = [start]  # The search's queue, which keeps what it has visited.
    numbers: dict[Hashable, int] = {fingerprint(start.game): 0}
    earlier: networkx.DiGraph[int] = networkx.DiGraph()  # From each position to those that lead to it.
    earlier.add_node(_OUT)
    whole = True
    for number, line in enumerate(lines):
        moves = _moves(findings, line) if most_actions > 0 else None
        if not moves:
            earlier.add_edge(_OUT, number)
            if not line.game.over:
                whole = False
            continue
        most_actions -= len(moves)
        for player, action in moves:
            later = findings.after(line, player, action)
            if later is None:
                earlier.add_edge(_OUT, number)
                continue
            place = numbers.setdefault(fingerprint(later.game), len(lines))
            if place == len(lines):
                lines.append(later)
            earlier.add_edge(place, number)
    alive = networkx.descendants(earlier, _OUT)
    trapped = next((line for number, line in enumerate(lines) if number not in alive), None)
    if trapped:
        findings.dead_end(DeadEnd("The game can never end from here, whatever the players and the dice do", trapped))
    return whole


def _moves(findings: Findings, line: Line) -> list[tuple[str, str]] | None:
    """None if there are too many. Sealed orders resolve alike in any order, so one seat at a time is enough."""
    if line.game.over:
        return []
    player = line.game.to_act[0]
    try:
        actions = list(itertools.islice(line.game.legal_actions(player), _WIDEST + 1))
    except RuleError as error:
        findings.failed(error, line, player)
        return None
    return [(player, str(action)) for action in actions] if len(actions) <= _WIDEST else None
