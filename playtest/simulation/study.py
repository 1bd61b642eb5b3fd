"""Runs a match to a report, sweeps options, and compares two versions of a scenario."""

import itertools
import math
import re
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import attrs

from scnc.playtest.bots import BotError
from scnc.playtest.simulation.estimates import mean_change, rate_change, z_score
from scnc.playtest.simulation.games import Match, Played, before_failure
from scnc.playtest.simulation.tally import Tally
from scnc.playtest.simulation.workers import Workers, WorkersLost
from scnc.runtime.files import write_atomically
from scnc.runtime.records import Json

MOST_SETTINGS = 200
# With fewer games, an average's error is itself too uncertain to judge a change by.
_GAMES_FOR_AN_AVERAGE = 20


@attrs.frozen
class Run:
    """A match's games so far. `stopped` is what cut them short: KeyboardInterrupt, WorkersLost or BotError."""

    tally: Tally
    report: Json
    stopped: BaseException | None

    def save_failures(self, folder: Path, stem: str) -> None:
        """Write the game as it stood before each RuleError, and name the file in the report."""
        for error, (game, failure) in zip(self.report["errors"], self.tally.failures.values(), strict=True):
            if failure.history is not None:
                folder.mkdir(parents=True, exist_ok=True)
                path = folder / f"{stem}-seed{self.tally.match.seed}-game{game.number}.json"
                write_atomically(path, before_failure(self.tally.match, game.number, failure.history).save())
                error["save"] = str(path)


def simulate(
    match: Match, games: int, workers: Workers | None = None, each: Callable[[Played], None] | None = None
) -> Run:
    """Play games 1 to `games`. They are counted in order, so a run that is cut short equals a shorter run."""
    tally, start = Tally(match), time.perf_counter()
    stopped: BaseException | None = None
    try:
        for played in (workers or Workers()).games(match, games):
            tally.add(played)
            if each:
                each(played)
    except (KeyboardInterrupt, WorkersLost, BotError) as reason:
        stopped = reason
    timing = {"seconds": round(time.perf_counter() - start, 3), "interrupted": stopped is not None}
    return Run(tally, tally.report() | timing, stopped)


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


def headline_rates(report: Json) -> dict[str, Json]:
    """The rates by which a scenario's balance is judged, by name."""
    rates = report["rates"]
    order = {"first": "The first player wins", "later": "A later player wins"}
    return {
        **{f"{player} wins": entry for player, entry in rates["wins"].items()},
        **{order[who]: entry for who, entry in rates["order"].items()},
        **{f"Ending {name}": entry for name, entry in rates["endings"].items()},
        "Unfinished": rates["unfinished"],
    }


def compare(old: Json, new: Json) -> Json:
    """What changed between two reports by more than chance explains. All the intervals hold together at 95%."""
    before, after = headline_rates(old), headline_rates(new)
    for mine, other, games in ((before, after, old["games"]), (after, before, new["games"])):
        mine |= {name: {"count": 0, "of": games, "rate": 0.0} for name in other if name not in mine}
    lengths = old["length"]["decisions"], new["length"]["decisions"]
    z = z_score(len(after) + 1)
    rows = [
        (name, "rate", before[name]["rate"], entry["rate"], *rate_change(before[name], entry, z))
        for name, entry in after.items()
    ]
    if min(length["of"] for length in lengths) >= _GAMES_FOR_AN_AVERAGE:
        rows.append(("Decisions a game", "mean", *(length["mean"] for length in lengths), *mean_change(*lengths, z)))
    measures = [
        {"measure": name, "unit": unit, "real": low > 0 or high < 0}
        | {"old": was, "new": now, "change": round(change, 4), "low": round(low, 4), "high": round(high, 4)}
        for name, unit, was, now, change, low, high in rows
    ]
    return {"changed": any(entry["real"] for entry in measures if entry["unit"] == "rate"), "measures": measures}
