"""Reports for a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator

from scnc.dsl.diagnostics import printable
from scnc.frontends.printing.report.outline import setting
from scnc.playtest.simulation.games import Match, Played
from scnc.runtime.records import Json

_HEADING = ("version", "options", "seed", "bots", "measure", "name", "count", "of", "value", "low", "high")


def _cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def csv_line(cells: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(map(_cell, cells))
    return line.getvalue()


def summary_csv(report: Json) -> str:
    lines = [csv_line(_HEADING)]
    for new in report.get("sweep", [report]):
        for version, run in (("new", new), ("old", new.get("against"))):
            if run:
                start = (version, setting(run), run["seed"], ",".join(run["bots"].values()))
                lines += [csv_line((*start, *row, *[""] * (7 - len(row)))) for row in _measures(run)]
    if (even := report.get("even")) and even["matters"]:
        start = ("new", "", report["seed"], ",".join(report["bots"].values()))
        lines.append(csv_line((*start, "nearest to even", even["option"], "", "", even["value"], "", "")))
    return "".join(lines)


def _figures(rate: Json | None) -> tuple[object, ...]:
    return tuple(rate[key] for key in ("count", "of", "rate", "low", "high")) if rate else ()


def _measures(run: Json) -> Iterator[tuple[object, ...]]:
    rates, games = run["rates"], run["games"]
    groups = {"wins": rates["wins"], "order": rates["order"], "ending": rates["endings"]}
    groups |= {f"wins when {first} is first": wins for first, wins in run["by_first_player"].items()}
    for measure, group in (groups | {"unfinished": {"": rates["unfinished"]}}).items():
        for name, rate in group.items():
            yield (measure, name, *_figures(rate))
    for measure in ("points", "length"):
        yield from ((f"mean {measure}", name, "", entry["of"], entry["mean"]) for name, entry in run[measure].items())
    yield from (("action", name, count) for name, count in run["actions"].items())
    yield from (("trigger", f"{entry['file']}:{entry['line']}", entry["games"], games) for entry in run["triggers"])
    yield from (("error", f"{error['place']}: {error['message']}", error["games"], games) for error in run["errors"])
    for entry in run.get("comparison", {}).get("measures", ()):
        yield ("change", entry["measure"], "", "", entry["change"], entry["low"], entry["high"])
    yield from _trust(run)
    yield from _findings(run)


def _trust(run: Json) -> Iterator[tuple[object, ...]]:
    yield from ((f"aimless: {entry['sign']}", entry["player"], *_figures(entry["rate"])) for entry in run["aimless"])
    checks = run.get("checks", {})
    for player, seat in checks.get("random", {}).get("seats", {}).items():
        yield ("wins against random", player, *_figures(seat["bot"]))
        yield ("wins with all at random", player, *_figures(seat["random"]))
    for player, rate in checks.get("stronger", {}).get("wins", {}).items():
        yield ("wins with the stronger bot", player, *_figures(rate))


def _findings(run: Json) -> Iterator[tuple[object, ...]]:
    for key, measure in (("cards", "never played"), ("units", "never used"), ("only_moved", "only moved")):
        for entry in run["never"][key]:
            yield (measure, " ".join(filter(None, (entry["owner"], entry["kind"]))), 0, entry["games"])
    for entry in run.get("rules", {}).get("idle", ()):
        yield ("rule changed nothing", f"{entry['file']}:{entry['line']}", 0, run["rules"]["games"])
    for entry in run["openings"]["decisive"]:
        going = f" when {entry['first']} is first" if entry["first"] else ""
        yield (f"opening{going}", f"{entry['player']}: {entry['opening']}", *_figures(entry["wins"]))
    if lead := run["lead"]:
        for part, rate in lead["final_by_percent"].items():
            yield (f"lead in {lead['measure']} is final", f"by {part}% of the game", *_figures(rate))


GAME_HEADING = (
    "version",
    "options",
    "game",
    "first",
    "result",
    "ending",
    "winners",
    "points",
    "decisions",
    "turns",
    "endings",
)


def game_row(version: str, match: Match, played: Played) -> tuple[object, ...]:
    outcome = played.outcome
    if outcome:
        result: str = outcome.result
        ending, winners = outcome.ending, " ".join(outcome.winners)
        points = " ".join(f"{player}={points}" for player, points in outcome.points.items())
    else:
        result = "failed" if played.failure else "unfinished"
        ending = winners = points = ""
    start = (version, setting({"options": match.options}), played.number, played.first)
    return (
        *start,
        result,
        ending,
        winners,
        points,
        played.decisions,
        played.turns,
        " ".join(outcome.endings if outcome else ()),
    )
