"""Checks the statements that steer: locals, variables, branches, loops, calls, dice and words."""

from collections.abc import Callable

from scnc.compiler import ir, types
from scnc.compiler.check.blocks import Block, check_statement, log, message, worded
from scnc.compiler.check.expressions import negative
from scnc.compiler.check.names import EVENT
from scnc.compiler.check.queries import head_of
from scnc.compiler.check.scope import BROKEN, Scope, Typed, quoted
from scnc.compiler.model import Attribute, Ending, Event, Message, Offer, Routine, Variable
from scnc.compiler.types import NUMBER, PLAYER, Type, list_of
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake
from scnc.runtime.engine import state

_SETTABLE_FIELDS = (state.OWNER, state.FACING)
_FIXED_HINTS = {
    state.SPACE: "Use `move` or `place`.",
    state.CONTROLLER: "Use `give ... to ...`.",
    state.HOLDER: "Use `place ... inside ...`.",
    state.HIDDEN: "Use `hide` or `reveal`.",
}


@check_statement.register
def _let(node: syntax.Let, block: Block) -> ir.Code:
    scope = block.scope
    declared = scope.type(node.type) if node.type else None
    typed = Typed(declared, scope.expect(node.value, declared)) if declared else scope.check(node.value)
    if "(" in str(typed.type):
        raise Mistake(
            "missing-type",
            f"Say what sort of thing {node.name.text} holds",
            node.name.span,
            f"For example: let {node.name.text}: list of Space = []",
        )
    slot = scope.bind(node.name.text, typed.type)
    block.settable.add(slot)
    return (("let", slot, typed.code),)


def stored_in(scope: Scope, node: syntax.Expr) -> Typed:
    """A variable, entry, attribute or local, with its declared type and not what is known of it now."""
    if isinstance(node, syntax.Attribute):
        narrowed = scope.check(node)
        declared = narrowed.code[1] if ir.is_op(narrowed.code, "field") else None
        return Typed(declared.type, narrowed.code) if isinstance(declared, Attribute) else narrowed
    code = scope.check(node).code
    if ir.is_op(code, "variable", "entry"):
        return Typed(code[1].type, code)
    return Typed(scope.slots[code[1]] if ir.is_op(code, "local") else types.UNKNOWN, code)


def secret_key(target: ir.Expr) -> tuple[ir.Expr, ir.Expr] | None:
    """How the runtime's record of what has been revealed refers to a secret variable or attribute."""
    if not ir.is_op(target, "variable", "entry", "field") or not getattr(target[1], "secret", False):
        return None
    return (
        (~target[1].index, target[2])
        if target[0] == "field"
        else (target[1], target[2] if target[0] == "entry" else None)
    )


def assign(block: Block, target: Typed, value: ir.Expr, node: syntax.Node) -> ir.Code:
    code = target.code
    name, where = (code[0], code[1]) if isinstance(code, tuple) and len(code) > 1 else (None, None)
    store: ir.Statement
    if name == "local" and where in block.settable:
        store = ("let", where, value)
    elif name in ("variable", "entry") and isinstance(where, Variable) and where.role == "variable":
        store = ("set", where, value) if name == "variable" else ("set_entry", where, code[2], value)
    elif name == "field" and (isinstance(where, Attribute) or where in _SETTABLE_FIELDS):
        store = ("set_field", where, code[2], value)
    else:
        hints = {
            "column": "It is the same for every piece of a kind. Declare it with `var` to let it change.",
            "call": "Change a value with `modify`.",
        }
        help = (
            _FIXED_HINTS.get(where or 0)
            if name == "field"
            else hints.get(name or "", "Only a `var`, or a name made with `let`, can be set.")
        )
        raise Mistake("not-settable", f"{quoted(node.span)} cannot be changed this way", node.span, help)
    block.forget(code)
    secret = secret_key(code)
    return (("conceal", *secret), store) if secret else (store,)


def _update(block: Block, node: syntax.Expr, build: Callable[[Typed], ir.Expr]) -> ir.Code:
    target = stored_in(block.scope, node)
    return assign(block, target, None if target.type == types.UNKNOWN else build(target), node)


@check_statement.register
def _set(node: syntax.Set, block: Block) -> ir.Code:
    return _update(block, node.target, lambda target: block.scope.expect(node.value, target.type))


@check_statement.register
def _add_or_take(node: syntax.Add | syntax.Take, block: Block) -> ir.Code:
    scope, adding = block.scope, isinstance(node, syntax.Add)

    def build(target: Typed) -> ir.Expr:
        if not target.type.is_list:
            amount = scope.expect(node.amount, NUMBER)
            return ("add", scope.fit(target, NUMBER, node.target.span), amount if adding else negative(amount))
        changed = ("join" if adding else "without", target.code, scope.one_or_many(node.amount, target.type.inner).code)
        return ("distinct", changed) if target.type.name == "set" else changed

    return _update(block, node.target, build)


def _leaves(code: ir.Code) -> bool:
    return bool(code) and code[-1][0] in ("leave", "stop")


