"""How far each piece can get by its own moves, in as many as the game has time for.

A retreat or an advance, in which a rule set pushes a piece, is not counted. So this proves nothing of a game that has
those, and it is kept apart from the forecast.
"""

import functools
import heapq
import math
from collections.abc import Iterable, Iterator, Mapping

from scnc.compiler import ir
from scnc.compiler.analysis.chart import Spaces
from scnc.compiler.analysis.forecast import domain
from scnc.compiler.analysis.forecast.budget import Budget
from scnc.compiler.analysis.forecast.domain import BOTTOM, AbstractList, AbstractValue, PieceClass, as_list, one
from scnc.compiler.analysis.forecast.evaluator import Frame
from scnc.compiler.analysis.forecast.interpreter import Interpreter
from scnc.compiler.analysis.forecast.operations import constant
from scnc.compiler.analysis.forecast.record import Landing
from scnc.compiler.analysis.forecast.review import Review
from scnc.compiler.analysis.forecast.sequels import body_of
from scnc.compiler.analysis.forecast.travel import Traveller
from scnc.compiler.analysis.forecast.world import Pieces
from scnc.compiler.analysis.inspection import code_in
from scnc.compiler.check import tallies
from scnc.compiler.model import Action, Movement, Offer, Parameter
from scnc.runtime.engine.geometry import NOWHERE

_SLACK = 1e-9  # Steps are fractions of a move, whose sum may be a little out.


def _movements(actions: Iterable[Action]) -> set[Movement]:
    return {parameter.movement for action in actions for parameter in action.parameters if parameter.movement}


