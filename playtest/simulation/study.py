"""Runs matches to a report: one, or one for each setting of a sweep, perhaps beside an older version."""

import functools
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import attrs

from scnc.playtest.replaying import played_on
from scnc.playtest.simulation.comparison import compare
from scnc.playtest.simulation.games import Match, Played, play
from scnc.playtest.simulation.tally import Tally
from scnc.playtest.simulation.workers import Workers
from scnc.runtime import Game, Program
from scnc.runtime.records import Json
from scnc.runtime.stored.files import write_atomically

Watcher = Callable[[Match, Played], None]


@attrs.define
class Study:
    """What `simulate` found. `stopped` is what cut it short: KeyboardInterrupt, WorkersLost or BotError."""

    report: Json = attrs.Factory(dict)
    stopped: BaseException | None = None
    runs: list[tuple[Tally, Json]] = attrs.Factory(list)

    @property
    def has_errors(self) -> bool:
        return any(tally.failures for tally, _ in self.runs)

    def save_failures(self, folder: Path, stem: str) -> None:
        """Write the game as it stood before each RuleError, and name the file in the report."""
        for place, (tally, report) in enumerate(self.runs, 1):
            name = f"{stem}-run{place}" if len(self.runs) > 1 else stem
            for error, (played, failure) in zip(report["errors"], tally.failures.values(), strict=True):
                if failure.history is not None:
                    game = played_on(tally.match.start(played.number), failure.history)
                    error["save"] = str(save_game(game, folder, name, tally.match, played.number))

    def play(self, match: Match, games: int, workers: Workers, watch: Watcher | None) -> Json:
        tally, start = Tally(match), time.perf_counter()

        def count(played: Played) -> None:
            tally.add(played)
            if watch:
                watch(match, played)

        self.stopped = workers.gather(functools.partial(_in_brief, match), games, count)
        report = tally.report() | {"seconds": round(time.perf_counter() - start, 3), "interrupted": bool(self.stopped)}
        self.runs.append((tally, report))
        return report


def _in_brief(match: Match, number: int) -> Played:
    return play(match, number)[0]


def simulate(
    matches: Sequence[Match],
    games: int,
    workers: Workers | None = None,
    against: Program | None = None,
    watch: Watcher | None = None,
) -> Study:
    """Play games 1 to `games` of each match, and of the same match in the older version `against`."""
    study, workers = Study(), workers or Workers()
    reports: list[Json] = []
    for match in matches:
        report = study.play(match, games, workers, watch)
        if against and not study.stopped:
            report["against"] = study.play(older(match, against), games, workers, watch)
        baseline = report.get("against") if against else next(iter(reports), None)
        if baseline and baseline["games"] and report["games"]:
            report["comparison"] = compare(baseline, report)
        reports.append(report)
        if study.stopped:
            break
    study.report = reports[0] if len(matches) == 1 else _totals(reports) | {"sweep": reports}
    study.report["interrupted"] = bool(study.stopped)
    return study


def older(match: Match, program: Program) -> Match:
    """The same match in another version, which may lack options that were added since."""
    known = {option["name"].casefold() for option in program.describe()["options"]}
    options = {name: value for name, value in match.options.items() if name.casefold() in known}
    return attrs.evolve(match, program=program, options=options)


def save_game(game: Game, folder: Path, stem: str, match: Match, number: int) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{stem}-seed{match.seed}-game{number}.json"
    write_atomically(path, game.save())
    return path


def _totals(reports: list[Json]) -> Json:
    totals = {key: reports[0][key] for key in ("title", "seed", "bots")}
    totals |= {key: sum(run[key] for run in reports) for key in ("games", "decisions", "seconds", "unfinished")}
    for key in ("endings", "wins"):
        counts = sum((Counter(run[key]) for run in reports), Counter[str]())
        totals[key] = {name: counts[name] for name in reports[0][key]}
    return totals
