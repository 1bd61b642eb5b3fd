"""Checks what players are asked: actions, the statements that allow them, and questions."""

import itertools
from collections.abc import Sequence

from scnc.compiler import ir, types
from scnc.compiler.check.blocks import Block, check_statement, fail, worded
from scnc.compiler.check.conditions import guard
from scnc.compiler.check.expressions import members
from scnc.compiler.check.functions import mover
from scnc.compiler.check.names import check_action_name
from scnc.compiler.check.scope import Facts, Scope, Typed, roster
from scnc.compiler.model import Action, Clause, Label, Offer, Parameter, Signature, label_of
from scnc.compiler.types import PLAYER, Type, list_of
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, Related
from scnc.dsl.formatter import on_one_line


def new_clause(scope: Scope, node: syntax.Node, effect: str, parameters: Signature) -> Clause:
    """The clause for a labelled line. One with a name was made when names were declared."""
    clause = scope.module.declared_by(node)
    if not isinstance(clause, Clause):
        label = label_of(getattr(node, "label", None))
        return Clause("", node.span, scope.module, effect, parameters, node=node, label=label)
    clause.effect, clause.parameters = effect, parameters
    return clause


def _everything(scope: Scope, kind: Type, node: syntax.Parameter) -> Typed:
    """The domain of a parameter that names none."""
    if kind.name == "piece":
        return Typed(list_of(kind), roster(kind.family))
    if kind.name == "Kind":
        return Typed(list_of(kind), ir.items(kind.family.kinds if kind.family else scope.model.enums["Kind"].members))
    if kind in (types.SPACE, types.FLAG):
        return Typed(list_of(kind), ("all_spaces",) if kind == types.SPACE else ("list", True, False))
    if kind.name not in scope.model.enums:
        raise Mistake("missing-type", f"Say what {node.name.text} may be", node.span, "For example, add `in 1..6`.")
    return members(scope, scope.model.enums[kind.name])


def _parameter(scope: Scope, node: syntax.Parameter | syntax.Destination, slot: int | None) -> Parameter:
    """Check one parameter and bring it into scope. A question's has no slot yet, and may leave its type unsaid."""
    name = node.name.text
    clause = Clause("", node.span, scope.module, "require", [], label=label_of(getattr(node, "label", None)))
    movement = None
    if isinstance(node, syntax.Destination):
        kind = types.SPACE
        movement, domain = mover(scope, node.movement)
    else:
        kind, domain = _domain(scope, node)
    slot = scope.slot(kind) if slot is None else slot
    scope.names[name] = Typed(kind, ir.local(slot))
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
    source = (
        Typed(list_of(item), scope.expect(node.domain, list_of(item)))
        if node.domain
        else _everything(scope, item, node)
    )
    if (where := node.where) is None:
        return kind, source.code

    def keep(candidate: ir.Expr) -> ir.Expr:
        inner = scope.nested()
        inner.names[node.name.text] = Typed(item, candidate)
        return inner.condition(where).code

    return kind, scope.filtered(source, keep).code


def _head(
    scope: Scope, action: Action, nodes: syntax.Parameters, body: syntax.Block, slots: Sequence[int | None]
) -> syntax.Block:
    """Check the parameters and the requirements. Returns the effects that follow."""
    for node, slot in zip(nodes, slots, strict=True):
        earlier = action.parameters
        if earlier and earlier[-1].type.name == "set":
            raise Mistake(
                "misplaced", f"A set is chosen last, so {earlier[-1].name} must come after {node.name.text}", node.span
            )
        if node.name.text in (other.name for other in earlier):
            raise Mistake("duplicate-name", f"The name {node.name.text} is already taken here", node.name.span)
        if isinstance(node, syntax.Destination) and any(other.movement for other in earlier):
            raise Mistake("misplaced", "An action can have only one destination `by` a movement", node.span)
        earlier.append(_parameter(scope, node, slot))
    lines = list(itertools.takewhile(lambda line: isinstance(line, syntax.Require | syntax.Prefer), body))
    proofs: dict[ir.Expr, ir.Expr] = {}
    for line in lines:
        clause = new_clause(scope, line, getattr(line, "verb", "advice"), action.signature)
        with scope.model.reporting(clause):
            if isinstance(line, syntax.Require):
                facts = _requirement(scope, action, line, clause)
                # Checks run as early as they can, so one that leans on what another proved must ask it first.
                needed = dict.fromkeys(proofs[part] for part in ir.walk(clause.condition) if part in proofs)
                met, clause.condition = ir.negate(clause.condition), ir.all_of(*needed, clause.condition)
                proofs |= {fact: ir.all_of(*needed, met) for fact in facts if not ir.is_op(fact, "local")}
                scope.facts |= facts
            elif isinstance(line, syntax.Prefer):
                condition = guard(scope, line.condition)
                clause.condition = condition.code
                clause.amount = scope.nested(condition.if_yes).expect(line.score, types.NUMBER)
            action.clauses.append(clause)
    return body[len(lines) :]


def _requirement(scope: Scope, action: Action, line: syntax.Require, clause: Clause) -> Facts:
    if line.name and action.done is None:
        raise Mistake("misplaced", "Only an action's requirements can have names", line.name.span)
    if line.verb == "limit" and not (action.parameters and action.parameters[-1].type.name == "set"):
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
    # A named requirement can be waived, so it proves nothing.
    return {} if line.name else condition.if_yes or {}


