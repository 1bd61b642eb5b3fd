"""The counter mix: how many counters of each kind go in the box, and in whose colours."""

import functools
import math
from collections import defaultdict

import attrs

from scnc.compiler.tools.counting import Headcount, Lot
from scnc.compiler.tools.model import Family, Member, Model
from scnc.playtest.counting import Census, most_in_trials
from scnc.runtime import Program
from scnc.runtime.records import Json

MOST_ALIKE = 200
EDGES = 4  # The most steps that a block shows by turning, or a pair of counters.
_BELIEVABLE = 40  # A limit on what play brings in is seldom near the truth, if it is higher than this.
_FEW, _MARGIN = 3, 1.5  # What is printed of a kind that has no known limit: at least, and beyond what trials came to.


@attrs.frozen
class Supply:
    """Counters that are alike. `owner` is None for the neutral colour, and `reverse` is whose colour is on the back."""

    kind: Member
    owner: Member | None
    count: int
    name: str | None = None
    reverse: Member | None = None
    is_shared: bool = False


class Mix:
    """`unlimited` are the kinds of which a game could need more than there are."""

    def __init__(self, model: Model, program: Program, count: Headcount | None) -> None:
        self.model, self._program = model, program
        self.unlimited: list[Member] = []
        self.count = count or self._from_trials_alone()
        self._lots = defaultdict[Member, dict[Lot, float]](dict)
        for lot, most in self.count.most.items():
            self._lots[lot.kind][lot] = most
        kinds = (kind for family in model.families if not family.is_deck for kind in family.kinds)
        self.supplies = [supply for kind in kinds for supply in self._supplies(kind) if supply.count > 0]

    def among(self, lots: set[Lot]) -> int:
        """How many counters could be one of these."""
        kinds, whose = {lot.kind for lot in lots}, {(lot.kind, self._player(lot.owner), lot.name) for lot in lots}
        return sum(
            one.count
            for one in self.supplies
            if (one.kind, one.owner, one.name) in whose
            or (one.kind in kinds and (one.is_shared or one.kind.is_named_unit))
        )

    def _player(self, seat: Member | None) -> Member | None:
        return seat if seat in self.model.players else None

    def _supplies(self, kind: Member) -> list[Supply]:
        if kind.is_named_unit:
            side = next((one for one in self.model.players if one.name == self._described[kind.name]["side"]), None)
            return [Supply(kind, side, 1)]
        lots = self._lots[kind]
        named = [Supply(kind, self._player(lot.owner), 1, lot.name) for lot in lots if lot.name and lot.owner]
        limit = self._described[kind.name]["counters"]
        own = {self._player(lot.owner): most for lot, most in lots.items() if lot.owner and not lot.name}
        if limit is None:
            own = {owner: self._believed(kind, owner, most) for owner, most in own.items()}
        in_all = min(lots.get(Lot(kind), 0), sum(own.values()), math.inf if limit is None else limit - len(named))
        supplies = self._shared_out(kind, {owner: int(min(most, in_all)) for owner, most in own.items()}, int(in_all))
        if any(supply.count > MOST_ALIKE for supply in supplies):
            self._note_unlimited(kind)
        return named + [attrs.evolve(supply, count=min(supply.count, MOST_ALIKE)) for supply in supplies]

    def _shared_out(self, kind: Member, own: dict[Member | None, int], in_all: int) -> list[Supply]:
        """Where the owners draw on one supply, a counter serves for any of them if it can."""
        family, players = family_of(kind), [player for player in self.model.players if player in own]
        if sum(own.values()) > in_all and len(players) > 1 and not family.secret:
            if len(players) > 2 or family.secret_when_held:
                return [Supply(kind, None, in_all, is_shared=True)]
            if kind.details.get("steps", 1) == 1 and (neutral := own.get(None, 0)) < in_all:
                either = Supply(kind, players[0], in_all - neutral, reverse=players[1], is_shared=True)
                return [Supply(kind, None, neutral), either]
        return [Supply(kind, owner, count) for owner, count in own.items()]

    def _believed(self, kind: Member, owner: Member | None, most: float) -> float:
        comes_later = kind in self.count.made_in_play
        if most <= _BELIEVABLE or (most < math.inf and not comes_later):
            return most
        seen = self._trials[kind.name, owner.name if owner else None]
        by_any = max((count for (name, _), count in self._trials.items() if name == kind.name), default=0)
        if seen and not comes_later:
            return seen
        enough = max(_FEW, math.ceil(by_any * _MARGIN))
        if enough < most:
            self._note_unlimited(kind)
        return min(most, enough)

    def _note_unlimited(self, kind: Member) -> None:
        if kind not in self.unlimited:
            self.unlimited.append(kind)

    @functools.cached_property
    def _described(self) -> dict[str, Json]:
        return {kind["name"]: dict(kind) for kind in self._program.describe()["kinds"]}

    @functools.cached_property
    def _trials(self) -> Census:
        return most_in_trials(self._program, self.count.making)

    def _from_trials_alone(self) -> Headcount:
        """For rules that are too much to forecast: whatever turns up has no known limit, and any `var` can change."""
        kinds, seats = ({one.name: one for one in self.model.enums[name].members} for name in ("Kind", "Player"))
        making = {action.name for action in self.model.actions}
        seen = {Lot(kinds[kind], seats[owner or "nobody"]) for kind, owner in most_in_trials(self._program, making)}
        most = dict.fromkeys(sorted(seen, key=repr) + [Lot(lot.kind) for lot in seen], math.inf)
        marked = {one: seen for family in self.model.families for one in family.declared_attributes}
        return Headcount(most, {lot.kind for lot in seen}, making, {}, marked, {}, {})


def family_of(kind: Member) -> Family:
    assert kind.type.family is not None
    return kind.type.family


def is_on_blocks(family: Family) -> bool:
    """A counter that lies face down has no side left to show its losses."""
    return family.secret and family.steps is not None
