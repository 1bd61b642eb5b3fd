"""Says whether two reports differ by more than chance explains."""

from scnc.playtest.simulation.estimates import mean_change, rate_change, z_score
from scnc.runtime.records import Json

# With fewer games, an average's error is itself too uncertain to judge a change by.
_GAMES_FOR_AN_AVERAGE = 20


def headline_rates(report: Json, with_order: bool = True) -> dict[str, Json]:
    """The rates by which a scenario's balance is judged, by name."""
    rates = report["rates"]
    headlines = {f"{player} wins": entry for player, entry in rates["wins"].items()}
    if with_order and rates["order"]:
        headlines["The first player wins"] = rates["order"]["first"]
        headlines["A later player wins"] = rates["order"]["later"]
    headlines |= {f"Ending {name}": entry for name, entry in rates["endings"].items()}
    headlines["Unfinished"] = rates["unfinished"]
    return headlines


def compare(old: Json, new: Json) -> Json:
    """What changed between two reports by more than chance explains. All the intervals hold together at 95%."""
    with_order = bool(old["rates"]["order"] and new["rates"]["order"])
    before, after = headline_rates(old, with_order), headline_rates(new, with_order)
    for mine, other, games in ((before, after, old["games"]), (after, before, new["games"])):
        mine |= {name: {"count": 0, "of": games, "rate": 0.0} for name in other if name not in mine}
    lengths = old["length"]["decisions"], new["length"]["decisions"]
    z = z_score(len(after) + 1)
    rows = [
        (name, "rate", before[name]["rate"], entry["rate"], *rate_change(before[name], entry, z))
        for name, entry in after.items()
    ]
    if min(length["of"] for length in lengths) >= _GAMES_FOR_AN_AVERAGE:
        was, now = lengths
        rows.append(("Decisions a game", "mean", was["mean"], now["mean"], *mean_change(was, now, z)))
    measures = [
        {"measure": name, "unit": unit, "real": low > 0 or high < 0}
        | {"old": was, "new": now, "change": round(change, 4), "low": round(low, 4), "high": round(high, 4)}
        for name, unit, was, now, change, low, high in rows
    ]
    return {"changed": any(entry["real"] for entry in measures if entry["unit"] == "rate"), "measures": measures}
