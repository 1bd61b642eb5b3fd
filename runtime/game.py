"""A game in progress: the object that a host drives."""

from __future__ import annotations

import functools
import itertools
import json
import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Literal, TypeVar

import attrs

from scnc.runtime.engine import machine, saves
from scnc.runtime.engine.actions import ActionRule
from scnc.runtime.engine.dice import MASK
from scnc.runtime.engine.notation import look_up
from scnc.runtime.engine.options import set_options
from scnc.runtime.engine.state import Entry, State, Values
from scnc.runtime.errors import FAILURES, FormatError, IllegalAction, RuleError, refused
from scnc.runtime.limits import DEFAULT_LIMITS, Limits
from scnc.runtime.program import Program, checked_program
from scnc.runtime.records import Action, Decision, Event, Explanation, Json, Outcome, Reason, words_of
from scnc.runtime.seats import explanations, sampling, views
from scnc.runtime.seats.decisions import Question, Roll, pending
from scnc.runtime.stored.files import check_format, parse_stored
from scnc.runtime.stored.schema import Damage, Maybe, anything, check, frozen, is_text, one_of

T = TypeVar("T")
_UNDO_DEPTH = 100


@attrs.define(eq=False)
class _Moment:
    """One link of a game's past: an action and what it logged. The first has no action."""

    earlier: _Moment | None
    seat: int
    text: str
    entries: list[Entry]


@attrs.frozen
class _Start:
    """What it takes to play the game again from its set-up."""

    seed: int
    options: Json
    dice: Literal["seed", "host"]


