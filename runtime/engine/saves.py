"""A State as JSON, and back again with every value checked against the type that the Program gives it."""

from typing import Any

from scnc.runtime.engine.board import CHANGES
from scnc.runtime.engine.dice import MASK
from scnc.runtime.engine.machine import MOST_DICE, chained, unchained
from scnc.runtime.engine.rules import Rules
from scnc.runtime.engine.state import FIELD_TYPES, GONE, HOLDER, IN_PLAY, KIND, NAME, SPACE, STATUS, State
from scnc.runtime.records import Json
from scnc.runtime.stored.schema import (
    Maybe,
    anything,
    check,
    check_part,
    frozen,
    is_number,
    is_text,
    need,
    one_of,
    shape_of,
)

SAVE_FORMAT = 1


def encode(state: State) -> Json:
    return {
        "dice": str(state.dice),  # Too large for a JSON number in some languages.
        "variables": [
            sorted(value.items(), key=repr) if isinstance(value, dict) else value for value in state.variables
        ],
        "pieces": state.pieces,
        "named": sorted(state.named.items()),
        "used": sorted(state.used.items()),
        "revealed": sorted(((*key, seats) for key, seats in state.revealed.items()), key=repr),
        "changes": state.board.changes,
        "queues": state.outer_queues,
        "queue": state.queue,
        "frames": unchained(state.frame),
        "asked": state.asked,
        "waiting": state.waiting,
        "offer": state.offer,
        "context": state.context,
        "declined": state.declined,
        "orders": state.orders,
        "outcome": state.outcome,
    }


def is_dice_state(value: Any) -> bool:
    return isinstance(value, str) and value.isascii() and value.isdigit() and len(value) <= 20 and int(value) <= MASK


