"""The abstract state: all that is known to be possible so far, at any moment of any game. It only ever grows."""

from __future__ import annotations

import copy
import enum
import weakref
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias, cast

from scnc.compiler import ir, types
from scnc.compiler.analysis.chart import Chart, Spaces
from scnc.compiler.analysis.forecast import domain
from scnc.compiler.analysis.forecast.domain import BOTTOM, TOP, AbstractList, AbstractValue, PieceClass, ValueSet, join
from scnc.compiler.analysis.forecast.operations import constant
from scnc.compiler.model import Action, Attribute, Body, Model, Variable
from scnc.compiler.types import Type
from scnc.dsl.source import Span
from scnc.runtime.engine.geometry import NOWHERE


class General(enum.StrEnum):
    """The topics that have no cell."""

    PIECES = enum.auto()
    MAP = enum.auto()
    MOVES = enum.auto()
    DETAIL = enum.auto()  # It never grows. Reading it says that more than the terrain of a space was looked at.
    TOTALS = enum.auto()  # Nor does this. It is read with any number that the totals of a whole game could bound.


class MapChange(NamedTuple):
    """`what` is "terrain", "mark", "side" or "link"."""

    what: str
    appears: bool
    feature: int


Field: TypeAlias = Attribute | ir.PieceField
Pieces: TypeAlias = frozenset[PieceClass]
Moment: TypeAlias = Mapping[Variable, AbstractValue]  # What is known of some variables at one point of play.
# A field's cell has a value for each class of pieces, a body's for each parameter, and a variable's for each member
# of its key. The cell of any other variable, and that of an action's actors, has just one, under WHOLE.
Topic: TypeAlias = General | Field | Body | Variable | Action
WHOLE = 0
_GROWTHS_BEFORE_WIDENING = 4
_LARGE = 32
_FIRST_CLASS = 2  # So that no class of pieces equals a flag.


