"""Checks the statements that wait for a player: questions, and offers of actions."""

from collections.abc import Sequence

from scnc.compiler import ir, types
from scnc.compiler.check.actions import check_head
from scnc.compiler.check.blocks import Block, check_statement, fail, worded
from scnc.compiler.check.names import check_action_name
from scnc.compiler.check.scope import Scope
from scnc.compiler.check.turn_order import in_turn
from scnc.compiler.model import Action, Label, Offer
from scnc.compiler.types import PLAYER, list_of
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, Related
from scnc.runtime.errors import FaultCode


def _captured(question: Action, outside: int) -> list[int]:
    """The slots of the code around a question, of which there are `outside`, that its rules read."""
    rules = [parameter.domain for parameter in question.parameters]
    for clause in question.clauses:
        rules += (clause.condition, clause.amount)
    return sorted(slot for slot in ir.slots_read(rules) if slot < outside)


def _taking_answer(scope: Scope, question: Action) -> ir.Code:
    slots = [parameter.slot for parameter in question.parameters]
    if any(parameter.movement for parameter in question.parameters):
        slots.append(scope.bind("route", list_of(types.SPACE)))
    return tuple(ir.Let(slot, ir.Item(ir.Answer(), ir.Number(place))) for place, slot in enumerate(slots, 1))


def _no_answer(node: syntax.Ask, actor: ir.Expr) -> ir.Code:
    problem = (
        f"{{player}} is asked to {node.name.text}, but has no possible answer."
        " Add an `otherwise` block to say what happens then"
    )
    return (ir.Line(node.span), fail(FaultCode.NO_ANSWER, problem, actor, player=PLAYER))


@check_statement.register
def _ask(node: syntax.Ask, block: Block) -> ir.Code:
    check_action_name(node.name)
    outer = block.scope
    code: list[ir.Statement] = []
    if block.directs:
        block.forget()
        code.append(ir.WorkOff())
    outside = len(outer.slots)
    player = outer.expect(node.player, PLAYER)
    prompt, fields = worded(outer, "prompt", node.label, node.name.text.replace("_", " ").capitalize())

    answered = block.nested()
    scope = answered.scope
    label = Label(node.label.words.text if node.label and not fields else "")
    actor = ir.Local(scope.bind("actor", PLAYER))
    question = Action(
        node.name.text, node.name.span, scope.module, actor=actor.slot, asked=player, node=node, label=label
    )
    code.append(ir.Let(actor.slot, player))
    secret = node.secret is not None
    if secret:
        answered.audience = ir.list_of(actor)
    effects = check_head(scope, question, node.parameters, node.body, [None] * len(node.parameters))
    question.captured = _captured(question, outside)
    taking = _taking_answer(scope, question)

    optional = node.verb == "offer"
    kinds = [scope.slots[slot] for slot in question.captured]
    offer = Offer(node.span, prompt, [question], kinds, optional=optional, secret=secret)
    offer.always = _always(node, optional)
    outer.model.actions.append(question)
    outer.model.offers.append(offer)

    taken = (*taking, *answered.code(effects))
    declined = block.nested()
    if node.otherwise is None and not optional:
        otherwise = _no_answer(node, actor)
    else:
        otherwise = declined.code(node.otherwise or ())
    outer.facts = {
        fact: kind for fact, kind in outer.facts.items() if fact in scope.facts and fact in declined.scope.facts
    }
    context = ir.list_of(*ir.local_values(question.captured), *fields)
    return (*code, ir.Question(offer, ir.list_of(actor), context, taken, otherwise))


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
        if offer.one_order_for is not None:
            _check_orders_a_piece(action, offer.one_order_for, name)
        offer.actions.append(action)


def _check_orders_a_piece(action: Action, subject: str, name: syntax.Name) -> None:
    related = [Related("declared here", action.span)]
    if action.name.casefold() == "cancel":
        message = "Here a player writes `cancel` to take an order back, so no action can have that name"
        raise Mistake("duplicate-name", message, name.span, "Give the action another name.", related)
    if [(word, kind.name) for word, kind in action.signature[1:2]] != [(subject, "piece")]:
        message = f"There is one order for each {subject}, so {action.name} must begin with one piece of that name"
        help = f"Write `action {action.name}({subject} in ...)`, with anything else after the {subject}."
        raise Mistake("wrong-type", message, name.span, help, related)


def _check_manner(node: syntax.Allow) -> None:
    if isinstance(node.manner, syntax.Alternating) and (node.verb != "allow" or node.one is None):
        help = "Write `allow each player to choose one of ... in turn until all pass in a row`."
        raise Mistake("misplaced", "Players who take turns each choose one action, or pass", node.manner.span, help)
    if isinstance(node.manner, syntax.OneOrderEach) and (node.verb != "allow" or node.one is not None):
        subject = node.manner.parameter.text
        message = f"`choose one of` gives a player one order in all, not one for each {subject}"
        help = f"Write `allow each player to ... with one sealed order for each {subject}`."
        raise Mistake("misplaced", message, node.manner.span, help)


@check_statement.register
def _allow(node: syntax.Allow, block: Block) -> ir.Code:
    scope, routine = block.scope, block.routine
    if not block.directs:
        help = "Put it in a phase and `run` that, or put one question with `ask`."
        raise Mistake("misplaced", f"`{node.verb}` belongs in a phase, a sequence, `setup` or `play`", node.span, help)
    _check_manner(node)
    seats: ir.Expr
    if isinstance(node.who, syntax.EachPlayer):
        seats, sealed = ir.members(scope.model.players), True
    else:
        seats = scope.one_or_many(node.who, PLAYER).code
        sealed = scope.check(node.who).type.is_list
    default = (routine.label.text or routine.name) if routine else "Your move"
    prompt, fields = worded(scope, "prompt", node.label, default)
    offer = Offer(
        node.span,
        prompt,
        once=node.one is not None,
        optional=node.verb == "allow",
        sealed=sealed,
        secret=node.secret is not None,
    )
    if isinstance(node.manner, syntax.Alternating):
        offer.sealed, offer.in_turn = False, True
    elif isinstance(node.manner, syntax.OneOrderEach):
        offer.sealed, offer.one_order_for = True, node.manner.parameter.text
    offer.always = _always(node, offer.optional)
    add_actions(scope, offer, node.actions)
    scope.model.offers.append(offer)
    if routine:
        routine.offers.append(offer)
    block.forget()
    context = ir.list_of(*fields)
    if offer.in_turn:
        return in_turn(block, offer, seats, context)
    if offer.once or offer.sealed:
        return (ir.WorkOff(), ir.Question(offer, seats, context, taken=(ir.WorkOff(),), declined=()))
    return (ir.Loop((ir.WorkOff(), ir.Question(offer, seats, context, taken=(), declined=(ir.Stop(),)))),)