def _rejoin(block: Block, *branches: Block) -> None:
    """Keep only the facts that hold on every way through."""
    block.scope.facts = {
        fact: kind
        for fact, kind in branches[0].scope.facts.items()
        if all(other.scope.facts.get(fact) == kind for other in branches)
    }


@check_statement.register
def _if(node: syntax.If, block: Block) -> ir.Code:
    condition = block.scope.condition(node.condition)
    yes, no = block.nested(condition.if_yes), block.nested(condition.if_no)
    then, otherwise = yes.code(node.then), no.code(node.otherwise or ())
    _rejoin(block, *([branch for branch, code in ((yes, then), (no, otherwise)) if not _leaves(code)] or [block]))
    return (("when", condition.code, then, otherwise),)


def _loop_body(block: Block, node: syntax.For | syntax.Repeat | syntax.While) -> Block:
    """A loop's body may run after itself, so what it changes is unknown even at its top."""
    for inner in syntax.walk(node):
        if isinstance(inner, syntax.Set):
            changed = (
                inner.target.name
                if isinstance(inner.target, syntax.Attribute)
                else getattr(inner.target, "subject", inner.target)
            )
            named = block.scope.names.get(getattr(changed, "text", ""), BROKEN)
            block.forget(named.code if ir.is_op(named.code, "local") else None)
        elif isinstance(inner, syntax.Run):
            block.forget()
    return block.nested(loop=True)


@check_statement.register
def _for(node: syntax.For, block: Block) -> ir.Code:
    head = head_of(node.query)
    source = block.scope.list(node.query if isinstance(node.query, syntax.Query) else head.items)
    body = _loop_body(block, node)
    slot = body.scope.bind(head.name.text, source.type.inner)
    return (("for", slot, source.code, body.code(node.body)),)


@check_statement.register
def _repeat(node: syntax.Repeat, block: Block) -> ir.Code:
    if node.times is None:
        return (("loop", _loop_body(block, node).code(node.body)),)
    times = block.scope.expect(node.times, NUMBER)
    return (("for", block.scope.slot(NUMBER), ("numbers", 1, times), _loop_body(block, node).code(node.body)),)


@check_statement.register
def _while(node: syntax.While, block: Block) -> ir.Code:
    body = _loop_body(block, node)
    condition = body.scope.condition(node.condition)
    leave = ("when", ir.negate(condition.code), (("stop",),), ())
    return (("loop", (("line", node.condition.span), leave, *body.nested(condition.if_yes).code(node.body))),)


@check_statement.register
def _jump(node: syntax.Jump, block: Block) -> ir.Code:
    built_in = block.scope.model.built_in
    if node.word == "stop repeating":
        if not block.in_loop:
            help = "Write `finish` to leave the whole block."
            raise Mistake("misplaced", "`stop repeating` leaves a loop, and this is not in one", node.span, help)
        return (("stop",),)
    if node.word == "stop moving":
        if block.event is not built_in["step"]:
            raise Mistake("misplaced", "`stop moving` belongs in a trigger on `enters` or `leaves`", node.span)
        return (("set", built_in["halted"], True),)
    return (("leave",),)


@check_statement.register
def _run(node: syntax.Run, block: Block) -> ir.Code:
    scope = block.scope
    routine = scope.symbol(node.name, "phase, sequence or procedure", Routine)
    code: list[ir.Statement] = [("work_off",)] * (block.directs and routine.role != "procedure")
    given = scope.arguments(node.name, node.arguments, routine.parameters)
    player = scope.expect(node.player, PLAYER) if node.player else None
    block.forget()
    if player is None:
        return (*code, ("call_routine", routine, ir.items(given)))
    arguments = ir.items(
        [block.keep(kind, value, code) for value, (_, kind) in zip(given, routine.parameters, strict=True)]
    )
    active = scope.model.built_in["active"]
    before = block.keep(PLAYER, ("variable", active), code)
    return (*code, ("set", active, player), ("call_routine", routine, arguments), ("set", active, before))


@check_statement.register
def _raise(node: syntax.Raise, block: Block) -> ir.Code:
    event = block.scope.symbol(node.name, "event", Event, prefix=EVENT)
    if event.node is None:
        raise Mistake(
            "misplaced",
            f"The game itself says when a piece is {event.name}",
            node.name.span,
            "Use `place` or `remove`.",
        )
    raised = block.raising(event, *block.scope.arguments(node.name, node.arguments, event.parameters))
    block.forget()
    return (raised,)


@check_statement.register
def _end(node: syntax.End, block: Block) -> ir.Code:
    ending = block.scope.symbol(node.name, "ending", Ending)
    if ending.node.happening or ending.node.query:
        raise Mistake(
            "misplaced",
            f"{ending.name} says for itself when it comes about",
            node.name.span,
            "Declare another ending for this case.",
        )
    return (("end", ending, ir.items(block.scope.arguments(node.name, node.arguments, ending.parameters))), ("leave",))


