"""A checked campaign. Its values are plain, as they appear in a view: numbers, flags and names."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

import attrs

from scnc.compiler.model import Model
from scnc.dsl.source import Span
from scnc.runtime.program import Program


@attrs.frozen
class Ended:
    """A chapter has been played, to one of these endings."""

    chapter: str
    endings: frozenset[str]


@attrs.frozen
class Earned:
    """A player has earned so many points. `whose` may also be max, min or sum, over all the players."""

    whose: str
    points: int
    span: Span


@attrs.frozen
class Joined:
    needs_all: bool
    parts: tuple[Condition, ...]


Condition = Ended | Earned | Joined
ALWAYS = Joined(True, ())
OVER_PLAYERS: dict[str, Callable[..., int]] = {"max": max, "min": min, "sum": sum}


def holds(condition: Condition, test: Callable[[Ended | Earned], bool]) -> bool:
    if isinstance(condition, Joined):
        verdicts = (holds(part, test) for part in condition.parts)
        return all(verdicts) if condition.needs_all else any(verdicts)
    return test(condition)


def leaves(condition: Condition) -> Iterator[Ended | Earned]:
    if isinstance(condition, Joined):
        for part in condition.parts:
            yield from leaves(part)
    else:
        yield condition


@attrs.frozen
class Source:
    """Where a value comes from. `name` is the carried value, player or variable meant."""

    origin: Literal["constant", "carried", "winner", "points", "variable"]
    span: Span
    name: str = ""
    constant: int | str | None = None


@attrs.frozen
class Carry:
    name: str
    source: Source
    condition: Condition = ALWAYS


@attrs.frozen
class FromOption:
    """An option's value. A player is then looked up in each of `lookups`, as `opponent` does."""

    name: str
    lookups: tuple[dict[str, str], ...] = ()


@attrs.frozen
class Verdict:
    """What an ending says. `players` are those who win or lose, and score. None stands for whatever play decides."""

    form: str  # wins, loses, draw, everyone loses, or most points wins.
    repeats: bool  # Whether one game can reach it more than once.
    stops_play: bool  # Whether only a plain `end` reaches it. Two such endings never hold at once.
    players: tuple[str | FromOption, ...] | None = ()
    names_one: bool = False
    points: int | FromOption | None = 0


@attrs.define
class Chapter:
    name: str
    label: str
    span: Span
    path: Path
    model: Model
    program: Program
    verdicts: dict[str, Verdict]  # For each ending, in the order declared.
    awards: tuple[int | None, ...]  # What the other rules may add to a score, or None where play decides.
    most_points: int | None = None  # For each player. None if there is no bound.
    prerequisites: list[tuple[str, Condition]] = attrs.Factory(list)
    options: dict[str, Source] = attrs.Factory(dict)
    carries: list[Carry] = attrs.Factory(list)

    @property
    def endings(self) -> tuple[str, ...]:
        return tuple(self.verdicts)

    @property
    def gate(self) -> Condition:
        return Joined(True, tuple(condition for _, condition in self.prerequisites))


@attrs.frozen
class Carried:
    """`choices` lists the values of a type that has names. With no `default` (None), a chapter must set it."""

    name: str
    label: str
    span: Span
    type: str
    choices: tuple[str, ...]
    default: int | str | None


@attrs.frozen
class Advantage:
    """Something that a player buys for one chapter, which puts them in that scenario's `option`."""

    name: str
    label: str
    cost: int
    chapter: str
    option: str


@attrs.define
class Campaign:
    title: str
    players: tuple[str, ...]
    chapters: dict[str, Chapter] = attrs.Factory(dict)
    carried: dict[str, Carried] = attrs.Factory(dict)
    advantages: dict[str, Advantage] = attrs.Factory(dict)
