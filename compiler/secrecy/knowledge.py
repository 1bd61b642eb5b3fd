"""What is certain of a player or a piece at one place in the rules, and what a condition adds to that."""

from __future__ import annotations

from collections.abc import Iterable

import attrs

from scnc.compiler import ir
from scnc.compiler.model import Family, Model
from scnc.compiler.types import Type


@attrs.frozen
class Known:
    """What is certain of a player or a piece, or of every piece in a list. The actor is whoever must not learn more."""

    is_actor: bool = False
    is_own: bool = False  # The actor controls it, or what holds it.
    is_on_a_space: bool = False
    is_shown: bool = False
    family: Family | None = None
    slot: int | None = None  # It is the very piece in this slot.
    is_secret: bool = False  # It may depend on a secret. This alone is a doubt, and not a certainty.

    def meet(self, other: Known) -> Known:
        """What holds whichever of the two it is."""
        return Known(
            self.is_actor and other.is_actor,
            self.is_own and other.is_own,
            self.is_on_a_space and other.is_on_a_space,
            self.is_shown and other.is_shown,
            self.family if self.family is other.family else None,
            self.slot if self.slot == other.slot else None,
            self.is_secret or other.is_secret,
        )

    def of_type(self, kind: Type) -> Known:
        return attrs.evolve(self, family=(kind.item or kind).family or self.family)


NOTHING, ACTOR = Known(), Known(is_actor=True)
Facts = dict[ir.Expr, Known]


def meet_all(cases: Iterable[Known]) -> Known:
    first, *others = list(cases) or [NOTHING]
    for other in others:
        first = first.meet(other)
    return first


def is_actor(player: ir.Expr, facts: Facts) -> bool:
    return facts.get(player, NOTHING).is_actor


def assuming(condition: ir.Expr, facts: Facts, model: Model) -> Facts:
    """The facts where a condition holds."""
    facts = facts.copy()

    def so_far(subject: ir.Expr) -> Known:
        return facts.get(subject, NOTHING)

    def learn_that_equal(one: ir.Expr, other: ir.Expr) -> None:
        match one, other:
            case ir.Field(field=ir.PieceField.CONTROLLER, piece=piece), _ if is_actor(other, facts):
                facts[piece] = attrs.evolve(so_far(piece), is_own=True)
            case ir.Field(field=ir.PieceField.KIND, piece=piece), ir.Named(member=kind):
                facts[piece] = attrs.evolve(so_far(piece), family=kind.type.family)
            case ir.FamilyOf(kind=ir.Field(piece=piece)), ir.FamilyLiteral(value=family):
                facts[piece] = attrs.evolve(so_far(piece), family=model.families[family])
            case _ if is_actor(other, facts):
                facts[one] = attrs.evolve(so_far(one), is_actor=True)

    for term in ir.conjuncts(condition):
        match term:
            case ir.Not(operand=ir.Field(field=ir.PieceField.HIDDEN, piece=piece)):
                facts[piece] = attrs.evolve(so_far(piece), is_shown=True)
            case ir.Eq(left=left, right=right):
                learn_that_equal(left, right)
                learn_that_equal(right, left)
    return facts
