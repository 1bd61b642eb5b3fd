"""What the analyses share: whose code is whose, and what each piece of code touches."""

import functools
import re
from collections.abc import Hashable, Iterable, Iterator
from typing import TypeVar

from scnc.compiler import ir, types
from scnc.compiler.analysis.chart import Chart, Patches
from scnc.compiler.analysis.inspection import code_in, stores_read, stores_written, through_procedures
from scnc.compiler.blame import is_rule_set, own_modules
from scnc.compiler.check.tests import is_expectation
from scnc.compiler.model import Action, Attribute, Body, Clause, Ending, Member, Model, Parameter, Trigger, Variable
from scnc.compiler.modifiers import applies
from scnc.dsl import syntax
from scnc.dsl.source import Span

Vertex = TypeVar("Vertex", bound=Hashable)


class Survey:
    def __init__(self, model: Model) -> None:
        self.model = model
        self._own_sources = {module.parsed.source for module in own_modules(model)}
        self._movers: dict[Action, Parameter | None] = {}
        self._endings: dict[Body | None, list[Ending]] = {}

    @property
    def is_playable(self) -> bool:
        model = self.model
        if model.play is None or not model.players or is_rule_set(model.main):
            return False
        # A companion file of tests may bring players or a `play` of its own, and they make no game of the file.
        return model.players[0].module in (model.main, *model.main.uses)

    def owns(self, span: Span) -> bool:
        return span.source in self._own_sources

    @functools.cached_property
    def declarations(self) -> tuple[syntax.Node, ...]:
        return tuple(node for module in own_modules(self.model) for node in module.parsed.declarations)

    def nodes_near(self, pattern: str | re.Pattern[str]) -> Iterator[syntax.Node]:
        """Every node of the declarations whose text has a match. The rest need not be walked."""
        for declaration in self.declarations:
            if re.search(pattern, declaration.span.text):
                yield from syntax.walk(declaration)

    @functools.cached_property
    def members(self) -> dict[Span, Member]:
        """The kind, terrain, direction or other member that is named at each place."""
        return {span: symbol for span, symbol in self.model.references if isinstance(symbol, Member)}

    def is_kind(self, node: syntax.Node) -> bool:
        return node.span in self.members and self.members[node.span].role == "kind"

    @property
    def may_stand(self) -> ir.Call:
        """Whether the piece in slot 0 may stand on the space in slot 1."""
        return ir.Call(self.model.built_in.may_stand, (ir.Local(0), ir.Local(1)))

    @functools.cached_property
    def chart(self) -> Chart:
        return Chart(self.model)

    @functools.cached_property
    def own_bodies(self) -> list[Body]:
        return [body for body in self.model.bodies if self.owns(body.span)]

    def _clauses(self) -> Iterator[Clause]:
        """What a test expects is no rule."""
        for value in self.model.values:
            if not is_expectation(value):
                yield from filter(None, (value.base, *value.clauses))
        for action in self.model.actions:
            yield from action.clauses
        for trigger in self.model.triggers:
            yield trigger.clause

    def _rules(self) -> Iterator[ir.Expr]:
        """Every expression that stands outside a block of statements."""
        model = self.model
        for clause in self._clauses():
            yield applies(clause)
            yield clause.amount
        yield from (row.result for value in model.values for row in value.rows or ())
        yield from (part for movement in model.movements for part in movement.parts.values())
        yield from (parameter.domain for action in model.actions for parameter in action.parameters)
        yield from (ending.cases for ending in model.endings if ending.cases is not None)

    @functools.cached_property
    def instructions(self) -> list[ir.Node]:
        """Every node of the scenario's code, each before those inside it."""
        statements = [statement for body in self.model.bodies for statement in body.code]
        return [*ir.walk(statements), *ir.walk(self._rules())]

    @functools.cached_property
    def map_changes(self) -> list[ir.Change]:
        return [node for node in self.instructions if isinstance(node, ir.Change)]

    @property
    def makes_links(self) -> bool:
        return any(change.what == "link" and change.present for change in self.map_changes)

    @functools.cached_property
    def patches(self) -> Patches:
        """A space that a rule compares with, or changes, may be treated like no other."""
        operands: list[ir.Node] = []
        for node in self.instructions:
            if isinstance(node, (ir.Eq, ir.Ne, ir.Among, ir.In, ir.Change)):
                operands += node.children()
        listed = [item for operand in operands if isinstance(operand, ir.ListOf) for item in operand.items]
        return self.chart.patches({node.value for node in (*operands, *listed) if isinstance(node, ir.Space)})

    def moved_by(self, action: Action) -> Parameter | None:
        """The parameter that names the piece, if this action moves one."""
        if action not in self._movers:
            effect = code_in(action.done.body) if action.done else ()
            moved = {node.piece for node in ir.walk(effect) if isinstance(node, ir.Travel)}
            movers = (parameter for parameter in action.parameters if ir.Local(parameter.slot) in moved)
            self._movers[action] = next(movers, None)
        return self._movers[action]

    @functools.cached_property
    def first_pieces(self) -> set[tuple[int, int, str | None]]:
        """The kind, owner and name of the pieces that every set-up makes."""
        bodies = (body for body in (*self.model.placements, *self.model.setups) if not _may_leave(body.code))
        return {piece for body in bodies for piece in _surely_made(body.code, {})}

    def endings_in(self, body: Body | None) -> list[Ending]:
        if body not in self._endings:
            self._endings[body] = endings_reached_by(code_in(body))
        return self._endings[body]

    @functools.cached_property
    def never_set(self) -> dict[Variable | Attribute, Span | None]:
        """The designer's variables that rules read and nothing changes, each with the first place that reads it."""
        unwritten = stores_read(self.instructions) - stores_written(self.instructions)
        unset: dict[Variable | Attribute, Span | None] = {}
        for store in unwritten:
            if not isinstance(store, ir.PieceField) and self._is_meant_to_change(store):
                unset[store] = None
        for span, symbol in reversed(self.model.references):
            if isinstance(symbol, (Variable, Attribute)) and symbol in unset and span != symbol.span:
                unset[symbol] = span
        return unset

    def _is_meant_to_change(self, symbol: Variable | Attribute) -> bool:
        """One with a first value of its own may be meant as a constant, unless it is a flag."""
        if not isinstance(symbol.node, syntax.Variable) or not self.owns(symbol.span):
            return False
        return symbol.node.initial is None or symbol.type == types.FLAG


