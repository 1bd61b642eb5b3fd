"""Chooses what to weigh, and keeps a plan for the phase.

Where any number of actions may be taken, pieces get their orders one at a time, those nearest their goals first, so
that each can count on those before it. Other actions are taken best first, by lazy greedy selection: a score is worked
out again only when it comes to the top. Declarations, which do nothing until all are in, are each weighed from where
the phase began.
"""

import functools
import itertools
import math
import random
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence

import attrs

from scnc.playtest.bots.base import CANCEL, Scored, declining, random_action
from scnc.playtest.bots.judgement.atlas import Atlas
from scnc.playtest.bots.judgement.forecasts import Forecaster
from scnc.playtest.bots.judgement.front import Front
from scnc.playtest.bots.judgement.gauges import Gauges, Verb
from scnc.playtest.bots.judgement.ground import Ground
from scnc.playtest.bots.judgement.ledger import ABSENT, Ledger
from scnc.playtest.bots.judgement.lore import Lore
from scnc.playtest.bots.judgement.weighing import Notes, Weigher
from scnc.runtime import Game
from scnc.runtime.inspection import Position, position
from scnc.runtime.stored.values import NAME

_DECLINING = 0.5  # Its score. Advice is in whole numbers, and ties are broken by less than this.
_PATIENCE = 16  # The phases in which nothing is lost, after which a bot is half as cautious.
_MOST_STARTS = 64
_MOST_PIECES = 16
_MOST_FROM_RESERVE = 3
_MOST_ORDERS = 20  # For one piece in one phase, in case nothing limits its moves.


@attrs.define
class _Plan:
    """What a bot keeps in mind for as long as it is making the same decision."""

    occasion: Hashable = None
    notes: Notes = attrs.Factory(Notes)
    agenda: list[str] = attrs.Factory(list)  # The pieces that are still to be considered.
    settled: set[str] = attrs.Factory(set)  # Those with nothing good to do.
    orders: Counter[str] = attrs.Factory(Counter)
    hopes: dict[str, float] = attrs.Factory(dict)  # The last best score of the actions that start in each way.
    fresh: set[str] = attrs.Factory(set)  # Those of them since which nothing has happened.


class Judge:
    """One seat's judgement through one game. `given` has any weights that take the place of the scenario's."""

    def __init__(self, gauges: Gauges, seat: int, given: Mapping[str, int], chance: random.Random) -> None:
        self.gauges, self.seat, self.given, self.chance = gauges, seat, given, chance
        self.ledger = Ledger(gauges, seat, {})
        self.lore = Lore(self.ledger)
        self.plan = _Plan()
        self.formalities: set[int] = set()  # The offers that only settle in which order some rolls are made.
        self._front: Front | None = None
        self._atlas: Atlas | None = None
        self._lull = 0
        self._pieces_left = 0

    def options(self, game: Game, player: str) -> list[Scored]:
        """The actions that it weighed, with their scores. It expects the best to be taken."""
        now = position(game)
        assert now.offer is not None
        if not now.offer.once and now.occasion != self.plan.occasion:
            self.plan, self._front = _Plan(now.occasion), None
        decision = _Decision(self, game, now, _Plan() if now.offer.once else self.plan)
        options = decision.options() or [(0, random_action(game, player, self.chance))]
        _, best = max(options)
        if best == "done":
            self.plan, self._front = _Plan(), None
        elif not now.offer.once:
            decision.expect(best)
        return options

    def weigher(self, game: Game, now: Position, decline: str | None, notes: Notes) -> Weigher:
        ground = self._survey(now)
        # A rule set's advice is all there is to know, unless the endings ask for something that it has not heard of.
        is_weighted = bool(self.given or self.gauges.named_terms)
        trusts_advice = not is_weighted and self.gauges.heading is None and not ground.front.objectives
        return Weigher(game, Forecaster(now, ground, decline, self.chance), notes, trusts_advice)

    def _survey(self, now: Position) -> Ground:
        ledger, seat, front = self.ledger, self.seat, self._front
        ledger.weights = self.gauges.weights(now, seat, self.given)
        on_the_map = [unit for unit in ledger.units(now) if unit.space is not None]
        others = [unit for unit in on_the_map if unit.side != seat and (unit.force or unit.side is None)]
        lead = ledger.lead(now)
        if front is None or (front.others, front.lead, front.board) != (others, lead, now.board):
            ledger.mind_the_clock(now, lead)
            self._lull = self._lull + 1 if len(on_the_map) == self._pieces_left else 0
            self._pieces_left = len(on_the_map)
            if self._atlas is None or self._atlas.board is not now.board:
                self._atlas = Atlas(now.board, self.gauges)
            self._front = Front(now, self.lore, others, lead, self._atlas)
            if front and front.forces.keys() != self._front.forces.keys():
                self.plan.settled.clear()
        assert self._front is not None
        friends = [unit for unit in on_the_map if unit.side == seat]
        return Ground(now, self._front, friends, self._lull / _PATIENCE, self.chance)