class Decoder:
    def __init__(self, rules: Rules, saved: Any) -> None:
        check_part("state", saved, {"pieces": [anything]})
        self.rules, self.data, self.saved = rules, rules.data, saved
        self.seats = range(len(rules.members["Player"]))

    def shape(self, kind: str) -> Any:
        return shape_of(kind, self.rules.members, self.rules.board.terrain, len(self.saved["pieces"]))

    def shapes(self, kinds: Any) -> tuple[Any, ...]:
        return tuple(map(self.shape, kinds))

    def entries(self) -> Any:
        """The shape of a list of log entries."""
        messages = self.data["messages"]

        def is_entry(entry: Any) -> bool:
            check(entry, (range(len(messages)), Maybe([self.seats]), anything))
            check(entry[2], self.shapes(kind for _, kind in messages[entry[0]]["fields"]))
            return True

        return [is_entry]

    def state(self, host_dice: bool) -> State:
        check_part("state", self.saved, self._state_shape())
        saved = {key: frozen(value) for key, value in self.saved.items()}
        state = State(self.rules, int(saved["dice"]), host_dice)
        keyed = (bool(entry["keys"]) for entry in self.data["variables"])
        state.variables = [
            dict(value) if is_keyed else value for value, is_keyed in zip(saved["variables"], keyed, strict=True)
        ]
        state.pieces, state.named, state.used = (list(saved["pieces"]), dict(saved["named"]), dict(saved["used"]))
        state.revealed = {(secret, key): seats for secret, key, seats in saved["revealed"]}
        state.board = state.board.changed(*saved["changes"]) if saved["changes"] else state.board
        state.outer_queues, state.queue = saved["queues"], saved["queue"]
        state.frame = chained(saved["frames"])
        state.asked, state.waiting = saved["asked"], saved["waiting"]
        state.offer, state.context = saved["offer"], saved["context"]
        state.declined, state.orders, state.outcome = saved["declined"], saved["orders"], saved["outcome"]
        check_part("state", state, self._is_consistent)
        return state

    def _state_shape(self) -> Any:
        data, space, terrain = self.data, self.shape("space"), range(1, len(self.data["terrains"]))

        def variable(entry: Json) -> Any:
            keys = self.shapes(entry["keys"])
            value = self.shape(entry["type"])
            return [(keys if len(keys) > 1 else keys[0], value)] if keys else value

        def is_key(key: Any) -> bool:
            return all(map(is_key, key)) if isinstance(key, list) else not isinstance(key, dict)

        return {
            "dice": is_dice_state,
            "variables": tuple(map(variable, data["variables"])),
            "pieces": [self._is_piece],
            "named": [(is_text, is_number)],
            "used": [(self.shape("Kind"), is_number)],
            "revealed": [(is_number, is_key, [self.seats])],
            "changes": [(one_of(*CHANGES), bool, terrain, space, space)],
            "queues": [[self._is_event]],
            "queue": [self._is_event],
            "frames": [self._is_frame],
            "asked": [self.seats],
            "waiting": [self.seats],
            "offer": Maybe(range(len(data["offers"]))),
            "context": [anything],
            "declined": is_number,
            "orders": [self._is_order],
            "outcome": Maybe((range(len(data["endings"])), [self.seats[:-3]])),
        }

    def _is_piece(self, fields: Any) -> bool:
        need(isinstance(fields, list), "should be a list")
        check(fields[:1], (self.shape("Kind"),))
        family = self.data["families"][self.rules.family_of[fields[KIND]]]
        check(fields, self.shapes((*FIELD_TYPES, *(field["type"] for field in family["fields"]))))
        return fields[STATUS] in range(GONE + 1) and (fields[STATUS] != IN_PLAY or bool(fields[SPACE]))

    def _is_event(self, event: Any) -> bool:
        check(event, (anything, anything))
        return self._is_frame([event[0], 0, event[1]])

    def _is_frame(self, frame: Any) -> bool:
        check(frame, (range(len(self.data["procedures"])), is_number, anything))
        procedure = self.data["procedures"][frame[0]]
        check(frame[1], range(len(procedure["blocks"])))
        shapes, arity = self.shapes(procedure["locals"]), procedure["arity"]
        check(frame[2], shapes[:arity] + tuple(map(Maybe, shapes[arity:] if frame[1] else ())))
        return True

    def _is_order(self, order: Any) -> bool:
        check(order, (self.seats, range(len(self.data["actions"])), anything, is_text))
        parameters = self.data["actions"][order[1]]["parameters"]
        routes = ["list of space" for part in parameters if part["movement"] is not None]
        check(order[2], self.shapes([part["type"] for part in parameters] + routes))
        return True

    def _is_consistent(self, state: State) -> bool:
        self._place_pieces(state)
        need((state.outcome is None) == bool(state.waiting), "is neither over nor waiting for anyone")
        if not state.waiting:
            return True
        need(state.frame is not None and state.offer is not None, "does not say where play resumes")
        offer = self.data["offers"][self.saved["offer"]]
        context = self.shapes(offer["context"] + [kind for _, kind in self.data["messages"][offer["prompt"]]["fields"]])
        if self.rules.chance in state.waiting:
            need(len(state.waiting) == 1, "waits for dice and players at once")
            context = (range(1, MOST_DICE + 1), range(2, 2**53), *context[2:])
        else:
            check(state.declined, range(1, len(self.data["procedures"][self.saved["frames"][0][0]]["blocks"])))
        check_part("context", self.saved["context"], context)
        need(all(order[1] in offer["actions"] for order in state.orders), "holds an order that was not on offer")
        return True

    def _place_pieces(self, state: State) -> None:
        pieces = state.pieces
        need(len(pieces) <= self.rules.limits.pieces, "has too many pieces")
        state.names = {fields[NAME]: piece for piece, fields in enumerate(pieces)}
        need(len(state.names) == len(pieces), "gives two pieces one name")
        for piece, fields in enumerate(pieces):
            holder = fields[HOLDER]
            together = holder is None or (
                fields[STATUS] != GONE and all(pieces[holder][f] == fields[f] for f in (SPACE, STATUS))
            )
            need(together, "has a piece that is not with its holder")
            state.index(piece)
        reached = [piece for piece, fields in enumerate(pieces) if fields[HOLDER] is None]
        for piece in reached:
            reached += state.contents.get(piece, ())
        need(len(reached) == len(pieces), "has a piece inside itself")
