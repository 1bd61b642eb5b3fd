"""What a report tells the designer beyond who wins, in words."""

from collections.abc import Iterator, Sequence

from scnc.frontends.printing.report.blocks import Block, Rates, Section, counted, percent, share
from scnc.runtime.records import Json

_UNUSED = {
    "cards": "Cards never played",
    "units": "Units that never moved, acted or were hit",
    "only_moved": "Units that moved, but never fought, took a place or did anything else",
}
_LEADS = {"score": "on score", "points": "on points", "places": "in places taken", "losses": "by fewer losses"}
_PARTS = {"25": "a quarter", "50": "half", "75": "three quarters"}


def unused(never: Json) -> Iterator[str]:
    for key, heading in _UNUSED.items():
        if names := [f"{one['owner']}'s {one['title']}" if one["owner"] else one["title"] for one in never[key]]:
            yield f"{heading}: {', '.join(names)}"


def idle_rules(rules: Json) -> Section:
    title, games = "Rules that changed nothing", counted(rules["games"], "game")
    if not rules["tried"]:
        return Section(
            title, ["The scenario's own files have no `modify`, `forbid`, `require` or `waive` to take out."]
        )
    if not rules["idle"]:
        return Section(
            title, [f"None, of {counted(rules['tried'], 'rule')}: without any one, some game went otherwise."]
        )
    lines = [f"{rule['file']}:{rule['line']}: {rule['label'] or 'a rule without a label'}" for rule in rules["idle"]]
    verdict = f"Of {counted(rules['tried'], 'rule')}, any one of these could go, and {games} would run as before:"
    return Section(title, [verdict, *lines])


def openings(run: Json, in_terminal: bool) -> Iterator[Section]:
    found, title = run["openings"], "First choices"
    blocks: list[Block] = []
    for entry in found["decisive"]:
        who = entry["player"]
        if len(run["by_first_player"]) > 1 and entry["first"]:
            who += ", going first," if entry["first"] == entry["player"] else f", when {entry['first']} goes first,"
        rows = [(entry["opening"], entry["wins"], ""), ("anything else", entry["otherwise"], "")]
        blocks.append(Rates(rows, f"{who} wins {'more' if entry['change'] > 0 else 'less'} often after"))
    if blocks and not run["random_openings"]:
        advice = " `--random-openings` tests the choice itself." if in_terminal else ""
        blocks.append(f"The bot may choose so because of its cards or dice.{advice}")
    elif run["random_openings"] and not blocks:
        blocks.append(
            f"Of the {found['compared']} that were common enough to judge, none is shown to change the odds."
            if found["compared"]
            else "No two were made often enough to be compared. Play more games."
        )
    if blocks:
        yield Section(title, blocks)


def lead(run: Json) -> Section:
    found = run["lead"]
    moment = f"{found['percent']['median']}% of the way through the decisions"
    if (turns := run["length"]["turns"]["median"]) > 1:
        moment = f"in game turn {found['turn']['median']} of about {turns}"
    rows = [(f"Final by {words} of the game", found["final_by_percent"][part], "") for part, words in _PARTS.items()]
    return Section(
        "When the lead becomes final",
        [
            f"The winner usually goes ahead for good, {_LEADS[found['measure']]}, {moment}.",
            Rates([*rows, ("Ahead at the end", found["winner_ends_ahead"], "")]),
            "These are shares of the games that had one winner.",
        ],
    )


def evenness(even: Json, runs: Sequence[Json]) -> Section:
    option, title = even["option"], "Nearest to an even game"
    if not even["matters"]:
        return Section(title, [f"No value of {option} is shown to change who wins, so none can be called the nearest."])
    run = next(run for run in runs if int(run["options"][option]) == even["value"])
    wins = ", ".join(f"{player} {percent(rate['rate'])}" for player, rate in run["rates"]["wins"].items())
    if "edge" in run["rates"]["order"]:
        wins += f"; the first player wins {share(run['rates']['order']['first'])}"
    blocks = [f"{option}={even['value']}: {wins}."]
    if even["value"] not in even["could_be_even"]:
        blocks.append("Even that is not an even game.")
    if others := [str(value) for value in even["could_be_even"] if value != even["value"]]:
        blocks.append(f"These could be even too: {', '.join(others)}. More games would tell.")
    return Section(title, blocks)