def _may_leave(code: ir.Code) -> bool:
    return any(isinstance(statement, ir.Leave) for statement in ir.statements(code))


def _surely_made(code: ir.Code, known: dict[ir.Expr, ir.Expr]) -> Iterator[tuple[int, int, str | None]]:
    """`known` has the locals that hold a constant."""
    known = known.copy()
    for statement in code:
        match statement:
            case ir.Let(slot, value):
                known[ir.Local(slot)] = known.get(value, value)
            case ir.Create(_, kind, owner, name):
                kind, owner = known.get(kind, kind), known.get(owner, owner)
                if isinstance(kind, ir.Named) and isinstance(owner, ir.Named):
                    yield kind.member.index, owner.member.index, name.text if isinstance(name, ir.Text) else None
            case _:
                for inner in ir.statements((statement,)):
                    if isinstance(inner, ir.Let):
                        known.pop(ir.Local(inner.slot), None)
                if isinstance(statement, ir.For):
                    for item in _sure_rounds(statement):
                        yield from _surely_made(statement.body, known | {ir.Local(statement.slot): item})


def _sure_rounds(loop: ir.For) -> tuple[ir.Expr, ...]:
    if any(isinstance(statement, ir.Stop) for statement in ir.statements(loop.body)):
        return ()
    match loop.source:
        case ir.ListOf(items):
            return items
        case ir.Numbers(ir.Number(low) as first, ir.Number(high)) if low <= high:
            return (first,)
    return ()


def endings_reached_by(code: ir.Code) -> list[Ending]:
    return [node.ending for node in through_procedures(code) if isinstance(node, (ir.End, ir.Conclude))]


def reachable(starts: Iterable[Vertex], edges: Iterable[tuple[Vertex, Vertex]]) -> set[Vertex]:
    import networkx

    sources = list(starts)
    graph: networkx.DiGraph[Vertex] = networkx.DiGraph()
    graph.add_nodes_from(sources)
    graph.add_edges_from(edges)
    return {vertex for layer in networkx.bfs_layers(graph, sources) for vertex in layer}


def is_ending(trigger: Trigger) -> bool:
    return isinstance(trigger.node, syntax.Ending)


def spoken(span: Span) -> str:
    return " ".join(span.text[:80].split())


def abridged(words: list[str], most: int) -> list[str]:
    return words if len(words) <= most else [*words[:most], "others"]
