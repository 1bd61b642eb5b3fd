"""How far a report can be trusted, in words."""

from collections.abc import Iterator

from scnc.frontends.printing.report.blocks import (
    Block,
    Caution,
    Rates,
    Section,
    changes,
    counted,
    no_change,
    percent,
    share,
)
from scnc.runtime.records import Json

_SIGNS = {
    "random": "{player} plays at random, so the rates say little about the game's balance.",
    "guessing": "{player}'s bot seems to guess: asked twice, it chose alike only {share} times, much as chance would.",
    "to_and_fro": "{player}'s pieces go to and fro: {percent} of their moves lead straight back.",
    "idle": "{player} did nothing but pass in {share} games.",
    "unfinished": "{share} games did not end, so the bots may not know how to win.",
}
_MENDS = "Give the bots `advice`, or have `scnc tune` work some out."
_VERDICTS = {
    "clearly": "The bot clearly beats `random`",
    "narrowly": "The bot beats `random` only narrowly: it understands little of this game, or luck counts for much",
    "not shown": "The bot is not shown to beat `random`: it misses the point of this game, or luck decides it",
}


def sections(run: Json, in_terminal: bool) -> Iterator[Section]:
    if blocks := [*_aimless(run, in_terminal), *_margin(run)]:
        yield Section("How far to trust this", blocks)
    checks = run.get("checks", {})
    if "random" in checks:
        yield _against_random(checks["random"])
    if "stronger" in checks:
        yield _stronger(checks["stronger"])


def _aimless(run: Json, in_terminal: bool) -> Iterator[Block]:
    for entry in run["aimless"]:
        figures = {"share": share(entry["rate"]), "percent": percent(entry["rate"]["rate"])} if entry["rate"] else {}
        yield Caution(_SIGNS[entry["sign"]].format(player=entry["player"], **figures))
    if any(entry["sign"] != "random" for entry in run["aimless"]):
        yield "Play looks aimless, so these rates may say more about the bots than about the game."
        if not in_terminal:
            yield "You can give the bots `advice`. The manual's page on bots says how."
        else:
            yield _MENDS if "checks" in run else f"`--check-bots` measures their skill. {_MENDS}"


def _margin(run: Json) -> Iterator[Block]:
    if not (margin := run.get("margin")):
        return
    games, asked = counted(run["games"], "game"), f"{100 * margin['asked']:g}"
    if margin["reached"]:
        yield f"After {games}, each rate of wins and endings is known to within {asked} points either way."
    else:
        yield Caution(
            f"After {games}, a rate is known only to within {100 * margin['widest']:.1f} points, not {asked}."
        )


def _against_random(check: Json) -> Section:
    rows = [
        (f"{player}, the bot", seat["bot"], f"random: {percent(seat['random']['rate'])}")
        for player, seat in check["seats"].items()
    ]
    verdict = (
        f"{_VERDICTS[check['beats']]}. It wins {percent(check['bot']['rate'])} of its games, "
        f"where `random` would win {percent(check['random']['rate'])}."
    )
    return Section("Against random", [verdict if check["beats"] == "clearly" else Caution(verdict), Rates(rows)])


def _stronger(check: Json) -> Section:
    verdict: Block = no_change(check)
    if check["changed"]:
        verdict = Caution(f"The balance depends on who plays: with `{check['bot']}` in every seat it really differs.")
    return Section(f"With {check['bot']} in every seat", [verdict, *changes(check, ("Report", check["bot"]))])
