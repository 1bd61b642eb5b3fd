"""What the analyses share: whose code is whose, and what each piece of code touches."""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from scnc.compiler import ir, types
from scnc.compiler.analysis.chart import Chart, Patches
from scnc.compiler.blame import is_rule_set, own_modules
from scnc.compiler.check.tests import is_expectation
from scnc.compiler.lower.rules import applies
from scnc.compiler.model import Action, Attribute, Body, Ending, Member, Model, Parameter, Trigger, Value, Variable
from scnc.dsl import syntax
from scnc.dsl.source import Span

T = TypeVar("T")
WRITES = ("set", "set_entry", "set_field")
READS = ("variable", "entry", "field")
_COMPARISONS = ("eq", "ne", "among", "in", "change")
_NOT_SPACES = ("sides", "marks", "len", "sum", "distance")


class Survey:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.own = {module.parsed.source for module in own_modules(model)}
        # A companion file of tests may bring players or a `play` of its own, and they make no game of the file.
        whole = model.play is not None and bool(model.players) and not is_rule_set(model.main)
        self.is_playable = whole and model.players[0].module in (model.main, *model.main.uses)
        self._moved: dict[Action, Parameter | None] = {}
        self._endings: dict[Body | None, list[Ending]] = {None: []}

    def owns(self, span: Span) -> bool:
        return span.source in self.own

    @functools.cached_property
    def declarations(self) -> tuple[syntax.Node, ...]:
        return tuple(node for module in own_modules(self.model) for node in module.parsed.declarations)

    @functools.cached_property
    def members(self) -> dict[Span, Member]:
        """The kind, terrain, direction or other member that is named at each place."""
        return {span: symbol for span, symbol in self.model.references if isinstance(symbol, Member)}

    def is_kind(self, node: syntax.Node) -> bool:
        return node.span in self.members and self.members[node.span].role == "kind"

    @property
    def may_stand(self) -> ir.Expr:
        """Whether the piece in slot 0 may stand on the space in slot 1."""
        return ("call", self.model.built_in["may_stand"], ir.local(0), ir.local(1))

    @functools.cached_property
    def chart(self) -> Chart:
        return Chart(self.model)

    @functools.cached_property
    def bodies(self) -> list[Body]:
        model = self.model
        holders: list[Any] = [*model.events, *model.routines, *model.triggers, *model.endings]
        found = [*model.placements, *model.setups, model.play, *(holder.body for holder in holders)]
        return [body for body in found if body is not None]

    @functools.cached_property
    def rules(self) -> list[ir.Expr]:
        """Every expression that stands outside a block of statements. What a test expects is no rule."""
        model = self.model
        values = [value for value in model.values if not is_expectation(value)]
        clauses = [
            *(clause for value in values for clause in (value.base, *value.clauses) if clause),
            *(clause for action in model.actions for clause in action.clauses),
            *(trigger.clause for trigger in model.triggers),
        ]
        return [
            *(code for clause in clauses for code in (applies(clause), clause.amount)),
            *(row.result for value in model.values for row in value.rows or ()),
            *(code for movement in model.movements for code in movement.parts.values()),
            *(parameter.domain for action in model.actions for parameter in action.parameters),
            *(ending.cases for ending in model.endings),
        ]

    @functools.cached_property
    def instructions(self) -> list[Any]:
        return list(ir.walk((*(body.code for body in self.bodies), *self.rules)))

    @functools.cached_property
    def patches(self) -> Patches:
        # Checked code does not tell a space from a number. Singling out a few spaces too many does no harm.
        compared = (
            part
            for part in self.instructions
            if part[0] in _COMPARISONS and not any(ir.is_op(operand, *_NOT_SPACES) for operand in part[1:])
        )
        operands = [operand for part in compared for operand in part[1:]]
        operands += [item for operand in operands if ir.is_op(operand, "list") for item in operand[1:]]
        return self.chart.patches({operand for operand in operands if type(operand) is int})

    def moved_by(self, action: Action) -> Parameter | None:
        """The parameter that names the piece, if this action moves one."""
        if action not in self._moved:
            code = action.done.body.code if action.done and action.done.body else ()
            moved = {part[1] for part in ir.walk(code) if part[0] == "travel"}
            self._moved[action] = next((part for part in action.parameters if ir.local(part.slot) in moved), None)
        return self._moved[action]

    def endings_in(self, body: Body | None) -> list[Ending]:
        if body is not None and body not in self._endings:
            self._endings[body] = [part[1] for part in through_procedures(body.code) if part[0] in ("end", "conclude")]
        return self._endings[body]

    @functools.cached_property
    def never_set(self) -> dict[Variable | Attribute, Span | None]:
        """The designer's variables that rules read and nothing changes, each with a place that reads it."""
        written = {part[1] for part in self.instructions if part[0] in WRITES}
        read = {part[1] for part in self.instructions if part[0] in READS}
        unset = {
            symbol: None
            for symbol in read - written
            if isinstance(symbol, Variable | Attribute) and symbol.noun in ("variable", "attribute")
            if self.owns(symbol.span) and (symbol.node.initial is None or symbol.type == types.FLAG)
        }
        uses = {
            symbol: span for span, symbol in reversed(self.model.references) if symbol in unset and span != symbol.span
        }
        return {symbol: uses.get(symbol) for symbol in unset}


def through(code: Any, further: Callable[[Any], Iterable[Any]], code_of: Callable[[Any], Any]) -> Iterator[Any]:
    """The instructions of some code, and once each those of whatever `further` says that an instruction leads to."""
    seen, pending = set[Any](), [code]
    for each in pending:
        for part in ir.walk(each):
            yield part
            for target in further(part):
                if target and target not in seen:
                    seen.add(target)
                    pending.append(code_of(target))


def through_values(code: ir.Expr) -> Iterator[Any]:
    """The instructions of some code, and of all the values that it draws on."""

    def rules_of(value: Value) -> ir.Expr:
        return tuple((clause.condition, clause.amount) for clause in (value.base, *value.clauses) if clause)

    return through(code, lambda part: part[1:2] if part[0] == "call" else (), rules_of)


def through_procedures(code: ir.Code) -> Iterator[Any]:
    """The instructions of some code, and of the procedures and events' own blocks that it runs."""

    def run_by(part: Any) -> Iterable[Body | None]:
        runs = part[0] == "raise" or (part[0] == "call_routine" and part[1].role == "procedure")
        return (part[1].body,) if runs else ()

    return through(code, run_by, lambda body: body.code)


def reachable(starts: Iterable[T], edges: Mapping[T, Iterable[T]]) -> set[T]:
    """Not networkx's `descendants`, whose import would add a quarter to the time of a clean check."""
    found = set(starts)
    for node in (pending := list(found)):
        pending += (fresh := set(edges.get(node, ())) - found)
        found |= fresh
    return found


def pieces_named(code: ir.Expr) -> list[Member | Variable]:
    """The kinds and the named pieces that some code speaks of."""
    operands = (operand for part in ir.walk(code) for operand in part[1:])
    named = (symbol for symbol in operands if isinstance(symbol, Member | Variable))
    return list(dict.fromkeys(symbol for symbol in named if symbol.role in ("kind", "named piece")))


def is_ending(trigger: Trigger) -> bool:
    return isinstance(trigger.node, syntax.Ending)


def spoken(span: Span) -> str:
    return " ".join(span.text[:80].split())
