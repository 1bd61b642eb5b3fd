"""Everything about a game that changes, as flat containers of immutable values.

A State is changed only between `copy` and the next decision. After that it is shared freely.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from scnc.runtime.engine.geometry import NOWHERE
from scnc.runtime.errors import Fault

if TYPE_CHECKING:
    from scnc.runtime.engine.board import Board
    from scnc.runtime.engine.rules import Rules
    from scnc.runtime.seats.trace import Trace

# A piece is a tuple: these fields, then the attributes that its family declares.
KIND, NAME, OWNER, CONTROLLER, SPACE, HOLDER, STATUS, FACING, HIDDEN = range(9)
FIELD_TYPES = ("Kind", "text", "Player", "Player", "space", "maybe piece", "number", "Direction", "flag")
RESERVE, IN_PLAY, GONE = range(3)
# The variables that every Program has.
ACTIVE, PHASE, POINTS, AUDIENCE = range(4)
ANY_FAMILY = -1
OPAQUE_STEM = "Hidden"

Values = tuple[Any, ...]
# A continuation: procedure, resume point, locals, and the frame to return to.
Frame = tuple[int, int, Values, Any]
# A sealed order: seat, action, arguments, and its text.
Order = tuple[int, int, Values, str]
# A line of the log: message, the seats that may see it (None for all), and its fields.
Entry = tuple[int, tuple[int, ...] | None, Values]


class _Forgetful(dict[Any, Any]):
    def __setitem__(self, key: Any, value: Any) -> None:
        pass


UNSETTLED = _Forgetful()
_MOST_SETTLED = 10_000


class State:
    __slots__ = (
        "answer", "asked", "board", "contents", "context", "declined", "dice", "exposed", "frame", "fuel", "host_dice",
        "log", "named", "names", "occupants", "offer", "orders", "outcome", "outer_queues", "pieces", "queue",
        "revealed", "rosters", "rules", "settled", "trace", "used", "variables", "volatile", "waiting",
    )  # fmt: skip

    def __init__(self, rules: Rules, dice: int, host_dice: bool) -> None:
        self.rules = rules
        self.board: Board = rules.board
        self.dice = dice
        self.host_dice = host_dice
        self.variables: list[Any] = list(rules.initial_variables)
        self.pieces: list[Values] = []
        self.names: dict[str, int] = {}
        self.occupants: dict[int, Values] = {}
        self.contents: dict[int, Values] = {}
        self.named: dict[str, int] = {}  # How many names each stem has given out.
        self.used: dict[int, int] = {}  # Counters of each kind that have left the mix.
        self.revealed: dict[tuple[int, Any], Values] = {}
        self.rosters: dict[Values, Values] = {}
        self.queue: tuple[tuple[int, Values], ...] = ()
        self.outer_queues: Values = ()
        # The pending decision: who is asked what, and where play resumes.
        self.frame: Frame | None = None
        self.asked: tuple[int, ...] = ()
        self.waiting: tuple[int, ...] = ()
        self.offer: int | None = None
        self.context: Values = ()
        self.declined = 0
        self.orders: tuple[Order, ...] = ()
        self.outcome: tuple[int, tuple[int, ...]] | None = None
        self._start_work()

    def _start_work(self) -> None:
        self.fuel = self.rules.limits.steps
        self.answer: Values = ()
        self.log: list[Entry] = []
        self.exposed = False  # Whether anyone has learnt something that undo could not take back.
        self.trace: Trace | None = None
        self.volatile = False
        # What has been worked out about this very position. Nothing is kept while procedures are changing it.
        self.settled: dict[Any, Any] = UNSETTLED

    def copy(self) -> State:
        twin = State.__new__(State)
        twin.variables, twin.pieces, twin.names = self.variables.copy(), self.pieces.copy(), self.names.copy()
        twin.occupants, twin.contents = self.occupants.copy(), self.contents.copy()
        twin.rules, twin.board, twin.dice, twin.host_dice = self.rules, self.board, self.dice, self.host_dice
        twin.named, twin.used, twin.revealed, twin.rosters = (self.named, self.used, self.revealed, self.rosters)
        twin.queue, twin.outer_queues, twin.frame = self.queue, self.outer_queues, self.frame
        twin.asked, twin.waiting, twin.offer, twin.context = (self.asked, self.waiting, self.offer, self.context)
        twin.declined, twin.orders, twin.outcome = self.declined, self.orders, self.outcome
        twin._start_work()
        return twin

    def refuel(self) -> None:
        """Give a host's call a new budget of steps, and room to remember what it works out about this position."""
        self.fuel = self.rules.limits.steps
        if self.settled is UNSETTLED or len(self.settled) > _MOST_SETTLED:
            self.settled = {}

    def spend(self, steps: int) -> None:
        self.fuel -= steps
        if self.fuel < 0:
            raise Fault(
                f"the rules ran for more than {self.rules.limits.steps:,} steps without reaching a decision."
                " Look for a trigger that sets itself off, or a loop in which nobody has anything to do"
            )

    def roster(self, family: int, controller: int | None = None, status: int = IN_PLAY) -> Values:
        """The pieces of a family, oldest first."""
        key = (family, controller, status)
        found = self.rosters.get(key)
        if found is None:
            self.spend(len(self.pieces))
            families, pieces = self.rules.family_of, enumerate(self.pieces)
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

    def kin(self, kind: int | None, family: int, controller: int | None, status: int) -> Values:
        """The pieces of one kind in a roster."""
        found = self.rosters.get((kind, family, controller, status))
        if found is None:
            roster = self.roster(family, controller, status)
            self.spend(len(roster))
            found = tuple([piece for piece in roster if self.pieces[piece][KIND] == kind])
            self.rosters[kind, family, controller, status] = found
        return found

    def supply(self, kind: int) -> int:
        counters: int | None = self.rules.kinds[kind]["counters"]
        return self.rules.limits.pieces if counters is None else counters - self.used.get(kind, 0)

    def create(self, kind: int, owner: int, name: str | None, hidden: bool) -> int:
        """Take a counter from the mix and put it in reserve, under a name that no piece has had."""
        self.spend(20 + len(self.named) // 16)
        kind_name = self.rules.members["Kind"][kind]
        if len(self.pieces) >= self.rules.limits.pieces:
            raise Fault(f"a game may have at most {self.rules.limits.pieces:,} pieces")
        if self.supply(kind) <= 0:
            raise Fault(f"no {kind_name} counter is left. Check supply({kind_name}) before placing one")
        stem, name = (OPAQUE_STEM, None) if hidden else (name or kind_name, name)
        number = self.named.get(stem, 0) + 1
        self.named = {**self.named, stem: number}
        self.used = {**self.used, kind: self.used.get(kind, 0) + 1}
        if name is None or number > 1:
            name = f"{stem}_{number}" if stem[-1].isdigit() else f"{stem}{number}"
        attributes = self.rules.initial_attributes[self.rules.family_of[kind]]
        self.names[name] = len(self.pieces)
        self.pieces.append((kind, name, owner, owner, NOWHERE, None, RESERVE, 0, hidden, *attributes))
        self.rosters = {}
        return len(self.pieces) - 1

    def set_field(self, piece: int, field: int, value: Any) -> None:
        fields = self.pieces[piece]
        if fields[field] != value:
            self.pieces[piece] = (*fields[:field], value, *fields[field + 1 :])
            if field in (CONTROLLER, STATUS):
                self.rosters = {}

    def set_entry(self, variable: int, key: Any, value: Any) -> None:
        entries = self.variables[variable] = {**self.variables[variable], key: value}
        self.spend(len(entries) // 16)
        if value == self.rules.defaults[variable]:
            del entries[key]

    def put(self, piece: int, space: int, holder: int | None = None) -> None:
        """Set a piece on a space, inside a holder, or (NOWHERE) back in reserve."""
        self.spend(10)
        if self.pieces[piece][STATUS] == GONE:
            raise Fault(f"{self.pieces[piece][NAME]} has been removed from the game, and cannot come back")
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
        if fields[HOLDER] is not None:
            self._insert(self.contents, fields[HOLDER], piece)
        elif fields[STATUS] == IN_PLAY:
            self._insert(self.occupants, fields[SPACE], piece)

    def remove(self, piece: int, recycle: bool) -> None:
        """Take a piece out of the game. What it held is left where it stood."""
        fields = self.pieces[piece]
        if fields[STATUS] == GONE:
            return
        for held in self.contents.get(piece, ()):
            self.put(held, fields[SPACE], fields[HOLDER])
        self._lift(piece)
        self.set_field(piece, HOLDER, None)
        self.set_field(piece, STATUS, GONE)
        if recycle:
            self.used = {**self.used, fields[KIND]: self.used[fields[KIND]] - 1}
        if recycle and fields[HIDDEN]:  # All can see that the counter went back, though not what it was.
            self.revealed = {**self.revealed, (~STATUS, piece): tuple(range(len(self.rules.members["Player"])))}

    def _check_holder(self, piece: int, holder: int) -> None:
        if self.pieces[holder][STATUS] == GONE:
            raise Fault(f"{self.pieces[holder][NAME]} has been removed from the game, and cannot hold anything")
        outer: int | None = holder
        while outer is not None:
            self.spend(1)
            if outer == piece:
                raise Fault(f"{self.pieces[piece][NAME]} cannot be put inside itself")
            outer = self.pieces[outer][HOLDER]

    def _insert(self, index: dict[int, Values], key: int, piece: int) -> None:
        others = index.get(key)
        if others:
            self.spend(len(others) // 8)
        index[key] = tuple(sorted((*others, piece))) if others else (piece,)

    def _lift(self, piece: int) -> None:
        fields = self.pieces[piece]
        if fields[HOLDER] is None and fields[STATUS] != IN_PLAY:
            return
        index, key = (self.occupants, fields[SPACE]) if fields[HOLDER] is None else (self.contents, fields[HOLDER])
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
