"""Gives a score to actions that start alike, trying as few of them as it can."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import cast

import attrs

from scnc.playtest.bots.base import Scored
from scnc.playtest.bots.judgement.atlas import Mover
from scnc.playtest.bots.judgement.forecasts import Forecast, Forecaster
from scnc.playtest.bots.judgement.gauges import Verb
from scnc.playtest.bots.judgement.ledger import ABSENT, CARD, Unit
from scnc.runtime import Game
from scnc.runtime.inspection import Position

Bonuses = Mapping[str, float]  # Some actions, each with what its written advice is worth.

_TRIFLE = 3  # A smaller gain is not worth acting for.
_MOST_LISTED = 400
_MOST_SETS_LISTED = 64
_MOST_TRIED = 24
_MOST_TRIED_ON_AN_ERRAND = 64
_MOST_GROUPS = 12
_MOST_EXPERIMENTS = 40
_SEVERAL = 8
_A_FEW = 4


@attrs.define
class Notes:
    """What has been worked out so far in a phase."""

    forecasts: dict[str, Forecast | None] = attrs.Factory(dict)
    opening: Forecaster | None = None  # From before any declarations, if nothing else has happened since.
    spent: set[str] = attrs.Factory(set)  # Actions that show no result, and so might be repeated for ever.


class Weigher:
    """For one decision. With `trusts_advice`, an action that has any is scored by that alone."""

    def __init__(self, game: Game, forecaster: Forecaster, notes: Notes, trusts_advice: bool) -> None:
        self.game, self.forecaster, self.notes, self.trusts_advice = game, forecaster, notes, trusts_advice
        self.now, self.ground, self.chance = forecaster.now, forecaster.ground, forecaster.chance
        self.ledger, self.front, self.seat = self.ground.ledger, self.ground.front, forecaster.seat

    def scored(self, verb: Verb, start: str) -> list[Scored]:
        """The likeliest of the legal actions that start so."""
        most = _MOST_SETS_LISTED if verb.has_set else _MOST_LISTED
        listed = list(itertools.islice(self.game.advised(self.game.players[self.seat], start), most))
        if not listed or (verb.is_advised and self.trusts_advice):
            return [((advice or 0) + self.chance.random() / 2, text) for text, advice in listed]
        weight, spent = self.ledger.weights["written_advice"], self.notes.spent
        bonuses = {text: weight * (advice or 0) for text, advice in listed if text not in spent}
        if verb.has_set:
            return self._tried(self._likely_sets(bonuses), bonuses)
        if not verb.ends_in_space or (len(bonuses) < _A_FEW and verb.movement is None):
            return self._tried(self._best_advised(bonuses)[:_MOST_TRIED], bonuses)
        groups: dict[str, dict[str, int]] = {}
        spaces = self.now.rules.notation.spaces
        for text in bonuses:
            begun, _, space = text.rpartition(" ")
            groups.setdefault(begun, {})[text] = spaces[space]
        chosen = self.some(list(groups), _MOST_GROUPS)
        return [option for begun in chosen for option in self._placements(verb, groups[begun], bonuses)]

    def look_for_finds(self, verb: Verb) -> None:
        """Find out which of the units that can move so could take any of the things that lie about."""
        things = {thing.kind: thing for thing in self.front.things}.values()
        if verb.movement is not None and things:
            for name in self.game.choices(self.game.players[self.seat], verb.name):
                self.front.lore.try_taking(self.now, f"{verb.name} {name}", self.unit(name), things)

    def unit(self, name: str) -> Unit:
        piece = self.now.piece_named(name)
        return ABSENT if piece is None else self.ledger.unit(self.now, piece)

    def some(self, items: Sequence[str], most: int) -> list[str]:
        return list(items) if len(items) <= most else self.chance.sample(items, most)

    def _net(self, gain: float) -> float:
        """A small random part breaks ties."""
        return gain - _TRIFLE + self.chance.random() / 2

    def _best_advised(self, bonuses: Bonuses) -> list[str]:
        return sorted(bonuses, key=lambda text: self.chance.random() - bonuses[text])

    def _likely_sets(self, bonuses: Bonuses) -> list[str]:
        """Units that choose to act together are taken to be no worse for being more. Other things may be."""
        if not bonuses:
            return []
        largest = max(bonuses, key=lambda text: text.count(" "))
        members = map(self.unit, largest.partition("[")[2].partition("]")[0].split())
        is_a_force = any(unit.side == self.seat and unit.space is not None for unit in members)
        if is_a_force and self.forecaster.decline and not any(bonuses.values()):
            return [largest]
        return list(dict.fromkeys([largest, next(iter(bonuses)), *self._best_advised(bonuses)[:_A_FEW]]))

    # Trying whole actions

    def _tried(self, actions: Iterable[str], bonuses: Bonuses) -> list[Scored]:
        options = []
        for action in actions:
            forecast = self._forecast(action)
            gain = forecast.total + bonuses[action] if forecast else 0
            if forecast and forecast.is_rolled and forecast.gain > 0:
                self._note_the_range(action)
            if forecast and self._is_worth_an_experiment(forecast):
                gain = max(gain, _TRIFLE + self._promise(action, forecast) + bonuses[action])
            options.append((self._net(gain), action))
        return options

    def _forecast(self, action: str) -> Forecast | None:
        notes = self.notes
        if action not in notes.forecasts:
            alone = notes.opening.of(action) if notes.opening else None
            notes.forecasts[action] = alone if alone and alone.is_deferred else self.forecaster.of(action)
        return notes.forecasts[action]

    def _note_the_range(self, attack: str) -> None:
        """If it names one enemy, or an enemy's space, then the friends that it names can attack from that far."""
        words, ranges = attack.split()[1:], self.front.lore.ranges
        units = [unit for unit in map(self.unit, words) if unit.space is not None]
        targets = [unit.space for unit in units if unit.side != self.seat]
        targets += [space for space in self.front.spaces if self.now.rules.notation.space_names[space] in words]
        if len(targets) == 1 and (target := targets[0]) is not None:
            for unit in units:
                if unit.side == self.seat and unit.space is not None:
                    steps = self.front.board.steps_to[target].get(unit.space, 0)
                    ranges[unit.kind] = max(steps, ranges.get(unit.kind, 0))

    def _is_worth_an_experiment(self, forecast: Forecast) -> bool:
        """It may do good in ways that judgement can't see, and costs no more than a card."""
        is_harmless = forecast.total >= -CARD * self.ledger.weights["cards"] - _TRIFLE
        return forecast.has_other_effects and is_harmless and len(self.notes.spent) < _MOST_EXPERIMENTS

    def _promise(self, action: str, forecast: Forecast) -> float:
        """Between 1 and 5: more if it adds to the player's stocks, or names a unit that has much to do."""
        promise = 0.0
        for stock in self.ledger.gauges.stocks:
            promise += 20 * max(0, self._held(forecast.end, stock) - self._held(self.now, stock))
        for unit in map(self.unit, action.split()[1:]):
            if unit.side == self.seat and unit.space is not None:
                price = self.ground.pricing(unit).value
                pressure, _ = self.front.bearing_on(unit.space)
                promise += max(map(price, self.ground.atlas.around(unit.space))) - price(unit.space)
                promise += 30 * min(2, pressure) + self.ground.pricing(unit).shot(unit.space)
        return 1 + 4 * promise / (50 + promise)

    def _held(self, at: Position, stock: int) -> int:
        return at.entries(stock).get(self.seat, cast("int", at.rules.defaults[stock]))

    # Actions that put a piece in a space

    def _placements(self, verb: Verb, spaces: Mapping[str, int], bonuses: Bonuses) -> list[Scored]:
        """Every space is priced, and only the best and the unusual are tried."""
        arrival = self._arrival(verb, spaces)
        if arrival is None:
            texts = self._best_advised({text: bonuses[text] for text in spaces})
            texts.sort(key=lambda text: not self._is_unusual(spaces[text]))
            return self._tried(texts[:_MOST_TRIED], bonuses)
        piece, unit, is_new = arrival
        prices = self._prices(verb, piece, unit, spaces.values())
        base = max(prices.values()) if is_new else prices[cast("int", unit.space)]
        scores = {text: self._net(prices[space] - base + bonuses[text]) for text, space in spaces.items()}
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        if self.forecaster.home and self.forecaster.home.sealed:
            return [(scores[text], text) for text in ranked[:_A_FEW]]
        is_a_plain_move = verb.movement is not None and self.forecaster.decline is not None
        gains: dict[str, float] = {}
        for text in ranked[:_A_FEW]:
            if (is_a_plain_move and scores[text] < 0) or self._attempt(text, piece, gains) >= 0:
                break
        for text in [text for text in ranked if self._is_unusual(spaces[text])][:_SEVERAL]:
            self._attempt(text, piece, gains)
        if not is_new and self.ground.escort.zeal(unit):
            self._attempt_errands(ranked, piece, gains)
        self.front.lore.moves_weighed[unit.kind] += 1
        return [(scores[text] + gains.get(text, 0), text) for text in gains or ranked[:1]]

    def _is_unusual(self, space: int) -> bool:
        return space in self.front.forces or space in self.front.objectives

    def _arrival(self, verb: Verb, spaces: Mapping[str, int]) -> tuple[int, Unit, bool] | None:
        """The piece that these actions put in their spaces, if they do, and whether it is new to the map."""
        probe = next((text for text, space in spaces.items() if space not in self.front.forces), next(iter(spaces)))
        if verb.movement is not None and (mover := self.now.piece_named(probe.split()[1])) is not None:
            unit = self.ledger.unit(self.now, mover)
            if unit.space is not None:
                return mover, unit, False
        forecast = self.forecaster.of(probe)
        if forecast is None or forecast.is_rolled:
            return None
        for piece, was, now in self.ledger.changes(self.now, forecast.end):
            if now.space == spaces[probe] != was.space:
                return (piece, now, True) if was.space is None else (piece, was, False)
        return None

    def _prices(self, verb: Verb, piece: int, unit: Unit, spaces: Iterable[int]) -> dict[int, float]:
        """For these spaces, and the unit's own."""
        assert unit.space is not None
        if unit.side != self.seat:
            return {space: self.front.for_dislodging(unit.space, space) for space in spaces} | {unit.space: 0}
        mover = (
            Mover(self.now, piece, verb.movement) if verb.movement is not None and piece in self.now.pieces else None
        )
        price = self.ground.pricing(unit, mover).value
        return {space: price(space) for space in (unit.space, *spaces)}

    def _attempt(self, action: str, piece: int, gains: dict[str, float]) -> float:
        """What a move brings, apart from the piece's new place. It is added to `gains`."""
        if action not in gains:
            forecast = self.forecaster.of_a_move(action, piece)
            gains[action] = forecast.total if forecast else 0
        return gains[action]

    def _attempt_errands(self, moves: Sequence[str], piece: int, gains: dict[str, float]) -> None:
        """Only the heading knows the way, so if a few moves show that the piece has a part in it, all are tried."""
        probes = [moves[0], moves[-1], *self.some(moves, _A_FEW)]
        if any(self._attempt(move, piece, gains) for move in probes):
            for move in self.some(moves, _MOST_TRIED_ON_AN_ERRAND):
                self._attempt(move, piece, gains)
