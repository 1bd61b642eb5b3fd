"""Two checks on the bots of a report: that they beat chance, and that stronger ones find the same balance."""

from collections.abc import Callable, Iterator, Sequence

import attrs

from scnc.playtest.bots.search import DEFAULT_BUDGET
from scnc.playtest.simulation.comparison import compare
from scnc.playtest.simulation.estimates import rate, rate_change, z_score
from scnc.playtest.simulation.games import Match
from scnc.runtime.records import Json

# A bot that knows its game wins at least this share of the games that `random` would have failed to win in its seat.
_CLEARLY = 0.6
_LARGER = 4


@attrs.frozen
class BotChecks:
    stronger: str

    def matches(self, match: Match) -> Iterator[Match]:
        """Chance in every seat; each seat's own bot against chance; and the stronger bot in every seat."""
        seats = match.seats
        yield attrs.evolve(match, bots=("random",))
        for player in seats:
            yield attrs.evolve(match, bots=tuple(bot if seat == player else "random" for seat, bot in seats.items()))
        yield attrs.evolve(match, bots=(self.stronger,))

    def run(self, match: Match, report: Json, play: Callable[[Match], Json | None]) -> Json:
        """`play` gives a match's report, or None if it was cut short. Then the checks that were finished are given."""
        *duels, stronger = self.matches(match)
        runs = []
        for duel in duels:
            if (run := play(duel)) is None:
                return {}
            runs.append(run)
        checks = {"random": _against_random(runs[0], runs[1:])}
        if run := play(stronger):
            checks["stronger"] = {"bot": self.stronger, "wins": run["rates"]["wins"]} | compare(report, run)
        return checks


def stronger_than(bots: Sequence[str]) -> str:
    """`search`, with a larger budget than any of these has."""
    searches = [name.partition(":") for name in bots if name.partition(":")[0] == "search"]
    budgets = [int(budget) if budget.isdecimal() else DEFAULT_BUDGET for _, _, budget in searches]
    return f"search:{_LARGER * max(DEFAULT_BUDGET // _LARGER, *budgets)}" if budgets else "search"


def _against_random(chance: Json, duels: list[Json]) -> Json:
    """A side may be the weaker one, so the bot is measured against how `random` fares in the same seat."""
    seats = {
        player: {"bot": duel["rates"]["wins"][player], "random": baseline}
        for (player, baseline), duel in zip(chance["rates"]["wins"].items(), duels, strict=True)
    }
    bot, baseline = (
        rate(*(sum(seat[who][key] for seat in seats.values()) for key in ("count", "of"))) for who in ("bot", "random")
    )
    gain, low, _ = rate_change(baseline, bot, z_score())
    if low <= 0:
        verdict = "not shown"
    elif gain < _CLEARLY * (1 - baseline["rate"]):
        verdict = "narrowly"
    else:
        verdict = "clearly"
    return {"beats": verdict, "bot": bot, "random": baseline, "seats": seats}
