"""Bots play a campaign on from where it stands, until no chapter is open."""

import random
import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress

import attrs

from scnc.playtest.campaigns.progress import Progress, Purchase, Result
from scnc.playtest.campaigns.refusals import CampaignError
from scnc.playtest.simulation.estimates import rate
from scnc.playtest.simulation.games import Match, play
from scnc.playtest.simulation.workers import Workers
from scnc.runtime.records import Json

# A club would start a game that dragged on afresh, and so do the bots.
_TRIES = 3


@attrs.define
class _Run:
    """`abandoned` names a chapter for each game that was cut off. `failure` is a place and a message."""

    entries: tuple[Result | Purchase, ...] = ()
    decisions: int = 0
    abandoned: list[str] = attrs.Factory(list)
    failure: tuple[str, str] | None = None


@attrs.frozen
class Playthrough:
    """Everything that decides how campaign number N goes on from `start`."""

    start: Progress
    bots: Mapping[str, str]
    seed: int
    max_decisions: int

    def play(self, number: int) -> _Run:
        """The bots pick among the open chapters at random."""
        chance, progress, run = random.Random(f"{self.seed} {number}"), self.start, _Run()
        while not run.failure and (waiting := [name for name in progress.open if run.abandoned.count(name) < _TRIES]):
            chapter = chance.choice(waiting)
            progress = _after_shopping(progress, chapter, chance)
            try:
                progress = self._after_game(progress, chapter, chance.getrandbits(48), run)
            except CampaignError as error:
                run.failure = chapter, str(error)
        run.entries = progress.entries
        return run

    def _after_game(self, progress: Progress, chapter: str, seed: int, run: _Run) -> Progress:
        program = progress.campaign.chapters[chapter].program
        bots = tuple(self.bots[player] for player in program.players)
        match = Match(program, bots, seed, progress.options(chapter), self.max_decisions)
        try:
            match.check_options()
        except ValueError as error:
            raise CampaignError(f"it cannot start with what has been carried: {error}") from None
        played, game = play(match, 1)
        run.decisions += played.decisions
        if played.failure:
            run.failure = played.failure.place, played.failure.message
        elif game and game.over:
            return progress.after_game(chapter, game)
        else:
            run.abandoned.append(chapter)
        return progress

    def simulate(
        self, games: int, workers: Workers, advance: Callable[[int], None]
    ) -> tuple[Json, BaseException | None]:
        """The report, and what cut it short."""
        tally, started = _Tally(self), time.perf_counter()

        def count(run: _Run) -> None:
            tally.add(run)
            advance(1)

        stopped = workers.gather(self.play, games, count)
        report = tally.report() | {"seconds": round(time.perf_counter() - started, 3), "interrupted": bool(stopped)}
        return report, stopped


def _after_shopping(progress: Progress, chapter: str, chance: random.Random) -> Progress:
    """Everyone buys what they can afford for a chapter."""
    offered = [one.name for one in progress.campaign.advantages.values() if one.chapter == chapter]
    wishes = [(player, advantage) for player in progress.campaign.players for advantage in offered]
    for wish in chance.sample(wishes, len(wishes)):
        with suppress(CampaignError):
            progress = progress.buying(*wish)
    return progress


class _Tally:
    """A campaign is won by earning the most points."""

    def __init__(self, playthrough: Playthrough) -> None:
        self.playthrough, self.campaign = playthrough, playthrough.start.campaign
        self.totals: Counter[str] = Counter()
        self.wins: Counter[str] = Counter()
        self.played: Counter[str] = Counter()
        self.endings: Counter[tuple[str, str]] = Counter()
        self.abandoned: Counter[str] = Counter()
        self.bought: Counter[str] = Counter()
        self.failures: Counter[tuple[str, str]] = Counter()

    def add(self, run: _Run) -> None:
        progress = Progress(self.campaign, run.entries)
        if run.failure:
            end = "failed"
            self.failures[run.failure] += 1
        elif progress.open:
            end = "unfinished"
        elif len(progress.leaders) == 1:
            end = "won"
            self.wins.update(progress.leaders)
        else:
            end = "draws"
        self.totals.update({"games": 1, "decisions": run.decisions, end: 1})
        self.played.update(progress.results.keys())
        self.endings.update((name, result.ending) for name, result in progress.results.items())
        self.abandoned.update(run.abandoned)
        self.bought.update(purchase.advantage for purchase in progress.purchases)

    def report(self) -> Json:
        playthrough, campaign, games = self.playthrough, self.campaign, self.totals["games"]
        endings = {
            f"{name}.{ending}": rate(self.endings[name, ending], self.played[name])
            for name, chapter in campaign.chapters.items()
            for ending in chapter.endings
        }
        return {
            "title": campaign.title,
            "seed": playthrough.seed,
            "bots": dict(playthrough.bots),
            "max_decisions": playthrough.max_decisions,
            **{key: self.totals[key] for key in ("games", "decisions", "draws", "unfinished", "failed")},
            "wins": {player: self.wins[player] for player in campaign.players},
            "endings": {name: entry["count"] for name, entry in endings.items()},
            "rates": {
                "wins": {player: rate(self.wins[player], games) for player in campaign.players},
                "endings": endings,
            },
            "chapters": {
                name: {"played": self.played[name], "abandoned": self.abandoned[name]} for name in campaign.chapters
            },
            "advantages": {name: self.bought[name] for name in campaign.advantages},
            "errors": [
                {"place": place, "message": message, "games": count}
                for (place, message), count in self.failures.items()
            ],
        }
