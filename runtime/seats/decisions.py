"""A seat's pending decision in words: what may come next, and what a finished text means."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import cast

from scnc.runtime import forms
from scnc.runtime.engine.actions import ActionRule, Offer, Parameter
from scnc.runtime.engine.machine import Machine
from scnc.runtime.engine.notation import Speller, look_up
from scnc.runtime.engine.reading import read_word
from scnc.runtime.engine.rounds import next_round
from scnc.runtime.engine.state import State
from scnc.runtime.engine.telling import sentence
from scnc.runtime.errors import IllegalAction, refused, trusts_rules, unreadable
from scnc.runtime.records import Action, Decision, folded
from scnc.runtime.seats import refusals
from scnc.runtime.seats.description import describe_action
from scnc.runtime.stored.values import AUDIENCE, Spaces, Value, Values, in_order

_MOST_FACES_LISTED = 100_000
# Some legal actions, and the function that gives their advice.
Batch = tuple[Iterable[Action], Callable[[], Iterable[int | None]]]


def _prompt(state: State, seat: int, offer: Offer) -> str:
    return sentence(state, seat, offer.prompt, state.context[offer.captured :])


class Question:
    """A choice among a scenario's actions."""

    def __init__(self, machine: Machine, state: State, seat: int) -> None:
        self.machine, self.state, self.seat = machine, state, seat
        self.offer = machine.pending_offer(state)
        self.scope = self.offer.scope(seat, state.context)
        self.notation = state.rules.notation

    def describe(self) -> Decision:
        offer, player = self.offer, self.state.rules.seat_names[self.seat]
        actions = tuple(map(self.usage, self.choices([])))
        return Decision(player, _prompt(self.state, self.seat, offer), actions, offer.sealed, offer.secret)

    def usage(self, word: str) -> forms.Usage:
        """For the first word of an action."""
        if action := self._action(word):
            return describe_action(self.state.rules.tables.actions[action.index])
        label = "Do nothing" if self.offer.once else "Do no more"
        return {"name": str(self.offer.decline_word), "label": label, "parameters": []}

    def _declining(self) -> list[str]:
        word = self.offer.decline_word
        return [word] if word and self.offer.can_decline(self.state, self.seat) else []

    def _action(self, word: str) -> ActionRule | None:
        if word in self.offer.actions:
            return self.offer.actions[word]
        actions: dict[str, ActionRule | None] = dict(self.offer.actions)
        if self.offer.decline_word:
            actions[self.offer.decline_word] = None
        try:
            return look_up(word, actions, "action")
        except IllegalAction:
            elsewhere = any(other.name == word for other in self.machine.playing.actions) or word in ("done", "pass")
            problem = f"'{word}' is not possible now. The choices are: {', '.join(self.choices([]))}"
            raise refused(problem) if elsewhere else unreadable(problem) from None

    def _read(self, action: ActionRule, words: list[str]) -> tuple[Values, Values | None, list[str]]:
        """The finished arguments, the members of a set that is still open, and the words left over."""
        arguments: list[Value] = []
        for parameter in action.parameters:
            if not words:
                break
            word, *words = words
            if not parameter.is_set:
                arguments.append(self._argument(action, tuple(arguments), word))
                continue
            if word != "[":
                raise unreadable(f"Write the {parameter.name} between brackets, like [ {word} ]")
            end = words.index("]") if "]" in words else len(words)
            members = [self._argument(action, tuple(arguments), word) for word in words[:end]]
            if len(set(members)) < len(members):
                raise unreadable(f"The {parameter.name} name something twice")
            if end == len(words):
                return tuple(arguments), tuple(members), []
            arguments.append(in_order(members))
            words = words[end + 1 :]
        return tuple(arguments), None, words

    @trusts_rules
    def _argument(self, action: ActionRule, earlier: Values, word: str) -> Value:
        """A piece that the seat cannot see may still be named where it is on offer, as in a blind draw."""
        state, parameter = self.state, action.parameters[len(earlier)]
        try:
            return read_word(state, self.seat, parameter.type, word)
        except IllegalAction:
            piece = state.piece_named(word) if parameter.type == "piece" else None
            on_offer = piece is not None and action.admit(state, self.scope, earlier) is not None
            if on_offer and piece in parameter.domain(state, *self.scope, *earlier):
                return piece
            raise

    def choices(self, words: list[str]) -> list[str]:
        state = self.state
        if not words:
            possible = [name for name, action in self.offer.actions.items() if action.possible(state, self.scope)]
            return possible + self._declining()
        action = self._action(words[0])
        if action is None:
            return []
        arguments, members, _ = self._read(action, words[1:])
        if len(arguments) == len(action.parameters) or action.admit(state, self.scope, arguments) is None:
            return []
        return self._next_words(action, arguments, members)

    @trusts_rules
    def _next_words(self, action: ActionRule, arguments: Values, members: Values | None) -> list[str]:
        state, parameter, scope = self.state, action.parameters[len(arguments)], self.scope + arguments
        spell = self.notation.speller(state.pieces, parameter.type)
        if not parameter.is_set:
            return list(map(spell, action.next_values(state, scope, len(arguments))))
        if members is None:
            return ["["] if action.completes(state, scope, len(arguments)) else []
        joiners, may_close = action.next_members(state, scope, len(arguments), members)
        words = list(map(spell, joiners))
        if may_close:
            words.append("]")
        return words

    def batches(self, words: list[str]) -> Iterator[Batch]:
        """Every legal action that starts with these words. All the rules for a batch have run when it is given."""
        candidates = [self._action(words[0])] if words else [*self.offer.actions.values(), None]
        for action in candidates:
            if action is None:
                yield map(Action, self._declining()), lambda: itertools.repeat(0)
                continue
            arguments, members, surplus = self._read(action, words[1:])
            if surplus or action.admit(self.state, self.scope, arguments) is None:
                continue
            text = self.spell(action, arguments) if arguments else action.name
            if len(arguments) < len(action.parameters):
                yield from self._batches(action, text + " ", self.scope + arguments, len(arguments), members or ())
            else:
                last = arguments[-1:] or (None,)
                yield [Action(text)], partial(self._advice, action, self.scope + arguments[:-1], last)

    @trusts_rules
    def _batches(self, action: ActionRule, start: str, scope: Values, place: int, members: Values) -> Iterator[Batch]:
        parameter = action.parameters[place]
        spell, values = self._speller(parameter), parameter.values(self.state, scope, members)
        if not values:
            return  # A batch earns a new budget of steps, which a fruitless search must not.
        if place + 1 < len(action.parameters):
            is_long = parameter.is_long(self.state, values)
            for value in values:
                if is_long:
                    next_round(self.state, parameter, parameter.subject, value)
                yield from self._batches(action, f"{start}{spell(value)} ", (*scope, value), place + 1, ())
        elif parameter.type == "space" and not parameter.is_set:
            actions = map(self.notation.ending_in[start].__getitem__, cast("Iterable[int]", values))
            yield actions, partial(self._advice, action, scope, values)
        elif parameter.is_set:
            for value in values:  # One at a time, since there may be millions.
                yield [Action(start + spell(value))], partial(self._advice, action, scope, (value,))
        else:
            yield [Action(start + spell(value)) for value in values], partial(self._advice, action, scope, values)

    def _advice(self, action: ActionRule, scope: Values, last_arguments: Iterable[Value]) -> Iterable[int | None]:
        return action.advice(self.state, *scope, tuple(last_arguments)) if action.advice else itertools.repeat(None)

    def _speller(self, parameter: Parameter) -> Speller:
        spell = self.notation.speller(self.state.pieces, parameter.type)
        if not parameter.is_set:
            return spell
        return lambda members: f"[{' '.join(map(spell, cast('Values', members)))}]"

    def spell(self, action: ActionRule, arguments: Values, via: Spaces = ()) -> str:
        words = [
            self._speller(parameter)(value) for parameter, value in zip(action.parameters, arguments, strict=False)
        ]
        if via:
            words += ["via", *(self.notation.space_names[space] for space in via)]
        return " ".join([action.name, *words])

    def judge(self, words: list[str]) -> tuple[str, ActionRule | None, Values]:
        """The text form, action and arguments (routes last) of a legal action. Raises IllegalAction otherwise."""
        state = self.state
        if not words:
            raise unreadable(f"Say what to do. The choices are: {', '.join(self.choices([]))}")
        action = self._action(words[0])
        if action is None:
            if len(words) > 1:
                raise unreadable(f"Nothing follows '{words[0]}'")
            if not self._declining():
                raise IllegalAction(refusals.against_declining(self.machine, state, self.seat))
            return str(self.offer.decline_word), None, ()
        arguments, _, rest = self._read(action, words[1:])
        via: Spaces = ()
        if len(rest) > 1 and rest[0].lower() == "via" and any(part.movement for part in action.parameters):
            via = tuple(self.notation.spaces[word] for word in rest[1:])
        elif rest:
            raise unreadable(f"'{rest[0]}' is one word too many. Write: {_usage(action)}")
        rule, scope = self.machine.judge_of(state, action, self.scope, arguments, via)
        routes = rule.admit(state, scope, arguments, via)
        if routes is None:
            raise IllegalAction(refusals.against_action(self.machine, state, rule.index, scope, arguments, via))
        if len(arguments) < len(action.parameters):
            missing = action.parameters[len(arguments)].name
            if not action.completes(state, self.scope + arguments, len(arguments)):
                raise refused(f"No {missing} is possible for '{self.spell(action, arguments)}'")
            raise unreadable(f"The {missing} is missing. Write: {_usage(action)}")
        return self.spell(action, arguments, via), action, arguments + routes

    def route(self, words: list[str]) -> tuple[str, ...]:
        _, action, arguments = self.judge(words)
        if action is None:
            return ()
        routes = cast("tuple[Spaces, ...]", arguments[len(action.parameters) :])
        return tuple(self.notation.space_names[space] for route in routes for space in route)

    def take(self, words: list[str]) -> tuple[str, State]:
        text, action, arguments = self.judge(words)
        after = self.state.copy()
        self.machine.take(after, self.seat, text, None if action is None else action.index, arguments)
        return text, after


