"""What a sample needs to know of each point at which a procedure with secrets can be waiting.

A local that will not be read again may still hold a trace of a secret, so a sample clears all but the live ones. They
are found by the usual backward liveness analysis over the blocks.
"""

from collections.abc import Iterator

from scnc.compiler import ir
from scnc.compiler.units import Procedure, Resume, function_of

Live = frozenset[int]


def describe_resumes(procedure: Procedure) -> None:
    live = _live_at_blocks(procedure.blocks)
    found: dict[int, Resume] = {}
    for jump in _waits(procedure):
        point = jump.taken if isinstance(jump, ir.Ask) else jump.resume
        handed_on = _handed_on(jump)
        function = (
            None if handed_on is None else function_of(procedure.span, sorted(ir.free_slots(handed_on)), handed_on)
        )
        needed = set(_live_after(jump, live)).union(function.parameters if function else ())
        found[point] = Resume(point, _with_ingredients(procedure, needed), function)
    procedure.resumes = list(found.values())


def _waits(procedure: Procedure) -> Iterator[ir.Run | ir.Settle | ir.Ask | ir.Roll]:
    for block in procedure.blocks:
        for statement in ir.statements(block):
            if isinstance(statement, ir.Run | ir.Settle | ir.Ask | ir.Roll):
                yield statement


def _handed_on(jump: ir.Run | ir.Settle | ir.Ask | ir.Roll) -> ir.ListOf | None:
    """The arguments of the call, or the context of the decision, that the procedure waits for."""
    match jump:
        case ir.Run(procedure=callee, arguments=arguments):
            labels = sum(1 for local in callee.secret_locals if local.label < callee.arity)
            return ir.ListOf(arguments.items[:-labels]) if labels else None
        case ir.Ask(context=context) if context.items:
            return context
        case ir.Roll(context=ir.ListOf(items=(count, sides, *fields))):
            # The host is asked only for dice that need rolling.
            return ir.list_of(ir.Larger(count, ir.Number(1)), ir.Larger(sides, ir.Number(2)), *fields)
    return None


def _with_ingredients(procedure: Procedure, needed: set[int]) -> tuple[int, ...]:
    """A secret local keeps its label, and whatever its recipe reads, so that a sample can be sampled again."""
    needed.update(range(procedure.arity))
    for local in reversed(procedure.secret_locals):
        if local.slot in needed:
            needed.add(local.label)
            for redraw in local.redraws:
                needed.update(redraw.value.parameters, redraw.dice.parameters if redraw.dice else ())
    return tuple(sorted(needed))


def _live_at_blocks(blocks: list[ir.Code]) -> list[Live]:
    live = [Live() for _ in blocks]
    while True:
        before = live.copy()
        for point in reversed(range(len(blocks))):
            live[point] = _live_before(blocks[point], Live(), live)
        if live == before:
            return live


def _live_after(jump: ir.Run | ir.Settle | ir.Ask | ir.Roll, live: list[Live]) -> Live:
    return live[jump.taken] | live[jump.declined] if isinstance(jump, ir.Ask) else live[jump.resume]


def _live_before(code: ir.Code, after: Live, live: list[Live]) -> Live:
    for statement in reversed(code):
        match statement:
            case ir.When(then=then, otherwise=otherwise):
                after = _live_before(then, after, live) | _live_before(otherwise, after, live)
            case ir.For(slot=slot, body=body):
                after |= _live_before(body, after, live) - {slot}
            case ir.Let(slot=slot) | ir.Shuffle(slot=slot) | ir.Create(slot=slot):
                after -= {slot}
            case ir.Goto(point=point):
                after = live[point]
            case ir.Run() | ir.Settle() | ir.Ask() | ir.Roll():
                after |= _live_after(statement, live)
        for operand in ir.expression_operands(statement).values():
            after |= ir.free_slots(operand)
    return after
