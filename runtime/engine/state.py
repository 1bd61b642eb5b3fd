"""Everything about a game that changes, as flat containers of immutable values.

A State is changed only between `copy` and the next decision. After that it is shared freely.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import TypeVar, cast

from scnc.runtime.engine.archive import ArchivedPieces
from scnc.runtime.engine.budget import WEIGHT_OF_A_RECORD, Progress, Rewarming
from scnc.runtime.engine.frames import Frame
from scnc.runtime.engine.geometry import NOWHERE
from scnc.runtime.engine.placing import Vacancies
from scnc.runtime.engine.rules import Rules
from scnc.runtime.errors import Fault, FaultCode, trusts_rules
from scnc.runtime.stored.values import (
    ANY_FAMILY,
    CONTROLLER,
    GONE,
    HIDDEN,
    HOLDER,
    IN_PLAY,
    KIND,
    NAME,
    OPAQUE_STEM,
    RESERVE,
    SPACE,
    STATUS,
    KindId,
    MaybePiece,
    MaybeText,
    Piece,
    PieceId,
    Seat,
    Space,
    Value,
    Values,
)

_LARGEST_POSITION_CACHE = 10_000
_NOTHING_SEARCHED: frozenset[int] = frozenset()
_QUICK_TO_COPY = 64  # Entries of a dictionary.
_QUICK_TO_COMPARE = 250  # Pieces.
_GONE_BEFORE_ARCHIVING = 4096
_REMADE_BEFORE_ARCHIVING = 256  # Where each shuffle does away with a whole deck.

K = TypeVar("K")
V = TypeVar("V")

# A sealed order: seat, action, arguments, and its text.
Order = tuple[int, int, Values, str]
# A line of the log: message, the seats that may see it (None for all), and its fields.
Entry = tuple[int, tuple[int, ...] | None, Values]
# A procedure that waits its turn, and its arguments.
QueuedEvent = tuple[int, Values]
_PieceIds = tuple[int, ...]


class _NullCache(dict[Hashable, object]):
    def __setitem__(self, key: Hashable, value: object) -> None:
        pass


NO_CACHE = _NullCache()


class State:
    __slots__ = (
        "actor", "answer", "archived", "asked", "board", "contents", "context", "declined", "dice", "exposed", "frame",
        "free_spaces", "fuel", "goal_searches", "gone", "horizon", "host_dice", "label_fuel", "last_search", "log",
        "named", "names", "occupants", "offer", "orders", "outcome", "outer_queues", "pieces", "position_cache",
        "progress", "queue", "revealed", "rewarming", "rosters", "rules", "searched", "used", "vacancies", "variables",
        "volatile", "waiting", "weight",
    )  # fmt: skip

    def __init__(self, rules: Rules, dice: int, host_dice: bool) -> None:
        self.rules = rules
        self.board = rules.board
        self.dice = dice
        self.host_dice = host_dice
        self.horizon: int | None = None  # In a bot's forecast, an offer that is waited at whether or not it has work.
        self.variables: list[Value | dict[Value, Value]] = list(rules.initial_variables)
        self.pieces: list[Piece] | ArchivedPieces = []
        self.gone = self.archived = 0  # How many of the pieces.
        self.names: dict[str, int] = {}  # Of those that are not archived.
        self.occupants: dict[int, _PieceIds] = {}
        self.contents: dict[int, _PieceIds] = {}
        self.named: dict[str, int] = {}  # How many names each stem has given out.
        self.used: dict[int, int] = {}  # Counters of each kind that have left the mix.
        self.revealed: dict[tuple[int, Value], tuple[int, ...]] = {}
        self.rosters: dict[Values, _PieceIds] = {}
        self.queue: list[QueuedEvent] = []
        self.outer_queues: tuple[tuple[QueuedEvent, ...], ...] = ()
        # The pending decision: who is asked what, and where play resumes.
        self.frame: Frame | None = None
        self.asked: tuple[int, ...] = ()
        self.waiting: tuple[int, ...] = ()
        self.offer: int | None = None
        self.context: Values = ()
        self.declined = 0
        self.orders: tuple[Order, ...] = ()
        self.outcome: tuple[int, tuple[int, ...]] | None = None
        self.rewarming: Rewarming | None = None
        self._start_work()

    def _start_work(self) -> None:
        self.fuel = self.rules.limits.steps
        self.label_fuel = self.fuel  # For working out who knows a secret local.
        self.actor: int | None = None  # Whose action is being carried out.
        self.free_spaces = self.rules.rates.free_spaces  # How many more may be searched uncounted.
        self.weight = 0  # How much this call has put in lists, entries, traces and the queue.
        self.progress: Progress | None = None
        self.vacancies: Vacancies | None = None
        self.answer: Values = ()
        self.log: list[Entry] = []
        self.exposed = False  # Whether anyone has learnt something that undo could not take back.
        self.volatile = False
        # What has been worked out about this very position. Nothing is kept while procedures are changing it.
        self.position_cache: dict[Hashable, object] = NO_CACHE
        # In a procedure: of what, the result, and what it costs to repeat if that is known.
        self.last_search: tuple[object, object, int | None] | None = None
        # These last until a piece is made, or a change to what they have `searched`: a field, or ~variable.
        self.goal_searches: dict[Hashable, object] = {}
        self.searched = _NOTHING_SEARCHED

    def copy(self) -> State:
        twin = State.__new__(State)
        twin._copy_from(self)
        return twin

    def _copy_from(self, other: State) -> None:
        # These five are changed in place. All the rest are replaced whole, and so can be shared.
        self.variables = other.variables.copy()
        self.pieces = other.pieces.copy()
        self.queue = other.queue.copy()
        self.occupants = other.occupants.copy()
        self.contents = other.contents.copy()
        self.rules = other.rules
        self.board = other.board
        self.dice = other.dice
        self.host_dice = other.host_dice
        self.horizon = other.horizon
        self.named = other.named
        self.used = other.used
        self.revealed = other.revealed
        self.rosters = other.rosters
        self.names = other.names
        self.gone = other.gone
        self.archived = other.archived
        self.rewarming = other.rewarming
        self.outer_queues = other.outer_queues
        self.frame = other.frame
        self.asked = other.asked
        self.waiting = other.waiting
        self.offer = other.offer
        self.context = other.context
        self.declined = other.declined
        self.orders = other.orders
        self.outcome = other.outcome
        self._start_work()

    def passed_over(self, offer: object, seats: list[int], context: Values) -> None:
        """These seats had nothing to do. Only a state that is being watched takes note."""

    def refuel(self) -> None:
        """Give a host's call a new budget of steps, and room to remember what it works out about this position."""
        rates = self.rules.rates
        self.fuel, self.free_spaces = rates.steps, rates.free_spaces
        self.progress, self.weight = None, 0
        if self.position_cache is NO_CACHE or len(self.position_cache) > _LARGEST_POSITION_CACHE:
            self.position_cache = {}
        if self.rewarming is not None:
            self.rewarming.begin_call(self.board, len(self.position_cache))

    def snapshot(self) -> tuple[object, ...] | None:
        """Two are equal only if procedures have changed nothing in between. None if that can't be told cheaply."""
        if len(self.pieces) > _QUICK_TO_COMPARE or (self.progress and self.progress.owned):
            return None
        return self.pieces.copy(), self.variables.copy(), self.board, self.orders, self.used, self.revealed

    def spend(self, steps: int) -> None:
        self.fuel -= steps
        if self.fuel < 0:
            self._borrow()

    def _borrow(self) -> None:
        progress = self.accounts()
        cached = len(self.position_cache) if self.waiting else None
        lent = self.rewarming.lend(progress.first_board or self.board, cached) if self.rewarming else 0
        if self.fuel + lent < 0:
            raise Fault(
                FaultCode.OUT_OF_STEPS,
                f"the rules ran for more than {self.rules.limits.steps:,} steps without reaching a decision."
                " Look for a trigger that sets itself off, or a loop in which nobody has anything to do",
            )
        self.fuel += lent
        progress.lent += lent

    def accounts(self) -> Progress:
        if self.progress is None:
            self.progress = Progress()
        return self.progress

    def spare_search(self, spaces: int, fuel_before: int) -> None:
        """Give back what a search that began with `fuel_before` has spent on some spaces, while any are free."""
        if self.free_spaces > 0 and self.fuel < fuel_before and self.weight < self.rules.rates.heaviest:
            self.free_spaces -= spaces
            spared = self.fuel + spaces * self.rules.rates.space_searched
            self.fuel = spared if spared < fuel_before else fuel_before

    def unshared(self, shared: dict[K, V]) -> dict[K, V]:
        """A dictionary with the same items that may be changed. A large one is copied only once in a call."""
        if len(shared) < _QUICK_TO_COPY:
            return shared.copy()
        owned = self.accounts().owned
        if id(shared) in owned:
            self.weight += WEIGHT_OF_A_RECORD
            return shared
        self.spend(len(shared) // 16)
        own = shared.copy()
        owned[id(own)] = own
        return own

    def unarchived(self) -> Iterable[tuple[int, Piece]]:
        """Every piece that is in the game, oldest first, with its fields. Some that have gone are among them."""
        return enumerate(self.pieces) if isinstance(self.pieces, list) else self.pieces.recent.items()

    def piece_named(self, name: str) -> int | None:
        if name in self.names or not self.archived:
            return self.names.get(name)
        self.spend(self.archived)
        return next((piece for piece, fields in enumerate(self.pieces) if fields[NAME] == name), None)

    def archive_if_due(self) -> None:
        fewest = _REMADE_BEFORE_ARCHIVING if self.rules.tables.piles else _GONE_BEFORE_ARCHIVING
        if self.gone - self.archived > max(fewest, len(self.pieces) - self.gone):
            self.pieces = ArchivedPieces.of(self.pieces)
            self.archived = self.gone
            self.names = {fields[NAME]: piece for piece, fields in self.unarchived()}

    def roster(self, family: int, controller: int | None = None, status: int = IN_PLAY) -> _PieceIds:
        """The pieces of a family, oldest first."""
        key = (family, controller, status)
        found = self.rosters.get(key)
        if found is None:
            self.spend(len(self.pieces) if status == GONE else len(self.pieces) - self.archived)
            families = self.rules.family_of
            pieces = enumerate(self.pieces) if status == GONE else self.unarchived()
            found = self.rosters[key] = tuple(
                [
                    piece
                    for piece, fields in pieces
                    if (controller is None or fields[CONTROLLER] == controller)
                    and fields[STATUS] == status
                    and (families[fields[KIND]] == family or family == ANY_FAMILY)
                ]
            )
        return found

    def pieces_of_kind(self, kind: int | None, family: int, controller: int | None, status: int) -> _PieceIds:
        """The pieces of one kind in a roster."""
        found = self.rosters.get((kind, family, controller, status))
        if found is None:
            roster = self.roster(family, controller, status)
            self.spend(len(roster))
            found = tuple([piece for piece in roster if self.pieces[piece][KIND] == kind])
            self.rosters[kind, family, controller, status] = found
        return found

    def value_of(self, variable: int) -> Value:
        """The value of a variable without keys."""
        return cast("Value", self.variables[variable])

    def entries(self, variable: int) -> dict[Value, Value]:
        """Those entries of a variable with keys that differ from its starting value. Others share the dictionary."""
        return cast("dict[Value, Value]", self.variables[variable])

    def supply(self, kind: KindId) -> int:
        counters = self.rules.tables.kinds[kind].counters
        return self.rules.limits.pieces if counters is None else counters - self.used.get(kind, 0)

    def create(self, kind: KindId, owner: Seat, name: MaybeText, hidden: bool) -> int:
        """Take a counter from the mix and put it in reserve, under a name that no piece has had."""
        self.spend(20)
        kind_name = self.rules.members["Kind"][kind]
        if len(self.pieces) - self.gone >= self.rules.limits.pieces:
            raise Fault(FaultCode.TOO_MANY_PIECES, f"a game may have at most {self.rules.limits.pieces:,} pieces")
        if self.supply(kind) <= 0:
            problem = f"no {kind_name} counter is left. Check supply({kind_name}) before placing one"
            raise Fault(FaultCode.NO_COUNTER_LEFT, problem, {"kind": kind_name})
        stem = OPAQUE_STEM if hidden else name or kind_name
        number = self.named.get(stem, 0) + 1
        self.named = self.unshared(self.named)
        self.named[stem] = number
        self.used = {**self.used, kind: self.used.get(kind, 0) + 1}
        if hidden or name is None or number > 1:
            name = f"{stem}_{number}" if stem[-1].isdigit() else f"{stem}{number}"
        attributes = self.rules.initial_attributes[self.rules.family_of[kind]]
        self.names = self.unshared(self.names)
        self.names[name] = len(self.pieces)
        self.pieces.append((kind, name, owner, owner, NOWHERE, None, RESERVE, 0, hidden, *attributes))
        self.rosters = {}
        self.goal_searches.clear()
        return len(self.pieces) - 1

    @trusts_rules  # The piece may be of a family that lacks the field.
    def set_field(self, piece: int, field: int, value: Value) -> None:
        fields = self.pieces[piece]
        if fields[field] != value:
            self.fuel -= 3
            self.pieces[piece] = cast("Piece", (*fields[:field], value, *fields[field + 1 :]))
            if field in (CONTROLLER, STATUS):
                self.rosters = {}
            if field in self.searched:
                self.goal_searches.clear()

    def set_entry(self, variable: int, key: Value, value: Value) -> None:
        if ~variable in self.searched:
            self.goal_searches.clear()
        entries = self.variables[variable] = self.unshared(self.entries(variable))
        entries[key] = value
        self.spend(3)
        if value == self.rules.defaults[variable]:
            del entries[key]

    def put(self, piece: PieceId, space: Space, holder: MaybePiece = None) -> None:
        """Set a piece on a space, inside a holder, or (NOWHERE) back in reserve."""
        self.spend(10)
        if self.pieces[piece][STATUS] == GONE:
            raise self._fault(FaultCode.PIECE_GONE, piece, "has been removed from the game, and cannot come back")
        status = RESERVE if space == NOWHERE else IN_PLAY
        if holder is not None:
            self._check_holder(piece, holder)
            space, status = self.pieces[holder][SPACE], self.pieces[holder][STATUS]
        self._lift(piece)
        self.set_field(piece, HOLDER, holder)
        self._carry(piece, space, status)
        self.index(piece)

    def index(self, piece: int) -> None:
        fields = self.pieces[piece]
        if (holder := fields[HOLDER]) is not None:
            self._insert(self.contents, holder, piece)
        elif fields[STATUS] == IN_PLAY:
            self._insert(self.occupants, fields[SPACE], piece)

    def remove(self, piece: PieceId, recycle: bool) -> None:
        """Take a piece out of the game. What it held is left where it stood."""
        fields = self.pieces[piece]
        if fields[STATUS] == GONE:
            return
        for held in self.contents.get(piece, ()):
            self.put(held, fields[SPACE], fields[HOLDER])
        self._lift(piece)
        self.set_field(piece, HOLDER, None)
        self.set_field(piece, STATUS, GONE)
        self.gone += 1
        self.archive_if_due()
        if recycle:
            self.used = {**self.used, fields[KIND]: self.used.get(fields[KIND], 0) - 1}
        if recycle and fields[HIDDEN]:  # All can see that the counter went back, though not what it was.
            self.revealed = self.unshared(self.revealed)
            self.revealed[~STATUS, piece] = tuple(range(len(self.rules.members["Player"])))

    def _fault(self, code: FaultCode, piece: int, problem: str) -> Fault:
        name = self.pieces[piece][NAME]
        return Fault(code, f"{name} {problem}", {"piece": name})

    def _check_holder(self, piece: int, holder: int) -> None:
        if self.pieces[holder][STATUS] == GONE:
            raise self._fault(FaultCode.PIECE_GONE, holder, "has been removed from the game, and cannot hold anything")
        outer: int | None = holder
        while outer is not None:
            self.spend(1)
            if outer == piece:
                raise self._fault(FaultCode.HOLDS_ITSELF, piece, "cannot be put inside itself")
            outer = self.pieces[outer][HOLDER]

    def _insert(self, index: dict[int, _PieceIds], key: int, piece: int) -> None:
        others = index.get(key)
        if others:
            self.spend(len(others) // 8)
        index[key] = tuple(sorted((*others, piece))) if others else (piece,)

    @trusts_rules  # To have moved pieces only with `put`.
    def _lift(self, piece: int) -> None:
        fields = self.pieces[piece]
        if (holder := fields[HOLDER]) is not None:
            index, key = self.contents, holder
        elif fields[STATUS] == IN_PLAY:
            index, key = self.occupants, fields[SPACE]
            if self.vacancies is not None and key in self.vacancies.spaces:
                self.vacancies = None
        else:
            return
        others = index.pop(key)
        if len(others) > 1:
            self.spend(len(others) // 2)
            index[key] = tuple(other for other in others if other != piece)

    def _carry(self, piece: int, space: int, status: int) -> None:
        load = [piece]
        for carried in load:
            self.set_field(carried, SPACE, space)
            self.set_field(carried, STATUS, status)
            load += self.contents.get(carried, ())
        self.spend(5 * len(load))