class _Decision:
    def __init__(self, judge: Judge, game: Game, now: Position, plan: _Plan) -> None:
        assert now.offer is not None
        self.judge, self.game, self.now, self.plan, self.offer = judge, game, now, plan, now.offer
        self.player = game.players[judge.seat]
        self.words = game.choices(self.player)
        self.decline = declining(self.words)

    @functools.cached_property
    def weigher(self) -> Weigher:
        return self.judge.weigher(self.game, self.now, self.decline, self.plan.notes)

    def options(self) -> list[Scored]:
        actions = self.offer.actions
        verbs = [self.judge.gauges.verbs[actions[word].index] for word in self.words if word in actions]
        if len(self.words) == len(verbs) == 1 and (only := self._formality(verbs[0])):
            return [(1, only)]
        options: list[Scored] = [(_DECLINING, self.decline)] if self.decline else []
        options += self._best_first([verb for verb in verbs if not verb.is_order])
        return options + self._piece_by_piece([verb for verb in verbs if verb.is_order])

    def expect(self, action: str) -> None:
        """Bring the plan up to date for an action that is about to be taken."""
        plan, notes = self.plan, self.plan.notes
        forecast = notes.forecasts.get(action)
        if forecast and forecast.is_deferred:
            notes.opening = notes.opening or self.weigher.forecaster
        else:
            notes.opening, notes.forecasts, plan.fresh = None, {}, set()
        if self.offer.sealed or (forecast and forecast.has_other_effects and not forecast.total):
            notes.spent.add(action)
        for piece in action.split()[1:2]:
            plan.orders[piece] += _MOST_ORDERS if self.offer.sealed else 1

    def _formality(self, verb: Verb) -> str | None:
        """The first action, if there is no other, or if each is a roll that must be made sooner or later."""
        if verb.is_order or verb.has_set:
            return None
        first, *others = (text for text, _ in itertools.islice(self.game.advised(self.player, verb.name), _MOST_STARTS))
        if others and self.offer.index not in self.judge.formalities:
            forecast = self.weigher.forecaster.of(first) if self.offer.once and not verb.is_advised else None
            if not (forecast and forecast.is_rolled and forecast.end.offer is self.offer):
                return None
            if [f"{verb.name} {word}" for word in forecast.end.choices(self.judge.seat, verb.name)] != others:
                return None
            self.judge.formalities.add(self.offer.index)
        return first

    def _best_first(self, verbs: Sequence[Verb]) -> list[Scored]:
        starts = {start: verb for verb in verbs for start in self._starts(verb)}
        hopes, fresh = self.plan.hopes, self.plan.fresh
        options: list[Scored] = []
        best = _DECLINING if self.decline else -math.inf
        for start in sorted(starts, key=lambda start: -hopes.get(start, math.inf)):
            is_last_chance = best <= _DECLINING and start not in fresh
            if hopes.get(start, math.inf) > best or is_last_chance:
                scored = self.weigher.scored(starts[start], start)
                hopes[start] = max((score for score, _ in scored), default=-math.inf)
                fresh.add(start)
                best = max(best, hopes[start])
                options += scored
        return options

    def _starts(self, verb: Verb) -> list[str]:
        """The verb with each first argument, unless its actions are better weighed all together."""
        words = () if verb.ends_in_space and not verb.has_set else self.game.choices(self.player, verb.name)
        if words in ((), ("[",)):
            return [verb.name]
        return [f"{verb.name} {word}" for word in self.weigher.some(words, _MOST_STARTS)]

    def _piece_by_piece(self, verbs: Sequence[Verb]) -> list[Scored]:
        options: list[Scored] = []
        if not verbs:
            return options
        weigher = self.weigher
        for verb in verbs:
            weigher.look_for_finds(verb)
        for piece in self._agenda(verbs) if self.decline == "done" else self._candidates(verbs):
            scored = [option for verb in verbs for option in weigher.scored(verb, f"{verb.name} {piece}")]
            options += scored
            # While any number of orders may be given, one good order is enough: the other pieces' turns will come.
            if not self.offer.once and scored and max(scored)[0] > _DECLINING:
                break
            if scored:
                self.plan.settled.add(piece)
        return options

    def _agenda(self, verbs: Sequence[Verb]) -> Iterator[str]:
        """A piece stays at its head until it has nothing good to do. When it runs out, others may have become free."""
        plan = self.plan
        for is_renewed in (False, True):
            if is_renewed:
                plan.agenda = sorted(
                    (one for one in self._pieces(verbs) if one not in plan.settled), key=self._remoteness
                )
            while plan.agenda:
                if plan.orders[plan.agenda[0]] < _MOST_ORDERS:
                    yield plan.agenda[0]
                del plan.agenda[0]

    def _candidates(self, verbs: Sequence[Verb]) -> list[str]:
        """For a choice that must be made, or is made only once: the likeliest pieces, but no two just alike."""
        unlike: dict[Hashable, str] = {}
        for name in self._pieces(verbs):
            piece = self.now.piece_named(name)
            row = (name,) if piece is None else self.now.pieces[piece]
            unlike.setdefault((*row[:NAME], *row[NAME + 1 :]), name)
        names = list(unlike.values())
        if not self.offer.once or (self.weigher.trusts_advice and all(verb.is_advised for verb in verbs)):
            return names
        reserves = [name for name in names if self.weigher.unit(name) is ABSENT]
        others = sorted((name for name in names if name not in reserves), key=self._remoteness)
        return others[:_MOST_PIECES] + self.weigher.some(reserves, _MOST_FROM_RESERVE)

    def _pieces(self, verbs: Sequence[Verb]) -> list[str]:
        """Those that can be given an order, and have no sealed one."""
        ordered = self.game.choices(self.player, CANCEL) if self.offer.one_order_each else ()
        pieces = (piece for verb in verbs for piece in self.game.choices(self.player, verb.name))
        return [piece for piece in dict.fromkeys(pieces) if piece not in ordered]

    def _remoteness(self, name: str) -> float:
        unit = self.weigher.unit(name)
        remoteness, _ = (0, ()) if unit.space is None else self.weigher.ground.goal(unit, unit.space)
        return remoteness + self.judge.chance.random()
