"""What a simulation's report says, in order and in words. Text and HTML both lay this out."""

from collections.abc import Iterator, Sequence

from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.report import findings, trust
from scnc.frontends.printing.report.blocks import (
    Block,
    Command,
    Heat,
    Histogram,
    Rates,
    ReportTable,
    Section,
    changes,
    counted,
    interval,
    no_change,
    percent,
)
from scnc.frontends.shell import command_line
from scnc.playtest.simulation.comparison import headline_rates
from scnc.playtest.simulation.findings.shelf import is_on_the_shelf
from scnc.playtest.simulation.games import MAX_DECISIONS
from scnc.runtime.records import Json

_ONLY_THE_SHELF = (
    "{} some details of the shelf's rule sets, for settings that are off or cases that did not arise. "
    "Those need nothing from you."
)


def setting(run: Json) -> str:
    return ", ".join(f"{name}={value}" for name, value in run["options"].items())


def trigger_words(trigger: Json) -> str:
    return str(trigger["label"] or trigger["name"] or f"when {trigger['text']}")


def summary(report: Json) -> str:
    bots = {player: f"the {bot} bot" for player, bot in report["bots"].items()}
    seats = ", ".join(f"{bot} as {player}" for player, bot in bots.items())
    played = counted(report["games"], "campaign" if "chapters" in report else "game")
    if report["interrupted"]:
        played += " (stopped early)"
    parts = [
        played,
        seats if len(set(bots.values())) > 1 else f"all played by {next(iter(bots.values()), 'nobody')}",
        setting(report) if "options" in report else "",
        "first choices made at random" if report.get("random_openings") else "",
        f"{counted(report['decisions'], 'decision')} in {report['seconds']:.1f} s",
    ]
    return "; ".join(filter(None, parts))


def legend(report: Json) -> str:
    """What the rates are rates of."""
    unit = "campaigns" if "chapters" in report else "games"
    return f"A rate is a share of the {unit} counted beside it, as these bots play them. A range is its 95% interval."


def luck(report: Json) -> str:
    return f"All luck comes from one number, the seed, here {report['seed']}. The same playtest gives the same games."


def sections(report: Json, command: Sequence[str]) -> Iterator[Section]:
    """`command` is how the scenario was named, as in ["scnc", "simulate", "ford.scn"]. If it is empty, the
    report advises no command or flag.
    """
    if "chapters" in report:
        yield from _campaign(report)
        return
    if "sweep" not in report:
        yield from _run(report, command)
        return
    if report["even"]:
        yield findings.evenness(report["even"], report["sweep"])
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
        blocks: list[Block] = [Rates([(spaced(ending), rate, "") for whose, ending, rate in endings if whose == name])]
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
    yield from trust.sections(run, in_terminal=bool(command))
    yield _wins(run)
    if run["rates"]["order"]:
        yield _order(run)
    yield _endings(run)
    yield from findings.openings(run, in_terminal=bool(command))
    if run["lead"]:
        yield findings.lead(run)
    if run["length"]["decisions"]["of"]:
        yield _length(run)
    if run["unfinished"]:
        yield _stalls(run)
    yield _never(run, command)
    if "rules" in run:
        yield findings.idle_rules(run["rules"])
    heats = [("moves", "Where moves ended", "moves"), ("losses", "Where pieces were lost", "pieces")]
    yield Section("On the board", [Heat(title, unit, run["heat"][key]) for key, title, unit in heats])
    if command:
        yield _replay(run, command)


def _comparison(run: Json) -> Section:
    comparison = run["comparison"]
    verdict = "The balance really changed." if comparison["changed"] else no_change(comparison)
    title, heading = (
        ("the old version", ("Old", "New")) if "against" in run else ("the first setting", ("First", "This"))
    )
    return Section(f"Against {title}", [verdict, *changes(comparison, heading)])


