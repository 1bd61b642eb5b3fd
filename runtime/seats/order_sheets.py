"""A seat's sealed orders where each piece has one, which the seat can change until all are in."""

import itertools
from collections.abc import Iterable, Iterator
from typing import cast

from scnc.runtime.engine.actions import ActionRule
from scnc.runtime.engine.machine import Machine, orders_but
from scnc.runtime.engine.state import State
from scnc.runtime.errors import IllegalAction, refused, trusts_rules, unreadable
from scnc.runtime.forms import Parameter, Usage
from scnc.runtime.records import Action, folded
from scnc.runtime.seats import refusals
from scnc.runtime.seats.decisions import Batch, Question
from scnc.runtime.stored.values import NAME, Values

CANCEL = "cancel"


class OrderSheet(Question):
    """Each action begins with the piece that it orders, and is judged as if that piece had no order yet."""

    def __init__(self, machine: Machine, state: State, seat: int) -> None:
        super().__init__(machine, state, seat)
        self.ordered = [cast("int", arguments[0]) for by, _, arguments, _ in state.orders if by == seat]

    def _name(self, piece: int) -> str:
        return self.state.pieces[piece][NAME]

    def _without(self, piece: int) -> Question:
        """The plain question, with this piece's order taken back."""
        state = self.state
        if piece in self.ordered and self.machine.reads_orders:
            state = state.copy()
            state.orders = orders_but(state.orders, self.seat, piece)
            state.refuel()
        return Question(self.machine, state, self.seat)

    def _ordering(self, action: ActionRule, word: str) -> Question:
        """The question about one piece. Raises IllegalAction if a duty keeps it from this action."""
        piece = self._piece(action, word)
        asked = self._without(piece)
        if not self._is_free(asked.state, action, piece):
            raise IllegalAction(refusals.against_order(self.machine, asked.state, self.seat, action.name, piece))
        return asked

    def _is_free(self, state: State, action: ActionRule, piece: int) -> bool:
        rule = self.offer.may_order[action.name]
        return rule is None or rule(state, self.seat, piece)

    def _piece(self, action: ActionRule, word: str) -> int:
        return cast("int", self._argument(action, (), word))

    @trusts_rules
    def _subjects(self, action: ActionRule) -> Iterator[int]:
        """The pieces that can be given this order: first those that have none."""
        state, ordered = self.state, set(self.ordered)
        if action.is_open(state, self.scope):
            for piece in cast("Iterable[int]", action.next_values(state, self.scope, 0)):
                if piece not in ordered and self._is_free(state, action, piece):
                    yield piece
        for piece in self.ordered:
            freed = self._without(piece).state
            if action.possible(freed, self.scope, (piece,)) and self._is_free(freed, action, piece):
                yield piece

    def _is_possible(self, action: ActionRule) -> bool:
        return next(self._subjects(action), None) is not None

    def _declining(self) -> list[str]:
        return super()._declining() if self.seat in self.state.waiting else []

    def usage(self, word: str) -> Usage:
        if not _cancels([word]):
            return super().usage(word)
        name = self._first_action.parameters[0].name
        subject: Parameter = {"name": name, "type": "piece", "set": False, "route": False}
        return {"name": CANCEL, "label": "Cancel an order", "parameters": [subject], "withdraws": True}

    @property
    def _first_action(self) -> ActionRule:
        return next(iter(self.offer.actions.values()))

    def _cancelled(self, words: list[str]) -> int:
        """The piece whose order these words take back."""
        if len(words) != 2:
            raise unreadable(f"Write: {CANCEL} {self._first_action.parameters[0].name.upper()}")
        by_name = {self._name(piece): piece for piece in self.ordered}
        piece = by_name[words[1]] if words[1] in by_name else self._piece(self._first_action, words[1])
        if piece not in self.ordered:
            raise refused(f"You have given {self._name(piece)} no order")
        return piece

    def choices(self, words: list[str]) -> list[str]:
        if not words:
            verbs = [name for name, action in self.offer.actions.items() if self._is_possible(action)]
            return [*verbs, *([CANCEL] if self.ordered else []), *self._declining()]
        if _cancels(words):
            return list(map(self._name, self.ordered)) if len(words) == 1 else []
        action = self._action(words[0])
        if action is None:
            return []
        if len(words) == 1:
            return list(map(self._name, self._subjects(action)))
        return self._ordering(action, words[1]).choices(words)

    def batches(self, words: list[str]) -> Iterator[Batch]:
        if not words:
            for word in (*self.offer.actions, CANCEL, *self._declining()):
                yield from self.batches([word])
        elif _cancels(words):
            pieces = self.ordered if len(words) == 1 else [self._cancelled(words)]
            yield [Action(f"{CANCEL} {self._name(piece)}") for piece in pieces], lambda: itertools.repeat(0)
        elif (action := self._action(words[0])) is None:
            yield from super().batches(words)
        elif len(words) == 1:
            for piece in list(self._subjects(action)):
                yield from self.batches([action.name, self._name(piece)])
        else:
            yield from self._ordering(action, words[1]).batches(words)

    def judge(self, words: list[str]) -> tuple[str, ActionRule | None, Values]:
        if _cancels(words):
            piece = self._cancelled(words)
            return f"{CANCEL} {self._name(piece)}", None, (piece,)
        action = self._action(words[0]) if words else None
        if action is not None and len(words) > 1:
            return self._ordering(action, words[1]).judge(words)
        if action is None and words and self.seat not in self.state.waiting:
            raise refused("Your orders are in. You can still change them until everyone's are")
        return super().judge(words)

    def take(self, words: list[str]) -> tuple[str, State]:
        text, action, arguments = self.judge(words)
        after = self.state.copy()
        if arguments:
            self.machine.revise(after, self.seat, text, None if action is None else action.index, arguments)
        else:
            self.machine.take(after, self.seat, text, None, ())
        return text, after


def _cancels(words: list[str]) -> bool:
    return bool(words) and folded(words[0]) == CANCEL
