"""A game in progress: the object that a host drives."""

from __future__ import annotations

import functools
import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Literal, TypeVar, TypeVarTuple, cast

from scnc.runtime import forms, saving
from scnc.runtime.engine.blame import blame
from scnc.runtime.engine.budget import Rewarming
from scnc.runtime.engine.dice import MASK
from scnc.runtime.engine.functions import Rule
from scnc.runtime.engine.notation import look_up
from scnc.runtime.engine.options import set_options
from scnc.runtime.engine.state import State
from scnc.runtime.errors import (
    FAILURES,
    FormatError,
    IllegalAction,
    RuleError,
    WrongArgument,
    internal_error,
    refused,
    trusts_rules,
)
from scnc.runtime.history import UNDO_DEPTH, Moment, Start, as_events, seen_by
from scnc.runtime.limits import DEFAULT_LIMITS, Limits
from scnc.runtime.news import Feed
from scnc.runtime.program import Program, checked_program
from scnc.runtime.records import Action, Decision, Event, Explanation, Outcome, Reason, words_of
from scnc.runtime.seats import explanations, menus, sampling, views
from scnc.runtime.seats.decisions import Batch, Question, Roll
from scnc.runtime.seats.positions import pending
from scnc.runtime.stored.files import check_format, parse_stored
from scnc.runtime.stored.pictures import matching
from scnc.runtime.stored.schema import Damage

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class Game:
    """One game of a Program. It is over, or it waits for the seats in `to_act`.

    Every method that evaluates rules may raise RuleError, which leaves the game as it was.
    """

    __slots__ = ("_feeds", "_machine", "_past", "_start", "_state", "_undo", "program")

    def __init__(
        self,
        program: Program,
        seed: int | None = None,
        options: Mapping[str, object] | None = None,
        dice: Literal["seed", "host"] = "seed",
    ) -> None:
        rules = program._rules
        if dice not in ("seed", "host"):
            raise WrongArgument(f"dice must be 'seed' or 'host', not {dice!r}")
        if rules.tables.main is None:
            raise WrongArgument(f"{program.title} cannot be played by itself: it needs 'players' and a 'play' block")
        seed = int.from_bytes(os.urandom(6)) if seed is None else seed & MASK
        self.program, self._machine = program, program._machine
        self._state = state = State(rules, seed, dice == "host")
        set_options(state, options or {})
        state.rules = program._rules_for(state)
        self._start: Start | None = Start(seed, views.options(state), dice)
        self._guarded(self._machine.run, state, (rules.tables.main, 0, (), None))
        self._past = Moment(None, rules.nobody, "", state.log)
        self._undo: tuple[State, ...] = ()
        self._feeds: dict[int, Feed] = {}

    @property
    def players(self) -> tuple[str, ...]:
        return self.program.players

    @property
    def to_act(self) -> tuple[str, ...]:
        """The seats that may act now, which can include "chance" and "referee". For the host's eyes only."""
        names = self._state.rules.seat_names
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
        names = self._state.rules.seat_names
        return tuple((names[moment.seat], Action(moment.text)) for moment in self._past.from_the_start()[1:])

    @property
    def fired(self) -> frozenset[int]:
        """The triggers that have run, as places in `describe()["triggers"]`. For the host's eyes only."""
        triggers = enumerate(self._state.rules.tables.triggers)
        return frozenset(place for place, entry in triggers if self._state.variables[entry.fired])

    def decision(self, player: str) -> Decision | None:
        """What this seat is asked, or what it may still change of its sealed orders. None if there is nothing."""
        seat = self._seat(player)
        asked = pending(self._machine, self._state, seat)
        if asked is None:
            return None
        decision = self._guarded(asked.describe)
        return decision if decision.actions or seat in self._state.waiting else None

    def choices(self, player: str, begun: str = "") -> tuple[str, ...]:
        """The words that may follow `begun`. Each leads to a legal action; there are none once it is whole."""
        state = self._state
        asked = pending(self._machine, state, self._seat(player))
        if asked is None:
            return ()
        words = words_of(begun)
        state.refuel()
        try:
            return tuple(asked.choices(words))
        except IllegalAction:
            return ()
        except FAILURES as failure:
            raise blame(state, failure) from failure

    def menu(self, player: str, begun: str = "") -> forms.Menu:
        """Whether `begun` is whole, unfinished or wrong, the words that may follow, and what each stands for."""
        seat = self._seat(player)
        try:
            return self._guarded(menus.MenuWriter(self._asked(player), self._state, seat).menu, words_of(begun))
        except IllegalAction as refusal:
            return menus.wrong(refusal.reasons)

    def legal_actions(self, player: str) -> Iterator[Action]:
        """Every legal action of this moment, worked out as it is read."""
        return itertools.chain.from_iterable(self._listed(player, "", _actions))

    def why_not(self, player: str, action: Action | str) -> tuple[Reason, ...]:
        """Why this action would be refused. Empty if it is legal."""
        try:
            self._guarded(self._asked(player).judge, words_of(str(action)))
        except IllegalAction as refusal:
            return refusal.reasons
        return ()

    def route(self, player: str, action: Action | str) -> tuple[str, ...]:
        """The spaces that a legal move would pass through, its end included."""
        asked, words = self._asked(player), words_of(str(action))
        return self._guarded(asked.route, words)

    def preview(self, player: str, action: Action | str) -> tuple[Explanation, ...]:
        """The numbers that a legal action would use, such as its dice, as far as this player may know them."""
        asked = self._asked(player)
        _, rule, arguments = self._guarded(asked.judge, words_of(str(action)))
        if rule is None or not isinstance(asked, Question):
            return ()
        return self._guarded(explanations.preview, asked, rule, arguments)

    def outlook(self, player: str, piece: str) -> dict[str, dict[str, dict[str, int]]]:
        """What a piece can do now by actions of the form `verb PIECE TARGET`: {verb: {target: figures}}.

        The figures are the numbers of `preview`, by name.
        """
        asked = pending(self._machine, self._state, self._seat(player))
        return self._guarded(explanations.outlook, asked, piece) if isinstance(asked, Question) else {}

    def apply(self, player: str, action: Action | str) -> tuple[Event, ...]:
        """Do an action and play on to the next decision. Returns the events that this player sees.

        Raises IllegalAction or RuleError with the game as it was.
        """
        asked, seat = self._asked(player), self._seat(player)
        text, after = self._guarded(asked.take, words_of(str(action)))
        seen = self._guarded(lambda: as_events(after, seen_by(seat, after.log)))
        if after.exposed:
            self._undo = ()
        elif self._past.seat == seat:
            self._undo = (*self._undo[1 - UNDO_DEPTH :], self._state)
        else:
            self._undo = (self._state,)
        self._state, self._past = after, Moment(self._past, seat, text, after.log)
        return seen

    def can_undo(self, player: str) -> bool:
        return bool(self._undo) and self._past.seat == self._seat(player)

    def undo(self, player: str) -> None:
        """Take back this player's last action, unless a roll, a reveal or another player's action came since."""
        if not self.can_undo(player) or self._past.earlier is None:
            raise refused("There is nothing to undo: undo stops at a roll, a reveal or another player's action")
        self._state, self._undo = self._undo[-1], self._undo[:-1]
        self._past = self._past.earlier

    def explain(self, player: str | None, question: str) -> Explanation:
        """A value such as "attack_dice(Knight1, Archer2)", with each line that made it."""
        return self._guarded(explanations.explain, self._machine, self._state, self._seat(player), question)

    def value(self, player: str | None, question: str) -> Any:
        """The same value as `explain` gives, alone and faster."""
        return self._guarded(explanations.evaluate, self._machine, self._state, self._seat(player), question)

    def advice(self, player: str) -> int | None:
        """The scenario's `advice` score for the position, or None if it gives none.

        Advice can read secrets, so a bot asks its `sample`.
        """
        return self._score(self._state.rules.tables.standing, player)

    def heading(self, player: str) -> int | None:
        """Like `advice`, but worked out from the endings. None if the scenario gives its own."""
        return self._score(self._state.rules.tables.heading, player)

    def _score(self, function: int | None, player: str) -> int | None:
        score: Rule[int] | None = self._machine.playing.functions.optional(function)
        return None if score is None else self._guarded(_whole_score, score, self._state, self._seat(player))

    def advised(self, player: str, begun: str = "") -> Iterator[tuple[str, int | None]]:
        """Each legal action that starts with the words of `begun`, with its advice. Declining scores 0."""
        return itertools.chain.from_iterable(self._listed(player, begun, _scored_actions))

    def _listed(self, player: str, begun: str, read: Callable[[Batch], T]) -> Iterator[T]:
        asked = pending(self._machine, self._state, self._seat(player))
        if asked is None:
            return iter(())
        return _lazily(self._state, map(read, asked.batches(words_of(begun))))

    def view(self, player: str | None) -> forms.View:
        """What this player can see, ready for JSON. None is a spectator."""
        return cast("forms.View", self._guarded(views.view, self._machine, self._state, self._seat(player)))

    def events(self, player: str | None, since: int = 0) -> tuple[Event, ...]:
        """The events that this player has seen, leaving out the first `since` of them."""
        seen = self._guarded(self._past.seen_since, self._seat(player), max(0, since))
        return self._guarded(as_events, self._state, seen)

    def news(self, player: str | None, cursor: str | None = None) -> forms.News:
        """This player's events, and every change to their view, since the call that gave them `cursor`."""
        seat = self._seat(player)
        feed = self._feeds.setdefault(seat, Feed(seat))
        return self._guarded(feed.news, self._past, self._state, self.view(player), cursor)

    def clone(self) -> Game:
        """An independent copy, secrets and future dice included."""
        twin = Game.__new__(Game)
        twin.program, twin._start, twin._state = self.program, self._start, self._state
        twin._machine, twin._past, twin._undo = self._machine, self._past, self._undo
        twin._feeds = {}
        return twin

    def sample(self, player: str, seed: int) -> Game:
        """A game that looks the same to this player, with new dice and others' secrets redrawn. It has no past."""
        twin = self.clone()
        twin._state = self._guarded(sampling.sample, self._machine, self._state, self._seat(player), seed & MASK)
        twin._start, twin._undo = None, ()
        twin._past = Moment(None, self._state.rules.nobody, "", [])
        return twin

    def restarted(self) -> Game:
        """This game at its set-up, with the same seed and options. Applying `history` to it replays the game."""
        if self._start is None:
            raise WrongArgument("a sample has no set-up to go back to")
        return Game(self.program, self._start.seed, self._start.options, self._start.dice)

    def save(self) -> str:
        """The whole game as JSON text, its Program and all secrets included."""
        *undoable, lasting = itertools.islice(self._past.backwards(), len(self._undo) + 1)
        earliest = self._undo[0] if self._undo else self._state
        since = [(moment.seat, moment.text) for moment in reversed(undoable)]
        snapshot = saving.Snapshot(self._start, lasting, earliest, since)
        return self._guarded(saving.write, self.program, snapshot)

    @classmethod
    def restore(
        cls,
        text: str | bytes,
        *,
        limits: Limits = DEFAULT_LIMITS,
        pictures: str | os.PathLike[str] | Mapping[str, bytes] | None = None,
    ) -> Game:
        """The game that `save` wrote. Raises FormatError if it is damaged or from a newer release.

        `pictures` is a folder that `Program.keep_pictures` filled, or a Program's `pictures`.
        """
        saved = check_format(parse_stored(text, "save", limits), "save", saving.SAVE_FORMAT)
        program = checked_program(saved.get("program"), limits)
        if isinstance(pictures, Mapping):
            program = program._with_pictures(matching(program._tables.pictures, pictures, limits))
        elif pictures is not None:
            program = program._with_folder(pictures)
        try:
            return cls._resumed(program, saving.read(program._rules, saved))
        except (Damage, IllegalAction, RuleError) as damage:
            raise FormatError(f"this save is damaged: {damage}") from None
        except FAILURES as bug:
            raise internal_error(bug) from bug

    @classmethod
    def _resumed(cls, program: Program, snapshot: saving.Snapshot) -> Game:
        game = cls.__new__(cls)
        game.program, game._machine = program, program._machine
        game._start, game._past = snapshot.start, snapshot.past
        game._state, game._undo, game._feeds = snapshot.state, (), {}
        game._state.rules = program._rules_for(game._state)
        rewarming = game._state.rewarming = Rewarming(program._rules.limits, game._state.board)
        for seat, text in snapshot.since:
            game.apply(program._rules.seat_names[seat], text)
        rewarming.is_replaying = False
        return game

    def _seat(self, player: str | None) -> int:
        rules = self._state.rules
        if player in rules.seats:
            return rules.seats[player]
        return rules.nobody if player is None else look_up(str(player), rules.seats, "player")

    def _asked(self, player: str) -> Question | Roll:
        asked = pending(self._machine, self._state, self._seat(player))
        if asked is not None:
            return asked
        if self.over:
            raise refused("The game is over")
        problem = f"{player} has nothing to decide now"
        if others := views.waiting_for(self._state, self._seat(player)):
            problem += f": the game waits for {' and '.join(others)}"
        raise refused(problem)

    def _guarded(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Evaluate rules on a fresh budget of steps."""
        self._state.refuel()
        try:
            return work(*arguments)
        except FAILURES as failure:
            raise blame(self._state, failure) from failure

    def __reduce__(self) -> tuple[object, ...]:
        return functools.partial(Game.restore, limits=self._state.rules.limits), (self.save(),)

    def __repr__(self) -> str:
        status = "over" if self.over else f"waiting for {', '.join(self.to_act)}"
        return f"<Game {self.program.title!r}, {status}>"


@trusts_rules
def _whole_score(score: Rule[int], state: State, seat: int) -> int:
    return int(score(state, seat))


def _actions(batch: Batch) -> Iterable[Action]:
    actions, _ = batch
    return actions


@trusts_rules
def _scored_actions(batch: Batch) -> Iterator[tuple[Action, int | None]]:
    actions, advice = batch
    return zip(actions, advice(), strict=False)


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
        raise blame(state, failure) from failure
