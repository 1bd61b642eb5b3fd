"""The spaces and the pieces that matter to the endings.

A space matters if a measure names it, or if a piece must be there for play to change a variable that a measure reads.
"""

from collections.abc import Iterator, Sequence

from scnc.compiler import ir, types
from scnc.compiler.goals.causes import Cause, Causes
from scnc.compiler.goals.dependencies import Dependencies
from scnc.compiler.goals.reading import nodes_behind
from scnc.compiler.goals.regression import masked
from scnc.compiler.goals.stakes import Stakes
from scnc.compiler.goals.terms import ALL_PIECES, Rewriter, mentions_unknown, renumbered
from scnc.compiler.goals.travel import piece_placed
from scnc.compiler.model import Model, Value, Variable

_MOST_CAUSES = 60


class Objectives:
    def __init__(
        self, model: Model, rewriter: Rewriter, dependencies: Dependencies, causes: Causes, stakes: Stakes
    ) -> None:
        self._model, self._rewriter, self._dependencies = model, rewriter, dependencies
        self._causes, self._stakes = causes, stakes
        self._variables = stakes.variables()
        # A variable with an entry for each space is changed in many that the measures never look at.
        counters = [variable for variable in self._variables if not _is_by_space(variable)]
        self._scoring = [cause for variable in counters for cause in causes.of(variable)][:_MOST_CAUSES]
        awards = (cause.value for cause in self._scoring)
        # The holder's own formula lists every place, whether or not it scores.
        self._nodes = nodes_behind([*(measure.amount for measure in stakes.measures), *awards], [model.box.holder])
        self._lists = self._found()

    def __bool__(self) -> bool:
        return bool(self._lists)

    def spaces(self) -> ir.Expr:
        spaces: ir.Expr = ir.EMPTY
        for more in self._lists:
            spaces = ir.Join(spaces, more)
        return ir.Distinct(spaces)

    def stake(self, space: ir.Expr) -> ir.Expr:
        chart = self._chart()
        return ir.Call(chart, (space,)) if chart else ir.Number(1)

    def keeper(self, space: ir.Expr) -> ir.Expr:
        holder = self._model.box.holder
        for node in self._nodes:
            if isinstance(node, ir.Call) and node.function is holder:
                return ir.Call(node.function, (space,))
            if isinstance(node, ir.Entry) and _is_by_space(node.variable) and node.variable.type == types.PLAYER:
                return ir.Entry(node.variable, space)
        for variable in self._variables:
            if variable.type == types.PLAYER and not variable.keys and self._needing_a_place(variable):
                return ir.Var(variable)
        return ir.Named(self._model.nobody)

    def is_key(self, piece: ir.Expr) -> ir.Expr:
        """Whether a way to win names the piece or its kind, or the loss of one of that kind scores."""
        nodes = nodes_behind(part for way in self._stakes.ways for part in way.expressions())
        nodes += ir.walk(part for cause in self._scoring if _is_a_loss(cause) for part in cause.way.conditions)
        tests: list[ir.Expr] = []
        for node in nodes:
            if isinstance(node, ir.Named) and node.member.role == "kind":
                tests.append(ir.Eq(ir.kind_of(piece), node))
            elif isinstance(node, ir.Var) and node.variable.role == "named piece":
                tests.append(ir.Eq(piece, node))
        return ir.any_of(*dict.fromkeys(tests))

    def is_spared(self, piece: ir.Expr) -> ir.Expr:
        """Whether its loss, as things stand, leads to an ending that everyone loses."""
        defeats = (ending for ending in self._model.endings if ending.result == "defeat" and ending.subject is None)
        tests = []
        for cause in (cause for ending in defeats for cause in self._causes.of(ending) if _is_a_loss(cause)):
            lost = cause.way.choices[0].slot
            test = self._rewriter.instantiate(ir.all_of(*cause.way.conditions[1:]), {lost: piece})
            if not mentions_unknown(test):
                tests.append(test)
        return ir.any_of(*tests)

    def _found(self) -> list[ir.Expr]:
        lists = [*self._named(self._nodes), *(spaces for cause in self._scoring for spaces in self._visited(cause))]
        if not lists and (chart := self._chart()):
            lists = [self._spaces_where(ir.Gt(ir.Call(chart, (ir.NOWHERE,)), ir.Number(0)), ir.NOWHERE)]
        if not lists:
            lists = [spaces for variable in self._variables for spaces in self._needing_a_place(variable)]
        return list({renumbered(spaces, []): spaces for spaces in lists}.values())

    def _needing_a_place(self, variable: Variable) -> list[ir.Expr]:
        return [spaces for cause in self._causes.of(variable)[:_MOST_CAUSES] for spaces in self._visited(cause)]

    def _chart(self) -> Value | None:
        """The first number that is printed for each space, such as a column of a table of places."""
        for node in self._nodes:
            if isinstance(node, ir.Call) and (value := node.function).type == types.NUMBER:
                takes_a_space = [kind for _, kind in value.parameters] == [types.SPACE]
                if takes_a_space and self._dependencies.is_static(ir.Call(value, (ir.NOWHERE,))):
                    return value
        return None

    def _named(self, nodes: Sequence[ir.Node]) -> Iterator[ir.Expr]:
        """The spaces that some code names: one by one, as a region, or by a terrain or a mark."""
        if spaces := dict.fromkeys(node for node in nodes if isinstance(node, ir.Space) and node != ir.NOWHERE):
            yield ir.list_of(*spaces)
        for node in nodes:
            match node:
                case ir.InRegion(region=ir.Named() as region) | ir.RegionSpaces(region=ir.Named() as region):
                    yield ir.RegionSpaces(region)
                case ir.Among(item=ir.Named(), source=ir.Marks(space=space)):
                    yield self._spaces_where(node, space)
                case ir.Eq(left=ir.Terrain(space=space) | ir.Region(space=space), right=ir.Named()):
                    yield self._spaces_where(node, space)
                case ir.Eq(left=ir.RegionTerrain(region=ir.Region(space=space)), right=ir.Named()):
                    yield self._spaces_where(node, space)

    def _visited(self, cause: Cause) -> Iterator[ir.Expr]:
        """The spaces where a piece must be, on the way to a statement."""
        tests = list(ir.conjuncts(self._rewriter.normal_form(ir.all_of(*cause.way.conditions))))
        for choice in cause.way.choices:
            source, narrowing = self._rewriter.widened(choice.slot, choice.source)
            own = ir.conjuncts(self._rewriter.normal_form(narrowing))
            tests += own
            if self._dependencies.is_static(source):
                yield from self._named(nodes_behind([source]))
            elif source == ALL_PIECES and any(isinstance(part, ir.Occupants) for part in ir.walk(choice.source)):
                yield self._lying_about(choice.slot, own)
        for here in dict.fromkeys(part for part in ir.walk(tests) if isinstance(part, ir.Expr) and piece_placed(part)):
            about_it = [test for test in tests if here in ir.walk(test) and _is_closed(masked(test, here))]
            if any(self._picks_spaces(test, here) for test in about_it):
                yield self._until_it_fires(cause, self._spaces_where(ir.all_of(*about_it), here))

    def _picks_spaces(self, test: ir.Expr, here: ir.Expr) -> bool:
        return not isinstance(test, ir.Not | ir.Ne) and self._dependencies.is_static(masked(test, here))

    def _lying_about(self, slot: int, tests: Sequence[ir.Expr]) -> ir.Expr:
        """The spaces of the neutral pieces that could be picked up."""
        piece = ir.Local(slot)
        fixed = (test for test in tests if self._dependencies.is_static(test) and ir.free_slots(test) <= {slot})
        is_neutral = ir.Eq(ir.controller_of(piece), ir.Named(self._model.nobody))
        wanted = ir.all_of(is_neutral, *(test for test in fixed if not mentions_unknown(test)))
        return self._rewriter.instantiate(ir.Collect(slot, ALL_PIECES, wanted, ir.space_of(piece)), {})

    def _until_it_fires(self, cause: Cause, spaces: ir.Expr) -> ir.Expr:
        for trigger in self._model.triggers:
            if trigger.once and trigger.body is cause.way.inside[0]:
                return ir.If(ir.Var(trigger.fired), ir.EMPTY, spaces)
        return spaces

    def _spaces_where(self, test: ir.Expr, here: ir.Expr) -> ir.Expr:
        space = ir.Local(self._rewriter.fresh_slot())
        return ir.Collect(space.slot, ir.AllSpaces(), ir.replaced(test, here, space), space)


def _is_by_space(variable: Variable) -> bool:
    return [kind for _, kind in variable.keys] == [types.SPACE]


def _is_closed(test: ir.Expr) -> bool:
    return not mentions_unknown(test) and not ir.free_slots(test)


def _is_a_loss(cause: Cause) -> bool:
    return ir.StatusLiteral(ir.Status.GONE) in ir.walk(cause.way.conditions[:1])
