"""Questions about a rule in normal form that need the forecast: who can set it off, and what its terms can be."""

import functools
from collections.abc import Iterable, Iterator

from scnc.compiler import ir
from scnc.compiler.analysis.forecast import domain
from scnc.compiler.analysis.forecast.domain import BOTTOM, TOP, AbstractValue, as_list
from scnc.compiler.analysis.forecast.evaluator import Frame, frame_of
from scnc.compiler.analysis.forecast.world import WHOLE, Pieces
from scnc.compiler.analysis.logic.rules import Rules
from scnc.compiler.analysis.logic.solver import can_hold
from scnc.compiler.analysis.logic.steps import Rule, Source, Step
from scnc.compiler.analysis.logic.terms import conjunction, has_items
from scnc.compiler.analysis.outlook import Outlook
from scnc.compiler.model import Action, Body, Ending, Member, Trigger


class Inquiry:
    def __init__(self, rules: Rules, seen: Outlook) -> None:
        self.rules, self.seen, self.free = rules, seen, seen.free
        self.survey, self.model = rules.survey, rules.model
        self._frames: dict[Rule, Frame] = {}

    @functools.cached_property
    def triggers(self) -> list[tuple[Trigger, Rule]]:
        """The designer's that can fire. The others are reported as dead."""
        return [(one, rule) for one, rule in self.rules.triggers if rule.is_whole and self.seen.is_possible(one)]

    @functools.cached_property
    def actions(self) -> list[tuple[Action, Rule]]:
        reached = self.free.record.reached
        return [(action, rule) for action, rule in self.rules.actions if rule.is_whole and action in reached]

    @functools.cached_property
    def _ways(self) -> dict[Ending, list[tuple[Rule, Step]]]:
        found: dict[Ending, list[tuple[Rule, Step]]] = {}
        for rule in self.rules.own:
            for step in rule.steps:
                if step.ending:
                    found.setdefault(step.ending, []).append((rule, step))
        return found

    def ways_to(self, ending: Ending) -> list[tuple[Rule, Step]]:
        """Where the designer's rules reach an ending."""
        return self._ways.get(ending, [])

    def ways(self) -> Iterator[tuple[Ending, Rule, Step]]:
        for ending in self.model.endings:
            yield from ((ending, rule, step) for rule, step in self.ways_to(ending))

    def has_run(self, rule: Rule) -> bool:
        """Whether the forecast came to a rule."""
        owner, free = rule.owner, self.free
        return rule.is_whole and (owner in free.tasks if isinstance(owner, Body) else owner in free.record.reached)

    def answers_loss_of(self, rule: Rule, step: Step, piece: ir.Expr) -> bool:
        """Whether a step is in a trigger on the removal of that very piece."""
        if not isinstance(rule.owner, Trigger) or rule.owner.event is not self.model.built_in.removed:
            return False
        return self.pieces(rule, step.conditions, ir.Local(0)) <= self.pieces(rule, step.conditions, piece)

    def _parameters(self, rule: Rule) -> Frame:
        """What they can be before any test is made."""
        if rule not in self._frames:
            frame = self._frames[rule] = {}
            if isinstance(rule.owner, Trigger):
                cases = self.free.record.raised.get(rule.owner.event, {})
                frame |= frame_of(domain.join_all(values) for values in zip(*cases, strict=False))
            elif isinstance(rule.owner, Action):
                frame[rule.owner.actor] = self.free.world.cell(rule.owner).get(WHOLE, TOP)
        return self._frames[rule]

    def frame(
        self, rule: Rule, conditions: Iterable[ir.Expr], *terms: ir.Expr, given: Frame | None = None
    ) -> Frame | None:
        """The slots that these terms read, where the conditions hold. None if they never do."""
        self.rules.budget.spend(20)
        condition, frame = conjunction(conditions), self._parameters(rule) | (given or {})
        for slot, listed in rule.domains.items():
            is_set = isinstance(rule.owner, Action) and rule.owner.signature[slot][1].name == "set"
            frame[slot] = self.free.evaluate(listed, frame) if is_set else self._item(listed, frame)
        for slot in sorted({slot for term in (condition, *terms) for slot in self.rules.behind(term)}):
            source, parts = self.rules.unknowns[slot]
            if source is Source.ITEM:
                frame[slot] = self._item(parts[0], frame)
            elif source is Source.NEW_PIECE:
                kinds = self.free.evaluate(parts[0], frame)
                pieces = self.free.world.pieces()
                made = frozenset(one for one in pieces if domain.may_equal(domain.one(one.kind), kinds))
                owners = self.free.field_by_piece(ir.PieceField.OWNER, made)
                frame[slot] = domain.keys_that_may_equal(owners, self.free.evaluate(parts[1], frame))
        return self.free.assume(condition, True, frame) if all(frame.values()) else None

    def _item(self, listed: ir.Expr, frame: Frame) -> AbstractValue:
        return as_list(self.free.evaluate(listed, frame)).item if all(frame.values()) else BOTTOM

    def can_happen(self, rule: Rule, conditions: list[ir.Expr]) -> bool:
        self.rules.budget.spend(5 * len(conditions))
        return can_hold(conditions) and self.frame(rule, conditions) is not None

    def value(self, rule: Rule, conditions: Iterable[ir.Expr], term: ir.Expr) -> AbstractValue:
        frame = self.frame(rule, conditions, term)
        return BOTTOM if frame is None else self.free.evaluate(term, frame)

    def pieces(self, rule: Rule, conditions: Iterable[ir.Expr], term: ir.Expr) -> Pieces:
        return self.free.world.pieces(self.value(rule, conditions, term))

    def sought(self, search: ir.Exists) -> Pieces:
        """The pieces that a search can find. It has none if it goes through anything else."""
        found = self._item(ir.Collect(search.slot, search.source, search.condition, ir.Local(search.slot)), {})
        are_pieces = isinstance(found, frozenset) and all(isinstance(each, domain.PieceClass) for each in found)
        return self.free.world.pieces(found) if are_pieces else BOTTOM

    def victims(self, test: ir.Expr) -> Pieces:
        """The pieces whose loss a test waits for, if that is all it does."""
        match test:
            case ir.Eq(left=ir.Field(field=ir.PieceField.STATUS, piece=piece), right=right) if right == _GONE:
                return self.free.world.pieces(self.free.evaluate(piece, {}))
            case ir.Ne(left=ir.Field(field=ir.PieceField.STATUS, piece=piece), right=right) if right == _IN_PLAY:
                return self.free.world.pieces(self.free.evaluate(piece, {}))
            case ir.Not(operand=ir.Exists(source=ir.Roster()) as search) if not _asks_where(search.condition):
                return self.sought(search)
        return BOTTOM

    def dwindling(self, test: ir.Expr) -> Pieces:
        """The pieces of which a test asks that none is left, or few."""
        match test:
            case ir.Lt(left=ir.Len(source=few), right=ir.Number()) | ir.Not(operand=ir.Lt(right=ir.Len(source=few))):
                return self.victims(ir.Not(has_items(few)))
        return self.victims(test)

    def players_in(self, value: AbstractValue) -> list[Member]:
        return [player for player in self.model.players if domain.may_equal(domain.one(player.index), value)]

    def owners(self, pieces: Pieces) -> list[Member]:
        return self.players_in(self.free.field_of(ir.PieceField.OWNER, pieces)) if pieces else []


_GONE, _IN_PLAY = ir.StatusLiteral(ir.Status.GONE), ir.StatusLiteral(ir.Status.IN_PLAY)


def _asks_where(condition: ir.Expr) -> bool:
    return any(isinstance(part, ir.Field) and part.field is ir.PieceField.SPACE for part in ir.walk(condition))
