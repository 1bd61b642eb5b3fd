"""Which value of a numeric option comes nearest to an even game."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence

import attrs

from scnc.playtest.simulation.estimates import rate, rate_change, wilson, z_score
from scnc.runtime.records import Json

_FIRST_VALUES = 5
_MOST_VALUES = 25


def _contests(run: Json) -> list[list[int]]:
    """The wins that would be equal in an even game: each side's, and those of going first and second."""
    contests = [list(run["wins"].values())]
    order = run["rates"]["order"]
    if "edge" in order:
        first = round(order["edge"]["rate"] * order["edge"]["of"])
        contests.append([first, order["edge"]["of"] - first])
    if len(run["wins"]) == 1:  # Alone, a player is up against the game.
        contests[0].append(run["games"] - sum(contests[0]))
    return contests


def _unevenness(run: Json) -> float:
    """The widest gap between two shares of the wins. A game that nobody wins is not called even."""
    return max((max(wins) - min(wins)) / sum(wins) if sum(wins) else 1.0 for wins in _contests(run))


def _could_be_even(run: Json) -> bool:
    contests = _contests(run)
    z = z_score(sum(len(wins) - 1 for wins in contests))
    intervals = [(wilson(count, sum(wins), z), 1 / len(wins)) for wins in contests for count in wins]
    return any(contests[0]) and all(low <= even <= high for (low, high), even in intervals)


def _differ(one: Json, other: Json, pairs: int) -> bool:
    shares = [
        (rate(mine, sum(ours)), rate(theirs, sum(others)))
        for ours, others in zip(_contests(one), _contests(other), strict=False)
        for mine, theirs in zip(ours[1:], others[1:], strict=True)
    ]
    z = z_score(pairs * len(shares))
    return any(low > 0 or high < 0 for _, low, high in (rate_change(*pair, z) for pair in shares))


def nearest_to_even(runs: Sequence[Json]) -> Json | None:
    """None unless the runs differ in one option alone, whose values are numbers."""
    runs = [run for run in runs if run["games"] and not run["interrupted"]]
    swept = [name for name in (runs[0]["options"] if runs else ()) if len({run["options"][name] for run in runs}) > 1]
    if len(swept) != 1 or not all(re.fullmatch("-?[0-9]+", str(run["options"][swept[0]])) for run in runs):
        return None
    by_value = {int(run["options"][swept[0]]): run for run in runs}
    pairs = list(itertools.combinations(runs, 2))
    matters = any(_differ(*pair, len(pairs)) for pair in pairs)
    return {
        "option": swept[0],
        "matters": matters,
        "value": min(sorted(by_value), key=lambda value: _unevenness(by_value[value])) if matters else None,
        "could_be_even": sorted(value for value, run in by_value.items() if _could_be_even(run)),
    }


@attrs.frozen
class OptionRange:
    option: str
    low: int
    high: int

    def first_values(self) -> list[int]:
        return sorted(
            {self.low + (self.high - self.low) * step // (_FIRST_VALUES - 1) for step in range(_FIRST_VALUES)}
        )

    def values_to_try(self, tried: Mapping[int, Json]) -> Iterator[int]:
        """A few across the range, and then bisection. The caller adds each one's report to `tried`."""
        yield from self.first_values()
        while len(tried) < _MOST_VALUES and (middles := _middles(tried)):
            yield middles[0]


def option_range(about: Json, name: str) -> OptionRange:
    """Raises ValueError unless the scenario has such an option, with a range of numbers."""
    ranges = {option["name"]: option["range"] for option in about["options"] if option.get("range")}
    for option, (low, high) in ranges.items():
        if option.casefold() == name.casefold():
            return OptionRange(option, low, high)
    known = f"These have one: {', '.join(ranges)}" if ranges else "Declare one as `option NAME: number = 3 in 1..6`"
    raise ValueError(f"There is no option called {name} with a range of numbers. {known}")


def _middles(tried: Mapping[int, Json]) -> list[int]:
    """The middles of the gaps that may hide a better value: those in which the stronger side changes come first."""
    best = min(sorted(tried), key=lambda value: _unevenness(tried[value]))
    gaps = [
        (below, above)
        for below, above in itertools.pairwise(sorted(tried))
        if above - below > 1 and _differ(tried[below], tried[above], 1)
    ]
    tipping = [gap for gap in gaps if _stronger(tried[gap[0]]) != _stronger(tried[gap[1]])]
    return [(below + above) // 2 for below, above in tipping or [gap for gap in gaps if best in gap]]


def _stronger(run: Json) -> list[int | None]:
    """In each contest, who is clearly ahead."""
    return [
        wins.index(max(wins)) if rate(max(wins), sum(wins))["low"] > 1 / len(wins) else None for wins in _contests(run)
    ]