def _error(error: Json) -> Iterator[Block]:
    yield f"{error['place']}: {error['message']}"
    doing = f"{error['player']} does '{error['in_words']}'" if error["action"] else f"{error['player']} is to choose"
    moment = f"when {doing}" if error["player"] else "during set-up"
    yield f"It stopped {counted(error['games'], 'game')}. In game {error['game']} it fails {moment}."
    if error["save"]:
        yield Command(command_line(["scnc", "play", error["save"]]))


def _mean_score(run: Json, player: str) -> str:
    """A scenario's own `score` may count more than the points that were awarded, such as the objectives held."""
    if score := run["scores"].get(player):
        return f"mean score {score['mean']:,.1f}"
    points = run["points"][player]
    return f"{points['mean']:.2f} points awarded a game" if points["most"] or points["least"] else ""


def _wins(run: Json) -> Section:
    rows = [(player, rate, _mean_score(run, player)) for player, rate in run["rates"]["wins"].items()]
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
        blocks += _advantage(order)
    return Section("Going first", blocks)


def _advantage(order: Json) -> Iterator[str]:
    """`edge` is of other games than `first`, or weighs them otherwise. It is given only where that tells."""
    edge, first = order["edge"], order["first"]
    verdict = _verdict(edge)
    if edge["of"] == first["of"] and verdict == _verdict(first):
        yield f"{verdict}."
        return
    yield f"{verdict}: the first player takes {percent(edge['rate'])} of the wins ({interval(edge)})."
    yield f"That counts only the {counted(edge['of'], 'game')} that somebody won, and weighs both sides' starts alike."


def _verdict(first: Json) -> str:
    if first["low"] > 0.5:
        return "Going first is a real advantage"
    if first["high"] < 0.5:
        return "Going second is a real advantage"
    return "No advantage shows"


def _games(numbers: Sequence[int]) -> str:
    if not numbers:
        return ""
    noun = "game" if len(numbers) == 1 else "games"
    return f"{noun} {', '.join(map(str, numbers))}"


def _endings(run: Json) -> Section:
    examples = run["examples"]["endings"]
    rows = [(spaced(name), rate, _games(examples[name])) for name, rate in run["rates"]["endings"].items()]
    glosses = {spaced(name): label for name, label in run["ending_labels"].items() if label}
    blocks: list[Block] = [Rates([*rows, ("Unfinished", run["rates"]["unfinished"], "")], glosses=glosses)]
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


def _never(run: Json, command: Sequence[str]) -> Section:
    """The shelf's endings and actions tell how the game was played. Its questions and triggers are only machinery."""
    never = run["never"]
    actions = [name for name in never["actions"] if name not in never["shelf_questions"]]
    triggers = [entry for entry in never["triggers"] if not is_on_the_shelf(entry["file"])]
    blocks: list[Block] = [
        f"{noun.title()} {spaced(name)}: {run[f'{noun}_labels'][name] or ''}".removesuffix(": ")
        for noun, names in (("ending", never["endings"]), ("action", actions))
        for name in names
    ]
    blocks += [f"Rule at {entry['file']}:{entry['line']}: {trigger_words(entry)}" for entry in triggers]
    blocks += findings.unused(never)
    if command and (never["endings"] or triggers):
        blocks.append("`scnc explore` tries to reach an ending or a trigger that the bots did not.")
    if never["shelf_questions"] or triggers != never["triggers"]:
        blocks.append(_ONLY_THE_SHELF.format("Otherwise, only" if blocks else "Only"))
    return Section("Never seen", blocks or ["Every ending, action and trigger occurred."])


def _replay(run: Json, command: Sequence[str]) -> Section:
    bots = list(run["bots"].values())
    words = [*command, "--seed", str(run["seed"]), "--bots", ",".join(bots if len(set(bots)) > 1 else bots[:1])]
    words += [word for name, value in run["options"].items() for word in ("--set", f"{name}={value}")]
    if run["max_decisions"] != MAX_DECISIONS:
        words += ["--max-decisions", str(run["max_decisions"])]
    if run["random_openings"]:
        words.append("--random-openings")
    return Section("To save a game for replay, give its number", [Command(command_line([*words, "--game", "1"]))])
