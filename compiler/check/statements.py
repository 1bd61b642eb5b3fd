"""Checks the statements that steer and tell: branches, loops, calls, points and words."""

from scnc.compiler import ir, types
from scnc.compiler.check.blocks import Block, check_statement, log, message, worded
from scnc.compiler.check.names import EVENT
from scnc.compiler.check.scope import Scope
from scnc.compiler.model import Ending, Event, Message, Routine
from scnc.compiler.types import NUMBER, PLAYER
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake
from scnc.dsl.reading import head_of

_SCORES = message("award", "{player} scores {points}", player=PLAYER, points=NUMBER)


def _leaves(code: ir.Code) -> bool:
    return bool(code) and isinstance(code[-1], ir.Leave | ir.Stop)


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
    going_on = [branch for branch, code in ((yes, then), (no, otherwise)) if not _leaves(code)]
    if going_on:
        _rejoin(block, *going_on)
    return (ir.When(condition.code, then, otherwise),)


def _local_set_by(node: syntax.Set, scope: Scope) -> ir.Local | None:
    """Going by names alone, since the statement is not checked yet."""
    name: syntax.Expr = node.target
    if isinstance(name, syntax.Attribute):
        name = name.name
    elif isinstance(name, syntax.Index | syntax.Is):
        name = name.subject
    named = scope.names.get(name.text) if isinstance(name, syntax.Name) else None
    return named.code if named and isinstance(named.code, ir.Local) else None


def loop_body(block: Block, node: syntax.Node) -> Block:
    """A loop's body may run after itself, so what it changes is unknown even at its top."""
    for inner in syntax.walk(node):
        if isinstance(inner, syntax.Set):
            block.forget(_local_set_by(inner, block.scope))
        elif isinstance(inner, syntax.Run):
            block.forget()
    return block.nested(loop=True)


@check_statement.register
def _for(node: syntax.For, block: Block) -> ir.Code:
    head = head_of(node.query)
    source = block.scope.list(node.query if isinstance(node.query, syntax.Query) else head.items)
    body = loop_body(block, node)
    slot = body.scope.bind(head.name.text, source.type.inner)
    return (ir.For(slot, source.code, body.code(node.body)),)


@check_statement.register
def _repeat(node: syntax.Repeat, block: Block) -> ir.Code:
    if node.times is None:
        return (ir.Loop(loop_body(block, node).code(node.body)),)
    rounds = ir.Numbers(ir.Number(1), block.scope.expect(node.times, NUMBER))
    slot = block.scope.slot(NUMBER)
    return (ir.For(slot, rounds, loop_body(block, node).code(node.body)),)


@check_statement.register
def _while(node: syntax.While, block: Block) -> ir.Code:
    body = loop_body(block, node)
    condition = body.scope.condition(node.condition)
    test = (ir.Line(node.condition.span), ir.When(ir.negate(condition.code), (ir.Stop(),), ()))
    return (ir.Loop((*test, *body.nested(condition.if_yes).code(node.body))),)


@check_statement.register
def _jump(node: syntax.Jump, block: Block) -> ir.Code:
    built_in = block.scope.model.built_in
    if node.word == "stop repeating":
        if not block.in_loop:
            help = "Write `finish` to leave the whole block."
            raise Mistake("misplaced", "`stop repeating` leaves a loop, and this is not in one", node.span, help)
        return (ir.Stop(),)
    if node.word == "stop moving":
        if block.event is not built_in.step:
            raise Mistake("misplaced", "`stop moving` belongs in a trigger on `enters` or `leaves`", node.span)
        return (ir.Set(built_in.halted, ir.YES),)
    return (ir.Leave(),)


