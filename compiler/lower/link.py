"""Numbers the code and all that it refers to, and writes the Program's tables.

A thing gets its number when it is first referred to, and its row is written later, in that same order.
"""

from collections import deque
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar, cast

from scnc.compiler import ir, types
from scnc.compiler.lower import box, vocabulary
from scnc.compiler.model import (
    Action,
    Attribute,
    Clause,
    Effect,
    Ending,
    Family,
    Member,
    Message,
    Model,
    Movement,
    Offer,
    Trigger,
    Value,
    Variable,
)
from scnc.compiler.units import (
    ActionUnit,
    Function,
    MovementUnit,
    OfferUnit,
    ParameterUnit,
    Procedure,
    SecretLocal,
    Unit,
    Units,
    function_of,
)
from scnc.dsl import syntax
from scnc.dsl.formatter import on_one_line
from scnc.dsl.source import Span
from scnc.runtime.stored import tables
from scnc.runtime.stored.code import Stored
from scnc.runtime.stored.instructions import INSTRUCTIONS, Operand
from scnc.runtime.stored.values import ANY_FAMILY

Thing = TypeVar("Thing", bound=Hashable)
Row = TypeVar("Row")
_ACTION = Message("action", [0, ": ", 1], [("player", types.PLAYER), ("action", types.TEXT)])


class _Numbering(Generic[Thing, Row]):
    """One of the Program's tables."""

    def __init__(self, write: Callable[[Thing], Row], unwritten: deque[Callable[[], None]]) -> None:
        self.rows: list[Row] = []
        self._numbers: dict[Thing, int] = {}
        self._write, self._unwritten = write, unwritten

    def __call__(self, thing: Thing) -> int:
        if thing not in self._numbers:
            self._numbers[thing] = len(self._numbers)
            self._unwritten.append(lambda: self.rows.append(self._write(thing)))
        return self._numbers[thing]

    def optional(self, thing: Thing | None) -> int | None:
        return None if thing is None else self(thing)


