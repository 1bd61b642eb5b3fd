"""A forecast that also notes what can become of pieces, of the map and of the dice."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from scnc.compiler import ir, types
from scnc.compiler.analysis.forecast import domain
from scnc.compiler.analysis.forecast.budget import Budget
from scnc.compiler.analysis.forecast.evaluator import Frame
from scnc.compiler.analysis.forecast.interpreter import Interpreter
from scnc.compiler.analysis.forecast.operations import constant
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.model import Attribute, Member


class Lot(NamedTuple):
    """The pieces of a kind that are made for one owner, or with None for all together. `name` is one's own."""

    kind: Member
    owner: Member | None = None
    name: str | None = None


class Alteration(NamedTuple):
    """A terrain, mark, side or link that play adds to the map, or takes from it."""

    feature: Member
    appears: bool


class Fates(Interpreter):
    def __init__(self, survey: Survey, budget: Budget) -> None:
        super().__init__(survey, budget)
        self.seats = self.model.enums["Player"].members
        self.masters = defaultdict[Lot, set[Member]](set)
        self.alterations: dict[Alteration, int] = {}
        self.dice: dict[tuple[str, ...], float] = {}

    def lot_of(self, piece: domain.PieceClass) -> Lot:
        return Lot(self.kinds[piece.kind], self.seats[piece.owner], piece.name)

    def owners(self, code: ir.Expr, frame: Frame) -> list[Member]:
        """Where it could be a player, `nobody` is only what a variable held before it was set."""
        found = [self.seats[index] for index in self._members(code, types.PLAYER, frame)]
        return [seat for seat in found if seat in self.model.players] or found

    def marked(self) -> Iterator[tuple[Attribute, set[Lot]]]:
        """For each `var` of a piece, those on which it can be other than it was at first."""
        for field, cell in self.world.cells.items():
            if isinstance(field, Attribute):
                first = constant(field.initial)
                yield field, {self.lot_of(piece) for piece in self.record.made if cell.get(piece, first) != first}

    def _step(self, statement: ir.Statement, frame: Frame, following: ir.Code) -> Frame | None:
        match statement:
            case ir.SetField(field=ir.PieceField.OWNER | ir.PieceField.CONTROLLER):
                self._note_masters(statement, frame, following)
            case ir.Change() if not self._is_sweeping and self.task not in self.model.setups:
                change = Alteration(statement.feature, statement.present)
                places = len(self.world.spaces(self.evaluate(statement.here, frame)))
                self.alterations[change] = max(self.alterations.get(change, 0), places)
        return super()._step(statement, frame, following)

    def _note_masters(self, change: ir.SetField, frame: Frame, following: ir.Code) -> None:
        if isinstance(change.value, ir.Field) and change.value.piece == change.piece:
            return
        # A piece that is placed for a player is taken to be that player's, unless it is nobody's.
        is_placing = any(isinstance(later, ir.Put) and later.piece == change.piece for later in following)
        players = set(self.owners(change.value, frame)) & set(self.model.players)
        for lot in map(self.lot_of, self.world.pieces(self.evaluate(change.piece, frame))):
            if lot.owner is self.model.nobody or not is_placing:
                self.masters[lot] |= players - {lot.owner}

    def _faces(self, dice: ir.Dice, frame: Frame) -> domain.AbstractList:
        rolled = super()._faces(dice, frame)
        self.dice[dice.offer.faces] = max(self.dice.get(dice.offer.faces, 0), rolled.longest)
        return rolled