def check_action(scope: Scope, action: Action) -> None:
    node, done = action.node, action.done
    assert done is not None
    scope.slots += [kind for _, kind in done.parameters]
    scope.names["actor"] = Typed(PLAYER, ir.local(0))
    effects = _head(scope, action, node.parameters, node.body, range(1, len(action.signature)))
    if len(done.parameters) > len(action.signature):
        scope.names["route"] = Typed(done.parameters[-1][1], ir.local(len(action.signature)))
    done.body = Block(scope, event=done).body(effects, action.span)


@check_statement.register
def _ask(node: syntax.Ask, block: Block) -> ir.Code:
    check_action_name(node.name)
    outer, code = block.scope, list[ir.Statement]()
    if block.directs:
        block.forget()
        code.append(("work_off",))
    outside = len(outer.slots)
    player = outer.expect(node.player, PLAYER)
    prompt, fields = worded(outer, "prompt", node.label, node.name.text.replace("_", " ").capitalize())
    answered = block.nested()
    scope = answered.scope
    question = Action(
        node.name.text,
        node.name.span,
        scope.module,
        node=node,
        label=Label(node.label.words.text if node.label and not fields else ""),
    )
    question.actor, question.asked = scope.bind("actor", PLAYER), player
    code.append(("let", question.actor, player))
    if node.secret is not None:
        answered.audience = ("list", ir.local(question.actor))
    effects = _head(scope, question, node.parameters, node.body, [None] * len(node.parameters))
    rules = tuple(
        [parameter.domain for parameter in question.parameters]
        + [(clause.condition, clause.amount) for clause in question.clauses]
    )
    question.captured = sorted(slot for slot in ir.slots_read(rules) if slot < outside)
    slots = [parameter.slot for parameter in question.parameters]
    slots += (
        [scope.bind("route", list_of(types.SPACE))]
        if any(parameter.movement for parameter in question.parameters)
        else []
    )
    optional = node.verb == "offer"
    offer = Offer(
        node.span,
        prompt,
        [question],
        [scope.slots[slot] for slot in question.captured],
        optional=optional,
        secret=node.secret is not None,
    )
    offer.always = _always(node, optional)
    outer.model.actions.append(question)
    outer.model.offers.append(offer)
    taken = (
        *(("let", slot, ("item", ("answer",), place)) for place, slot in enumerate(slots, 1)),
        *answered.code(effects),
    )
    declined = block.nested()
    otherwise = declined.code(node.otherwise or ())
    if node.otherwise is None and not optional:
        problem = (
            "{player} is asked to "
            + node.name.text
            + ", but has no possible answer. Add an `otherwise` block to say what happens then"
        )
        otherwise = (("line", node.span), fail(problem, ir.local(question.actor), player=PLAYER))
    outer.facts = {
        fact: kind for fact, kind in outer.facts.items() if fact in scope.facts and fact in declined.scope.facts
    }
    context = ir.items((*map(ir.local, question.captured), *fields))
    return (*code, ("question", offer, ("list", ir.local(question.actor)), context, taken, otherwise))


def _always(node: syntax.Ask | syntax.Allow, optional: bool) -> bool:
    if node.always and not optional:
        raise Mistake("misplaced", "`always` goes with `allow` or `offer`, which a player can decline", node.span)
    return node.always is not None


def add_actions(scope: Scope, offer: Offer, names: Sequence[syntax.Name]) -> None:
    for name in names:
        action = scope.symbol(name, "action", Action)
        for other in offer.actions:
            if other.name == action.name:
                raise Mistake(
                    "duplicate-name",
                    f"An action called {name.text} is already on offer here",
                    name.span,
                    related=[Related("this one", other.span)],
                )
        offer.actions.append(action)


@check_statement.register
def _allow(node: syntax.Allow, block: Block) -> ir.Code:
    scope = block.scope
    if not block.directs:
        raise Mistake(
            "misplaced",
            f"`{node.verb}` belongs in a phase, a sequence, `setup` or `play`",
            node.span,
            "Put it in a phase and `run` that, or put one question with `ask`.",
        )
    everyone = isinstance(node.who, syntax.EachPlayer)
    seats = ir.items(scope.model.players) if everyone else scope.one_or_many(node.who, PLAYER).code
    sealed = everyone or scope.check(node.who).type.is_list
    routine = block.routine
    prompt, fields = worded(scope, "prompt", node.label, routine.label.text or routine.name if routine else "Your move")
    offer = Offer(
        node.span,
        prompt,
        once=node.one is not None,
        optional=node.verb == "allow",
        sealed=sealed,
        secret=node.secret is not None,
    )
    offer.always = _always(node, offer.optional)
    add_actions(scope, offer, node.actions)
    scope.model.offers.append(offer)
    if routine:
        routine.offers.append(offer)
    block.forget()
    if offer.once or sealed:
        return (("work_off",), ("question", offer, seats, ir.items(fields), (("work_off",),), ()))
    return (("loop", (("work_off",), ("question", offer, seats, ir.items(fields), (), (("stop",),)))),)
