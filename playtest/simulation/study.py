"""Runs matches to a report: one, or one for each setting of a sweep, perhaps beside an older version."""

import itertools
import math
import re
import signal
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import attrs

from scnc.playtest.bots import BotError
from scnc.playtest.simulation.comparison import compare
from scnc.playtest.simulation.games import Match, Played, before_failure
from scnc.playtest.simulation.tally import Tally
from scnc.playtest.simulation.workers import Workers, WorkersLost
from scnc.runtime import Game, Program
from scnc.runtime.files import write_atomically
from scnc.runtime.records import Json

MOST_SETTINGS = 200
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
                    game = before_failure(tally.match, played.number, failure.history)
                    error["save"] = str(save_game(game, folder, name, tally.match, played.number))

    def play(self, match: Match, games: int, workers: Workers, watch: Watcher | None) -> Json:
        """Games are counted in order, so a run that is cut short equals a shorter run."""
        tally, start = Tally(match), time.perf_counter()
        try:
            for played in workers.games(match, games):
                with _uninterrupted():
                    tally.add(played)
                    if watch:
                        watch(match, played)
        except (KeyboardInterrupt, WorkersLost, BotError) as reason:
            self.stopped = reason
        report = tally.report() | {"seconds": round(time.perf_counter() - start, 3), "interrupted": bool(self.stopped)}
        self.runs.append((tally, report))
        return report


def simulate(
    matches: Match | Sequence[Match],
    games: int,
    workers: Workers | None = None,
    against: Program | None = None,
    watch: Watcher | None = None,
) -> Study:
    """Play games 1 to `games` of each match, and of the same match in the older version `against`."""
    study, workers, reports = Study(), workers or Workers(), list[Json]()
    matches = [matches] if isinstance(matches, Match) else matches
    for match in matches:
        report = study.play(match, games, workers, watch)
        if against and not study.stopped:
            report["against"] = study.play(older(match, against), games, workers, watch)
        baseline = report.get("against") if against else reports[0] if reports else None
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


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ctrl-C waits for the end of the block, so that no game is half counted."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    pressed: list[int] = []
    before = signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
    if pressed:
        signal.raise_signal(signal.SIGINT)


def sweep(settings: Mapping[str, str]) -> list[dict[str, str]]:
    """Every combination of values, where each option's are written `a,b,c` or `1..4`."""
    choices = [list(itertools.islice(_values(name, text), MOST_SETTINGS + 1)) for name, text in settings.items()]
    if math.prod(map(len, choices)) > MOST_SETTINGS:
        raise ValueError(f"A sweep may have at most {MOST_SETTINGS} combinations of values")
    return [dict(zip(settings, values, strict=True)) for values in itertools.product(*choices)]


def _values(name: str, text: str) -> Iterator[str]:
    for part in dict.fromkeys(part.strip() for part in text.split(",")):
        ends = re.fullmatch(r"(-?[0-9]{1,15})\.\.(-?[0-9]{1,15})", part)
        if ends and int(ends[1]) > int(ends[2]):
            raise ValueError(f"option {name}: write the smaller number first in {part}")
        yield from map(str, range(int(ends[1]), int(ends[2]) + 1)) if ends else (part,)