class World:
    """Each topic has a bit, so that only what a change touches is run again.

    `read` gathers the bits that the current work has read. `grown` and `stale` gather those that have changed since
    the worklist and the memo, in that order, last looked.

    A world that `is_rough` does no counting and heeds no `instead`. It proves just what release 1.0 did, which is all
    that may be an error.
    """

    def __init__(self, model: Model, chart: Chart, is_rough: bool = False) -> None:
        self.model = model
        self.chart = chart
        self.is_rough = is_rough
        self.moment: Moment = {}
        self.chosen: Moment = {}  # The options that are taken to have just one value.
        self.cells: dict[Topic, dict[int, AbstractValue]] = {}
        self.changes: dict[MapChange, tuple[Spaces, Spaces]] = {}
        self.read = self.grown = self.stale = 0
        self._classes: dict[tuple[int, int, str | None, bool, Span | None], PieceClass] = {}
        self._on_or_off_the_map = chart.everywhere | {NOWHERE}
        self._followed_internals = {model.built_in.active, model.built_in.points}
        if not is_rough:
            self._followed_internals |= {one for one in (model.box.last_holders, model.exited) if one}
        self._bits: dict[Topic, int] = {}
        self._interned: weakref.WeakValueDictionary[int, ValueSet] = weakref.WeakValueDictionary()
        self._growths: dict[tuple[Topic, int], int] = {}

    def fork(self) -> World:
        twin = copy.copy(self)
        twin.cells = {topic: cell.copy() for topic, cell in self.cells.items()}
        twin.changes = self.changes.copy()
        twin._classes = self._classes.copy()
        twin._growths = self._growths.copy()
        return twin

    def forget(self, topics: Iterable[Topic | None]) -> None:
        for topic in filter(None, topics):
            for key in self.cells.pop(topic, ()):
                self._growths.pop((topic, key), None)

    def bit(self, topic: Topic) -> int:
        return self._bits.get(topic) or self._bits.setdefault(topic, 1 << len(self._bits))

    def note_read(self, topic: Topic) -> None:
        self.read |= self.bit(topic)

    def note_growth(self, topic: Topic) -> None:
        self.grown |= self.bit(topic)
        self.stale |= self.bit(topic)

    def cell(self, topic: Topic) -> dict[int, AbstractValue]:
        self.read |= self.bit(topic)
        return self.cells.get(topic, {})

    def add(self, topic: Topic, keys: Iterable[int], value: AbstractValue, kind: Type) -> None:
        """Join a value to what each key holds, and widen those that keep growing."""
        cell = self.cells.setdefault(topic, {})
        # Comparing large sets is slow, and many keys hold the very same one. Each is kept so that its id is not reused.
        joined: dict[int, tuple[AbstractValue, AbstractValue]] = {}
        for key in keys:
            old = cell.get(key, BOTTOM)
            if id(old) not in joined:
                joined[id(old)] = old, self._joined(old, value)
            _, new = joined[id(old)]
            if new is old:
                continue
            growths = self._growths.get((topic, key), 0) + 1
            self._growths[topic, key] = growths
            cell[key] = domain.widen(old, new, kind) if growths > _GROWTHS_BEFORE_WIDENING else new
            self.note_growth(topic)

    def _joined(self, old: AbstractValue, value: AbstractValue) -> AbstractValue:
        """`old` itself if it has not grown. A large set is interned, so that the memo finds it by identity."""
        new = join(old, value)
        if new is old or new == old:
            return old
        if type(new) is not frozenset or len(new) <= _LARGE:
            return new
        known = self._interned.setdefault(hash(new), new)
        return known if known is new or known == new else new

    def piece_class(
        self, kind: int, owner: int, name: str | None, is_printed: bool, waiting_at: Span | None
    ) -> PieceClass:
        is_one_piece = is_printed and name is not None  # A placement that is printed on the map runs just once.
        key = (kind, owner, name, is_one_piece, None if self.is_rough else waiting_at)
        if key not in self._classes:
            made = PieceClass(_FIRST_CLASS + len(self._classes))
            made.kind, made.owner, made.name, made.is_one_piece, made.waiting_at = key
            self._classes[key] = made
            self.note_growth(General.PIECES)
        return self._classes[key]

    def pieces(self, value: AbstractValue = TOP) -> Pieces:
        """The classes that a value of a piece's type stands for."""
        if isinstance(value, frozenset):
            return cast("Pieces", domain.integers(value))
        self.note_read(General.PIECES)
        return frozenset(self._classes.values())

    def spaces(self, value: AbstractValue) -> Spaces:
        return domain.integers(value) if isinstance(value, frozenset) else self._on_or_off_the_map

    def suppose(self, moment: Moment) -> None:
        """Give these variables the values of one point of play, and the others those of any."""
        if moment is not self.moment:
            for variable in moment.keys() | self.moment.keys():
                if moment.get(variable) != self.moment.get(variable):
                    self.stale |= self.bit(variable)
            self.moment = moment

    def entries(self, variable: Variable, key: AbstractValue = TOP) -> frozenset[int]:
        """The places in a variable's cell that a key could name. Only players and other members are told apart."""
        if self.is_rough or len(variable.keys) != 1 or variable.keys[0][1].name not in self.model.enums:
            return frozenset([WHOLE])
        if isinstance(key, frozenset) and (members := domain.integers(key)):
            return members
        return frozenset(member.index for member in self.model.enums[variable.keys[0][1].name].members)

    def variable(self, variable: Variable, key: AbstractValue = TOP) -> AbstractValue:
        cell = self.cell(variable)
        if variable in self.moment:
            return self.moment[variable]
        if variable in self.chosen:
            return self.chosen[variable]
        if variable.choices and not variable.type.is_list and variable.type != types.NUMBER:
            return frozenset(variable.choices)
        if variable.role == "option":
            return domain.between(*variable.range) if variable.range else self.everything(variable.type)
        if variable.role == "internal" and variable not in self._followed_internals:
            return self.everything(variable.type)  # Lowering writes it, in code that is not seen here.
        initial = BOTTOM if variable.role == "named piece" else constant(variable.initial)
        if not variable.keys:
            return join(initial, cell.get(WHOLE, BOTTOM))
        return domain.join_all([initial, *(cell.get(entry, BOTTOM) for entry in self.entries(variable, key))])

    def everything(self, kind: Type) -> AbstractValue:
        if kind.name == "piece":
            kinds = self.model.enums["Kind"].members
            return frozenset(piece for piece in self.pieces() if kind.family in (None, kinds[piece.kind].type.family))
        if kind.name in self.model.enums:
            members = kind.family.kinds if kind.family else self.model.enums[kind.name].members
            return frozenset(member.index for member in members)
        if kind.is_list:
            return AbstractList(self.everything(kind.inner))
        if kind == types.SPACE:
            return self._on_or_off_the_map
        return domain.EITHER if kind == types.FLAG else TOP