def _usage(action: ActionRule) -> str:
    parts = (f"[{part.name.upper()}]" if part.is_set else part.name.upper() for part in action.parameters)
    return " ".join((action.name, *parts))


class Roll:
    """Dice that the host rolls, entered as `roll 3 5`."""

    def __init__(self, machine: Machine, state: State) -> None:
        self.machine, self.state = machine, state
        self.count, self.sides = cast("tuple[int, int]", state.context[:2])
        self.faces = state.rules.tables.offers[machine.pending_offer(state).index].faces[: self.sides]

    def describe(self) -> Decision:
        offer = self.machine.pending_offer(self.state)
        usage = self.usage("roll")
        secret = offer.secret or self.state.variables[AUDIENCE] is not None
        prompt = f"Roll {self.count}d{self.sides}"
        if self.faces:
            prompt = f"Roll {self.count} {'die' if self.count == 1 else 'dice'} of {', '.join(self._faces())}"
        if usage["label"]:
            prompt += f": {usage['label']}"
        return Decision("chance", prompt, (usage,), secret=secret)

    def usage(self, word: str) -> forms.Usage:
        purpose = _prompt(self.state, self.state.rules.chance, self.machine.pending_offer(self.state))
        die: forms.Parameter = {
            "name": "face",
            "type": "text" if self.faces else "number",
            "set": False,
            "route": False,
        }
        usage: forms.Usage = {"name": "roll", "label": purpose, "parameters": [die] * self.count}
        usage |= {"dice": self.count, "sides": self.sides}
        return usage | {"faces": list(self.faces)} if self.faces else usage

    def _faces(self) -> list[str]:
        if self.faces:
            return list(dict.fromkeys(self.faces))
        return [str(face) for face in range(1, min(self.sides, _MOST_FACES_LISTED) + 1)]

    def _side(self, word: str) -> int:
        return [folded(face) for face in self.faces].index(folded(word)) + 1 if self.faces else int(word)

    def _is_face(self, word: str) -> bool:
        if self.faces:
            return folded(word) in map(folded, self.faces)
        return word.isascii() and word.isdigit() and len(word) < 18 and 1 <= int(word) <= self.sides

    def choices(self, words: list[str]) -> list[str]:
        if not words:
            return ["roll"]
        unfinished = words[0] == "roll" and len(words) <= self.count and all(map(self._is_face, words[1:]))
        return self._faces() if unfinished else []

    def batches(self, words: list[str]) -> Iterator[Batch]:
        rolled = words[1:]
        if words[:1] in ([], ["roll"]) and len(rolled) <= self.count and all(map(self._is_face, rolled)):
            rests = itertools.product(self._faces(), repeat=self.count - len(rolled))
            yield (Action(" ".join(("roll", *rolled, *rest))) for rest in rests), lambda: itertools.repeat(None)

    def judge(self, words: list[str]) -> tuple[str, None, Values]:
        if len(words) != self.count + 1 or words[0].lower() != "roll" or not all(map(self._is_face, words[1:])):
            if self.faces:
                raise refused(f"Write 'roll' and {self.count} of: {', '.join(self._faces())}")
            numbers = "a number" if self.count == 1 else f"{self.count} numbers"
            raise refused(f"Write 'roll' and {numbers} from 1 to {self.sides}")
        sides = tuple(map(self._side, words[1:]))
        spelt = (self.faces[side - 1] if self.faces else str(side) for side in sides)
        return " ".join(("roll", *spelt)), None, sides

    def route(self, words: list[str]) -> tuple[str, ...]:
        self.judge(words)
        return ()

    def take(self, words: list[str]) -> tuple[str, State]:
        text, _, faces = self.judge(words)
        after = self.state.copy()
        self.machine.take_roll(after, faces)
        return text, after