class Game:
    """One game of a Program. It is over, or it waits for the seats in `to_act`.

    Every method that evaluates rules may raise RuleError, which leaves the game as it was.
    """

    __slots__ = ("_past", "_start", "_state", "_undo", "program")

    def __init__(
        self,
        program: Program,
        seed: int | None = None,
        options: Mapping[str, object] | None = None,
        dice: Literal["seed", "host"] = "seed",
    ) -> None:
        rules = program._rules
        if dice not in ("seed", "host"):
            raise ValueError(f"dice must be 'seed' or 'host', not {dice!r}")
        if rules.data["main"] is None:
            raise ValueError(f"{program.title} cannot be played by itself: it needs 'players' and a 'play' block")
        seed = int.from_bytes(os.urandom(6)) if seed is None else seed & MASK
        self.program = program
        self._state = state = State(rules, seed, dice == "host")
        set_options(state, options or {})
        self._start: _Start | None = _Start(seed, views.options(state), dice)
        self._guarded(machine.run, (rules.data["main"], 0, (), None))
        self._past = _Moment(None, rules.nobody, "", state.log)
        self._undo: tuple[State, ...] = ()

    @property
    def players(self) -> tuple[str, ...]:
        return self.program.players

    @property
    def to_act(self) -> tuple[str, ...]:
        """The seats that may act now, which can include "chance" and "referee". For the host's eyes only."""
        names = self._state.rules.members["Player"]
        return tuple([names[seat] for seat in self._state.waiting])

    @property
    def over(self) -> bool:
        return self._state.outcome is not None

    @property
    def outcome(self) -> Outcome | None:
        return views.outcome(self._state)

    @property
    def seed(self) -> int | None:
        """For the host's eyes only. None for a sample."""
        return self._start.seed if self._start else None

    @property
    def dice(self) -> Literal["seed", "host"]:
        return "host" if self._state.host_dice else "seed"

    @property
    def history(self) -> tuple[tuple[str, Action], ...]:
        """Every action so far with its seat, secret ones included. For the host's eyes only."""
        names = self._state.rules.members["Player"]
        return tuple((names[moment.seat], Action(moment.text)) for moment in self._moments()[1:])

    @property
    def fired(self) -> frozenset[int]:
        """The triggers that have run, as places in `describe()["triggers"]`. For the host's eyes only."""
        triggers = enumerate(self._state.rules.data["triggers"])
        return frozenset(place for place, entry in triggers if self._state.variables[entry["fired"]])

    def decision(self, player: str) -> Decision | None:
        """What this seat is asked, or None if it is not."""
        asked = pending(self._state, self._seat(player))
        return self._guarded(lambda _: asked.describe()) if asked else None

    def choices(self, player: str, begun: str = "") -> tuple[str, ...]:
        """The words that may follow `begun`. Each leads to a legal action; there are none once it is whole."""
        state = self._state
        asked = pending(state, self._seat(player))
        state.refuel()
        try:
            return tuple(asked.choices(words_of(begun))) if asked else ()
        except IllegalAction:
            return ()
        except FAILURES as failure:
            raise state.rules.rule_error(failure) from failure

    def legal_actions(self, player: str) -> Iterator[Action]:
        """Every legal action of this moment, worked out as it is read."""
        return itertools.chain.from_iterable(self._listed(player, "", lambda actions, _: actions))

    def why_not(self, player: str, action: Action | str) -> tuple[Reason, ...]:
        """Why this action would be refused. Empty if it is legal."""
        try:
            self._judged(player, action)
        except IllegalAction as refusal:
            return refusal.reasons
        return ()

    def route(self, player: str, action: Action | str) -> tuple[str, ...]:
        """The spaces that a legal move would pass through, its end included."""
        _, rule, arguments = self._judged(player, action)
        routes = arguments[len(rule.parameters) :] if rule else ()
        return tuple(self._state.rules.notation.space_names[space] for route in routes for space in route)

    def preview(self, player: str, action: Action | str) -> tuple[Explanation, ...]:
        """The numbers that a legal action would use, such as its dice, as far as this player may know them."""
        asked, rule, arguments = self._judged(player, action)
        if rule is None or not isinstance(asked, Question):
            return ()
        scope = asked.scope + arguments[: len(rule.parameters)]
        return self._guarded(explanations.preview, asked.seat, rule.index, scope)

    def outlook(self, player: str, piece: str) -> dict[str, dict[str, dict[str, int]]]:
        """What a piece can do now by actions of the form `verb PIECE TARGET`: {verb: {target: figures}}.

        The figures are the numbers of `preview`, by name.
        """
        asked = pending(self._state, self._seat(player))
        return self._guarded(explanations.outlook, asked, piece) if isinstance(asked, Question) else {}

    def apply(self, player: str, action: Action | str) -> tuple[Event, ...]:
        """Do an action and play on to the next decision. Returns the events that this player sees.

        Raises IllegalAction or RuleError with the game as it was.
        """
        asked, seat, before = self._asked(player), self._seat(player), self._state
        text, after = self._guarded(lambda _: asked.take(words_of(str(action))))
        seen = self._guarded(lambda _: _events(after, after.log, seat))
        run = self._undo[1 - _UNDO_DEPTH :] if self._past.seat == seat else ()
        self._undo = () if after.exposed else (*run, before)
        self._state, self._past = after, _Moment(self._past, seat, text, after.log)
        return seen

    def can_undo(self, player: str) -> bool:
        return bool(self._undo) and self._past.seat == self._seat(player)

    def undo(self, player: str) -> None:
        """Take back this player's last action, unless a roll, a reveal or another player's action came since."""
        if not self.can_undo(player) or self._past.earlier is None:
            raise refused("There is nothing to undo: undo stops at a roll, a reveal or another player's action")
        self._state, self._undo, self._past = self._undo[-1], self._undo[:-1], self._past.earlier

    def explain(self, player: str | None, question: str) -> Explanation:
        """A value such as "attack_dice(Knight1, Archer2)", with each line that made it."""
        return self._guarded(explanations.explain, self._seat(player), question)

    def value(self, player: str | None, question: str) -> Any:
        """The same value as `explain` gives, alone and faster."""
        return self._guarded(explanations.evaluate, self._seat(player), question)

    def advice(self, player: str) -> int | None:
        """The scenario's `advice` score for the position, or None if it gives none.

        Advice can read secrets, so a bot asks its `sample`.
        """
        return self._score("standing", player)

    def heading(self, player: str) -> int | None:
        """Like `advice`, but worked out from the endings. None if the scenario gives its own."""
        return self._score("heading", player)

    def _score(self, name: str, player: str) -> int | None:
        rules = self._state.rules
        score = rules.playing.function(rules.data[name])
        return None if score is None else int(self._guarded(score, self._seat(player)))

    def advised(self, player: str, begun: str = "") -> Iterator[tuple[str, int | None]]:
        """Each legal action that starts with the words of `begun`, with its advice. Declining scores 0."""
        scored = self._listed(player, begun, lambda actions, advice: zip(actions, advice(), strict=False))
        return itertools.chain.from_iterable(scored)

    def _listed(self, player: str, begun: str, read: Callable[..., T]) -> Iterator[T]:
        asked = pending(self._state, self._seat(player))
        return _lazily(self._state, itertools.starmap(read, asked.batches(words_of(begun)) if asked else ()))

    def view(self, player: str | None) -> Json:
        """What this player can see, ready for JSON. None is a spectator."""
        return self._guarded(views.view, self._seat(player))

    def events(self, player: str | None, since: int = 0) -> tuple[Event, ...]:
        """The events that this player has seen, leaving out the first `since` of them."""
        seat = self._seat(player)
        seen = [entry for moment in self._moments() for entry in moment.entries if entry[1] is None or seat in entry[1]]
        return self._guarded(_events, seen[max(0, since) :], seat)

    def clone(self) -> Game:
        """An independent copy, secrets and future dice included."""
        twin = Game.__new__(Game)
        twin.program, twin._start, twin._state = self.program, self._start, self._state
        twin._past, twin._undo = self._past, self._undo
        return twin

    def sample(self, player: str, seed: int) -> Game:
        """A game that looks the same to this player, with new dice and others' secrets redrawn. It has no past."""
        twin = self.clone()
        twin._state = self._guarded(sampling.sample, self._seat(player), seed)
        twin._start, twin._undo, twin._past = None, (), _Moment(None, self._state.rules.nobody, "", [])
        return twin

    def restarted(self) -> Game:
        """This game at its set-up, with the same seed and options. Applying `history` to it replays the game."""
        if self._start is None:
            raise ValueError("a sample has no set-up to go back to")
        return Game(self.program, self._start.seed, self._start.options, self._start.dice)

    def save(self) -> str:
        """The whole game as JSON text, its Program and all secrets included."""
        # The state is the earliest that undo can reach. Restoring replays the rest, so undo survives.
        moments, start = self._moments(), self._start
        settled = len(moments) - len(self._undo)
        saved = {
            "scnc": "save",
            "format": saves.SAVE_FORMAT,
            "dice": self.dice,
            "start": start and {"seed": str(start.seed), "options": start.options},
            "past": [(moment.seat, moment.text, moment.entries) for moment in moments[:settled]],
            "state": saves.encode((*self._undo, self._state)[0]),
            "since": [(moment.seat, moment.text) for moment in moments[settled:]],
        }
        return f'{json.dumps(saved, ensure_ascii=False, separators=(",", ":"))[:-1]},"program":{self.program.dumps()}}}'

    @classmethod
    def restore(cls, text: str | bytes, *, limits: Limits = DEFAULT_LIMITS) -> Game:
        """The game that `save` wrote. Raises FormatError if it is damaged or from a newer release."""
        saved = parse_stored(text, "save", limits)
        check_format(saved, "save", saves.SAVE_FORMAT)
        game = cls.__new__(cls)
        game.program = checked_program(saved.get("program"), limits)
        try:
            game._restore(saved)
        except (Damage, IllegalAction, RuleError, *FAILURES) as damage:
            raise FormatError(f"this save is damaged: {damage}") from None
        return game

    def _restore(self, saved: Json) -> None:
        rules = self.program._rules
        decoder = saves.Decoder(rules, saved.get("state"))
        start = Maybe({"seed": saves.is_dice_state, "options": lambda options: isinstance(options, dict)})
        past, since = [(decoder.seats, is_text, decoder.entries())], [(decoder.seats, is_text)]
        check(saved, {"dice": one_of("seed", "host"), "start": start, "past": past, "since": since, "state": anything})
        if not saved["past"] or len(saved["since"]) > _UNDO_DEPTH:
            raise Damage("has the wrong length", "past")
        self._state, self._undo = decoder.state(saved["dice"] == "host"), ()
        self._start = saved["start"] and _Start(int(saved["start"]["seed"]), saved["start"]["options"], saved["dice"])
        if self._start:
            set_options(self._state.copy(), self._start.options)
        moment = None
        for seat, text, entries in saved["past"]:
            moment = self._past = _Moment(moment, seat, text, list(frozen(entries)))
        for seat, text in saved["since"]:
            self.apply(rules.members["Player"][seat], text)

    def _seat(self, player: str | None) -> int:
        rules = self._state.rules
        if player in rules.seats:
            return rules.seats[player]
        return rules.nobody if player is None else int(look_up(str(player), rules.seats, "player"))

    def _asked(self, player: str) -> Question | Roll:
        asked = pending(self._state, self._seat(player))
        if asked is None:
            others = " and ".join(views.waiting_for(self._state, self._seat(player)))
            waiting = f"{player} has nothing to decide now" + f": the game waits for {others}" * bool(others)
            raise refused("The game is over" if self.over else waiting)
        return asked

    def _judged(self, player: str, action: Action | str) -> tuple[Question | Roll, ActionRule | None, Values]:
        asked = self._asked(player)
        _, rule, arguments = self._guarded(lambda _: asked.judge(words_of(str(action))))
        return asked, rule, arguments

    def _guarded(self, work: Callable[..., T], *arguments: Any) -> T:
        """Evaluate rules on a fresh budget of steps."""
        state = self._state
        state.refuel()
        try:
            return work(state, *arguments)
        except FAILURES as failure:
            raise state.rules.rule_error(failure) from failure

    def _moments(self) -> list[_Moment]:
        moments = [self._past]
        while (earlier := moments[-1].earlier) is not None:
            moments.append(earlier)
        return moments[::-1]

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Game.restore, limits=self._state.rules.limits), (self.save(),)

    def __repr__(self) -> str:
        status = "over" if self.over else f"waiting for {', '.join(self.to_act)}"
        return f"<Game {self.program.title!r}, {status}>"


def _events(state: State, entries: list[Entry], seat: int) -> tuple[Event, ...]:
    events = state.rules.events
    return tuple(
        [events[message](state, values) for message, seats, values in entries if seats is None or seat in seats]
    )


def _lazily(state: State, items: Iterator[T]) -> Iterator[T]:
    """Each item gets a budget of its own. Words that name nothing lead to nothing."""
    state.refuel()
    try:
        for item in items:
            yield item
            state.refuel()
    except IllegalAction:
        return
    except FAILURES as failure:
        raise state.rules.rule_error(failure) from failure
