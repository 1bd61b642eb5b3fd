"""A campaign's progress as text and JSON."""

from collections.abc import Collection

import attrs

from scnc.dsl.diagnostics import display_width, printable
from scnc.frontends.shell import command_line
from scnc.playtest.campaigns.progress import Progress, Purchase, Result
from scnc.runtime.records import Json, spoken


def status(progress: Progress, begun: Collection[str] = ()) -> Json:
    campaign, results, open_now = progress.campaign, progress.results, progress.open

    def chapter(name: str) -> Json:
        state = "begun" if name in begun else progress.state(name)
        known = campaign.chapters.get(name)
        return {
            "name": name,
            "label": known.label if known else "no longer in the campaign",
            "state": state,
            "unmet": progress.unmet(name) if state == "locked" else [],
            "result": attrs.asdict(results[name]) if name in results else None,
        }

    advantages = [
        attrs.asdict(one)
        | {"bought_by": [purchase.player for purchase in progress.purchases if purchase.advantage == one.name]}
        for one in campaign.advantages.values()
    ]
    return {
        "title": campaign.title,
        "over": not open_now,
        "leaders": list(progress.leaders),
        "earned": progress.earned,
        "unspent": progress.unspent,
        "carried": progress.carried,
        "chapters": [chapter(name) for name in {**campaign.chapters, **results}],
        "advantages": advantages,
    }


def _next_steps(shown: Json, record: str) -> list[str]:
    """Purchases come first, since a chapter that has begun takes none."""
    states = {chapter["name"]: chapter["state"] for chapter in shown["chapters"]}
    steps = [
        ["buy", record, player, one["name"]]
        for one in shown["advantages"]
        for player, points in shown["unspent"].items()
        if states[one["chapter"]] == "open" and points >= one["cost"] and player not in one["bought_by"]
    ]
    steps += [["play", record, name] for name, state in states.items() if state in ("open", "begun")]
    return ["  " + command_line(["scnc", "campaign", *step]) for step in steps]


def _result_text(result: Result) -> str:
    scores = "".join(f", {player} scored {points}" for player, points in result.points.items() if points)
    return f"{result.ending}: {' and '.join(result.winners) or 'nobody'} won{scores}"


def entry_text(entry: Result | Purchase) -> str:
    if isinstance(entry, Purchase):
        return printable(f"{entry.player} bought {entry.advantage} for {entry.cost}")
    return printable(f"{entry.chapter}, {_result_text(entry)}")


def status_text(shown: Json, record: str) -> str:
    lines = [shown["title"], ""]
    width = max(display_width(chapter["name"]) for chapter in shown["chapters"])
    for chapter in shown["chapters"]:
        padding = " " * (width - display_width(chapter["name"]))
        lines.append(f"  {chapter['state']:<7}{chapter['name']}{padding}  {chapter['label']}")
        details = [f"needs: {label}" for label in chapter["unmet"]]
        if result := chapter["result"]:
            details.append(_result_text(Result(**result)))
        lines += [f"{'':{width + 13}}{detail}" for detail in details]
    lines += ["", "Scenario Points"]
    lines += [
        f"  {player}: {points} earned, {shown['unspent'][player]} to spend"
        for player, points in shown["earned"].items()
    ]
    if shown["advantages"]:
        lines += ["", "Advantages"]
    for one in shown["advantages"]:
        buyers = f" (bought by {' and '.join(one['bought_by'])})" if one["bought_by"] else ""
        lines.append(f"  {one['name']}, {one['cost']} points, for {one['chapter']}: {one['label']}{buyers}")
    carried = [f"  {name}: {spoken(value)}" for name, value in shown["carried"].items() if value is not None]
    if carried:
        lines += ["", "Carried", *carried]
    if shown["over"]:
        verdict = (
            f"{shown['leaders'][0]} has" if len(shown["leaders"]) == 1 else f"{' and '.join(shown['leaders'])} share"
        )
        lines += ["", f"The campaign is over. {verdict} the most points."]
    else:
        lines += ["", "What you can do next", *_next_steps(shown, record)]
    return "\n".join(map(printable, lines))
