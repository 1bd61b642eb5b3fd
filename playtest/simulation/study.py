"""Runs matches to a report: one, or one for each setting of a sweep, perhaps beside an older version."""

import functools
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import attrs

from scnc.compiler.tools.ablation import Switchable
from scnc.playtest.replaying import played_on
from scnc.playtest.simulation.bot_checks import BotChecks
from scnc.playtest.simulation.comparison import compare
from scnc.playtest.simulation.findings.evenness import OptionRange, nearest_to_even
from scnc.playtest.simulation.games import Match, Played, play
from scnc.playtest.simulation.idle_rules import still_idle
from scnc.playtest.simulation.precision import games_needed, next_look, widest_margin
from scnc.playtest.simulation.tally import Tally
from scnc.playtest.simulation.workers import Workers
from scnc.runtime import Game, Program
from scnc.runtime.records import Json
from scnc.runtime.stored.files import write_atomically

_GAMES_QUESTIONED = 40


@attrs.frozen
class Plan:
    """What `simulate` is asked to find out."""

    matches: Sequence[Match]
    games: int  # For each match. With a `margin`, the most.
    margin: float | None = None  # Stop once each rate is known to within this share.
    against: Program | None = None
    checks: BotChecks | None = None
    rules: Switchable | None = None  # Find those that change nothing.
    check_games: int = 40  # For each match of those two checks, which are made of the first setting only.
    even: OptionRange | None = None  # Where to look for the value that makes the one match even.

    def settings_foreseen(self) -> int:
        return len(self.even.first_values()) if self.even else len(self.matches)

    def games_foreseen(self) -> int:
        games = self.games * self.settings_foreseen() * (2 if self.against else 1)
        if self.checks:
            games += self.check_games * len(list(self.checks.matches(self.matches[0])))
        if self.rules:
            games += self.check_games
        return games


class Watcher:
    """Hears of the games as they are counted. This one does nothing about it."""

    def expect(self, more: int) -> None:
        """There will be so many more games than was thought, or fewer."""

    def advance(self) -> None:
        """A game has been played."""

    def played(self, match: Match, played: Played) -> None:
        """A game of the report has been played."""
        self.advance()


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


class _Runner:
    def __init__(self, plan: Plan, workers: Workers, watcher: Watcher) -> None:
        self.plan, self.workers, self.watcher, self.study = plan, workers, watcher, Study()

    def setting(self, match: Match, first: Json | None) -> Json:
        """The report on one setting, with all that it is compared with."""
        plan, study = self.plan, self.study
        report = self._measured(match)
        if plan.against and not study.stopped:
            report["against"] = self._measured(older(match, plan.against))
        baseline = report.get("against") if plan.against else first
        if baseline and baseline["games"] and report["games"]:
            report["comparison"] = compare(baseline, report)
        if plan.checks and not first and not study.stopped:
            report["checks"] = plan.checks.run(match, report, self._on_the_side)
        if plan.rules and not first and not study.stopped:
            report |= self._idle_rules(match, plan.rules)
        return report

    def _measured(self, match: Match) -> Json:
        plan, tally, start = self.plan, Tally(match), time.perf_counter()
        job, expected = functools.partial(_in_brief, match, True), plan.games

        def count(played: Played) -> None:
            tally.add(played)
            self.watcher.played(match, played)

        while not self.study.stopped:
            needed = min(plan.games, games_needed(tally.report(), plan.margin)) if plan.margin else plan.games
            self.watcher.expect(max(needed, tally.games) - expected)
            expected = max(needed, tally.games)
            if tally.games >= needed:
                break
            more = (next_look(tally.games, needed) if plan.margin else needed) - tally.games
            self.study.stopped = self.workers.gather(job, more, count, tally.games + 1)
        report = tally.report()
        report |= {"seconds": round(time.perf_counter() - start, 3), "interrupted": bool(self.study.stopped)}
        if plan.margin:
            reached = bool(tally.games) and games_needed(report, plan.margin) <= tally.games
            report["margin"] = {"asked": plan.margin, "widest": round(widest_margin(report), 4), "reached": reached}
        self.study.runs.append((tally, report))
        return report

    def _on_the_side(self, match: Match) -> Json | None:
        """Games that check the report, and are no part of it."""
        tally = Tally(match)

        def count(played: Played) -> None:
            tally.add(played)
            self.watcher.advance()

        self.study.stopped = self.workers.gather(
            functools.partial(_in_brief, match, False), self.plan.check_games, count
        )
        return None if self.study.stopped else tally.report()

    def _idle_rules(self, match: Match, switchable: Switchable) -> Json:
        """Most rules show their effect in the first games, so the rounds start small."""
        games, played, idle = self.plan.check_games, 0, set(range(1, len(switchable.rules) + 1))

        def count(unchanged: set[int]) -> None:
            idle.intersection_update(unchanged)
            self.watcher.advance()

        while idle and played < games:
            more = min(games - played, max(self.workers.count, played))
            job = functools.partial(still_idle, match, switchable.program, sorted(idle))
            self.study.stopped = self.workers.gather(job, more, count, played + 1)
            if self.study.stopped:
                return {}
            played += more
        self.watcher.expect(played - games)
        rules = [switchable.rules[number - 1] for number in sorted(idle)]
        rules = [{**rule, "label": match.program.fill(rule["label"], match.options)} for rule in rules]
        return {"rules": {"games": games, "tried": len(switchable.rules), "idle": rules}}


def _in_brief(match: Match, sketched: bool, number: int) -> Played:
    return play(match, number, sketched, questioned=number <= _GAMES_QUESTIONED)[0]


def simulate(matches: Sequence[Match], games: int, workers: Workers | None = None) -> Study:
    """Play games 1 to `games` of each match."""
    return carry_out(Plan(matches, games), workers or Workers(), Watcher())


def carry_out(plan: Plan, workers: Workers, watcher: Watcher) -> Study:
    runner = _Runner(plan, workers, watcher)
    study = runner.study
    reports: list[Json] = []
    watcher.expect(plan.games_foreseen())
    for match in _matches(plan, reports, watcher):
        reports.append(runner.setting(match, next(iter(reports), None)))
        if study.stopped:
            break
    if even := plan.even:
        reports.sort(key=lambda report: int(report["options"][even.option]))
    study.report = reports[0]
    if len(plan.matches) > 1 or plan.even:
        study.report = _totals(reports) | {"sweep": reports, "even": nearest_to_even(reports)}
    study.report["interrupted"] = bool(study.stopped)
    return study


def _matches(plan: Plan, reports: list[Json], watcher: Watcher) -> Iterator[Match]:
    """The search for an even game chooses each from the reports so far."""
    if plan.even is None:
        yield from plan.matches
        return
    (match,) = plan.matches
    tried: dict[int, Json] = {}
    for value in plan.even.values_to_try(tried):
        if len(tried) >= plan.settings_foreseen():
            watcher.expect(plan.games)
        yield attrs.evolve(match, options={**match.options, plan.even.option: str(value)})
        tried[value] = reports[-1]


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