class Marches:
    def __init__(self, review: Review, budget: Budget) -> None:
        self._review = review
        self._judge = judge = review.at_any_time(budget)
        self._survey, self._sequels = judge.survey, review.keeper.sequels
        movers = ((action, judge.survey.moved_by(action)) for action in judge.model.actions)
        self._movers = {action: mover for action, mover in movers if mover and action in review.record.reached}
        self._shares: dict[tuple[Offer, Action], float] = {}

    @functools.cached_property
    def moves(self) -> dict[PieceClass, dict[Action, float]]:
        """How often a piece can take each action that moves it, for the classes that are short of time."""
        if self._survey.makes_links or not all(math.isfinite(self._openings(action)) for action in self._movers):
            return {}
        found = {piece: self._moves_of(piece) for piece in sorted(self._judge.world.pieces())}
        return {piece: moves for piece, moves in found.items() if self._is_short_of_time(piece, moves)}

    def is_pushed(self, piece: PieceClass) -> bool:
        return any(piece in landing.pieces and self._is_a_push(landing) for landing in self._review.record.landings)

    def only_walks(self, piece: PieceClass) -> bool:
        """Whether a piece can move from one space to the next, and after the set-up nothing sends it any further."""
        landings = [landing for landing in self._review.record.landings if piece in landing.pieces]
        moves = {action for action in self._movers if any(landing.task is action for landing in landings)}
        travellers = [self._traveller(action, piece) for action in moves]
        if not all(travellers) or not any(traveller and traveller.allowance for traveller in travellers):
            return False
        model = self._judge.model
        set_up = set(self._sequels.following([*model.placements, *model.setups]))
        set_up -= set(self._sequels.following(filter(None, [model.play])))
        later = (landing for landing in landings if landing.task not in set_up)
        return all((one.is_a_move and one.task in moves) or self._is_a_push(one) for one in later)

    def ranges(self, more_moves: int = 0) -> dict[PieceClass, Spaces]:
        return {
            piece: self._range(piece, sum(moves.values()) + more_moves if moves else 0)
            for piece, moves in self.moves.items()
        }

    # How many moves

    def _offers(self, action: Action) -> list[Offer]:
        return [offer for offer in self._judge.model.offers if action in offer.actions]

    def _openings(self, action: Action) -> float:
        players = self._judge.model.players
        return sum(self._review.totals.openings(offer, one.index) for offer in self._offers(action) for one in players)

    def _moves_of(self, piece: PieceClass) -> dict[Action, float]:
        moves = {}
        for action, mover in self._movers.items():
            players = (player.index for player in self._judge.model.players)
            able = [
                player
                for player in players
                if self._judge.legal_choice(action, {action.actor: one(player), mover.slot: one(piece)}, deeply=False)
            ]
            openings = [
                (offer, self._review.totals.openings(offer, one)) for offer in self._offers(action) for one in able
            ]
            if count := sum(times * self._share(offer, action) for offer, times in openings if times):
                moves[action] = count
        return moves

    def _share(self, offer: Offer, action: Action) -> float:
        """The moves that one piece can make each time that an offer is made."""
        if (offer, action) not in self._shares:
            keeper, mover = self._review.keeper, self._movers[action]
            quotas = keeper.binding_quotas(offer, action)
            limits = [
                keeper.uses_allowed(quota)
                for quota in quotas
                if any(role.action is action and role.slot in (0, mover.slot) for role in quota.roles)
            ]
            is_single = offer.once or offer.one_order_for == mover.name or self._bars_itself(offer, action, mover)
            self._shares[offer, action] = 1 if is_single else min(limits, default=math.inf)
        return self._shares[offer, action]

    def _bars_itself(self, offer: Offer, action: Action, mover: Parameter) -> bool:
        """Whether what the action marks on its piece, and the count of its uses, keep that piece from another."""
        after = [one for task in self._sequels.following(offer.actions) for one in self._sequels.statements(task)]
        if offer.sealed or any(isinstance(one, ir.RunRoutine) and one.routine.starts for one in after):
            return False
        piece, facts = ir.Local(mover.slot), Frame()
        for mark in code_in(body_of(action)):
            if isinstance(mark, ir.SetField) and mark.piece == piece and ir.is_constant(mark.value):
                changes = (one for one in after if isinstance(one, ir.SetField) and one.field is mark.field)
                if all(change.value == mark.value for change in changes):
                    facts[ir.Field(mark.field, piece)] = constant(mark.value)
        for quota in self._judge.model.usage.quotas:
            for role in quota.roles:
                if role.action is action and role.slot == mover.slot and quota.clause.condition == ir.YES:
                    facts[tallies.uses_so_far(self._judge.model, quota.tally, role)] = domain.Interval(1, math.inf)
        return bool(facts) and self._judge.legal_choice(action, facts, deeply=False) is None

    def _is_short_of_time(self, piece: PieceClass, moves: Mapping[Action, float]) -> bool:
        """A quick guess, which saves a search for most pieces of most games."""
        breadth = sum(layer.columns + layer.rows for layer in self._survey.chart.geometry.layers)
        strides = sum(count * self._stride(action, piece) for action, count in moves.items())
        return math.isfinite(sum(moves.values())) and strides < 2 * breadth

    # How far

    def _traveller(self, action: Action, piece: PieceClass) -> Traveller | None:
        destination = next((parameter for parameter in action.parameters if parameter.movement), None)
        if destination is None or destination.movement is None:
            return None
        frame: Frame = {self._movers[action].slot: one(piece)}
        key = destination.movement, self._judge.evaluate_all(ir.subexpressions(destination.domain), frame)
        if key not in self._judge.travellers:
            self._judge.travellers[key] = Traveller(self._judge, self._survey.patches, *key)
        return self._judge.travellers[key]

    def _stride(self, action: Action, piece: PieceClass) -> float:
        """In whole movement points."""
        for parameter in action.parameters:
            if parameter.movement and (traveller := self._traveller(action, piece)):
                return traveller.allowance / parameter.movement.point
        return 1

    def _is_a_push(self, landing: Landing) -> bool:
        task = landing.task
        body = None if task is None or task in self._movers else body_of(task)
        if not landing.is_a_move or body is None or self._survey.owns(body.span):
            return False
        # A rule set may also ask for a move of the usual kind, and then there is no telling how many there are.
        asked = (one.offer.actions for one in self._sequels.statements(body) if isinstance(one, ir.Question))
        return _movements(action for actions in asked for action in actions).isdisjoint(_movements(self._movers))

    def _origins(self, piece: PieceClass) -> Spaces:
        """Wherever it may be put down, or sent by anything but its own moves and pushes."""
        landings = (landing for landing in self._review.record.landings if piece in landing.pieces)
        jumps = (one for one in landings if not (one.is_a_move and (one.task in self._movers or self._is_a_push(one))))
        return domain.union(jump.spaces for jump in jumps) - {NOWHERE}

    def _steps(self, piece: PieceClass, here: int) -> Iterator[tuple[int, float]]:
        """Where one step can lead, and the least share of a move that it takes."""
        for action in self.moves[piece]:
            if traveller := self._traveller(action, piece):
                allowance = traveller.allowance
                for there in self._survey.chart.neighbours[here]:
                    if (price := traveller.price(here, there)) <= allowance:
                        yield there, price / allowance if price else 0
            else:
                yield from ((there, 1) for there in self._jumps(action, piece, here))

    def _jumps(self, action: Action, piece: PieceClass, here: int) -> Spaces:
        mover = ir.Local(self._movers[action].slot)
        legal = self._judge.legal_choice(action, {mover.slot: one(piece), ir.space_of(mover): one(here)}, deeply=False)
        moves = [one for one in self._sequels.statements(action) if isinstance(one, ir.Travel)]
        routes = (as_list(self._judge.evaluate(move.route, legal)).item for move in moves if legal)
        return domain.union(map(self._judge.world.spaces, routes)) - {NOWHERE}

    def _range(self, piece: PieceClass, moves: float) -> Spaces:
        """Dijkstra's algorithm. Asking the rules what a step costs is the work, so there is no graph to begin with."""
        queue, reached = [(0.0, space) for space in sorted(self._origins(piece))], set[int]()
        while queue:
            spent, here = heapq.heappop(queue)
            if here not in reached:
                reached.add(here)
                self._judge.budget.spend(2)
                for there, share in self._steps(piece, here):
                    if there not in reached and spent + share <= moves + _SLACK:
                        heapq.heappush(queue, (spent + share, there))
        return frozenset(reached)


class Confined(Interpreter):
    """A fresh forecast, in which some pieces keep within their ranges."""

    def __init__(self, finished: Interpreter, ranges: Mapping[PieceClass, Spaces], budget: Budget) -> None:
        super().__init__(finished.survey, budget)
        self.world = finished.world.fork()
        self.world.forget(finished.world.cells)
        self.world.changes = {}
        self._ranges = ranges

    def travel(self, pieces: Pieces, route: AbstractValue, raw: bool = False) -> None:
        spaces = self.world.spaces(as_list(route).item)
        groups: dict[Spaces, Pieces] = {}
        for piece in sorted(pieces):
            within = spaces & self._ranges[piece] if piece in self._ranges else spaces
            groups[within] = groups.get(within, BOTTOM) | {piece}
        for within, group in groups.items():
            super().travel(group, AbstractList(within), raw)
