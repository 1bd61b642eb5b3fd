"""A State as JSON, and back again with every value checked against the type that the Program gives it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TypedDict, cast

from scnc.runtime.engine.board import CHANGES, Change
from scnc.runtime.engine.dice import MASK
from scnc.runtime.engine.frames import Link, chained, unchained
from scnc.runtime.engine.rules import Rules
from scnc.runtime.engine.state import Order, QueuedEvent, State
from scnc.runtime.stored.schema import (
    Damage,
    Maybe,
    Shape,
    anything,
    as_index,
    as_list,
    as_object,
    check,
    check_part,
    fits,
    is_flag,
    is_number,
    is_text,
    need,
    one_of,
    shape_of,
)
from scnc.runtime.stored.tables import Variable
from scnc.runtime.stored.values import (
    FIELD_TYPES,
    GONE,
    HOLDER,
    IN_PLAY,
    KIND,
    MOST_DICE,
    NAME,
    SPACE,
    STATUS,
    Piece,
    Value,
    Values,
    frozen,
)


class _Saved(TypedDict):
    """What `encode` wrote, once its shape has been checked and its lists are tuples again."""

    dice: str
    variables: Values
    pieces: tuple[Piece, ...]
    named: tuple[tuple[str, int], ...]
    used: tuple[tuple[int, int], ...]
    revealed: tuple[tuple[int, Value, tuple[int, ...]], ...]
    changes: tuple[Change, ...]
    queues: tuple[tuple[QueuedEvent, ...], ...]
    queue: tuple[QueuedEvent, ...]
    frames: tuple[Link, ...]
    asked: tuple[int, ...]
    waiting: tuple[int, ...]
    offer: int | None
    context: Values
    declined: int
    orders: tuple[Order, ...]
    outcome: tuple[int, tuple[int, ...]] | None


def encode(state: State) -> dict[str, object]:
    return {
        "dice": str(state.dice),  # Too large for a JSON number in some languages.
        "variables": [
            sorted(value.items(), key=repr) if isinstance(value, dict) else value for value in state.variables
        ],
        "pieces": list(state.pieces),
        "named": sorted(state.named.items()),
        "used": sorted(state.used.items()),
        "revealed": sorted(((*key, seats) for key, seats in state.revealed.items()), key=repr),
        "changes": state.board.changes,
        "queues": state.outer_queues,
        "queue": tuple(state.queue),
        "frames": unchained(state.frame),
        "asked": state.asked,
        "waiting": state.waiting,
        "offer": state.offer,
        "context": state.context,
        "declined": state.declined,
        "orders": state.orders,
        "outcome": state.outcome,
    }


def decode(rules: Rules, stored: object, host_dice: bool) -> State:
    """Raises Damage for anything wrong."""
    check(stored, {"pieces": [anything]})
    fields: Mapping[str, object] = as_object(stored)
    shapes = Shapes(rules, len(as_list(fields["pieces"])))
    check(stored, shapes.state())
    saved = cast("_Saved", {key: frozen(value) for key, value in fields.items()})
    state = State(rules, int(saved["dice"]), host_dice)
    for index, value in enumerate(saved["variables"]):
        has_keys = rules.tables.variables[index].keys
        state.variables[index] = dict(cast("Iterable[tuple[Value, Value]]", value)) if has_keys else value
    state.pieces = list(saved["pieces"])
    state.named, state.used = dict(saved["named"]), dict(saved["used"])
    state.revealed = {(secret, key): seats for secret, key, seats in saved["revealed"]}
    if saved["changes"]:
        state.board = state.board.changed(*saved["changes"])
    state.outer_queues, state.queue = saved["queues"], list(saved["queue"])
    state.frame, state.declined = chained(saved["frames"]), saved["declined"]
    state.asked, state.waiting = saved["asked"], saved["waiting"]
    state.offer, state.context = saved["offer"], saved["context"]
    state.orders, state.outcome = saved["orders"], saved["outcome"]
    _index_pieces(state)
    _check_decision(state, shapes)
    return state


def is_well_typed(state: State) -> bool:
    """Whether everything in a State, even one that is halfway to a decision, has the type that it should."""
    shapes = Shapes(state.rules, len(state.pieces))
    can_be_encoded = all(map(is_text, state.named))
    return can_be_encoded and fits(encode(state), shapes.state()) and fits(state.log, shapes.log())


def is_dice_state(value: object) -> bool:
    return isinstance(value, str) and value.isascii() and value.isdigit() and len(value) <= 20 and int(value) <= MASK


class Shapes:
    """The shapes of what a game holds, when it has this many pieces."""

    def __init__(self, rules: Rules, pieces: int) -> None:
        self.rules, self.tables, self.pieces = rules, rules.tables, pieces
        self.seats = range(len(rules.seat_names))

    def of(self, kind: str) -> Shape:
        return shape_of(kind, self.rules.members, self.rules.board.terrain, self.pieces)

    def of_each(self, kinds: Iterable[str]) -> tuple[Shape, ...]:
        return tuple(map(self.of, kinds))

    def of_message(self, message: int) -> tuple[Shape, ...]:
        return self.of_each(field.type for field in self.tables.messages[message].fields)

    def log(self) -> Shape:
        return [self._is_log_entry]

    def state(self) -> Shape:
        space, terrain = self.of("space"), range(1, len(self.tables.terrains))
        players = range(self.rules.nobody)
        return {
            "dice": is_dice_state,
            "variables": tuple(map(self._variable, self.tables.variables)),
            "pieces": [self._is_piece],
            "named": [(is_text, is_number)],
            "used": [(self.of("Kind"), is_number)],
            "revealed": [(is_number, _is_key, [self.seats])],
            "changes": [(one_of(*CHANGES), is_flag, terrain, space, space)],
            "queues": [[self._is_event]],
            "queue": [self._is_event],
            "frames": [self._is_frame],
            "asked": [self.seats],
            "waiting": [self.seats],
            "offer": Maybe(range(len(self.tables.offers))),
            "context": [anything],
            "declined": is_number,
            "orders": [self._is_order],
            "outcome": Maybe((range(len(self.tables.endings)), [players])),
        }

    def _variable(self, variable: Variable) -> Shape:
        keys, value = self.of_each(variable.keys), self.of(variable.type)
        if not keys:
            return value
        return [(keys if len(keys) > 1 else keys[0], value)]

    def _is_piece(self, stored: object) -> bool:
        check(as_list(stored)[:1], (self.of("Kind"),))
        fields = cast("Piece", stored)
        attributes = self.rules.family(fields[KIND]).fields
        check(fields, self.of_each((*FIELD_TYPES, *(attribute.type for attribute in attributes))))
        return fields[STATUS] in range(GONE + 1) and (fields[STATUS] != IN_PLAY or bool(fields[SPACE]))

    def _is_log_entry(self, entry: object) -> bool:
        message, audience, values = as_list(entry, 3)
        check_part(1, audience, Maybe([self.seats]))
        fields = self.of_message(as_index(message, range(len(self.tables.messages))))
        lists_known_pieces = len(as_list(values)) > len(fields)
        check(values, (*fields, *self.of_each(["list of piece"])) if lists_known_pieces else fields)
        return True

    def _is_event(self, event: object) -> bool:
        procedure, arguments = as_list(event, 2)
        return self._is_frame([procedure, 0, arguments])

    def _is_frame(self, frame: object) -> bool:
        index, point, values = as_list(frame, 3)
        procedure = self.tables.procedures[as_index(index, range(len(self.tables.procedures)))]
        has_started = as_index(point, range(len(procedure.blocks))) > 0
        shapes = self.of_each(procedure.locals[: procedure.arity])
        if has_started:
            shapes += tuple(Maybe(self.of(kind)) for kind in procedure.locals[procedure.arity :])
        check(values, shapes)
        return True

    def _is_order(self, order: object) -> bool:
        check(order, (self.seats, range(len(self.tables.actions)), anything, is_text))
        _, action, arguments, _ = cast("Order", order)
        parameters = self.tables.actions[action].parameters
        routes = ["list of space" for parameter in parameters if parameter.movement is not None]
        check(arguments, self.of_each([parameter.type for parameter in parameters] + routes))
        return True


def _is_key(key: object) -> bool:
    return all(map(_is_key, key)) if isinstance(key, list) else not isinstance(key, dict)


def _check_decision(state: State, shapes: Shapes) -> None:
    need((state.outcome is None) == bool(state.waiting), "is neither over nor waiting for anyone")
    if not state.waiting:
        return
    if state.frame is None or state.offer is None:
        raise Damage("does not say where play resumes")
    tables = state.rules.tables
    offer = tables.offers[state.offer]
    context = shapes.of_each(offer.context) + shapes.of_message(offer.prompt)
    if state.rules.chance in state.waiting:
        need(len(state.waiting) == 1, "waits for dice and players at once")
        context = (range(1, MOST_DICE + 1), range(2, 2**53), *context[2:])
    else:
        procedure, _, _, _ = state.frame
        check(state.declined, range(1, len(tables.procedures[procedure].blocks)))
    check_part("context", state.context, context)
    need(all(action in offer.actions for _, action, _, _ in state.orders), "holds an order that was not on offer")


def _index_pieces(state: State) -> None:
    pieces = state.pieces
    state.gone = sum(fields[STATUS] == GONE for fields in pieces)
    need(len(pieces) - state.gone <= state.rules.limits.pieces, "has too many pieces")
    state.names = {fields[NAME]: piece for piece, fields in enumerate(pieces)}
    need(len(state.names) == len(pieces), "gives two pieces one name")
    contents: defaultdict[int, list[int]] = defaultdict(list)
    occupants: defaultdict[int, list[int]] = defaultdict(list)
    for piece, fields in enumerate(pieces):
        if (holder := fields[HOLDER]) is not None:
            together = (pieces[holder][SPACE], pieces[holder][STATUS]) == (fields[SPACE], fields[STATUS])
            need(together and fields[STATUS] != GONE, "has a piece that is not with its holder")
            contents[holder].append(piece)
        elif fields[STATUS] == IN_PLAY:
            occupants[fields[SPACE]].append(piece)
    state.contents = {holder: tuple(held) for holder, held in contents.items()}
    state.occupants = {space: tuple(standing) for space, standing in occupants.items()}
    reached = [piece for piece, fields in enumerate(pieces) if fields[HOLDER] is None]
    for piece in reached:
        reached += state.contents.get(piece, ())
    need(len(reached) == len(pieces), "has a piece inside itself")
    state.archive_if_due()
