"""Rates and averages with their uncertainty, and whether two of them really differ."""

import math
from collections.abc import Mapping
from statistics import NormalDist

from scnc.runtime.records import Json

CONFIDENCE = 0.95


def z_score(questions: int = 1, confidence: float = CONFIDENCE) -> float:
    """How many standard errors chance explains. Asking several questions at once widens it (Bonferroni)."""
    return NormalDist().inv_cdf(1 - (1 - confidence) / (2 * questions))


def wilson(count: int, total: int, z: float) -> tuple[float, float]:
    """Wilson's score interval, which stays sound at 0% and 100%."""
    if not total:
        return 0.0, 1.0
    centre = (count + z * z / 2) / (total + z * z)
    spread = z * math.sqrt(count * (total - count) / total + z * z / 4) / (total + z * z)
    return max(0.0, centre - spread), min(1.0, centre + spread)


def rate(count: int, total: int) -> Json:
    low, high = wilson(count, total, z_score())
    share = count / total if total else 0.0
    return {"count": count, "of": total, "rate": round(share, 4), "low": round(low, 4), "high": round(high, 4)}


def rate_change(old: Json, new: Json, z: float) -> tuple[float, float, float]:
    """The change, with Newcombe's interval."""
    before, after = (entry["count"] / max(1, entry["of"]) for entry in (old, new))
    (old_low, old_high), (new_low, new_high) = (wilson(entry["count"], entry["of"], z) for entry in (old, new))
    change = after - before
    return (
        change,
        change - math.hypot(after - new_low, old_high - before),
        change + math.hypot(new_high - after, before - old_low),
    )


def mean_rate(first: Json, second: Json) -> Json:
    """Two rates given equal weight, however many games each had. Their sum is a difference from one's opposite."""
    opposite = rate(second["of"] - second["count"], second["of"])
    mean, low, high = (round((1 + change) / 2, 4) for change in rate_change(opposite, first, z_score()))
    return {key: first[key] + second[key] for key in ("count", "of")} | {"rate": mean, "low": low, "high": high}


def spread(counts: Mapping[int, int]) -> Json:
    """The summary of some whole numbers, given how often each came up."""
    total, values = sum(counts.values()), sorted(counts) or [0]
    mean = sum(value * counts.get(value, 0) for value in values) / max(1, total)
    variance = sum((value - mean) ** 2 * counts.get(value, 0) for value in values) / max(1, total - 1)

    def quantile(share: float) -> int:
        seen = 0
        for value in values:
            seen += counts.get(value, 0)
            if seen >= share * total:
                break
        return value

    return {
        "of": total,
        "mean": round(mean, 3),
        "error": round(math.sqrt(variance / max(1, total)), 4),
        "least": values[0],
        "tenth": quantile(0.1),
        "median": quantile(0.5),
        "ninetieth": quantile(0.9),
        "most": values[-1],
    }


def mean_change(old: Json, new: Json, z: float) -> tuple[float, float, float]:
    change, margin = new["mean"] - old["mean"], z * math.hypot(old["error"], new["error"])
    return change, change - margin, change + margin


def histogram(counts: Mapping[int, int], most_bins: int = 24) -> list[Json]:
    """Bins of a round width."""
    if not counts:
        return []
    low, high = min(counts), max(counts)
    widths = (step * 10**power for power in range(20) for step in (1, 2, 5))
    width = next(width for width in widths if high // width - low // width < most_bins)
    bins = dict.fromkeys(range(low // width, high // width + 1), 0)
    for value, count in counts.items():
        bins[value // width] += count
    return [{"from": place * width, "to": (place + 1) * width - 1, "games": count} for place, count in bins.items()]
