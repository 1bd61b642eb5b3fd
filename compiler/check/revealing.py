"""Checks `reveal`, of a variable, an attribute or some face-down pieces."""

from scnc.compiler import ir, types
from scnc.compiler.check.assignments import SecretKey, secret_key, stored_in
from scnc.compiler.check.blocks import Block, check_statement, log, message
from scnc.compiler.check.pieces import each_piece, face_up, not_secret
from scnc.compiler.check.scope import Scope
from scnc.compiler.model import Attribute, Bag, Typed
from scnc.compiler.types import PIECE, PLAYER, list_of
from scnc.dsl import syntax

_REVEALED = message("reveal", "{piece} is revealed: {kind}", piece=PIECE, kind=types.KIND)


@check_statement.register
def _reveal(node: syntax.Reveal, block: Block) -> ir.Code:
    scope = block.scope
    audience = scope.one_or_many(node.audience, PLAYER).code if node.audience else ir.NONE
    target = stored_in(scope, node.secret)
    hidden = secret_key(target.code)
    if hidden is None:
        return _reveal_pieces(scope, node.secret, audience)
    seats = audience if node.audience else ir.members(scope.model.enums["Player"].members)
    return (ir.Reveal(hidden.secret, hidden.key, seats), _told_of(hidden, target, audience))


def _told_of(hidden: SecretKey, target: Typed, audience: ir.Expr) -> ir.Log:
    """The entry in the log for a secret variable or attribute that is revealed."""
    secret, key = hidden
    if isinstance(secret, Attribute):
        entry = message(
            "reveal", f"Revealed: the {secret.name} of {{piece}} is {{value}}", piece=PIECE, value=target.type
        )
        return log(entry, audience, key, target.code)
    if not secret.keys:
        entry = message("reveal", f"Revealed: {secret.name} is {{value}}", value=target.type)
        return log(entry, audience, target.code)
    keys = key.items if isinstance(key, ir.ListOf) else (key,)
    fields = {f"key{place}": kind for place, (_, kind) in enumerate(secret.keys, 1)}
    holes = ", ".join(f"{{{field}}}" for field in fields)
    entry = message("reveal", f"Revealed: {secret.name} for {holes} is {{value}}", **fields, value=target.type)
    return log(entry, audience, *keys, target.code)


def _reveal_pieces(scope: Scope, node: syntax.Expr, audience: ir.Expr) -> ir.Code:
    typed = scope.check(node)
    if scope.convert(typed, PIECE) is None and scope.convert(typed, list_of(PIECE)) is None:
        raise not_secret(node)
    piece, pieces = each_piece(scope, node, secret=True)
    shown = face_up(piece) if audience == ir.NONE else (ir.Reveal(ir.PieceField.HIDDEN, piece, audience),)
    if scope.model.box.deck_of(scope.slots[piece.slot].family):  # A card that is shown stays where it is.
        seats = ir.members(scope.model.enums["Player"].members) if audience == ir.NONE else audience
        shown = (ir.Reveal(ir.PieceField.HIDDEN, piece, seats),)
    # It is told first, so that those who did not know the piece read which one it was.
    told = log(_REVEALED, audience, piece, ir.kind_of(piece))
    for bag in scope.model.box.piles:
        if isinstance(bag, Bag) and bag.was_seen and scope.slots[piece.slot].family in (None, bag.family):
            shown += ir.when(ir.In(piece, ir.Var(bag.contents)), (ir.Set(bag.was_seen, ir.YES),))
    return (ir.For(piece.slot, pieces, ir.when(ir.Field(ir.PieceField.HIDDEN, piece), (told, *shown))),)
