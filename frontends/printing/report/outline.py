"""What a simulation's report says, in order and in words. Text and HTML both lay this out."""

from collections.abc import Iterator, Mapping, Sequence

import attrs

from scnc.frontends.shell import command_line
from scnc.playtest.simulation.comparison import headline_rates
from scnc.playtest.simulation.games import MAX_DECISIONS
from scnc.runtime.records import Json


@attrs.frozen
class Rates:
    """Rows of a name, a rate with its interval, and a remark."""

    rows: Sequence[tuple[str, Json, str]]
    caption: str = ""


@attrs.frozen
class ReportTable:
    heading: Sequence[str]
    rows: Sequence[Sequence[str]]


@attrs.frozen
class Histogram:
    unit: str
    bins: Sequence[Json]


@attrs.frozen
class Heat:
    title: str
    unit: str
    counts: Mapping[str, int]


@attrs.frozen
class Command:
    line: str


Block = str | Rates | ReportTable | Histogram | Heat | Command


@attrs.frozen
class Section:
    """Level 1 opens one run among several."""

    title: str
    blocks: Sequence[Block]
    level: int = 2


def figure_columns(table: ReportTable) -> list[int]:
    """The columns that hold only numbers, which line up on the right."""
    columns = enumerate(zip(*table.rows, strict=True))
    return [place for place, cells in columns if place and all(cell[:1] in tuple("+-0123456789") for cell in cells)]


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


def interval(rate: Json) -> str:
    return f"{100 * rate['low']:.1f} to {percent(rate['high'])}"


def setting(run: Json) -> str:
    return ", ".join(f"{name}={value}" for name, value in run["options"].items())


def trigger_words(trigger: Json) -> str:
    return str(trigger["label"] or trigger["name"] or f"when {trigger['text']}")


def summary(report: Json) -> str:
    bots = report["bots"]
    seats = ", ".join(f"{bot} as {player}" for player, bot in bots.items())
    played = counted(report["games"], "campaign" if "chapters" in report else "game")
    if report["interrupted"]:
        played += " (stopped early)"
    parts = [
        played,
        f"seed {report['seed']}",
        seats if len(set(bots.values())) > 1 else f"all played by {next(iter(bots.values()), 'nobody')}",
        setting(report) if "options" in report else "",
        f"{counted(report['decisions'], 'decision')} in {report['seconds']:.1f} s",
    ]
    return "; ".join(filter(None, parts))


def sections(report: Json, command: Sequence[str]) -> Iterator[Section]:
    """`command` is how the scenario was named, as in ["scnc", "simulate", "ford.scn"]."""
    if "chapters" in report:
        yield from _campaign(report)
        return
    if "sweep" not in report:
        yield from _run(report, command)
        return
    yield _sweep(report["sweep"])
    for run in report["sweep"]:
        yield Section(setting(run), [], level=1)
        yield from _run(run, command)


def _campaign(report: Json) -> Iterator[Section]:
    if report["errors"]:
        failed = [f"{one['place']}: {one['message']} ({counted(one['games'], 'campaign')})" for one in report["errors"]]
        yield Section("Rules that failed", failed)
    wins = Rates([(player, rate, "") for player, rate in report["rates"]["wins"].items()])
    yield Section("Most points", [wins, *_won_by_nobody(report)])
    endings = [(*name.split("."), rate) for name, rate in report["rates"]["endings"].items()]
    for name, chapter in report["chapters"].items():
        blocks: list[Block] = [Rates([(ending, rate, "") for whose, ending, rate in endings if whose == name])]
        if chapter["abandoned"]:
            blocks.append(f"{counted(chapter['abandoned'], 'game')} had to be cut off.")
        yield Section(f"{name}, played {counted(chapter['played'], 'time')}", blocks)
    if bought := [[name, f"{count:,}"] for name, count in report["advantages"].items()]:
        yield Section("Advantages", [ReportTable(["", "Bought"], bought)])


def _won_by_nobody(run: Json) -> list[str]:
    words = {"draws": "drawn", "defeats": "lost by everyone", "unfinished": "unfinished", "failed": "failed"}
    rest = ", ".join(f"{run[key]:,} {what}" for key, what in words.items() if run.get(key))
    return [f"Won by nobody: {rest}."] if rest else []


