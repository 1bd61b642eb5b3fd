"""The parts that a report is made of, and how it writes figures."""

from collections.abc import Mapping, Sequence

import attrs

from scnc.runtime.records import Json


@attrs.frozen
class Rates:
    """Rows of a name, a rate with its interval, and a remark. `glosses` say what some of the names mean."""

    rows: Sequence[tuple[str, Json, str]]
    caption: str = ""
    glosses: Mapping[str, str] = attrs.Factory(dict)


@attrs.frozen
class ReportTable:
    heading: Sequence[str]
    rows: Sequence[Sequence[str]]


@attrs.frozen
class Histogram:
    unit: str
    bins: Sequence[Json]


@attrs.frozen
class Heat:
    title: str
    unit: str
    counts: Mapping[str, int]


@attrs.frozen
class Command:
    line: str


@attrs.frozen
class Caution:
    """A reason to doubt the report."""

    words: str


Block = str | Caution | Rates | ReportTable | Histogram | Heat | Command


@attrs.frozen
class Section:
    """Level 1 opens one run among several."""

    title: str
    blocks: Sequence[Block]
    level: int = 2


def figure_columns(table: ReportTable) -> list[int]:
    """The columns that hold only numbers, which line up on the right."""
    columns = enumerate(zip(*table.rows, strict=True))
    return [place for place, cells in columns if place and all(cell[:1] in tuple("+-0123456789") for cell in cells)]


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


def interval(rate: Json) -> str:
    return f"{100 * rate['low']:.1f} to {percent(rate['high'])}"


def share(rate: Json) -> str:
    return f"{rate['count']:,} of {rate['of']:,}"


def changes(comparison: Json, heading: tuple[str, str]) -> list[Block]:
    def shown(number: float, unit: str, sign: str = "") -> str:
        if unit != "rate":
            return f"{number:{sign}.1f}"
        return f"{100 * number:{sign}.1f}" if sign else percent(number)  # A change of a rate is in points.

    rows = []
    for entry in comparison["measures"]:
        old, new = (shown(entry[key], entry["unit"]) for key in ("old", "new"))
        change, low, high = (shown(entry[key], entry["unit"], "+") for key in ("change", "low", "high"))
        rows.append([entry["measure"], old, new, f"{change} ({low} to {high})", "real" if entry["real"] else ""])
    return [
        ReportTable(["", *heading, "Change", ""], rows),
        "These ranges are of the changes, and are widened so that all the rows hold together at 95%.",
    ]


def no_change(comparison: Json) -> str:
    doubt = max((entry["high"] - entry["low"]) / 2 for entry in comparison["measures"] if entry["unit"] == "rate")
    return f"No change in the balance shows. One of under {100 * doubt:.0f} points could hide in so few games."
