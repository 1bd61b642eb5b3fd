"""A forecast from one position of a real game, in place of the set-up.

The world starts as that position, with a class for each piece, and play goes on from where it has paused. The
invariant is the usual one, for the games that can follow the position.
"""

from collections.abc import Iterable, Iterator, Sequence

from scnc.compiler import ir, types
from scnc.compiler.analysis.forecast import domain, ground
from scnc.compiler.analysis.forecast.budget import Budget
from scnc.compiler.analysis.forecast.domain import BOTTOM, TOP, YES, AbstractList, AbstractValue, PieceClass, one
from scnc.compiler.analysis.forecast.evaluator import ANSWER, Frame
from scnc.compiler.analysis.forecast.interpreter import Interpreter
from scnc.compiler.analysis.forecast.operations import constant
from scnc.compiler.analysis.forecast.record import Chore, Move
from scnc.compiler.analysis.forecast.world import WHOLE, MapChange, World
from scnc.compiler.analysis.routes import moves_whose_route_matters
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.ir import PieceField
from scnc.compiler.model import Action, Body, Clause, Routine, Variable
from scnc.compiler.types import Type
from scnc.runtime.engine.geometry import NOWHERE
from scnc.runtime.position import PositionFacts
from scnc.runtime.stored.values import GONE, HOLDER, KIND, NAME, OWNER, STATUS, Piece, Value

_FIELDS = {
    PieceField.OWNER: types.PLAYER,
    PieceField.CONTROLLER: types.PLAYER,
    PieceField.SPACE: types.SPACE,
    PieceField.HOLDER: types.PIECE,
    PieceField.STATUS: types.NUMBER,
    PieceField.FACING: types.NUMBER,
    PieceField.HIDDEN: types.FLAG,
}


class _PositionWorld(World):
    """The survey's chart must show the terrain, marks and hexsides as they are in the position."""

    def __init__(self, survey: Survey, position: PositionFacts) -> None:
        super().__init__(survey.model, survey.chart)
        self._running_out = {lasting.stored for lasting in self.model.usage.lasting}
        self._class_of = [self._class_for(piece) for piece in position.pieces]
        for piece, fields in zip(self._class_of, position.pieces, strict=True):
            self._enter_piece(piece, fields)
        self._known: set[Variable] = set()
        for variable, stored in zip(self.model.variables, position.variables, strict=False):
            if variable.role in ("variable", "option", "named piece") or variable is self.model.built_in.points:
                self._enter_variable(variable, stored)
        for what, is_present, feature, here, there in position.changes:
            if what == "link":
                ground.add_change(self, MapChange(what, is_present, feature), frozenset([here]), frozenset([there]))

    def entries(self, variable: Variable, key: AbstractValue = TOP) -> frozenset[int]:
        return frozenset([WHOLE])

    def variable(self, variable: Variable, key: AbstractValue = TOP) -> AbstractValue:
        if variable in self._known:
            return self.cell(variable)[WHOLE]
        return self.everything(variable.type) if variable.role == "internal" else super().variable(variable)

    def _class_for(self, piece: Piece) -> PieceClass:
        return self.piece_class(piece[KIND], piece[OWNER], None if piece[STATUS] == GONE else piece[NAME], True, None)

    def _enter_piece(self, piece: PieceClass, fields: Piece) -> None:
        for field, kind in _FIELDS.items():
            self.add(field, [piece], self._abstract(fields[field], kind), types.UNKNOWN)
        family = self.model.enums["Kind"].members[piece.kind].type.family
        for attribute in family.attributes if family else ():
            if not attribute.is_column:
                self.add(attribute, [piece], self._abstract(fields[attribute.index], attribute.type), attribute.type)
                if attribute in self._running_out:
                    self.add(attribute, [piece], constant(attribute.initial), attribute.type)

    def _enter_variable(self, variable: Variable, stored: Value | dict[Value, Value]) -> None:
        present = stored.values() if isinstance(stored, dict) else [stored]
        values = [self._abstract(value, variable.type) for value in present]
        if variable.keys or variable in self._running_out:
            values.append(constant(variable.initial))
        self.add(variable, [WHOLE], domain.join_all(values), variable.type)
        self._known.add(variable)

    def _abstract(self, value: Value, kind: Type) -> AbstractValue:
        kind = kind.inner if kind.name == "maybe" else kind
        if isinstance(value, tuple):
            return domain.exactly(self._abstract(item, kind.inner) for item in value)
        if isinstance(value, str):
            return TOP
        return one(self._class_of[value] if kind.name == "piece" and value is not None else value)


