"""What one run of some code can add up to at most: the tasks that it sets going, the pieces made, the points won."""

from __future__ import annotations

import enum
import math
from collections.abc import Hashable
from typing import NamedTuple, TypeAlias

from scnc.compiler.analysis.forecast.domain import TOP, AbstractList

FOR_EVER = AbstractList(TOP, shortest=math.inf)


class Verb(enum.Enum):
    RUNS = enum.auto()  # A task.
    OFFERS = enum.auto()  # An offer, to one of some players.
    MAKES = enum.auto()  # A piece of one of some classes.
    RAISES = enum.auto()  # One of some entries of a number.
    LOWERS = enum.auto()
    CLEARS = enum.auto()  # A flag.
    DRAWS = enum.auto()  # A piece from the variable that lists a pile.
    FILLS = enum.auto()


class Entry(NamedTuple):
    """As a question, it asks for the entries with its verb and subject that may concern one of those `among`."""

    verb: Verb
    subject: Hashable = None
    among: frozenset[int] | None = None
    amount: float = 1

    def answers(self, question: Entry) -> bool:
        if self.verb is not question.verb or self.subject != question.subject:
            return False
        return self.among is None or question.among is None or not self.among.isdisjoint(question.among)


class Repeated(NamedTuple):
    """Once for each of some items."""

    items: AbstractList
    ledger: Ledger


class Branches(NamedTuple):
    ledgers: list[Ledger]


Ledger: TypeAlias = list[Entry | Repeated | Branches]
