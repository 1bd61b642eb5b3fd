"""The sentence that opens a report: whether the game is fair, as far as so many games can tell."""

from scnc.frontends.printing.report.blocks import counted
from scnc.playtest.simulation.estimates import wilson, z_score
from scnc.runtime.records import Json

_FEWEST_WINS = 10  # Below this, Wilson's interval takes a short run of luck for an advantage.
_WIDEST_DOUBT = 0.2  # A share that is known no better than this could hide a plain advantage.


def verdict(report: Json) -> str:
    """Empty for a game of one player, and for a sweep or a campaign, which have no one answer."""
    if "sweep" in report or "chapters" in report or len(report["wins"]) < 2 or not report["games"]:
        return ""
    doubt = " (but see “How far to trust this”)" if report["aimless"] else ""
    return f"Is it fair? {_answer(report)}{doubt}."


def _answer(run: Json) -> str:
    wins: dict[str, int] = run["wins"]
    games, total = counted(run["games"], "game"), sum(wins.values())
    if not total:
        return f"There is no telling: in {games}, nobody won"
    *others, last = (f"{player} won {count:,}" for player, count in wins.items())
    tally = f"in {games}, {', '.join(others)} and {last}"
    if len(set(run["bots"].values())) > 1:
        return f"There is no telling, since the sides had different bots: {tally}"
    if total < _FEWEST_WINS:
        return f"Too few games were won to tell: {tally}"
    # With two players, one's share settles the other's, so only one question is asked.
    z = z_score(len(wins) if len(wins) > 2 else 1)
    shares = {player: wilson(count, total, z) for player, count in wins.items()}
    if any(not low <= 1 / len(wins) <= high for low, high in shares.values()):
        return f"Probably not, as these bots play it: {tally}, a wider gap than luck is likely to make"
    edge = run["rates"]["order"].get("edge")
    if edge and not edge["low"] <= 0.5 <= edge["high"]:
        order = "first" if edge["low"] > 0.5 else "second"
        return f"Probably not, as these bots play it: {tally}, but whoever goes {order} wins more often"
    leader = max(wins, key=wins.__getitem__)
    low, high = shares[leader]
    answer = "Too few games to tell" if high - low > _WIDEST_DOUBT else "It looks so, as these bots play it"
    return f"{answer}: {tally}, so {leader}'s true share of the wins could be anything from {low:.0%} to {high:.0%}"