class Resumed(Interpreter):
    """It also knows that a piece which nothing can take out of play is surely there, and that `once` is used up."""

    def __init__(self, survey: Survey, position: PositionFacts, budget: Budget) -> None:
        super().__init__(survey, budget)
        self.world = _PositionWorld(survey, position)
        stored = dict(zip(self.model.variables, position.variables, strict=False))
        self._used_up = {trigger.clause for trigger in self.model.triggers if trigger.once and stored[trigger.fired]}
        self._with_routes = moves_whose_route_matters(self.model)
        self._holds_pieces = any(piece[HOLDER] is not None for piece in position.pieces)

    def resume(self, running: Sequence[Routine]) -> None:
        """`play` has run the first of these routines, that one the next, and the last waits for a choice or a roll."""
        self.task = None
        for body, callee in zip(
            (self.model.play, *(routine.body for routine in running)), (*running, None), strict=True
        ):
            assert body is not None
            for rest in _remainders(body.code, callee):
                self.call(Body(rest, body.locals, body.span), ())
        for routine in running:
            self.announce(routine.ends, tuple(TOP for _ in routine.parameters))
        for ending in self.model.endings:
            if ending.cases is not None:
                self.start(ending)
        if self._holds_pieces:
            self.start(Chore.CARRYING)

    def applies(self, clause: Clause) -> ir.Expr:
        return ir.NO if clause in self._used_up else super().applies(clause)

    def _legal_choices(self, action: Action, frame: Frame, pinned: dict[int, frozenset[int]]) -> Iterator[Frame]:
        """Each actor is tried alone, so that a side with no pieces left is seen to have nothing to attack with."""
        actors = frame[action.actor]
        for actor in map(one, sorted(domain.integers(actors))) if isinstance(actors, frozenset) else [actors]:
            for legal in super()._legal_choices(action, {**frame, action.actor: actor}, pinned):
                ends = [legal[parameter.slot] for parameter in action.parameters if parameter.movement]
                # Where only the end of a route counts, a rule against moving to a space keeps pieces out of it.
                is_plain_move = len(ends) == 1 and action.name not in self._with_routes
                yield {**legal, ANSWER: AbstractList(ends[0], shortest=1)} if is_plain_move else legal

    def evaluate(self, code: ir.Expr, frame: Frame) -> AbstractValue:
        value = super().evaluate(code, frame)
        # It is endings that ask whether pieces are left, and the rules of actions are too many to pay for it.
        if isinstance(code, ir.Roster | ir.Collect | ir.Exists) and not isinstance(self.task, Action | Move):
            if isinstance(value, AbstractList):
                return value._replace(shortest=max(value.shortest, len(self._surely_among(code, frame))))
            if value == domain.EITHER and self._surely_among(code, frame):
                return YES
        return value

    def _surely_among(self, code: ir.Expr, frame: Frame) -> list[PieceClass]:
        """The pieces that a roster always lists, or that a search of one always finds."""
        if isinstance(code, ir.Collect | ir.Exists):
            if isinstance(code.source, ir.Collect) and code.source.item != ir.Local(code.source.slot):
                return []
            pieces = self._surely_among(code.source, frame)
            return [piece for piece in pieces if self.flag(code.condition, {**frame, code.slot: one(piece)}) == YES]
        if not isinstance(code, ir.Roster) or code.status != ir.Status.IN_PLAY:
            return []
        pieces = sorted(self.of_family(self.remembered(Resumed._never_leaving), code.family))
        if isinstance(code.controller, ir.Absent):
            return pieces
        wanted, controllers = self.evaluate(code.controller, frame), self.world.cell(PieceField.CONTROLLER)
        return [piece for piece in pieces if domain.is_certain(wanted) and controllers[piece] == wanted]

    def _never_leaving(self) -> frozenset[PieceClass]:
        statuses, spaces = self.world.cell(PieceField.STATUS), self.world.cell(PieceField.SPACE)
        in_play = (piece for piece in self.world.pieces() if statuses.get(piece, BOTTOM) == one(ir.Status.IN_PLAY))
        return frozenset(
            piece for piece in in_play if piece.is_one_piece and NOWHERE not in self.world.spaces(spaces[piece])
        )


def waits_for(code: Iterable[ir.Statement], callee: Routine | None) -> bool:
    """Whether some code can be waiting for this routine to finish, or with None, for a choice or a roll."""
    if callee is None:
        return any(isinstance(part, ir.Question | ir.Dice) for part in ir.walk(code))
    return any(isinstance(part, ir.RunRoutine) and part.routine is callee for part in ir.walk(code))


def _remainders(code: ir.Code, callee: Routine | None) -> Iterator[ir.Code]:
    """Stretches that between them cover all that is left to run after such a wait, whatever the locals then hold."""
    for place, statement in enumerate(code):
        if not waits_for([statement], callee):
            continue
        if isinstance(statement, ir.When):
            yield from _remainders(statement.then, callee)
            yield from _remainders(statement.otherwise, callee)
        elif isinstance(statement, ir.For | ir.Loop):
            yield from _remainders(statement.body, callee)
            yield statement.body
        elif isinstance(statement, ir.Question):
            yield from _remainders(statement.taken, callee)
            yield from _remainders(statement.declined, callee)
            if callee is None:
                yield (statement,)
        yield code[place + 1 :]