class Linker:
    def __init__(self, model: Model, units: Units, only_for_bots: set[Unit], unseen: set[Variable]) -> None:
        """`unseen` has the compiler's own variables whose values can show a secret."""
        self.unseen = unseen
        self.model, self.units, self.only_for_bots = model, units, only_for_bots
        self.variables = {variable: index for index, variable in enumerate(model.variables)}
        self.files = {module.parsed.source: index for index, module in enumerate(model.modules)}
        self.unwritten: deque[Callable[[], None]] = deque()
        self.positions = _Numbering(self._position, self.unwritten)
        self.clauses = _Numbering(self._clause, self.unwritten)
        self.messages = _Numbering(_message, self.unwritten)
        self.functions = _Numbering(self._function, self.unwritten)
        self.procedures = _Numbering(self._procedure, self.unwritten)
        self.movements = _Numbering(self._movement, self.unwritten)
        self.actions = _Numbering(self._action, self.unwritten)
        self.offers = _Numbering(self._offer, self.unwritten)

    def program(self, main: Procedure | None, standing: Function | None, heading: Function | None) -> tables.Tables:
        model = self.model
        # The runtime relies on these two being the first of their tables.
        self.positions(Span(model.main.parsed.source, 0, 0))
        self.messages(_ACTION)
        main_number = self.procedures.optional(main)
        standing_number, heading_number = self.functions.optional(standing), self.functions.optional(heading)
        triggers = tuple(map(self._trigger, model.triggers))
        values = tuple(map(self._value, model.values))
        wordings = tuple(
            tables.Wording(written, self.messages(one.message), self.functions(function_of(one.span, [], one.values)))
            for written, one in model.wordings.items()
        )
        while self.unwritten:
            write = self.unwritten.popleft()
            write()
        return tables.Tables(
            title=model.title or model.main.stored_name,
            files=tuple(module.stored_name for module in model.modules),
            notes=vocabulary.notes(model),
            enums=vocabulary.enums(model),
            labels=vocabulary.labels(model),
            colours=vocabulary.colours(model),
            terrains=tuple(map(vocabulary.terrain, model.enums["Terrain"].members)),
            families=tuple(vocabulary.family(model, family) for family in model.families),
            kinds=tuple(map(vocabulary.kind, model.enums["Kind"].members)),
            columns=tuple(vocabulary.column(model, column) for column in model.columns),
            variables=tuple(vocabulary.variable(one, one in self.unseen) for one in model.variables),
            endings=tuple(map(vocabulary.ending, model.endings)),
            has_secrets=model.has_secrets,
            board=model.board.finished(),
            main=main_number,
            standing=standing_number,
            heading=heading_number,
            triggers=triggers,
            values=values,
            positions=tuple(self.positions.rows),
            clauses=tuple(self.clauses.rows),
            messages=tuple(self.messages.rows),
            functions=tuple(self.functions.rows),
            procedures=tuple(self.procedures.rows),
            movements=tuple(self.movements.rows),
            actions=tuple(self.actions.rows),
            offers=tuple(self.offers.rows),
            piles=tuple(box.pile(model, pile) for pile in model.box.piles),
            dice=tuple(map(box.die, model.box.dice)),
            places=tuple(box.places(model, places) for places in model.box.places),
            tracks=tuple(box.track(model, track) for track in model.box.tracks.values()),
            wordings=wordings,
            pictures=tuple(model.art.pictures.values()),
        )

    # Code

    def _code(self, code: tuple[ir.Node, ...]) -> list[Stored]:
        return [self._node(node) for node in code]

    def _node(self, node: ir.Node) -> Stored:
        match node:
            case ir.Local():  # By far the commonest.
                return [node.instruction.name, node.slot]
            case ir.Literal():
                return node.value if isinstance(node.value, bool) else int(node.value)
            case ir.Named():
                return node.member.index
            case ir.Absent():
                return None
        assert node.instruction.name in INSTRUCTIONS, f"lowering has left a {node.instruction.name} in the code"
        stored: list[Stored] = [node.instruction.name]
        for (name, kind), operand in zip(node.instruction.operands.items(), node.operands(), strict=True):
            if isinstance(operand, ir.Node):
                stored.append(self._node(operand))
            elif isinstance(operand, tuple) and kind is Operand.VALUES:
                stored += self._code(operand)
            elif isinstance(operand, tuple):
                stored.append(self._code(operand))
            elif name == "secret":
                stored.append(self._secret(operand))
            else:
                stored.append(self._reference(operand))
        return stored

    def _secret(self, secret: object) -> int:
        return self.variables[secret] if isinstance(secret, Variable) else ~cast("int", self._reference(secret))

    def _reference(self, operand: object) -> int | str:
        match operand:
            case bool() | str():
                return operand
            case int():
                return int(operand)
            case Span():
                return self.positions(operand)
            case Variable():
                return self.variables[operand]
            case Member() | Attribute() | Family() | Ending():
                return operand.index
            case None:
                return ANY_FAMILY  # The only operand that is optional and not an expression.
            case Clause():
                return self.clauses(operand)
            case Message():
                return self.messages(operand)
            case Function():
                return self.functions(operand)
            case Value():
                return self.functions(self.units.values[operand])
            case Procedure():
                return self.procedures(operand)
            case Movement():
                return self.movements(self.units.movements[operand])
            case ActionUnit():
                return self.actions(operand)
            case Action():
                return self.actions(self.units.actions[operand])
            case Offer():
                return self.offers(self.units.offers[operand])
        raise AssertionError(f"a Program cannot refer to {operand!r}")

    # Rows

    def _position(self, span: Span) -> tables.Position:
        return tables.Position(self.files[span.source], *span.source.locate(span.start))

    def _clause(self, clause: Clause) -> tables.Clause:
        label = clause.label.text
        if not label and clause.effect is Effect.BASE and clause.node is not None:
            label = on_one_line(clause.node.base) if isinstance(clause.node, syntax.Value) else "from the table"
        effect = Effect.REQUIRE if clause.effect is Effect.LIMIT else clause.effect
        return tables.Clause(
            label=label,
            ruling=clause.label.ruling,
            effect=cast("tables.Effect", effect.value),
            position=self.positions(clause.span),
        )

    def _trigger(self, trigger: Trigger) -> tables.Trigger:
        node = trigger.node
        assert node.happening is not None
        return tables.Trigger(
            name=trigger.name,
            label=trigger.label.text,
            text=on_one_line(node.happening),
            ending=node.name.text if isinstance(node, syntax.Ending) else None,
            position=self.positions(trigger.span),
            fired=self.variables[trigger.fired],
        )

    def _value(self, value: Value) -> tables.NamedValue:
        function = self.units.values[value]
        parameters = (
            tables.ValueParameter(name, kind.stored(), kind.family.index if kind.family else None)
            for name, kind in value.parameters
        )
        return tables.NamedValue(
            name=value.name,
            label=value.label.text,
            function=self.functions(function),
            in_rules=function not in self.only_for_bots,
            type=value.type.stored(),
            parameters=tuple(parameters),
        )

    def _function(self, function: Function) -> tables.Function:
        code = self._code(function.code)
        fast = None if function.fast is None else self._code(function.fast)
        position = self.positions(function.span)
        return tables.Function(
            parameters=function.parameters, position=position, code=code, fast=None if fast == code else fast
        )

    def _procedure(self, procedure: Procedure) -> tables.Procedure:
        return tables.Procedure(
            arity=procedure.arity,
            locals=tuple(kind.stored() for kind in procedure.locals),
            position=self.positions(procedure.span),
            blocks=tuple(map(self._code, procedure.blocks)),
            secret_locals=tuple(map(self._secret_local, procedure.secret_locals)),
            resumes=tuple(
                tables.Resume(resume.point, resume.live, self.functions.optional(resume.handed_on))
                for resume in procedure.resumes
            ),
        )

    def _secret_local(self, local: SecretLocal) -> tables.SecretLocal:
        recipes = (tables.Recipe(self.functions.optional(one.dice), self.functions(one.value)) for one in local.redraws)
        return tables.SecretLocal(local.slot, local.label, tuple(recipes))

    def _movement(self, unit: MovementUnit) -> tables.Movement:
        return tables.Movement(
            **{name: self.functions(function) for name, function in unit.parts.items()},
            terms=self.functions(unit.terms),
            empty_terms=self.functions(unit.empty_terms),
            step=self.functions(unit.step),
            clause=self.clauses(unit.clause),
            arity=len(unit.movement.parameters),
            point=unit.movement.point,
            free_steps=unit.has_free_steps,
            profile=self.functions.optional(unit.profile),
        )

    def _parameter(self, unit: ParameterUnit) -> tables.Parameter:
        parameter, optional = unit.parameter, self.functions.optional
        return tables.Parameter(
            name=parameter.name,
            type=parameter.type.stored(),
            is_set=parameter.type.name == "set",
            clause=self.clauses(parameter.clause),
            domain=self.functions(unit.domain),
            movement=self.movements(self.units.movements[parameter.movement]) if parameter.movement else None,
            search=optional(unit.search),
            options=optional(unit.options),
            check=optional(unit.check),
            limit=optional(unit.limit),
            accepts=self.functions(unit.accepts),
            prospect=optional(unit.prospect),
        )

    def _action(self, unit: ActionUnit) -> tables.Action:
        return tables.Action(
            name=unit.action.name,
            label=unit.action.label.text,
            captured=len(unit.action.captured),
            parameters=tuple(map(self._parameter, unit.parameters)),
            gate=self.functions.optional(unit.gate),
            effect=self.procedures.optional(unit.effect),
            advice=self.functions.optional(unit.advice),
            previews=tuple(tables.Preview(name, self.functions(function)) for name, function in unit.previews),
            by_route=self.actions.optional(unit.by_route),
        )

    def _offer(self, unit: OfferUnit) -> tables.Offer:
        offer = unit.offer
        return tables.Offer(
            once=offer.once,
            optional=offer.optional,
            always=offer.always,
            sealed=offer.sealed,
            secret=offer.secret,
            actions=tuple(self.actions(self.units.actions[action]) for action in offer.actions),
            prompt=self.messages(offer.prompt),
            context=tuple(kind.stored() for kind in offer.context),
            may_decline=self.functions.optional(unit.may_decline),
            faces=offer.faces,
            skips_by_secrets=unit.skips_by_secrets,
            one_order_each=offer.one_order_for is not None,
            may_order=tuple(map(self.functions.optional, unit.may_order)),
        )


def _message(message: Message) -> tables.Message:
    fields = tuple(tables.MessageField(name, kind.stored()) for name, kind in message.fields)
    return tables.Message(kind=message.kind, text=tuple(message.text), fields=fields)