@check_statement.register
def _run(node: syntax.Run, block: Block) -> ir.Code:
    scope = block.scope
    routine = scope.symbol(node.name, "phase, sequence or procedure", Routine)
    code: list[ir.Statement] = []
    if block.directs and routine.role != "procedure":
        code.append(ir.WorkOff())
    given = scope.arguments(node.name, node.arguments, routine.parameters)
    player = scope.expect(node.player, PLAYER) if node.player else None
    block.forget()
    if player is None:
        return (*code, ir.RunRoutine(routine, ir.ListOf(given)))
    kept = [block.keep(kind, value, code) for value, (_, kind) in zip(given, routine.parameters, strict=True)]
    active = scope.model.built_in.active
    before = block.keep(PLAYER, ir.Var(active), code)
    return (*code, ir.Set(active, player), ir.RunRoutine(routine, ir.list_of(*kept)), ir.Set(active, before))


@check_statement.register
def _raise(node: syntax.Raise, block: Block) -> ir.Code:
    event = block.scope.symbol(node.name, "event", Event, prefix=EVENT)
    if event.node is None:
        raise Mistake(
            "misplaced",
            f"The game itself says when a piece is {event.name}",
            node.name.span,
            "Use the statement that does it, such as `place`, `remove` or `reduce`.",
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
    arguments = block.scope.arguments(node.name, node.arguments, ending.parameters)
    return (ir.End(ending, ir.ListOf(arguments)), ir.Leave())


def award(block: Block, points: ir.Expr, players: ir.Expr, label: syntax.Label | None) -> ir.Code:
    scope, score = block.scope, block.scope.model.built_in.points
    code: list[ir.Statement] = []
    amount = block.keep(NUMBER, points, code)
    player = ir.Local(scope.slot(PLAYER))
    entry, values = prefixed(_SCORES, scope, label, ": ", "")
    gain = ir.SetEntry(score, player, ir.Add((ir.Entry(score, player), amount)))
    is_a_player = ir.Lt(player, ir.Named(scope.model.nobody))
    scoring = ir.when(is_a_player, (gain, log(entry, ir.NONE, player, amount, *values)))
    return (*code, ir.For(player.slot, players, scoring))


def prefixed(
    start: Message, scope: Scope, label: syntax.Label | None, before: str, after: str
) -> tuple[Message, list[ir.Expr]]:
    """One of the language's messages, followed by the designer's words."""
    words, values = worded(scope, start.kind, label)
    text = start.text.copy()
    if words.text:
        shifted = [part if isinstance(part, str) else part + len(start.fields) for part in words.text]
        text += [before, *shifted, after]
    return Message(start.kind, text, start.fields + words.fields, words.ruling), values


@check_statement.register
def _award(node: syntax.Award, block: Block) -> ir.Code:
    points = block.scope.expect(node.points, NUMBER)
    return award(block, points, block.scope.one_or_many(node.player, PLAYER).code, node.label)


@check_statement.register
def _say(node: syntax.Say, block: Block) -> ir.Code:
    entry, values = worded(block.scope, "say", node.label)
    return (log(entry, ir.NONE, *values),)


@check_statement.register
def _tell(node: syntax.Tell, block: Block) -> ir.Code:
    entry, values = worded(block.scope, "tell", node.label)
    return (log(entry, block.scope.one_or_many(node.audience, PLAYER).code, *values), ir.Expose())


@check_statement.register
def _skip(node: syntax.Skip, block: Block) -> ir.Code:
    scope, switches = block.scope, block.scope.model.test_switches
    if block.named_pieces is None or switches is None:
        raise Mistake("misplaced", "`skip to` belongs in a test's `given`", node.span)
    if isinstance(routine := scope.find(node.phase), Routine) and routine.member is None:
        help = f"Name a phase inside it, or write `run {routine.name}`."
        raise Mistake(
            "wrong-sort", f"{routine.name} is a {routine.role}, and only a phase can be skipped to", node.span, help
        )
    phase = scope.expect(node.phase, types.PHASE)
    player = scope.expect(node.player, PLAYER) if node.player else ir.NONE
    return (ir.Set(switches.skip_phase, phase), ir.Set(switches.skip_player, player))
