"""What the code around a question shows about the pieces of the player who is asked.

In `for block in Block of player { ask player to ... }`, the question's rules may read the secrets of `block`.
"""

from collections import Counter
from collections.abc import Iterator

import attrs

from scnc.compiler import ir
from scnc.compiler.model import Action, Body, Model
from scnc.compiler.secrecy.knowledge import ACTOR, Facts, Known, assuming, meet_all
from scnc.compiler.secrecy.reading import SecretReader


@attrs.frozen
class _Site:
    """A statement, with the assignments, loops and conditions on the way to it, outermost first."""

    body: Body
    statement: ir.Statement
    way: tuple[ir.Let | ir.For | ir.When, ...]  # Of a When, only the condition counts, and it holds.


def _sites(body: Body, code: ir.Code, way: tuple[ir.Let | ir.For | ir.When, ...]) -> Iterator[_Site]:
    for statement in code:
        match statement:
            case ir.Let():
                way += (statement,)
            case ir.For():
                yield from _sites(body, statement.body, (*way, statement))
            case ir.Loop():
                yield from _sites(body, statement.body, way)
            case ir.When():
                yield from _sites(body, statement.then, (*way, statement))
                opposite = ir.When(ir.negate(statement.condition), (), ())
                yield from _sites(body, statement.otherwise, (*way, opposite))
            case ir.Question():
                yield _Site(body, statement, way)
                yield from _sites(body, statement.taken, way)
                yield from _sites(body, statement.declined, way)
            case ir.RunRoutine():
                yield _Site(body, statement, way)


def _changing(body: Body) -> set[ir.Node]:
    """The locals and variables that may not keep one value all through a body."""
    statements = list(ir.statements(body.code))
    assignments = Counter(statement.slot for statement in statements if isinstance(statement, ir.Let))
    changing: set[ir.Node] = {ir.Local(slot) for slot, count in assignments.items() if count > 1}
    changing |= {ir.Var(one.variable) for one in statements if isinstance(one, ir.Set) and one.variable.node}
    return changing


class Surroundings:
    def __init__(self, model: Model, reader: SecretReader) -> None:
        self.model, self.reader = model, reader
        self.questions: dict[Action, _Site] = {}
        self.calls: dict[Body | None, list[_Site]] = {}
        for body in model.bodies:
            for site in _sites(body, body.code, ()):
                if isinstance(site.statement, ir.Question):
                    self.questions |= dict.fromkeys(site.statement.offer.actions, site)
                elif isinstance(site.statement, ir.RunRoutine):
                    self.calls.setdefault(site.statement.routine.body, []).append(site)
        self._changing = {body: _changing(body) for body in model.bodies}
        self._parameters: dict[tuple[Body, ir.Expr], Facts] = {}

    def of(self, question: Action, asked: ir.Expr) -> Facts:
        site = self.questions.get(question)  # A block that was replaced leaves its questions behind.
        return {asked: ACTOR} if site is None else self._at(site, asked)

    def _at(self, site: _Site, asked: ir.Expr) -> Facts:
        changing = self._changing[site.body]
        facts: Facts = {asked: ACTOR}
        if not changing.isdisjoint(ir.walk(asked)):
            return facts
        for step in reversed(site.way):
            if isinstance(step, ir.Let) and ir.Local(step.slot) in facts and changing.isdisjoint(ir.walk(step.value)):
                facts[step.value] = ACTOR
        facts = self._given(site.body, asked) | facts
        for step in site.way:
            if isinstance(step, ir.When):
                if changing.isdisjoint(ir.walk(step.condition)):
                    facts = assuming(step.condition, facts, self.model)
            elif ir.Local(step.slot) not in changing:
                source = step.value if isinstance(step, ir.Let) else step.source
                facts.setdefault(ir.Local(step.slot), self._lasting(source, facts))
        return facts

    def _lasting(self, code: ir.Expr, facts: Facts) -> Known:
        """A piece may have moved since, but a player who controlled it has seen what it is."""
        known = self.reader.read(code, facts).known
        return Known(is_actor=known.is_actor, is_own=known.is_own, family=known.family)

    def _given(self, body: Body, asked: ir.Expr) -> Facts:
        """What holds of a routine's parameters at every call, if the player who is asked is one of them."""
        calls = self.calls.get(body, [])
        if (body, asked) not in self._parameters and isinstance(asked, ir.Local):
            self._parameters[body, asked] = {}  # Recursion is reported by lowering.
            cases = [self._arguments(call, asked.slot) for call in calls]
            known = map(meet_all, zip(*cases, strict=True))
            self._parameters[body, asked] = {ir.Local(slot): each for slot, each in enumerate(known)}
        return self._parameters.get((body, asked), {})

    def _arguments(self, call: _Site, asked: int) -> list[Known]:
        assert isinstance(call.statement, ir.RunRoutine)
        arguments = call.statement.arguments.items
        facts = self._at(call, arguments[asked]) if asked < len(arguments) else {}
        return [self._lasting(argument, facts) for argument in arguments]
