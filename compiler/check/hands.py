"""The lists in which a deck's cards lie, as rules read them."""

from scnc.compiler import ir, types
from scnc.compiler.check.scope import Scope
from scnc.compiler.model import Deck, Typed, Variable
from scnc.dsl import syntax


def hand(deck: Deck, player: ir.Expr) -> Typed:
    controlled = ir.Roster(deck.family, player, ir.Status.RESERVE)
    return Typed(deck.contents.type, ir.Without(controlled, ir.Var(deck.on_table)))


def into_another_hand(scope: Scope, card: ir.Expr) -> ir.Code:
    """Just before a card is given away. Whoever knew what it is goes on knowing."""
    hidden, holder = ir.PieceField.HIDDEN, ir.controller_of(card)
    everyone = ir.members(scope.model.enums["Player"].members)
    is_held = ir.Ne(holder, ir.Named(scope.model.nobody))
    known_to_all = (ir.SetField(hidden, card, ir.YES), ir.Reveal(hidden, card, everyone))
    return ir.when(
        ir.Field(hidden, card), ir.when(is_held, (ir.Reveal(hidden, card, ir.list_of(holder)),)), known_to_all
    )


def part_of_deck(scope: Scope, deck: Deck, name: syntax.Name) -> Typed:
    if name.text == "pile":
        return Typed(deck.contents.type, ir.Var(deck.contents))
    parts = {"discards": deck.discards, "in_play": deck.kept}
    if name.text not in parts:
        raise scope.unknown("part of a deck", name, ["pile", *parts], "It has: pile, discards, in_play.")
    return _face_up(scope, parts[name.text])


def _face_up(scope: Scope, cards: Variable) -> Typed:
    """The test shows the check of secrets that any rule may read these."""
    return scope.filtered(Typed(cards.type, ir.Var(cards)), lambda card: ir.Not(ir.Field(ir.PieceField.HIDDEN, card)))


def kept_in_play(scope: Scope, deck: Deck, subject: Typed) -> Typed:
    """Whether a card, or any card of a kind, is kept in play."""
    if subject.type.name == "piece":
        return Typed(types.FLAG, ir.In(subject.code, ir.Var(deck.kept)))
    of_kind = scope.filtered(_face_up(scope, deck.kept), lambda card: ir.Eq(ir.kind_of(card), subject.code))
    return Typed(types.FLAG, ir.Some(of_kind.code))
