"""Checks who acts when: players who take turns until all pass, and pieces that are activated one by one."""

import attrs

from scnc.compiler import ir
from scnc.compiler.check.blocks import Block, check_statement, worded
from scnc.compiler.check.scope import Scope, quoted
from scnc.compiler.check.sorting import sort_keys
from scnc.compiler.check.statements import loop_body
from scnc.compiler.model import Action, Clause, Effect, Label, Offer, Parameter, Typed
from scnc.compiler.types import NUMBER, PLAYER, Type, list_of
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake
from scnc.dsl.reading import as_query, head_of

_ZERO, _ONE = ir.Number(0), ir.Number(1)


def in_turn(block: Block, offer: Offer, players: ir.Expr, context: ir.ListOf) -> ir.Code:
    """Put an offer to each player in turn, round and round, until all have passed in a row."""
    scope, active = block.scope, block.scope.model.built_in.active
    code: list[ir.Statement] = [ir.WorkOff()]
    players = block.keep(list_of(PLAYER), players, code)
    before = block.keep(PLAYER, ir.Var(active), code)
    player, passes = ir.Local(scope.slot(PLAYER)), ir.Local(scope.slot(NUMBER))
    stopping = ir.When(ir.Ge(passes, ir.Len(players)), (ir.Stop(),), ())
    question = ir.Question(
        offer,
        ir.list_of(player),
        context,
        taken=(ir.Let(passes.slot, _ZERO), ir.WorkOff()),
        declined=(ir.Let(passes.slot, ir.Add((passes, _ONE))),),
    )
    one_round = ir.For(player.slot, players, (ir.Set(active, player), question, stopping))
    return (*code, ir.Let(passes.slot, _ZERO), ir.Loop((one_round, stopping)), ir.Set(active, before))


@attrs.frozen
class _Queue:
    """The locals of one `activate`. Its order is settled at the start, like that of a `for`."""

    piece_type: Type
    pieces: ir.Expr
    keys: ir.Expr  # One for each piece. Each ends with the controller, so that equals are always one player's.
    waiting: ir.Local  # The places in those lists of the pieces that are yet to act, in order.

    def piece(self, place: ir.Expr) -> ir.Expr:
        return ir.Item(self.pieces, place)

    def key(self, place: ir.Expr) -> ir.Expr:
        return ir.Item(self.keys, place)

    @property
    def first(self) -> ir.Expr:
        return ir.Item(self.waiting, _ONE)

    def keeping(self, place: ir.Local, condition: ir.Expr) -> ir.Let:
        return ir.Let(self.waiting.slot, ir.Collect(place.slot, self.waiting, condition, place))


@check_statement.register
def _activate(node: syntax.Activate, block: Block) -> ir.Code:
    active = block.scope.model.built_in.active
    settling: ir.Code = (ir.WorkOff(),) if block.directs else ()
    if block.directs:
        block.forget()
    code = list(settling)
    queue = _queue(block, as_query(node.query), code)
    before = block.keep(PLAYER, ir.Var(active), code)
    block.forget()

    body = loop_body(block, node)
    scope = body.scope
    piece, place = ir.Local(scope.slot(queue.piece_type)), ir.Local(scope.slot(NUMBER))
    choosing = _choosing(scope, node, queue, piece)
    scope.names[head_of(node.query).name.text] = Typed(queue.piece_type, piece)
    restoring = ir.Set(active, before)
    one_activation = (
        queue.keeping(place, ir.has_status(queue.piece(place), ir.Status.IN_PLAY)),
        ir.When(ir.Not(ir.Some(queue.waiting)), (ir.Stop(),), ()),
        *choosing,
        queue.keeping(place, ir.Ne(queue.piece(place), piece)),
        *_before_leaving(body.code(node.body), restoring),
        *settling,
    )
    return (*code, ir.For(scope.slot(queue.piece_type), queue.pieces, one_activation), restoring)


