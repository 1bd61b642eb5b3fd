"""The report of `scnc explore`, for the terminal."""

from collections.abc import Iterator

from scnc.dsl.diagnostics import either, printable
from scnc.frontends.printing.report.blocks import counted
from scnc.frontends.printing.report.text import aligned
from scnc.frontends.shell import command_line
from scnc.runtime.records import Json

_LONGEST_PLAY_SHOWN = 12
_PROOFS = {
    "rules": "What is impossible was proved so: `scnc check` says why.",
    "start": "What is impossible was proved so, from the set-up that these options give.",
    "search": "Every position was tried, so with these options nothing else can happen.",
}


def exploration_text(report: Json) -> str:
    effort = f"Seed {report['seed']}; {counted(report['actions_tried'], 'action')} tried in {report['seconds']:.1f} s"
    if report["interrupted"]:
        effort += ", then stopped"
    lines = [printable(report["title"]), effort]
    for title, rows in (
        ("Endings", [_row(entry["name"], entry) for entry in report["endings"]]),
        ("Triggers", [_row(f"{one['file']}:{one['line']} when {one['text']}", one) for one in report["triggers"]]),
    ):
        if rows:
            lines += ["", title, *(f"  {line}" for line in aligned(rows, (1,)))]
    lines += ["", "Dead ends" if report["dead_ends"] else "No dead end was met."]
    for end in report["dead_ends"]:
        problem = f"{end['place']}: {end['message']}" if end["place"] else end["message"]
        lines += map(printable, (f"  {problem}", *_how_it_was_met(end)))
    if late := report["too_late"]:
        lines += map(printable, ("A game can be past winning before the clock ends it:", *_how_it_was_met(late)))
    lines += map(printable, _advice([*report["endings"], *report["triggers"]]))
    return "\n".join(lines) + "\n"


def _row(words: str, goal: Json) -> list[str]:
    length = "" if goal["length"] is None else counted(goal["length"], "action")
    return ["switched off" if goal["switched_off"] else goal["status"], length, words, goal["save"] or ""]


def _how_it_was_met(end: Json) -> Iterator[str]:
    moment = "in set-up" if end["length"] is None else f"after {counted(end['length'], 'action')}"
    if not end["action"]:
        yield f"    Met {moment}."
    elif end["kind"] == "failure":
        yield f"    Met {moment}, when {end['player']} does '{end['in_words']}'."
    else:
        yield f"    Met {moment}. It is spoilt when {end['player']} does '{end['in_words']}'."
    if 1 < len(end["play"]) <= _LONGEST_PLAY_SHOWN:
        yield from (f"      {step['player']}: {step['in_words']}" for step in end["play"])
    if end["save"]:
        yield f"    {command_line(['scnc', 'replay', end['save']])}"


def _advice(goals: list[Json]) -> Iterator[str]:
    missed = [goal for goal in goals if goal["status"] != "found"]
    yield from (words for proof, words in _PROOFS.items() if any(goal["proof"] == proof for goal in missed))
    if any(goal["status"] == "not found" and not goal["switched_off"] for goal in missed):
        yield "What was not found may still be possible. Try more --seconds or --work, or another --seed."
    if options := {name: None for goal in missed if goal["proof"] != "rules" for name in goal["options"]}:
        yield f"It may need another value of {either(list(options))}: try --set."
