"""Checks actions, and what a question shares with them: parameters, requirements and advice."""

from collections.abc import Sequence

from scnc.compiler import ir, types
from scnc.compiler.check.blocks import Block, check_statement
from scnc.compiler.check.bounds import require_means
from scnc.compiler.check.conditions import guard
from scnc.compiler.check.expressions import members
from scnc.compiler.check.functions import mover
from scnc.compiler.check.routes import name_route
from scnc.compiler.check.scope import Scope, roster
from scnc.compiler.check.waivers import is_waived, unless_waived
from scnc.compiler.model import Action, Clause, ClauseNode, Effect, Facts, Label, Parameter, Signature, Typed, label_on
from scnc.compiler.types import PLAYER, Type, list_of
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake
from scnc.dsl.formatter import on_one_line


def new_clause(scope: Scope, node: ClauseNode, effect: Effect, parameters: Signature) -> Clause:
    """The clause for a labelled line. One with a name was made when names were declared."""
    clause = scope.module.declared.get(node)
    if not isinstance(clause, Clause):
        label = label_on(node)
        return Clause("", node.span, scope.module, effect, parameters, node=node, label=label)
    clause.effect, clause.parameters = effect, parameters
    return clause


def check_action(scope: Scope, action: Action) -> None:
    node, done = action.node, action.done
    assert node is not None and done is not None
    scope.slots += [kind for _, kind in done.parameters]
    scope.names["actor"] = Typed(PLAYER, ir.Local(0))
    effects = check_head(scope, action, node.parameters, node.body, range(1, len(action.signature)))
    if len(done.parameters) > len(action.signature):
        scope.names["route"] = Typed(done.parameters[-1][1], ir.Local(len(action.signature)))
    done.body = Block(scope, event=done).body(effects, action.span)


def check_head(
    scope: Scope, action: Action, nodes: syntax.Parameters, body: syntax.Block, slots: Sequence[int | None]
) -> syntax.Block:
    """Check the parameters and the requirements. Returns the effects that follow."""
    for node, slot in zip(nodes, slots, strict=True):
        _check_order(action.parameters, node)
        action.parameters.append(_parameter(scope, node, slot))
    name_route(scope, action)
    proofs: dict[ir.Node, ir.Expr] = {}
    for place, line in enumerate(body):
        if isinstance(line, syntax.Require):
            _require(scope, action, line, proofs)
        elif isinstance(line, syntax.Prefer):
            _prefer(scope, action, line)
        elif not isinstance(line, syntax.Only):  # Limits on use are checked once every action is known.
            require_means(scope, action, body[place:])
            return body[place:]
    return ()


def _check_order(earlier: list[Parameter], node: syntax.Parameter | syntax.Destination) -> None:
    if any(other.name == node.name.text for other in earlier):
        raise Mistake("duplicate-name", f"The name {node.name.text} is already taken here", node.name.span)
    if isinstance(node, syntax.Destination) and any(other.movement for other in earlier):
        raise Mistake("misplaced", "An action can have only one destination `by` a movement", node.span)


def _parameter(scope: Scope, node: syntax.Parameter | syntax.Destination, slot: int | None) -> Parameter:
    """Check one parameter and bring it into scope. A question's has no slot yet, and may leave its type unsaid."""
    name = node.name.text
    clause = Clause("", node.span, scope.module, Effect.REQUIRE, [], label=label_on(node))
    movement = None
    if isinstance(node, syntax.Destination):
        kind = types.SPACE
        movement, domain = mover(scope, node.movement)
    else:
        kind, domain = _domain(scope, node)
    slot = scope.slot(kind) if slot is None else slot
    scope.names[name] = Typed(kind, ir.Local(slot))
    return Parameter(name, kind, slot, clause, domain, movement)


