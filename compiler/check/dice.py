"""Checks the statements of chance: `roll`, `draw` and `shuffle`."""

import re

from scnc.compiler import ir
from scnc.compiler.check.blocks import Block, check_statement, log, message, worded
from scnc.compiler.check.constants import plain_number
from scnc.compiler.check.dealing import draw_from_pile, pile_named
from scnc.compiler.check.scope import symbol_named
from scnc.compiler.check.statements import prefixed
from scnc.compiler.model import Die, Message, Offer, Typed
from scnc.compiler.types import NUMBER, PLAYER, Type, list_of
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake

_ROLLED = message("roll", "Roll: {faces}", faces=list_of(NUMBER))


def _roll(
    block: Block,
    node: syntax.RollTotal | syntax.RollFaces | syntax.RollDie | syntax.Draw,
    count: ir.Expr,
    sides: ir.Expr,
    result: Typed,
    report: Message,
    die: Die | None = None,
) -> ir.Code:
    scope = block.scope
    prompt, fields = worded(scope, "prompt", node.label)
    entry, values = prefixed(report, scope, node.label, " (", ")")
    audience = scope.one_or_many(node.audience, PLAYER).code if node.audience else block.audience
    offer = Offer(node.span, prompt, context=[NUMBER, NUMBER], secret=audience is not None)
    offer.faces = tuple(map(spelt, die.faces)) if die else ()
    if audience is None:
        # Unless told otherwise, dice are seen by whoever may know of the action that rolls them.
        audience = ir.Var(scope.model.built_in.audience)
    slot = scope.bind(node.name.text, result.type)
    block.settable.add(slot)
    shown: ir.Expr = ir.Local(slot) if isinstance(node, syntax.Draw) else ir.Answer()
    if die is not None:
        shown = ir.Local(slot) if result.type.is_list else ir.list_of(ir.Local(slot))
    return (
        ir.Dice(offer, count, sides, ir.list_of(*fields), audience),
        ir.Let(slot, result.code),
        log(entry, audience, shown, *values),
    )


@check_statement.register
def _roll_total(node: syntax.RollTotal, block: Block) -> ir.Code:
    count, sides = (int(part[:9]) for part in node.dice.text.lower().split("d"))
    if not 1 <= count <= 10_000 or not 1 <= sides <= 1_000_000:
        help = "Roll from 1 to 10,000 dice, of 1 to 1,000,000 sides."
        raise Mistake("bad-setting", "These dice cannot be rolled", node.dice.span, help)
    face = block.scope.slot(NUMBER)
    total = Typed(NUMBER, ir.Sum(face, ir.Answer(), ir.YES, ir.Local(face)))
    return _roll(block, node, ir.Number(count), ir.Number(sides), total, _ROLLED)


@check_statement.register
def _roll_faces(node: syntax.RollFaces, block: Block) -> ir.Code:
    die = symbol_named(block.scope, node.sides) if node.sides else None
    if isinstance(die, Die):
        side = ir.Local(block.scope.slot(NUMBER))
        faces = Typed(list_of(die.type), ir.Collect(side.slot, ir.Answer(), ir.YES, _face(die, side)))
        return _roll(block, node, block.scope.expect(node.count, NUMBER), _sides(die), faces, _rolled(die), die)
    sides = block.scope.expect(node.sides, NUMBER) if node.sides else ir.Number(6)
    count = block.scope.expect(node.count, NUMBER)
    return _roll(block, node, count, sides, Typed(list_of(NUMBER), ir.Answer()), _ROLLED)


@check_statement.register
def _roll_die(node: syntax.RollDie, block: Block) -> ir.Code:
    if re.fullmatch("[dD][0-9]+", node.die.text) and block.scope.find(node.die) is None:
        raise Mistake("syntax", "Say how many dice are rolled", node.die.span, f"Write 1{node.die.text}.")
    die = block.scope.symbol(node.die, "die", Die)
    face = Typed(die.type, _face(die, ir.Item(ir.Answer(), ir.Number(1))))
    return _roll(block, node, ir.Number(1), _sides(die), face, _rolled(die), die)


def _sides(die: Die) -> ir.Number:
    return ir.Number(len(die.faces))


def _face(die: Die, side: ir.Expr) -> ir.Expr:
    return ir.Item(ir.list_of(*die.faces), side)


def spelt(face: ir.Expr) -> str:
    return face.member.name if isinstance(face, ir.Named) else str(plain_number(face))


def _rolled(die: Die) -> Message:
    return message("roll", "Roll: {faces}", faces=list_of(die.type))


@check_statement.register
def _draw(node: syntax.Draw, block: Block) -> ir.Code:
    if pile := pile_named(block.scope, node.items):
        return draw_from_pile(node, block, pile)
    if node.player is not None:
        help = "To keep a draw from a list secret, write `seen by`."
        raise Mistake("misplaced", "Only a deck or a bag is drawn from `for` a player", node.player.span, help)
    listed = block.scope.list(node.items)
    code: list[ir.Statement] = []
    items = block.keep(listed.type, listed.code, code)
    drawn = Typed(listed.type.inner, ir.Item(items, ir.First(ir.Answer())))
    report = message("draw", "Drawn: {drawn}", drawn=drawn.type)
    return (*code, *_roll(block, node, ir.Number(1), ir.Len(items), drawn, report))


@check_statement.register
def _shuffle(node: syntax.Shuffle, block: Block) -> ir.Code:
    listed = block.scope.list(node.items)
    slot = block.scope.bind(node.name.text, Type("list", listed.type.inner))
    block.settable.add(slot)
    return (ir.Shuffle(slot, listed.code),)
