"""A game that one seat cannot tell from the real one, with the dice and all other secrets drawn afresh.

Nothing drawn here may depend on what is being replaced, or a sample would give it away.
"""

from collections.abc import Sequence
from typing import TypeVar

from scnc.runtime.engine import dice, secrecy
from scnc.runtime.engine.frames import Frame, chained, unchained
from scnc.runtime.engine.geometry import NOWHERE
from scnc.runtime.engine.machine import Machine
from scnc.runtime.engine.state import State
from scnc.runtime.seats.remade import blank_the_remade
from scnc.runtime.seats.secret_locals import redraw_locals
from scnc.runtime.seats.unknown_kinds import redraw_kinds
from scnc.runtime.stored.values import CONTROLLER, FIELD_TYPES, GONE, HOLDER, KIND, STATUS, Value

T = TypeVar("T")
_MOST_ATTEMPTS = 20


def sample(machine: Machine, real: State, seat: int, dice_state: int) -> State:
    state = real.copy()
    state.dice = dice_state
    if not state.rules.tables.has_secrets and not state.rules.has_secret_locals:
        state.position_cache = real.position_cache
        return state
    state.revealed = _shown_to(state, seat)
    state.frame = _without_unresolved_orders(machine, state, seat)
    pieces = blank_the_remade(state)
    for attempt in range(_MOST_ATTEMPTS):
        _redraw_pieces(state, seat, pieces, attempt)
        _redraw_variables(state, seat, attempt)
        redraw_locals(machine, state, seat)
        if _still_waits(machine, state, seat):
            return state
    machine.resolve(state)
    return state


def _shown_to(state: State, seat: int) -> dict[tuple[int, Value], tuple[int, ...]]:
    """What a seat has been shown. Who else has seen it is a secret too, unless even a spectator has."""
    spectator = state.rules.nobody
    return {
        secret: seats if spectator in seats else (seat,) for secret, seats in state.revealed.items() if seat in seats
    }


def _still_waits(machine: Machine, state: State, seat: int) -> bool:
    """Whoever is seen to be deciding must have something to decide."""
    if state.offer is None or state.rules.chance in state.waiting:
        return True
    offer = machine.pending_offer(state)
    if offer.sealed:
        _forget_orders(machine, state, seat)
        return bool(state.waiting)
    return all(offer.has_work(state, other, state.context) for other in state.waiting)


def _pick(state: State, options: Sequence[T]) -> T:
    state.dice, face = dice.roll_die(state.dice, len(options))
    return options[face - 1]


def _draw(state: State, kind: str, default: Value, attempt: int) -> Value:
    """Any value of a type with few values. Other types fall back on their starting value.

    If that leaves a player who is deciding with nothing to do, later attempts try 0, 1, 2 and so on for a number.
    """
    members = state.rules.members
    if kind == "flag":
        return _pick(state, (False, True))
    if kind in members and kind not in ("Kind", "Phase", "Region", "Terrain"):
        return _pick(state, range(state.rules.nobody if kind == "Player" else len(members[kind])))
    if kind == "number" and attempt > 0:
        return attempt - 1
    return default


def _draw_variable(state: State, variable: int, attempt: int) -> Value:
    """Rules fail on a hiding place that is nowhere, but a player may be asked just because theirs still is."""
    kind, default = state.rules.tables.variables[variable].type, state.rules.defaults[variable]
    if kind == "space" and default == NOWHERE and attempt % 2 == 0:
        return _pick(state, [space for space, terrain in enumerate(state.board.terrain) if terrain] or [NOWHERE])
    return _draw(state, kind, default, attempt)


def _redraw_variables(state: State, seat: int, attempt: int) -> None:
    rules = state.rules
    for index, entry in enumerate(rules.tables.variables):
        if not entry.secret:
            continue
        if entry.role == "internal" and not entry.keys:  # Such as whether a trigger on a secret has fired.
            state.variables[index] = rules.defaults[index]
        elif entry.keys:
            entries = state.entries(index).items()
            state.variables[index] = {
                key: value for key, value in entries if secrecy.knows_variable(state, seat, index, key)
            }
        elif not secrecy.knows_variable(state, seat, index):
            state.variables[index] = _draw_variable(state, index, attempt)
        if entry.keys == ("Player",):
            for player in range(rules.nobody):
                if not secrecy.knows_variable(state, seat, index, player):
                    state.set_entry(index, player, _draw_variable(state, index, attempt))


def _redraw_holders(state: State, unknown: list[int]) -> None:
    """Deal each player's hidden pieces afresh among the holders, each of which keeps as many as it had.

    Rules of legality may ask whether a piece is in play, so none goes into or out of the reserve.
    """
    pools: dict[tuple[int, int], dict[int, int]] = {}
    for piece in unknown:
        fields = state.pieces[piece]
        if (holder := fields[HOLDER]) is not None and piece not in state.contents:
            pools.setdefault((fields[CONTROLLER], fields[STATUS]), {})[piece] = holder
    for _, holder_of in sorted(pools.items()):
        state.dice, holders = dice.shuffle(state.dice, sorted(holder_of.values()))
        for piece, holder in zip(holder_of, holders, strict=True):
            state.put(piece, NOWHERE, holder)


def _redraw_pieces(state: State, seat: int, pieces: Sequence[int], attempt: int) -> None:
    rules = state.rules
    unknown = [piece for piece in pieces if not secrecy.knows_kind(state, seat, piece)]
    redraw_kinds(state, seat, pieces)
    _redraw_holders(state, unknown)
    for piece in pieces:
        fields = state.pieces[piece]
        family = rules.family_of[fields[KIND]]
        is_face_down = fields[HOLDER] is None and not secrecy.knows_kind(state, seat, piece)
        for place, entry in enumerate(rules.tables.families[family].fields):
            field, default = len(FIELD_TYPES) + place, rules.initial_attributes[family][place]
            if entry.secret and not secrecy.knows_field(state, seat, piece, field):
                drawn = default if fields[STATUS] == GONE else _draw(state, entry.type, default, attempt)
                state.set_field(piece, field, drawn)
            elif is_face_down:
                state.set_field(piece, field, default)
    state.rosters = {}


def _without_unresolved_orders(machine: Machine, state: State, seat: int) -> Frame | None:
    """Orders that wait their turn to resolve are frames that have not started. Others' secret ones are dropped."""
    offers = (offer for offer in machine.playing.offers if offer.secret)
    secret = {action.effect for offer in offers for action in offer.actions.values()}
    kept = []
    for procedure, point, values in unchained(state.frame):
        is_secret_order = point == 0 and procedure in secret
        if not is_secret_order or values[0] == seat:  # An effect's first argument is its actor.
            kept.append((procedure, point, values))
    return chained(kept)


def _forget_orders(machine: Machine, state: State, seat: int) -> None:
    """Forget the others' sealed orders, and who has finished: all who were asked are asked again."""
    state.orders = tuple((by, action, arguments, text) for by, action, arguments, text in state.orders if by == seat)
    offer = machine.pending_offer(state)
    waiting = [other for other in state.asked if other != seat and offer.has_work(state, other, state.context)]
    if seat in state.waiting:
        waiting.append(seat)
    state.waiting = tuple(sorted(waiting))