def _domain(scope: Scope, node: syntax.Parameter) -> tuple[Type, ir.Expr]:
    if node.type is None and node.domain is None:
        raise Mistake(
            "missing-type", f"Say what {node.name.text} may be", node.span, f"For example, `{node.name.text} in [...]`."
        )
    kind = scope.type(node.type) if node.type else scope.list(node.domain or node.name).type.inner
    item = kind.inner if kind.name == "set" else kind
    if not item.is_single:
        raise Mistake(
            "wrong-type",
            f"A player cannot choose {kind.spoken()}",
            node.span,
            "To let them choose several things, use `set of`.",
        )
    if node.domain:
        source = Typed(list_of(item), scope.expect(node.domain, list_of(item)))
    else:
        source = _everything(scope, item, node)
    if (where := node.where) is None:
        return kind, source.code

    def keep(candidate: ir.Expr) -> ir.Expr:
        inner = scope.nested()
        inner.names[node.name.text] = Typed(item, candidate)
        return unless_waived(is_waived(inner, node), inner.condition(where).code, ir.YES)

    return kind, scope.filtered(source, keep).code


def _everything(scope: Scope, kind: Type, node: syntax.Parameter) -> Typed:
    """The domain of a parameter that names none."""
    if kind.name == "piece":
        return Typed(list_of(kind), roster(kind.family))
    if kind.name == "Kind":
        kinds = kind.family.kinds if kind.family else scope.model.enums["Kind"].members
        return Typed(list_of(kind), ir.members(kinds))
    if kind == types.SPACE:
        return Typed(list_of(kind), ir.AllSpaces())
    if kind == types.FLAG:
        return Typed(list_of(kind), ir.list_of(ir.YES, ir.NO))
    if kind.name not in scope.model.enums:
        raise Mistake("missing-type", f"Say what {node.name.text} may be", node.span, "For example, add `in 1..6`.")
    return members(scope.model.enums[kind.name])


def _require(scope: Scope, action: Action, line: syntax.Require, proofs: dict[ir.Node, ir.Expr]) -> None:
    """`proofs` has, for each thing whose type an earlier requirement narrowed, the condition that proved it."""
    clause = new_clause(scope, line, Effect(line.verb), action.signature)
    with scope.model.reporting(clause):
        facts = _requirement(scope, action, line, clause)
        # Checks run as early as they can, so one that leans on what another proved must ask it first.
        needed = dict.fromkeys(proofs[part] for part in ir.walk(clause.condition) if part in proofs)
        is_met = ir.negate(clause.condition)
        clause.condition = ir.all_of(*needed, clause.condition)
        for fact in facts:
            if not isinstance(fact, ir.Local) and not ir.is_constant(fact):
                proofs[fact] = ir.all_of(*needed, is_met)
        scope.facts |= facts
        action.clauses.append(clause)


def _requirement(scope: Scope, action: Action, line: syntax.Require, clause: Clause) -> Facts:
    if line.name and action.done is None:
        raise Mistake("misplaced", "Only an action's requirements can have names", line.name.span)
    if line.verb == "limit" and not any(parameter.type.name == "set" for parameter in action.parameters):
        raise Mistake(
            "misplaced",
            "`limit` bounds a set that is being chosen, and there is none here",
            line.span,
            "Write `require`.",
        )
    if line.label is None:
        if isinstance(line.condition, syntax.Text):
            help = f'Add a colon and the condition: {line.verb} "A unit moves once": not unit.moved'
            raise Mistake("incomplete", "These words say why, but not what is required", line.condition.span, help)
        clause.label = Label(f"The rules require that {on_one_line(line.condition)}")
    condition = scope.condition(line.condition)
    clause.condition = ir.negate(condition.code)
    # A requirement that is waived proves nothing, and any that has a name may be.
    return {} if line.name or line in scope.model.waived else condition.if_yes or {}


def _prefer(scope: Scope, action: Action, line: syntax.Prefer) -> None:
    clause = new_clause(scope, line, Effect.ADVICE, action.signature)
    with scope.model.reporting(clause):
        condition = guard(scope, line.condition)
        clause.condition = condition.code
        clause.amount = scope.nested(condition.if_yes).expect(line.score, types.NUMBER)
        action.clauses.append(clause)


@check_statement.register
def _among_effects(node: syntax.Require | syntax.Prefer, block: Block) -> ir.Code:
    message = "This belongs at the top of an action or a question, before its effects"
    help = "Nothing else may come before it, not even a `let`. To name something that it needs, declare a `value`."
    raise Mistake("misplaced", message, node.span, help)
