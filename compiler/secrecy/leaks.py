"""The secrets that one instruction can reveal, given what is known of its operands."""

from collections.abc import Iterator, Mapping
from typing import assert_never

import attrs

from scnc.compiler import ir
from scnc.compiler.model import Attribute, Family, Model, Symbol
from scnc.compiler.secrecy.knowledge import Known
from scnc.compiler.types import PLAYER
from scnc.runtime.stored.instructions import Secret

# By the names in the instruction's row. An entry of a variable also has its "owner", if a key is a player.
Operands = Mapping[str, Known]


@attrs.frozen
class Leak:
    """A secret that is read. `what` is for messages, and `through` has the rules on the way, outermost first."""

    sort: Secret
    what: str
    secret: Symbol
    slot: int | None = None  # For whereabouts, the slot that holds the piece, if one does.
    through: tuple[Symbol, ...] = attrs.field(default=(), eq=False)


@attrs.frozen
class Leaks:
    model: Model
    uncounted: frozenset[Family]  # The families whose pieces come and go in secret.

    def of(self, node: ir.Node, operands: Operands) -> Iterator[Leak]:
        """What the row says that this can reveal, where the scenario keeps such a thing from the actor."""
        for sort in node.instruction.reveals:
            match sort:
                case Secret.VARIABLE:
                    assert isinstance(node, ir.Var | ir.Entry)
                    yield from self._variable(node, operands)
                case Secret.FIELD:
                    assert isinstance(node, ir.Field)
                    yield from self._field(node.field, operands["piece"])
                case Secret.CONTENTS:
                    hideable = [family for family in self.model.families if family.is_secret_inside]
                    if hideable and not operands["holder"].is_own:
                        yield Leak(sort, "what another player's piece holds", hideable[0])
                case Secret.KINDS:
                    hidden = [family for family in self.model.families if family.secret]
                    kind = ir.expression_operands(node).get("kind")
                    if hidden and not (kind and is_open_kind(kind)):
                        yield Leak(sort, "how many counters are hidden", hidden[0])
                case Secret.ORDERS:
                    assert isinstance(node, ir.Deed)
                    if not operands["player"].is_actor:
                        yield Leak(sort, "another player's sealed orders", node.action)
                case Secret.WHEREABOUTS:
                    yield from self._whereabouts(operands["piece"])
                case Secret.CENSUS:
                    assert isinstance(node, ir.Roster)
                    if not operands["controller"].is_actor:
                        yield from self._census(node.family)
                case Secret.ANSWER | Secret.HANDOVER | Secret.NEWS | Secret.NOTHING:
                    pass  # These depend on how play came here, which one expression does not show.
                case _:
                    assert_never(sort)

    def _variable(self, read: ir.Var | ir.Entry, operands: Operands) -> Iterator[Leak]:
        variable = read.variable
        if not variable.secret:
            return
        if owner_of(read) is None:
            yield Leak(Secret.VARIABLE, variable.name, variable)
        elif not operands["owner"].is_actor:
            yield Leak(Secret.VARIABLE, f"another player's {variable.name}", variable)

    def _field(self, field: Attribute | ir.PieceField, piece: Known) -> Iterator[Leak]:
        if piece.is_own:
            return
        if isinstance(field, Attribute):
            if field.secret:
                yield Leak(Secret.FIELD, f"the {field.name} of a piece that is not theirs", field)
            yield from self._identity(attrs.evolve(piece, family=field.family))
        elif field is ir.PieceField.KIND:
            yield from self._identity(piece)
        elif field in (ir.PieceField.SPACE, ir.PieceField.HOLDER):
            yield from self._whereabouts(piece)
        elif field is ir.PieceField.STATUS and not piece.is_shown:
            yield from self._census(piece.family)

    def _census(self, counted: Family | None) -> Iterator[Leak]:
        for family in self.model.families:
            if family in self.uncounted and counted in (None, family):
                yield Leak(Secret.CENSUS, f"how many {family.name} pieces there are", family)

    def _families(self, piece: Known) -> list[Family]:
        """The families of which this could be a hidden piece."""
        if piece.is_shown or piece.is_own:
            return []
        return [piece.family] if piece.family else self.model.families

    def _identity(self, piece: Known) -> Iterator[Leak]:
        for family in self._families(piece):
            if family.secret:
                yield Leak(Secret.KINDS, f"what a hidden {family.name} is", family)

    def _whereabouts(self, piece: Known) -> Iterator[Leak]:
        for family in self._families(piece):
            if family.is_secret_inside and not piece.is_on_a_space:
                yield Leak(Secret.WHEREABOUTS, f"where a hidden {family.name} is", family, piece.slot)


def owner_of(read: ir.Var | ir.Entry) -> ir.Expr | None:
    """The player who knows an entry of a secret variable, which is its first Player key."""
    if isinstance(read, ir.Var):
        return None
    keys = read.key.items if isinstance(read.key, ir.ListOf) else (read.key,)
    return next((key for key, (_, kind) in zip(keys, read.variable.keys, strict=True) if kind == PLAYER), None)


def is_open_kind(kind: ir.Expr) -> bool:
    """Whether this names a kind whose pieces are never face down."""
    family = kind.member.type.family if isinstance(kind, ir.Named) else None
    return family is not None and not family.secret