def _queue(block: Block, query: syntax.Query, code: list[ir.Statement]) -> _Queue:
    scope, head = block.scope, head_of(query)
    listed = scope.list(syntax.Query(query.span, query.item, (), query.where, None))
    kind = listed.type.inner
    if kind.name != "piece":
        message = f"Only pieces are activated, and {quoted(head.items.span)} is {listed.type.spoken()}"
        raise Mistake("wrong-type", message, head.items.span, "To go through other things in order, use `for`.")
    pieces = block.keep(list_of(kind), listed.code, code)

    inner = scope.nested()
    each = ir.Local(inner.bind(head.name.text, kind))
    parts = sort_keys(inner, query.order) if query.order else ()
    key = ir.list_of(*parts, ir.controller_of(each))
    keys = block.keep(list_of(list_of(NUMBER)), ir.Collect(each.slot, pieces, ir.YES, key), code)

    queue = _Queue(kind, pieces, keys, ir.Local(scope.slot(list_of(NUMBER))))
    place = ir.Local(scope.slot(NUMBER))
    keyed = ir.Collect(place.slot, ir.Numbers(_ONE, ir.Len(pieces)), ir.YES, ir.list_of(queue.key(place), place))
    code.append(ir.Let(queue.waiting.slot, ir.SortedBy(keyed)))
    return queue


def _choosing(scope: Scope, node: syntax.Activate, queue: _Queue, piece: ir.Local) -> ir.Code:
    """Puts the next to act in `piece`, and makes its controller active."""
    name, kind = head_of(node.query).name, queue.piece_type
    equals, actor, place = (ir.Local(scope.slot(held)) for held in (list_of(kind), PLAYER, NUMBER))
    prompt, fields = worded(scope, "prompt", node.label, f"Choose which {name.text.replace('_', ' ')} acts next")
    clause = Clause("", name.span, scope.module, Effect.REQUIRE, [], label=Label("It is not that piece's turn to act"))
    question = Action(
        "activate",
        name.span,
        scope.module,
        parameters=[Parameter(name.text, kind, scope.slot(kind), clause, equals)],
        actor=actor.slot,
        asked=actor,
        captured=[equals.slot],
    )
    offer = Offer(node.span, prompt, [question], [list_of(kind)])
    scope.model.actions.append(question)
    scope.model.offers.append(offer)

    other = queue.piece(place)
    is_own = ir.Eq(ir.controller_of(other), actor)
    is_equal = ir.all_of(ir.Eq(queue.key(place), queue.key(queue.first)), is_own)
    # To skip the question would tell the others that no face-down piece is this one's equal.
    may_be_equal = ir.all_of(is_own, ir.Ne(other, piece), ir.any_of(_is_hidden(other), _is_hidden(piece)))
    has_choice = ir.any_of(ir.Exists(place.slot, queue.waiting, may_be_equal), ir.Gt(ir.Len(equals), _ONE))
    taken = (ir.Let(piece.slot, ir.Item(ir.Answer(), _ONE)),)
    return (
        ir.Let(piece.slot, queue.piece(queue.first)),
        ir.Let(actor.slot, ir.controller_of(piece)),
        ir.Set(scope.model.built_in.active, actor),
        ir.Let(equals.slot, ir.Collect(place.slot, queue.waiting, is_equal, other)),
        ir.When(has_choice, (ir.Question(offer, ir.list_of(actor), ir.list_of(equals, *fields), taken, ()),), ()),
    )


def _is_hidden(piece: ir.Expr) -> ir.Expr:
    return ir.Field(ir.PieceField.HIDDEN, piece)


def _before_leaving(code: ir.Code, last: ir.Statement) -> ir.Code:
    """The same code, with one more statement before each `finish`."""
    return tuple(part for statement in code for part in _leaving_after(statement, last))


def _leaving_after(statement: ir.Statement, last: ir.Statement) -> ir.Code:
    match statement:
        case ir.Leave():
            return (last, statement)
        case ir.For(slot=slot, source=source, body=body):
            return (ir.For(slot, source, _before_leaving(body, last)),)
        case ir.Loop(body=body):
            return (ir.Loop(_before_leaving(body, last)),)
        case ir.When(condition=condition, then=then, otherwise=otherwise):
            return (ir.When(condition, _before_leaving(then, last), _before_leaving(otherwise, last)),)
        case ir.Question(taken=taken, declined=declined):
            taken, declined = _before_leaving(taken, last), _before_leaving(declined, last)
            return (ir.Question(statement.offer, statement.seats, statement.context, taken, declined),)
    return (statement,)