def award(block: Block, points: ir.Expr, players: ir.Expr, label: syntax.Label | None) -> ir.Code:
    scope, score = block.scope, block.scope.model.built_in["points"]
    code: list[ir.Statement] = []
    amount, slot = block.keep(NUMBER, points, code), scope.slot(PLAYER)
    player = ir.local(slot)
    entry, values = _prefixed(
        message("award", "{player} scores {points}", player=PLAYER, points=NUMBER), scope, label, ": ", ""
    )
    gain = ("set_entry", score, player, ("add", ("entry", score, player), amount))
    return (
        *code,
        (
            "for",
            slot,
            players,
            ir.when(("lt", player, scope.model.nobody), (gain, log(entry, None, player, amount, *values))),
        ),
    )


def _prefixed(
    start: Message, scope: Scope, label: syntax.Label | None, before: str, after: str
) -> tuple[Message, list[ir.Expr]]:
    """One of the language's messages, followed by the designer's words."""
    words, values = worded(scope, start.kind, label)
    shifted = [part if isinstance(part, str) else part + len(start.fields) for part in words.text]
    return Message(
        start.kind, start.text + [before, *shifted, after] * bool(shifted), start.fields + words.fields, words.ruling
    ), values


@check_statement.register
def _award(node: syntax.Award, block: Block) -> ir.Code:
    return award(
        block, block.scope.expect(node.points, NUMBER), block.scope.one_or_many(node.player, PLAYER).code, node.label
    )


@check_statement.register
def _say(node: syntax.Say | syntax.Tell, block: Block) -> ir.Code:
    if isinstance(node, syntax.Say):
        entry, values = worded(block.scope, "say", node.label)
        return (log(entry, None, *values),)
    entry, values = worded(block.scope, "tell", node.label)
    return (log(entry, block.scope.one_or_many(node.audience, PLAYER).code, *values), ("expose",))


def _roll(
    block: Block,
    node: syntax.RollTotal | syntax.RollFaces | syntax.Draw,
    count: ir.Expr,
    sides: ir.Expr,
    result: Typed,
    report: Message,
) -> ir.Code:
    scope = block.scope
    prompt, fields = worded(scope, "prompt", node.label)
    entry, values = _prefixed(report, scope, node.label, " (", ")")
    # Unless told otherwise, dice are seen by whoever may know of the action that rolls them.
    audience = (
        scope.one_or_many(node.audience, PLAYER).code
        if node.audience
        else block.audience or ("variable", scope.model.built_in["audience"])
    )
    offer = Offer(node.span, prompt, context=[NUMBER, NUMBER], secret=bool(node.audience or block.audience))
    slot = scope.bind(node.name.text, result.type)
    block.settable.add(slot)
    shown = ir.local(slot) if isinstance(node, syntax.Draw) else ("answer",)
    return (
        ("dice", offer, ir.items((count, sides, *fields))),
        ("let", slot, result.code),
        log(entry, audience, shown, *values),
    )


_ROLLED = message("roll", "Roll: {faces}", faces=list_of(NUMBER))


@check_statement.register
def _roll_total(node: syntax.RollTotal, block: Block) -> ir.Code:
    count, sides = (int(part[:9]) for part in node.dice.text.lower().split("d"))
    if not 1 <= count <= 10_000 or not 1 <= sides <= 1_000_000:
        raise Mistake(
            "bad-setting",
            "These dice cannot be rolled",
            node.dice.span,
            "Roll from 1 to 10,000 dice, of 1 to 1,000,000 sides.",
        )
    face = block.scope.slot(NUMBER)
    return _roll(block, node, count, sides, Typed(NUMBER, ("sum", face, ("answer",), True, ir.local(face))), _ROLLED)


@check_statement.register
def _roll_faces(node: syntax.RollFaces, block: Block) -> ir.Code:
    sides = block.scope.expect(node.sides, NUMBER) if node.sides else 6
    return _roll(
        block, node, block.scope.expect(node.count, NUMBER), sides, Typed(list_of(NUMBER), ("answer",)), _ROLLED
    )


@check_statement.register
def _draw(node: syntax.Draw, block: Block) -> ir.Code:
    listed = block.scope.list(node.items)
    code: list[ir.Statement] = []
    items, item = block.keep(listed.type, listed.code, code), listed.type.inner
    drawn = Typed(item, ("item", items, ("first", ("answer",))))
    return (*code, *_roll(block, node, 1, ("len", items), drawn, message("draw", "Drawn: {drawn}", drawn=item)))


@check_statement.register
def _shuffle(node: syntax.Shuffle, block: Block) -> ir.Code:
    listed = block.scope.list(node.items)
    slot = block.scope.bind(node.name.text, Type("list", listed.type.inner))
    block.settable.add(slot)
    return (("shuffle", slot, listed.code),)


@check_statement.register
def _skip(node: syntax.Skip, block: Block) -> ir.Code:
    scope, built_in = block.scope, block.scope.model.built_in
    if block.named_pieces is None or "skip_phase" not in built_in:
        raise Mistake("misplaced", "`skip to` belongs in a test's `given`", node.span)
    phase = scope.expect(node.phase, types.PHASE)
    return (
        ("set", built_in["skip_phase"], phase),
        ("set", built_in["skip_player"], scope.expect(node.player, PLAYER) if node.player else None),
    )
