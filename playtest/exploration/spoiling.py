"""Finds the action after which a game that goes on can no longer be won.

There are two proofs. A sweep may have seen all that can follow a position. Or the checker's forecast, started from the
position, reaches no victory however long the game lasts. Forecasts are dear, so they are kept for the positions whose
outline no won game has had, and for the ends of games that nobody won.
"""

import bisect
import functools
from collections.abc import Iterator, Sequence

from scnc.compiler.tools.exploring import Outline
from scnc.compiler.tools.model import Ending
from scnc.dsl.diagnostics import either
from scnc.playtest.bots.base import DECLINING
from scnc.playtest.exploration.exhaustive import Sweep
from scnc.playtest.exploration.findings import DeadEnd, Findings, Line
from scnc.playtest.exploration.playing import waited_out
from scnc.playtest.exploration.shortening import shortened
from scnc.runtime.position import PositionFacts

_ENDLESS = "The game can no longer be won, and can never end, whatever the players and the dice do"
_UNWINNABLE = "The game can no longer be won, whatever the players and the dice do"
_WORK_FOR_A_TRAP, _WORK_FOR_SHORTENING = 2000, 3000
_MOST_JUDGED = 12  # Of the positions that a sweep has proved lost.


def note_endless(findings: Findings, sweep: Sweep) -> None:
    if line := sweep.endless():
        findings.dead_end(_spoilt(line, line, endings=[]))


def look_for_a_trap(findings: Findings, standstill: Line) -> None:
    """If the game cannot end from there, go back to the first position of which that can be proved."""

    def swept(line: Line) -> Sweep:
        sweep = Sweep(findings, line)
        sweep.go_on_while_promising(_WORK_FOR_A_TRAP)
        return sweep

    if trapped := swept(standstill).endless():
        findings.dead_end(DeadEnd("endless", _ENDLESS, trapped))  # In case the effort runs out.
        lines = trapped.from_the_start()
        place = bisect.bisect_left(lines, True, hi=trapped.length, key=lambda line: swept(line).endless() is line)
        findings.dead_end(_spoilt(lines[place], lines[place], endings=[]))


def _spoilt(line: Line, culprit: Line, endings: Sequence[Ending] | None) -> DeadEnd:
    """`culprit` follows the action that is to blame. `endings` are those that may be left, where that is known."""
    player, action = culprit.step or (None, None)
    if endings == []:
        return DeadEnd("endless", _ENDLESS, line, culprit.earlier, player, action)
    left = f". It can end only in {either([ending.name for ending in endings])}" if endings else ""
    return DeadEnd("unwinnable", _UNWINNABLE + left, line, culprit.earlier, player, action)


class Inquest:
    def __init__(self, findings: Findings, start: Line) -> None:
        self.findings, self.start, self.prospects = findings, start, findings.prospects
        self._forecasts: dict[Line, list[Ending] | None] = {}

    def hold(self, sweep: Sweep) -> None:
        """A game that could never be won has its impossible endings to say so."""
        victories = [goal for goal in self.findings.goals if goal.symbol in self.prospects.victories]
        if all(goal.is_ruled_out for goal in victories):
            return
        for line in self._unlike_each_other(sweep.unwinnable()):
            if self._is_no_shorter(line) or self._judge(line, line):
                break
        for line in () if sweep.is_whole else self._suspects():
            if not self._is_no_shorter(line) and self._is_lost(line) and self._judge(*self._first_loss(line)):
                with self.findings.effort.at_most(_WORK_FOR_SHORTENING):
                    self._shorten()

    def _is_no_shorter(self, line: Line) -> bool:
        return any(end.line and end.line.length <= line.length for end in self._spoilings())

    def _spoilings(self) -> list[DeadEnd]:
        return [end for end in self.findings.dead_ends.values() if end.kind != "failure"]

    def _outline(self, line: Line) -> Outline:
        return self.prospects.outline(PositionFacts(line.game))

    def _unlike_each_other(self, lines: list[Line]) -> list[Line]:
        """The first with each outline, and after those the first for each action."""
        by_outline: dict[Outline, Line] = {}
        by_action: dict[object, Line] = {}
        for line in lines:
            by_outline.setdefault(self._outline(line), line)
            by_action.setdefault(line.step, line)
        chosen = dict.fromkeys([*by_outline.values()][:_MOST_JUDGED] + [*by_action.values()][:_MOST_JUDGED])
        return sorted(chosen, key=lambda line: line.length)

    def _suspects(self) -> Iterator[Line]:
        """Likeliest first: an outline that differs from the start's as no other has, a game's end, then the rest."""
        findings = self.findings
        won = [*findings.won, *(goal.found for goal in findings.goals if goal.found and goal.found.is_won)]
        winnable = {self._outline(line) for end in won for line in end.from_the_start()}
        first = self._outline(self.start)
        changes_seen = set().union(*(outline ^ first for outline in winnable))
        rest = []
        for outline, line in sorted(findings.outlines.items(), key=lambda entry: entry[1].length):
            if not changes_seen.issuperset(outline ^ first):
                changes_seen |= outline ^ first
                yield line
            elif outline not in winnable:
                rest.append(line)
        few, others = rest[:_MOST_JUDGED], rest[_MOST_JUDGED:]
        ends = [pauses[-1] for end in findings.unwon if (pauses := self._pauses(end))]
        yield from (*few, *ends, *others)

    def _pauses(self, line: Line) -> list[Line]:
        """The positions of a game from which a forecast can start."""
        return [one for one in line.from_the_start() if self.prospects.can_forecast(PositionFacts(one.game))]

    def _endings_left(self, line: Line) -> list[Ending] | None:
        """None unless a forecast proves that no victory is among them."""
        if line not in self._forecasts:
            self.findings.effort.spend(0)
            self._forecasts[line] = self.prospects.endings_without_a_victory(PositionFacts(line.game))
        return self._forecasts[line]

    def _is_lost(self, line: Line) -> bool:
        return self._endings_left(line) is not None

    def _first_loss(self, line: Line) -> tuple[Line, Line]:
        """The earliest position of this game that is proved lost, and the first since the pause before it."""
        pauses = self._pauses(line)
        place = bisect.bisect_left(pauses, True, hi=len(pauses) - 1, key=self._is_lost)
        first = pauses[place]
        return first, line.from_the_start()[pauses[place - 1].length + 1] if place else first

    def _judge(self, line: Line, culprit: Line) -> bool:
        """Note a position that is lost, and say whether the rules are at fault.

        They are not if they answer the loss with an ending of its own, or if it is only that time has run out.
        """
        endings = self._endings_left(line)
        spoilt = _spoilt(line, culprit, endings)
        if endings != [] and (outcome := waited_out(self.findings, line).game.outcome):
            if outcome.ending != self._ending_by_the_clock:
                return False
            if endings is None or spoilt.action in DECLINING:
                self.findings.too_late = self.findings.too_late or spoilt
                return False
        self.findings.dead_end(spoilt)
        return True

    @functools.cached_property
    def _ending_by_the_clock(self) -> str | None:
        outcome = waited_out(self.findings, self.start).game.outcome
        return outcome.ending if outcome else None

    def _shorten(self) -> None:
        """A shorter game that ends alike counts only if it is proved lost in its turn."""
        line = min((end.line for end in self._spoilings() if end.line), key=lambda line: line.length)
        outline = self._outline(line)

        def ends_alike(other: Line) -> bool:
            return other.step == line.step and self._outline(other) == outline

        shorter = shortened(self.findings, line, ends_alike)
        if shorter is not line and self._is_lost(shorter):
            self._judge(*self._first_loss(shorter))