def _sweep(runs: list[Json]) -> Section:
    rates = [headline_rates(run) for run in runs]
    blocks: list[Block] = []
    for name in dict.fromkeys(name for own in rates for name in own):
        rows = [(setting(run), own[name], "") for run, own in zip(runs, rates, strict=True) if name in own]
        if any(rate["count"] for _, rate, _ in rows):
            blocks.append(Rates(rows, name))
    return Section("The settings side by side", blocks)


def _run(run: Json, command: Sequence[str]) -> Iterator[Section]:
    if not run["games"]:
        yield Section("No game was finished", [])
        return
    if "comparison" in run:
        yield _comparison(run)
    for source, title in ((run, "Rules that failed"), (run.get("against"), "Rules that failed in the old version")):
        if source and source["errors"]:
            yield Section(title, [block for error in source["errors"] for block in _error(error)])
    yield _wins(run)
    if run["rates"]["order"]:
        yield _order(run)
    yield _endings(run)
    if run["length"]["decisions"]["of"]:
        yield _length(run)
    if run["unfinished"]:
        yield _stalls(run)
    yield _never(run)
    heats = [("moves", "Where moves ended", "moves"), ("losses", "Where pieces were lost", "pieces")]
    yield Section("On the board", [Heat(title, unit, run["heat"][key]) for key, title, unit in heats])
    yield _replay(run, command)


def _comparison(run: Json) -> Section:
    def shown(number: float, unit: str, sign: str = "") -> str:
        if unit != "rate":
            return f"{number:{sign}.1f}"
        return f"{100 * number:{sign}.1f}" if sign else percent(number)  # A change of a rate is in points.

    rows = []
    for entry in run["comparison"]["measures"]:
        old, new = (shown(entry[key], entry["unit"]) for key in ("old", "new"))
        change, low, high = (shown(entry[key], entry["unit"], "+") for key in ("change", "low", "high"))
        rows.append([entry["measure"], old, new, f"{change} ({low} to {high})", "real" if entry["real"] else ""])
    rates = [entry for entry in run["comparison"]["measures"] if entry["unit"] == "rate"]
    doubt = max((entry["high"] - entry["low"]) / 2 for entry in rates)
    verdict = (
        "The balance really changed."
        if run["comparison"]["changed"]
        else f"No change in the balance shows. One of under {100 * doubt:.0f} points could hide in so few games."
    )
    title, heading = (
        ("the old version", ["Old", "New"]) if "against" in run else ("the first setting", ["First", "This"])
    )
    return Section(f"Against {title}", [verdict, ReportTable(["", *heading, "Change", ""], rows)])


def _error(error: Json) -> Iterator[Block]:
    yield f"{error['place']}: {error['message']}"
    doing = f"{error['player']} does '{error['in_words']}'" if error["action"] else f"{error['player']} is to choose"
    moment = f"when {doing}" if error["player"] else "during set-up"
    yield f"It stopped {counted(error['games'], 'game')}. In game {error['game']} it fails {moment}."
    if error["save"]:
        yield Command(command_line(["scnc", "play", error["save"]]))


def _wins(run: Json) -> Section:
    rows = [
        (player, rate, f"{points['mean']:.2f} points a game" if points["most"] or points["least"] else "")
        for (player, rate), points in zip(run["rates"]["wins"].items(), run["points"].values(), strict=True)
    ]
    blocks: list[Block] = [Rates(rows), *_won_by_nobody(run)]
    if len(run["by_first_player"]) == 1 < len(run["wins"]):
        blocks.append(f"{next(iter(run['by_first_player']))} always went first.")
    return Section("Wins", blocks)


def _order(run: Json) -> Section:
    order = run["rates"]["order"]
    later = "Second player" if len(run["wins"]) == 2 else "A later player"
    rows = [("First player", order["first"], ""), (later, order["later"], "")]
    rows += [(f"{first}, going first", rates[first], "") for first, rates in run["by_first_player"].items()]
    blocks: list[Block] = [Rates(rows)]
    if "edge" in order:
        blocks.append(_advantage(order["edge"]))
    return Section("Going first", blocks)


