"""Where a campaign stands, worked out from a list of what has happened.

Each entry says all that it means (its points, its cost, what it carried), so editing the campaign's source
changes only what lies ahead.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import attrs

from scnc.compiler.tools.campaigns import OVER_PLAYERS, Campaign, Carried, Chapter, Earned, Ended, Source, holds
from scnc.playtest.campaigns.refusals import CampaignError, named
from scnc.playtest.campaigns.table_results import TableResult
from scnc.runtime import Game
from scnc.runtime.limits import LARGEST_NUMBER
from scnc.runtime.records import spoken

CarriedValue = str | int | bool


@attrs.frozen
class Result:
    chapter: str
    ending: str
    winners: tuple[str, ...]
    points: dict[str, int]
    carried: dict[str, CarriedValue]


@attrs.frozen
class Purchase:
    player: str
    advantage: str
    cost: int


@attrs.frozen
class Progress:
    campaign: Campaign
    entries: tuple[Result | Purchase, ...] = ()

    @property
    def results(self) -> dict[str, Result]:
        return {entry.chapter: entry for entry in self.entries if isinstance(entry, Result)}

    @property
    def purchases(self) -> list[Purchase]:
        return [entry for entry in self.entries if isinstance(entry, Purchase)]

    @property
    def earned(self) -> dict[str, int]:
        """Points build up like experience: spending them does not shut a chapter."""
        results = self.results.values()
        return {player: sum(result.points.get(player, 0) for result in results) for player in self.campaign.players}

    @property
    def unspent(self) -> dict[str, int]:
        return {
            player: points - sum(one.cost for one in self.purchases if one.player == player)
            for player, points in self.earned.items()
        }

    @property
    def carried(self) -> dict[str, CarriedValue | None]:
        values = {name: carried.default for name, carried in self.campaign.carried.items()}
        for result in self.results.values():
            values |= result.carried
        return values

    @property
    def open(self) -> tuple[str, ...]:
        """The chapters that can be played now. The campaign is over when there are none."""
        return tuple(name for name in self.campaign.chapters if name not in self.results and not self.unmet(name))

    @property
    def leaders(self) -> tuple[str, ...]:
        earned = self.earned
        return tuple(player for player, points in earned.items() if points == max(earned.values()))

    def state(self, chapter: str) -> str:
        if chapter in self.results:
            return "done"
        return "locked" if self.unmet(chapter) else "open"

    def unmet(self, chapter: str) -> list[str]:
        return [
            label
            for label, condition in self.campaign.chapters[chapter].prerequisites
            if not holds(condition, self._is_so)
        ]

    def _is_so(self, test: Ended | Earned) -> bool:
        if isinstance(test, Ended):
            result, chapter = self.results.get(test.chapter), self.campaign.chapters[test.chapter]
            # Any ending completes a chapter, even one that its scenario has since lost.
            return result is not None and (result.ending in test.endings or test.endings == set(chapter.endings))
        earned = self.earned
        points = earned[test.whose] if test.whose in earned else OVER_PLAYERS[test.whose](earned.values())
        return points >= test.points

    def playable(self, chapter: str) -> Chapter:
        name = named(chapter, "chapter", self.campaign.chapters)
        if name in self.results:
            raise CampaignError(
                f"{name} has been played, and its result ({self.results[name].ending}) counts only once"
            )
        if unmet := self.unmet(name):
            raise CampaignError(f"{name} is not open yet: {'; '.join(unmet)}")
        return self.campaign.chapters[name]

    def options(self, chapter: str) -> dict[str, object]:
        """The options that a chapter's scenario is played with. A value that is not set leaves its default."""
        sources, carried = self.campaign.chapters[chapter].options, self.carried
        options: dict[str, object] = {
            name: carried[source.name] if source.origin == "carried" else source.constant
            for name, source in sources.items()
        }
        buyers: dict[str, list[str]] = {}
        for purchase in self.purchases:
            advantage = self.campaign.advantages.get(purchase.advantage)
            if advantage and advantage.chapter == chapter and purchase.player in self.campaign.players:
                buyers.setdefault(advantage.option, []).append(purchase.player)
        options |= buyers
        return {name: value for name, value in options.items() if value is not None}

    def options_with_defaults(self, chapter: str) -> dict[str, object]:
        described = self.campaign.chapters[chapter].program.describe()["options"]
        return {option["name"]: option["default"] for option in described} | self.options(chapter)

    def buying(self, player: str, advantage: str) -> Progress:
        player = named(player, "player", self.campaign.players)
        bought = self.campaign.advantages[named(advantage, "advantage", self.campaign.advantages)]
        if bought.chapter in self.results:
            raise CampaignError(f"{bought.name} is for {bought.chapter}, which has been played")
        if any((one.player, one.advantage) == (player, bought.name) for one in self.purchases):
            raise CampaignError(f"{player} already has {bought.name}")
        if self.unspent[player] < bought.cost:
            raise CampaignError(f"{bought.name} costs {bought.cost}, and {player} has {self.unspent[player]} to spend")
        return attrs.evolve(self, entries=(*self.entries, Purchase(player, bought.name, bought.cost)))

    def without_last(self) -> Progress:
        """No entry depends on a later one, so the last can always go."""
        if not self.entries:
            raise CampaignError("Nothing has been entered yet, so there is nothing to take back")
        return attrs.evolve(self, entries=self.entries[:-1])

    def after_game(self, chapter: str, game: Game) -> Progress:
        if game.outcome is None:
            raise CampaignError("That game is not over yet")
        played = self.playable(chapter)
        if game.program.title != played.program.title and game.outcome.ending not in played.endings:
            raise CampaignError(f"That is a game of {game.program.title}, not of {played.name}")
        most = played.most_points
        points = {player: score if most is None else min(score, most) for player, score in game.outcome.points.items()}
        return self._after(played, game.outcome.ending, game.outcome.winners, points, game.view(None)["variables"])

    def after_table(
        self,
        chapter: str,
        ending: str,
        winners: Sequence[str],
        points: Mapping[str, int],
        variables: Mapping[str, object],
    ) -> Progress:
        """Add a result that was played elsewhere. `variables` are those of the scenario that the chapter carries."""
        played, players = self.playable(chapter), self.campaign.players
        ending = named(ending, f"ending of {played.name}", played.endings)
        said = frozenset(named(player, "player", (*players, "nobody")) for player in winners)
        scores = {named(player, "player", players): score for player, score in points.items()}
        if not all(type(score) is int and abs(score) <= LARGEST_NUMBER for score in scores.values()):
            raise CampaignError("Points must be whole numbers")
        if played.most_points is not None and max(scores.values(), default=0) > played.most_points:
            raise CampaignError(f"{played.name} gives a player at most {played.most_points} points")
        result = TableResult(played, ending, self.options_with_defaults(played.name))
        winning = result.winners(said - {"nobody"} if said else None, scores)
        scores = result.points(winning, scores)
        wanted = [carry.source.name for carry in played.carries if carry.source.origin == "variable"]
        given = {named(name, "value to carry", wanted): value for name, value in variables.items()}
        return self._after(played, ending, [player for player in players if player in winning], scores, given)

    def _after(
        self,
        chapter: Chapter,
        ending: str,
        winners: Sequence[str],
        points: dict[str, int],
        variables: Mapping[str, object],
    ) -> Progress:
        result = Result(chapter.name, ending, tuple(winners), points, {})
        after = attrs.evolve(self, entries=(*self.entries, result))
        for carry in chapter.carries:
            if holds(carry.condition, after._is_so):
                result.carried[carry.name] = _typed(
                    self.campaign.carried[carry.name], _value(carry.source, result, variables)
                )
        return after


def _value(source: Source, result: Result, variables: Mapping[str, object]) -> object:
    if source.origin == "winner":
        return result.winners[0] if len(result.winners) == 1 else "nobody"
    if source.origin == "variable" and source.name not in variables:
        raise CampaignError(f"The campaign needs to know what {source.name} was at the end")
    if source.origin == "constant":
        return source.constant
    return result.points.get(source.name, 0) if source.origin == "points" else variables[source.name]


def _typed(carried: Carried, value: object) -> CarriedValue:
    """A value as a game gives it, or as a person types it."""
    word = spoken(value).strip()
    if carried.choices or carried.type == "flag":
        chosen = named(word, f"value of {carried.name}", carried.choices or ("yes", "no"))
        return chosen if carried.choices else chosen == "yes"
    if not (word.removeprefix("-").isdecimal() and len(word) < 16):
        raise CampaignError(f"{carried.name} must be a whole number, not {word}")
    return int(word)
