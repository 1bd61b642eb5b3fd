"""What is known to be possible so far. It only ever grows."""

from __future__ import annotations

import copy
import weakref
from collections.abc import Hashable, Iterable
from typing import Any

from scnc.compiler import ir, types
from scnc.compiler.analysis.chart import Chart
from scnc.compiler.analysis.forecast import guesses
from scnc.compiler.analysis.forecast.guesses import ANYTHING, NOTHING, Guess, Listing, Sort, either, one
from scnc.compiler.model import Member, Model, Variable
from scnc.compiler.types import Type

# Topics that are not a variable, a field or a body's parameters.
PIECES, MAP, MOVES = "pieces", "map", "moves"
DETAIL = "detail"  # It never grows. Reading it says that more than the terrain of a space was looked at.
_GROWTHS_BEFORE_WIDENING = 4
_LARGE = 32


class GaveUp(Exception):
    """The work allowed is spent, or the code holds something unknown. Nothing is proved."""


class Budget:
    def __init__(self, steps: int) -> None:
        self.left = steps

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise GaveUp


class World:
    """Each topic has a bit. `read` and `grown` gather them, so that only what a change touches is run again."""

    def __init__(self, model: Model, chart: Chart) -> None:
        self.model, self.chart = model, chart
        self.cells: dict[Hashable, dict[Any, Guess]] = {}
        self.sorts: dict[tuple[int, int, str | None, bool], Sort] = {}
        self.changes: dict[tuple[str, bool, int], tuple[frozenset[int], frozenset[int]]] = {}
        self.read = self.grown = self.stale = 0
        self._on_or_off_the_map = chart.everywhere | {0}
        self._bits: dict[Hashable, int] = {}
        self._shared: weakref.WeakValueDictionary[int, frozenset[Any]] = weakref.WeakValueDictionary()
        self._growths: dict[Hashable, int] = {}

    def fork(self) -> World:
        twin = copy.copy(self)
        twin.cells = {topic: cell.copy() for topic, cell in self.cells.items()}
        twin.sorts, twin.changes, twin._growths = self.sorts.copy(), self.changes.copy(), self._growths.copy()
        return twin

    def bit(self, topic: Hashable) -> int:
        return self._bits.get(topic) or self._bits.setdefault(topic, 1 << len(self._bits))

    def touch(self, topic: Hashable) -> None:
        self.grown |= self.bit(topic)
        self.stale |= self.bit(topic)

    def cell(self, topic: Hashable) -> dict[Any, Guess]:
        self.read |= self.bit(topic)
        return self.cells.get(topic, {})

    def add(self, topic: Hashable, keys: Iterable[Any], guess: Guess, kind: Type) -> None:
        """Comparing large sets is slow. Many keys hold the very same one, which is compared only once."""
        cell, grown = self.cells.setdefault(topic, {}), dict[int, tuple[Guess, Guess]]()
        for key in keys:
            old = cell.get(key, NOTHING)
            if id(old) not in grown:
                new = either(old, guess)
                grown[id(old)] = old, old if new is old or new == old else self.shared(new)
            if (new := grown[id(old)][1]) is not old:
                growths = self._growths[topic, key] = self._growths.get((topic, key), 0) + 1
                cell[key] = settled(old, new, kind) if growths > _GROWTHS_BEFORE_WIDENING else new
                self.touch(topic)

    def shared(self, guess: Guess) -> Guess:
        """One copy of each large set that is still in use, so that the memo finds it by identity."""
        if type(guess) is not frozenset or len(guess) <= _LARGE:
            return guess
        known = self._shared.setdefault(hash(guess), guess)
        return known if known is guess or known == guess else guess

    def sort(self, kind: int, owner: int, name: str | None, is_printed: bool) -> Sort:
        """A named piece that is printed on the map is made just once."""
        key = (kind, owner, name, is_printed and name is not None)
        if key not in self.sorts:
            made = self.sorts[key] = Sort(len(self.sorts) + 2)
            made.kind, made.name, made.is_one_piece = kind, name, key[3]
            self.touch(PIECES)
        return self.sorts[key]

    def pieces(self, guess: Guess = ANYTHING) -> frozenset[Sort]:
        if isinstance(guess, frozenset):
            return guess - guesses.ABSENT if None in guess else guess
        self.read |= self.bit(PIECES)
        return frozenset(self.sorts.values())

    def spaces(self, guess: Guess) -> frozenset[int]:
        found: frozenset[int] = guesses.present(guess) if isinstance(guess, frozenset) else self._on_or_off_the_map
        return found

    def variable(self, variable: Variable) -> Guess:
        if variable.choices and not variable.type.is_list and variable.type.name != "number":
            return frozenset(variable.choices)
        if variable.role == "option":
            return guesses.span_of(*variable.range) if variable.range else self.everything(variable.type)
        if variable.role == "internal" and variable.name not in ("active", "points"):
            return self.everything(variable.type)
        start = NOTHING if variable.role == "named piece" else constant(variable.initial)
        return either(start, self.cell(variable).get(None, NOTHING))

    def everything(self, kind: Type) -> Guess:
        if kind.name == "piece":
            kinds = self.model.enums["Kind"].members
            return frozenset(sort for sort in self.pieces() if kind.family in (None, kinds[sort.kind].type.family))
        if kind.name in self.model.enums:
            members = kind.family.kinds if kind.family else self.model.enums[kind.name].members
            return frozenset(member.index for member in members)
        if kind.is_list:
            return Listing(self.everything(kind.inner))
        return self.spaces(ANYTHING) if kind == types.SPACE else guesses.EITHER if kind == types.FLAG else ANYTHING


def settled(old: Guess, new: Guess, kind: Type) -> Guess:
    """Only numbers and the lengths of lists can grow without end."""
    if kind.name == "maybe":
        return settled(old, new, kind.inner)
    if type(old) is Listing and type(new) is Listing:
        return Listing(settled(old.item, new.item, kind.item or types.UNKNOWN))
    return guesses.widened(old, new) if kind == types.NUMBER or type(new) is guesses.Between else new


def constant(code: ir.Expr) -> Guess:
    if not isinstance(code, tuple):
        return one(code.index if isinstance(code, Member) else code)
    if code[0] == "list":
        return guesses.exactly(map(constant, code[1:]))
    if code[0] == "distinct":
        return guesses.exactly(map(one, sorted(constant(code[1]).item)))
    return ANYTHING
