"""What `tune` found: as a file of advice, and for the terminal."""

import textwrap
from collections.abc import Iterator, Sequence

from scnc.dsl.diagnostics import printable
from scnc.dsl.formatter import format_source
from scnc.dsl.source import Source
from scnc.frontends.printing.report.blocks import (
    Block,
    Caution,
    Command,
    Rates,
    ReportTable,
    Section,
    counted,
    interval,
    percent,
    share,
)
from scnc.frontends.printing.report.progress import duration
from scnc.frontends.printing.report.text import laid_out
from scnc.frontends.shell import command_line
from scnc.playtest.bots.terms import TERMS, USUAL
from scnc.playtest.simulation.games import MAX_DECISIONS
from scnc.runtime.records import Json

_VERDICTS = {
    "stronger": "The tuned bot is stronger.",
    "weaker": "The tuned bot is WEAKER than the untuned. Do not use this advice.",
    "not shown": "The tuned bot did NOT prove stronger.",
}


def verdict(report: Json) -> str:
    if (proof := report["proof"]) is None:
        return "These weights were not tested, so they may be no better than the untuned ones."
    wins, games = proof["wins"], counted(proof["games"], "fresh game")
    if not wins["of"]:
        return f"{_VERDICTS['not shown']} None of {games} told the two apart."
    rest = proof["games"] - wins["of"]
    return (
        f"{_VERDICTS[proof['verdict']]} It won {share(wins)} fresh games against the untuned: "
        f"{percent(wins['rate'])} ({interval(wins)}), where an equal would win {100 * proof['even']:.0f}%."
        + (f" Another {rest:,} did not tell them apart." if rest else "")
    )


def _again(report: Json, command: Sequence[str]) -> str:
    words = [*command, "--seed", str(report["seed"]), "--games", str(report["games"])]
    words += ["--proof-games", str(report["proof"]["games"] if report["proof"] else 0)]
    words += [word for name, value in report["options"].items() for word in ("--set", f"{name}={value}")]
    if report["max_decisions"] != MAX_DECISIONS:
        words += ["--max-decisions", str(report["max_decisions"])]
    return command_line(words)


def advice_file(report: Json, command: Sequence[str]) -> str:
    about = (
        f"Learnt from {counted(report['games'], 'game')} of {report['title']}. {verdict(report)} Each line changes how "
        f"much a bot minds one thing, from the usual {USUAL}. You may edit them."
    )
    comments = [*textwrap.wrap(printable(about), 110), "", f"  {printable(_again(report, command))}"]
    lines = ["scn 1", 'rules "Tuned advice"', "", *(f"# {line}".rstrip() for line in comments), "", *_advice(report)]
    return format_source(Source("advice", "\n".join(lines) + "\n"))


def _advice(report: Json) -> Iterator[str]:
    """These add to any lines that the scenario has. A file cannot name the players of a scenario that uses it."""
    for term in TERMS:
        changes = [own[term.name] - report["start"][player][term.name] for player, own in report["weights"].items()]
        if len(set(changes)) == 1:
            yield term.line(USUAL + changes[0])
            continue
        for seat, (player, change) in enumerate(zip(report["weights"], changes, strict=True), 1):
            yield f"{term.line(USUAL + change, f'player == players[{seat}]')}  # {player}"


def tuning_text(report: Json, command: Sequence[str], use: str | None) -> str:
    """`use` is the line by which the scenario can use the advice. None if it does already."""
    summary = f"Learnt from {counted(report['games'], 'game')}; seed {report['seed']}; "
    summary += f"{duration(report['seconds'])} of processor time{' (stopped early)' if report['interrupted'] else ''}"
    return laid_out([report["title"], summary], _sections(report, command, use))


def _sections(report: Json, command: Sequence[str], use: str | None) -> Iterator[Section]:
    weights, proof = report["weights"], report["proof"]
    rows = [
        [term.name, *(str(own[term.name]) for own in weights.values()), term.meaning]
        for term in TERMS
        if any(own[term.name] != report["start"][player][term.name] for player, own in weights.items())
    ]
    changed: Block = ReportTable(["", *weights, ""], rows) if rows else "None."
    yield Section(f"Weights that changed (the usual is {USUAL})", [changed])
    blocks: list[Block] = [verdict(report)]
    if proof and len(weights) > 1:
        blocks.append(Rates([(f"{player}, tuned", rate, "") for player, rate in proof["seats"].items()]))
    if proof and proof["verdict"] == "not shown":
        blocks.append("More --games may find better weights, and more --proof-games may show a small gain.")
    if report["failed"]:
        blocks.append(Caution(f"A rule failed in {counted(report['failed'], 'game')}. `scnc simulate` shows where."))
    yield Section("Proof", blocks)
    yield Section("To learn the same again", [Command(_again(report, command))])
    if use is None:
        yield Section("The scenario uses this advice already", [])
    elif not proof or proof["verdict"] != "weaker":
        yield Section("To have the bots follow this advice, add to the scenario", [Command(use)])