def _advantage(edge: Json) -> str:
    if edge["low"] > 0.5:
        verdict = "Going first is a real advantage"
    elif edge["high"] < 0.5:
        verdict = "Going second is a real advantage"
    else:
        verdict = "No advantage shows"
    return f"{verdict}: the first player takes {percent(edge['rate'])} of the wins ({interval(edge)})."


def _games(numbers: Sequence[int]) -> str:
    if not numbers:
        return ""
    noun = "game" if len(numbers) == 1 else "games"
    return f"{noun} {', '.join(map(str, numbers))}"


def _endings(run: Json) -> Section:
    rows = [(name, rate, _games(run["examples"]["endings"][name])) for name, rate in run["rates"]["endings"].items()]
    blocks: list[Block] = [Rates([*rows, ("unfinished", run["rates"]["unfinished"], "")])]
    if (
        sum(rate["count"] for _, rate, _ in rows)
        > run["rates"]["unfinished"]["of"] - run["rates"]["unfinished"]["count"]
    ):
        blocks.append("Several endings held in some games, and such a game counts for each.")
    return Section("Endings", blocks)


def _length(run: Json) -> Section:
    keys = ("least", "tenth", "median", "ninetieth", "most")
    lengths = {"decisions": run["length"]["decisions"]}
    if run["length"]["turns"]["most"] > 1:
        lengths["game turns"] = run["length"]["turns"]
    rows = [[unit, *(f"{length[key]:,}" for key in keys), f"{length['mean']:,.1f}"] for unit, length in lengths.items()]
    examples = run["examples"]
    return Section(
        "Length of finished games",
        [
            ReportTable(["", "Least", "10%", "Median", "90%", "Most", "Mean"], rows),
            Histogram("decisions", run["length"]["decisions"]["histogram"]),
            f"The shortest is game {examples['shortest']}, and the longest game {examples['longest']}.",
        ],
    )


def _stalls(run: Json) -> Section:
    stalls, total = run["stalls"], run["unfinished"]
    doing = [
        [", ".join(entry["actions"]) or "nothing: everyone passes", f"{entry['games']:,}", _games(entry["examples"])]
        for entry in stalls["doing"]
    ]
    pieces = [
        [f"{entry['title']} at {entry['space']}", f"{entry['games']:,}", percent(entry["games"] / total)]
        for entry in stalls["pieces"]
        if entry["games"] * 2 >= total
    ]
    phases = ", ".join(f"{entry['phase']} ({entry['games']:,})" for entry in stalls["phases"] if entry["phase"])
    blocks: list[Block] = [
        f"{counted(total, 'game')} came to a standstill or reached {run['max_decisions']:,} decisions.",
        ReportTable(["Still being done", "Games", ""], doing),
    ]
    if pieces:
        blocks.append(ReportTable(["Usually left standing", "Games", "Share"], pieces))
    if phases:
        blocks.append(f"The phase when cut off: {phases}.")
    blocks.append(Heat("Where pieces were left standing", "games", run["heat"]["stalls"]))
    return Section("Unfinished games", blocks)


def _never(run: Json) -> Section:
    never = run["never"]
    blocks: list[Block] = [f"{key.title()}: {', '.join(never[key])}" for key in ("endings", "actions") if never[key]]
    blocks += [f"Trigger at {entry['file']}:{entry['line']}: {trigger_words(entry)}" for entry in never["triggers"]]
    if never["endings"] or never["triggers"]:
        blocks.append("`scnc explore` tries to reach an ending or a trigger that the bots did not.")
    return Section("Never seen", blocks or ["Every ending, action and trigger occurred."])


def _replay(run: Json, command: Sequence[str]) -> Section:
    bots = list(run["bots"].values())
    words = [*command, "--seed", str(run["seed"]), "--bots", ",".join(bots if len(set(bots)) > 1 else bots[:1])]
    words += [word for name, value in run["options"].items() for word in ("--set", f"{name}={value}")]
    if run["max_decisions"] != MAX_DECISIONS:
        words += ["--max-decisions", str(run["max_decisions"])]
    return Section("To save a game for replay, give its number", [Command(command_line([*words, "--game", "1"]))])
