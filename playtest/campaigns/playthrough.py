"""Bots play a campaign from its start until no chapter is open."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

import attrs

from scnc.compiler.campaigns.plan import Campaign
from scnc.playtest.campaigns.progress import CampaignError, Progress
from scnc.playtest.simulation.estimates import rate
from scnc.playtest.simulation.games import Match, play
from scnc.runtime.records import Json

# A club would start a game that dragged on afresh, and so do the bots.
TRIES = 3


@attrs.frozen
class Playthrough:
    """`abandoned` names a chapter for each game that was cut off, and `failure` says which rule failed."""

    progress: Progress
    decisions: int
    abandoned: tuple[str, ...]
    failure: str | None


def play_through(campaign: Campaign, bots: Sequence[str], seed: int, number: int, max_decisions: int) -> Playthrough:
    """They pick among the open chapters at random, and before each buy what they can afford for it."""
    chance, progress = random.Random(f"{seed} {number}"), Progress(campaign)
    decisions, abandoned = 0, list[str]()
    while waiting := [name for name in progress.open if abandoned.count(name) < TRIES]:
        name = chance.choice(waiting)
        wishes = [
            (player, one.name)
            for player in campaign.players
            for one in campaign.advantages.values()
            if one.chapter == name
        ]
        for wish in chance.sample(wishes, len(wishes)):
            with suppress(CampaignError):
                progress = progress.buying(*wish)
        program = campaign.chapters[name].program
        seats = dict(zip(campaign.players, [*bots] * len(campaign.players), strict=False))
        match = Match(
            program,
            tuple(map(seats.__getitem__, program.players)),
            chance.getrandbits(48),
            progress.options(name),
            max_decisions,
        )
        played, game = play(match, 1)
        decisions += played.decisions
        if played.failure:
            return Playthrough(
                progress, decisions, tuple(abandoned), f"{played.failure.place}: {played.failure.message}"
            )
        if game and game.over:
            progress = progress.after_game(name, game)
        else:
            abandoned.append(name)
    return Playthrough(progress, decisions, tuple(abandoned), None)


class Summary:
    """Counts over any number of playthroughs. A campaign is won by earning the most points."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.totals: Counter[str] = Counter()
        self.wins: Counter[str] = Counter()
        self.endings: dict[str, Counter[str]] = {name: Counter() for name in campaign.chapters}
        self.abandoned: Counter[str] = Counter()
        self.bought: Counter[str] = Counter()
        self.failures: Counter[str] = Counter()

    def add(self, runs: Iterable[Playthrough]) -> None:
        for run in runs:
            progress = run.progress
            self.totals.update(games=1, decisions=run.decisions, unfinished=int(bool(progress.open)))
            self.wins.update(progress.leaders if len(progress.leaders) == 1 and not progress.open else ())
            self.abandoned.update(run.abandoned)
            self.bought.update(purchase.advantage for purchase in progress.purchases)
            self.failures.update(filter(None, [run.failure]))
            for name, result in progress.results.items():
                self.endings[name][result.ending] += 1

    def to_json(self) -> Json:
        games = self.totals["games"]
        chapters = {
            name: {
                "played": seen.total(),
                "abandoned": self.abandoned[name],
                "endings": {ending: seen[ending] for ending in self.campaign.chapters[name].endings},
            }
            for name, seen in self.endings.items()
        }
        return {key: self.totals[key] for key in ("games", "decisions", "unfinished")} | {
            "title": self.campaign.title,
            "wins": {player: self.wins[player] for player in self.campaign.players},
            "win_rates": {player: rate(self.wins[player], games) for player in self.campaign.players},
            "chapters": chapters,
            "advantages": {name: self.bought[name] for name in self.campaign.advantages},
            "failures": dict(self.failures),
        }
