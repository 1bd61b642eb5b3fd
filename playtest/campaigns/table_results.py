"""Completes a result that was played on a table from what its ending says, and refuses what no game could give.

Endings that hold at once all add their winners and points, and the first declared names the result. So the named ending
says what must be so, and the later ones what else may be.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping

import attrs

from scnc.compiler.tools.campaigns import Chapter, FromOption, Verdict
from scnc.playtest.campaigns.refusals import CampaignError

_NO_WINNER = ("draw", "everyone loses")
_BY_POINTS = "most points wins"


@attrs.frozen
class _Ending:
    """A verdict with this campaign's options filled in. None stands for whatever play decides."""

    verdict: Verdict
    named: frozenset[str] | None
    points: int | None

    def may_name(self, player: str) -> bool:
        return self.named is None or player in self.named

    def may_be_won_by(self, player: str) -> bool:
        if self.verdict.form == "wins":
            return self.may_name(player)
        if self.verdict.form == "loses":
            return self.named is None or player not in self.named
        return self.verdict.form == _BY_POINTS

    def may_score_for(self, player: str, has_won: bool) -> bool:
        return self.may_name(player) and (has_won or self.verdict.form == "loses")


class TableResult:
    """Judges one ending of a chapter. `options` are all those of its scenario."""

    def __init__(self, chapter: Chapter, ending: str, options: Mapping[str, object]) -> None:
        self._chapter, self._name, self._players = chapter, ending, chapter.program.players
        later = chapter.endings[chapter.endings.index(ending) + 1 :]
        self._own, *others = (self._filled_in(chapter.verdicts[name], options) for name in (ending, *later))
        self._others = [other for other in others if not (other.verdict.stops_play and self._own.verdict.stops_play)]

    def _filled_in(self, verdict: Verdict, options: Mapping[str, object]) -> _Ending:
        points = options[verdict.points.name] if isinstance(verdict.points, FromOption) else verdict.points
        named = None
        if verdict.players is not None:
            seats = {seat for one in verdict.players for seat in _seats(one, options)}
            named = frozenset(seats.intersection(self._players))
        return _Ending(verdict, named, points if isinstance(points, int) else None)

    def winners(self, given: frozenset[str] | None, points: Mapping[str, int]) -> frozenset[str]:
        """`given` is None if nothing was said of the winners."""
        form, named = self._own.verdict.form, self._own.named
        if form in _NO_WINNER:
            if given:
                raise CampaignError(f"Nobody wins by {self._name}")
            return frozenset()
        if form == _BY_POINTS:
            return self._winners_by_points(given, points)
        if named is None:
            return self._winners_in_play(given)
        sure = named if form == "wins" else frozenset(self._players) - named
        if given is None:
            return sure
        if not self._can_win_together(given, sure):
            raise CampaignError(f"{self._name} is won by {self._listed(sure)}, not by {self._listed(given)}")
        return given

    def _winners_by_points(self, given: frozenset[str] | None, points: Mapping[str, int]) -> frozenset[str]:
        best = max(points.get(player, 0) for player in self._players)
        leaders = [player for player in self._players if points.get(player, 0) == best]
        sole = frozenset(leaders if len(leaders) == 1 else ())
        if given is None:
            return sole
        possible = [sole]
        if best and best == self._chapter.most_points:  # The chapter's limit may hide a lead.
            possible += [frozenset([leader]) for leader in leaders]
        if not any(self._can_win_together(given, sure) for sure in possible):
            raise CampaignError(
                f"In {self._name} the most points win, and by the points given that is {self._listed(sole)},"
                f" not {self._listed(given)}"
            )
        return given

    def _winners_in_play(self, given: frozenset[str] | None) -> frozenset[str]:
        verdict = self._own.verdict
        if given is None or (not given and verdict.names_one and verdict.form == "wins"):
            raise CampaignError(f"{self._name} is a victory, so say who won: {' or '.join(self._players)}")
        if verdict.names_one and not verdict.repeats:
            possible = [frozenset([player]) for player in self._players]
            if verdict.form == "loses":
                possible = [frozenset(self._players) - loser for loser in possible]
            if not any(self._can_win_together(given, sure) for sure in possible):
                raise CampaignError(
                    f"By {self._name} just one player {verdict.form}, so it cannot be won by {self._listed(given)}"
                )
        return given

    def _can_win_together(self, given: frozenset[str], sure: frozenset[str]) -> bool:
        """Whether `given` holds those who win by this ending, and otherwise only those who may win by another."""
        return sure <= given and all(any(other.may_be_won_by(one) for other in self._others) for one in given - sure)

    def points(self, winners: frozenset[str], given: Mapping[str, int]) -> dict[str, int]:
        scores = dict(given)
        for player in self._players:
            due = self._due(player, winners)
            if due is None and player not in given:
                raise CampaignError(f"The points for {self._name} depend on the game, so say what {player} scored")
            if due is not None and player in given:
                self._check_score(player, given[player], due, player in winners)
            elif due:
                scores[player] = self._limited(due)
        return scores

    def _due(self, player: str, winners: frozenset[str]) -> int | None:
        """The least that the endings must have awarded, for this player to have fared so."""
        own = self._own
        if own.named is not None and player in own.named:
            return own.points
        if player not in winners:
            return own.points if own.verdict.form == "loses" else 0
        causes = [own] if winners == {player} else [one for one in (own, *self._others) if one.may_be_won_by(player)]
        amounts = [cause.points if cause.verdict.form == "wins" else 0 for cause in causes]
        return None if None in amounts else min(amount or 0 for amount in amounts)

    def _check_score(self, player: str, score: int, due: int, has_won: bool) -> None:
        endings = [self._own, *self._others] if self._own.verdict.repeats or not due else self._others
        further = {*self._chapter.awards, *(one.points for one in endings if one.may_score_for(player, has_won))}
        if None in further or score == self._limited(due):
            return
        amounts = [amount for amount in further if amount]
        can_rise, can_fall = any(amount > 0 for amount in amounts), any(amount < 0 for amount in amounts)
        is_in_reach = can_rise if score > due else can_fall
        adds_up = bool(amounts) and (score - due) % math.gcd(*amounts) == 0
        if not is_in_reach or not (adds_up or score == self._chapter.most_points):
            awarded = f"{due} point" if due == 1 else f"{due or 'no'} points"
            title = self._chapter.program.title
            raise CampaignError(f"{self._name} gives {player} {awarded}, and no rule of {title} makes that {score}")

    def _limited(self, points: int) -> int:
        most = self._chapter.most_points
        return points if most is None else min(points, most)

    def _listed(self, some: Collection[str]) -> str:
        return " and ".join(player for player in self._players if player in some) or "nobody"


def _seats(player: str | FromOption, options: Mapping[str, object]) -> list[str]:
    """An option holds a player, or a set of them."""
    if isinstance(player, str):
        return [player]
    value = options[player.name]
    seats = [str(seat) for seat in value] if isinstance(value, list) else [str(value)]
    for by_player in player.lookups:
        seats = [by_player[seat] for seat in seats if seat in by_player]
    return seats
