"""When the winner usually takes the lead for good."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import attrs

from scnc.playtest.simulation.estimates import rate, spread, wilson, z_score
from scnc.playtest.simulation.sketches import MEASURES, Sketch
from scnc.runtime.records import Json

_FEWEST_GAMES = 10
_USUALLY = 0.75
_QUARTERS = (25, 50, 75)


@attrs.define
class _Measure:
    leaders: Counter[str | None] = attrs.Factory(Counter)  # At the end.
    moved_early: int = 0
    # Of the games in which the winner ended ahead: since which hundredth of the decisions, and which game turn.
    hundredths: Counter[int] = attrs.Factory(Counter)
    turns: Counter[int] = attrs.Factory(Counter)


class Leads:
    def __init__(self) -> None:
        self.winners: Counter[str] = Counter()
        self.measures: defaultdict[str, _Measure] = defaultdict(_Measure)

    def add(self, sketch: Sketch, winner: str, decisions: int, turn_starts: Sequence[int]) -> None:
        self.winners[winner] += 1
        for name, lead in sketch.leads.items():
            measure = self.measures[name]
            measure.leaders[lead.leader] += 1
            measure.moved_early += lead.moved_early
            if lead.leader == winner:
                measure.hundredths[round(100 * lead.since / max(1, decisions))] += 1
                measure.turns[max(1, sum(start < lead.since for start in turn_starts))] += 1

    def report(self) -> Json | None:
        """By the first measure that goes with winning, if one does."""
        name = next((name for name in MEASURES if self._goes_with_winning(self.measures[name])), None)
        if name is None:
            return None
        measure, games = self.measures[name], self.winners.total()
        settled = {
            str(part): rate(sum(count for since, count in measure.hundredths.items() if since <= part), games)
            for part in _QUARTERS
        }
        return {
            "measure": name,
            "winner_ends_ahead": rate(measure.hundredths.total(), games),
            "final_by_percent": settled,
            "percent": spread(measure.hundredths),
            "turn": spread(measure.turns),
        }

    def _goes_with_winning(self, measure: _Measure) -> bool:
        """A side that always leads, and wins three games in four by the toss of a coin, does not win by its lead."""
        games, agreed = self.winners.total(), measure.hundredths.total()
        if games < _FEWEST_GAMES or agreed < _USUALLY * games or measure.moved_early < games / 2:
            return False
        by_chance = sum(wins * measure.leaders[player] for player, wins in self.winners.items()) / games**2
        return agreed == games or wilson(agreed, games, z_score(len(MEASURES)))[0] > by_chance
