"""Checks what is done with decks and bags: `deal`, `draw`, `play`, `discard`, `keep` and `shuffle`."""

from scnc.compiler import ir, types
from scnc.compiler.check.blocks import Block, appended, check_statement, fail, log, message
from scnc.compiler.check.pieces import face_up, into_pile, out_of_piles
from scnc.compiler.check.remaking import made_anew, unmaking
from scnc.compiler.check.scope import Scope, quoted, symbol_named
from scnc.compiler.check.statements import prefixed
from scnc.compiler.model import Abandoned, Bag, Deck, Family, Pile, Typed
from scnc.compiler.types import NUMBER, PIECE, PLAYER, TEXT, list_of
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake
from scnc.runtime.errors import FaultCode


def pile_named(scope: Scope, node: syntax.Expr) -> Pile | None:
    named = symbol_named(scope, node)
    if isinstance(named, Bag):
        return named
    deck = scope.model.box.deck_of(named) if isinstance(named, Family) else None
    if deck is None and isinstance(named, Family) and named.is_deck:
        raise Abandoned
    return deck


def _pile(scope: Scope, name: syntax.Name) -> Pile:
    if pile := pile_named(scope, name):
        return pile
    names = [pile.name for pile in scope.model.box.piles]
    raise scope.unknown("deck or bag", name, names, "Declare one with `deck` or `bag`.")


def _is_empty(pile: Pile) -> ir.Expr:
    return ir.Not(ir.Some(ir.Var(pile.contents)))


def _refilling(block: Block, pile: Pile) -> ir.Code:
    if pile.when_empty is block.event and pile.when_empty is not None:
        return ()
    if pile.when_empty is not None:
        return ir.when(_is_empty(pile), (block.raising(pile.when_empty),))
    cure = "`reshuffle when empty` or " if isinstance(pile, Deck) else ""
    words = f"{{pile}} is empty, and has no rule for that. Give it {cure}a `when empty` block, which may do nothing"
    return ir.when(_is_empty(pile), (fail(FaultCode.EMPTY_PILE, words, ir.Text(pile.name), pile=TEXT),))


def _taking(block: Block, pile: Pile, piece: ir.Local) -> ir.Code:
    """Take the first piece, if they were shuffled face down as they went in. From an open bag, take any."""
    scope, contents = block.scope, ir.Var(pile.contents)
    picking: ir.Code = (ir.Let(piece.slot, ir.Item(contents, ir.Number(1))),)
    if isinstance(pile, Bag) and pile.was_seen and pile.remaking:  # Whoever looked in would see which had left.
        picking = (*ir.when(ir.Var(pile.was_seen), (block.raising(pile.remaking),)), *picking, ir.Expose())
    elif isinstance(pile, Bag):
        mixed = ir.Local(scope.slot(pile.contents.type))
        picking = (ir.Shuffle(mixed.slot, contents), ir.Let(piece.slot, ir.Item(mixed, ir.Number(1))))
    return (*picking, ir.Set(pile.contents, ir.Without(contents, ir.list_of(piece))))


def _handing(scope: Scope, pile: Pile, piece: ir.Expr, player: ir.Expr) -> ir.Code:
    """A piece from a bag keeps the owner that it had, if it had one."""
    is_unowned = ir.Eq(ir.Field(ir.PieceField.OWNER, piece), ir.Named(scope.model.nobody))
    owning = ir.when(
        ir.YES if isinstance(pile, Deck) else is_unowned, (ir.SetField(ir.PieceField.OWNER, piece, player),)
    )
    return (*owning, ir.SetField(ir.PieceField.CONTROLLER, piece, player), ir.Expose())


def _picking_out(scope: Scope, pile: Pile, piece: ir.Local, kind: ir.Expr) -> ir.Code:
    """Search the pile for a piece of some kind."""
    other, found = ir.Local(scope.slot(PIECE)), ir.Local(scope.slot(types.maybe(PIECE)))
    contents = ir.Var(pile.contents)
    search = ir.Find(other.slot, contents, ir.Eq(ir.kind_of(other), kind), other)
    taking: ir.Code = (ir.Let(piece.slot, found),)
    if pile.remaking:  # Its name would say how far down it lay, and so hint at how many more there are.
        taking = (*unmaking(scope.model, found), *made_anew(scope.model, pile, found, piece))
    return (
        ir.Let(found.slot, search),
        *ir.when(ir.Eq(found, ir.NONE), (ir.Stop(),)),
        ir.Set(pile.contents, ir.Without(contents, ir.list_of(found))),
        *taking,
    )


@check_statement.register
def _deal(node: syntax.Deal, block: Block) -> ir.Code:
    scope, code = block.scope, list[ir.Statement]()
    pile = _pile(scope, node.pile)
    piece, player = ir.Local(scope.slot(pile.contents.type.inner)), ir.Local(scope.slot(PLAYER))
    what = scope.check(node.count)
    is_search = what.type.name == "Kind"
    if is_search:
        kind = block.keep(what.type, scope.fit(what, types.kind_of(pile.family), node.count.span), code)
        count: ir.Expr = ir.Number(1)
        taking = _picking_out(scope, pile, piece, kind)
    else:
        count = block.keep(NUMBER, scope.fit(what, NUMBER, node.count.span), code)
        taking = (*_refilling(block, pile), *ir.when(_is_empty(pile), (ir.Stop(),)), *_taking(block, pile, piece))
    everyone = isinstance(node.who, syntax.EachPlayer)
    who = ir.members(scope.model.players) if everyone else scope.one_or_many(node.who, PLAYER).code
    players = block.keep(list_of(PLAYER), who, code)
    dealt = ir.Local(scope.slot(pile.contents.type))
    one = (*taking, *_handing(scope, pile, piece, player), ir.Let(dealt.slot, ir.Join(dealt, ir.list_of(piece))))
    each = ir.For(player.slot, players, (ir.For(scope.slot(NUMBER), ir.Numbers(ir.Number(1), count), one),))
    code += (ir.Let(dealt.slot, ir.EMPTY), each, *ir.when(ir.Some(dealt), _told_of_deal(scope, pile, players, dealt)))
    if is_search and pile.remaking:  # The gap that it leaves would tell of those above it.
        code.append(block.raising(pile.remaking))
    block.forget()
    return tuple(code)


def _told_of_deal(scope: Scope, pile: Pile, players: ir.Expr, dealt: ir.Local) -> ir.Code:
    """One line for each seat. Those who were dealt something secret also read what it was."""
    start = "Dealt from {pile} to {players}: {count} in all"
    fields = {"pile": TEXT, "players": list_of(PLAYER), "count": NUMBER}
    values = (ir.Text(pile.name), players, ir.Len(dealt))
    if not pile.family.secret:
        words = message("deal", "Dealt from {pile} to {players}: {pieces}", **fields, pieces=list_of(PIECE))
        return (log(words, ir.NONE, *values, dealt),)
    player, piece = ir.Local(scope.slot(PLAYER)), ir.Local(scope.slot(PIECE))
    own = ir.Collect(piece.slot, dealt, ir.Eq(ir.controller_of(piece), player), piece)
    private = message("deal", start + ". You get {pieces}", **fields, pieces=list_of(PIECE))
    onlookers = ir.Without(ir.members(scope.model.enums["Player"].members), players)
    return (
        log(message("deal", start, **fields), onlookers, *values),
        ir.For(player.slot, ir.Distinct(players), (log(private, ir.list_of(player), *values, own),)),
    )


def draw_from_pile(node: syntax.Draw, block: Block, pile: Pile) -> ir.Code:
    """For a player, it is theirs to see. Otherwise it is turned up for all, and a card lies on the discards."""
    scope, code = block.scope, list[ir.Statement]()
    if node.audience is not None:
        help = f"Write `draw {node.name.text} from {pile.name} for {quoted(node.audience.span)}`."
        raise Mistake("misplaced", "What is drawn for a player is seen by that player", node.audience.span, help)
    player = block.keep(PLAYER, scope.expect(node.player, PLAYER), code) if node.player else None
    piece = ir.Local(scope.slot(pile.contents.type.inner))
    words = "Nothing is left in {pile} to draw. Test first with `if any(...)`"
    code += _refilling(block, pile)
    code += ir.when(_is_empty(pile), (fail(FaultCode.EMPTY_PILE, words, ir.Text(pile.name), pile=TEXT),))
    code += _taking(block, pile, piece)
    if player is not None:
        dealt = ir.Local(scope.slot(pile.contents.type))
        code += (*_handing(scope, pile, piece, player), ir.Let(dealt.slot, ir.list_of(piece)))
        code += _told_of_deal(scope, pile, ir.list_of(player), dealt)
    else:
        code += face_up(piece) if pile.family.secret else ()
        if isinstance(pile, Deck):
            code.append(appended(pile.discards, piece))
        else:
            code.append(ir.SetField(ir.PieceField.CONTROLLER, piece, ir.Field(ir.PieceField.OWNER, piece)))
        report = message("draw", "Drawn from {pile}: {drawn}", pile=TEXT, drawn=PIECE)
        entry, values = prefixed(report, scope, node.label, " (", ")")
        code.append(log(entry, ir.NONE, ir.Text(pile.name), piece, *values))
    scope.names[node.name.text] = Typed(pile.contents.type.inner, piece)
    block.forget()
    return tuple(code)


def _cards(scope: Scope, node: syntax.Expr) -> tuple[Deck, Typed, ir.Expr]:
    """The deck that some cards are of, a local for a loop over them, and the list."""
    cards = scope.one_or_many(node, PIECE)
    deck = scope.model.box.deck_of(cards.type.inner.family)
    if deck is None:
        raise scope.mismatch(scope.check(node), "a card of a deck", node.span)
    return deck, Typed(cards.type.inner, ir.Local(scope.slot(cards.type.inner))), cards.code


def _slot(local: Typed) -> int:
    assert isinstance(local.code, ir.Local)
    return local.code.slot


def _discarding(scope: Scope, deck: Deck, card: Typed) -> ir.Code:
    released = ir.SetField(ir.PieceField.CONTROLLER, card.code, ir.Named(scope.model.nobody))
    return (*out_of_piles(scope, card), *face_up(card.code), released, appended(deck.discards, card.code))


@check_statement.register
def _handle(node: syntax.Handle, block: Block) -> ir.Code:
    scope, built_in = block.scope, block.scope.model.built_in
    deck, card, cards = _cards(scope, node.cards)
    player, holder = ir.Local(scope.slot(PLAYER)), ir.controller_of(card.code)
    whose = ir.If(ir.Eq(holder, ir.Named(scope.model.nobody)), ir.Var(built_in.active), holder)
    alone = message(node.verb, f"{{card}} is {node.verb}ed", card=PIECE, player=PLAYER)
    by_player = message(node.verb, f"{{player}} {node.verb}s {{card}}", card=PIECE, player=PLAYER)
    is_alone = ir.Eq(player, ir.Named(scope.model.nobody))
    told = ir.when(is_alone, *((log(words, ir.NONE, card.code, player),) for words in (alone, by_player)))
    if node.verb == "discard":
        each = (*_discarding(scope, deck, card), *told, block.raising(built_in.discarded, card.code, player))
    else:
        laid = (*out_of_piles(scope, card), *face_up(card.code), appended(deck.on_table, card.code))
        is_spent = ir.all_of(ir.In(card.code, ir.Var(deck.on_table)), ir.Not(ir.In(card.code, ir.Var(deck.kept))))
        effects = block.raising(built_in.played, card.code, player)
        each = (*laid, *told, effects, *ir.when(is_spent, _discarding(scope, deck, card)))
    block.forget()
    return (ir.For(_slot(card), cards, (ir.Let(player.slot, whose), *each)),)


@check_statement.register
def _keep(node: syntax.Keep, block: Block) -> ir.Code:
    deck, card, cards = _cards(block.scope, node.cards)
    told = log(message("keep", "{card} stays in play", card=PIECE), ir.NONE, card.code)
    laid = (appended(deck.on_table, card.code), appended(deck.kept, card.code))
    block.forget()
    return (ir.For(_slot(card), cards, (*out_of_piles(block.scope, card), *face_up(card.code), *laid, told)),)


@check_statement.register
def _shuffle_in(node: syntax.ShuffleIn, block: Block) -> ir.Code:
    scope, code = block.scope, list[ir.Statement]()
    pile = _pile(scope, node.pile) if node.pile else pile_named(scope, node.pieces)
    if pile is None:
        help = "Write `shuffle LIST as NAME` for a new order, or `shuffle PIECES into` a deck or a bag."
        raise Mistake("incomplete", "This does not say what becomes of what is shuffled", node.span, help)
    name = ir.Text(pile.name)
    if node.pile is None:
        code.append(log(message("shuffle", "{pile} is shuffled", pile=TEXT), ir.NONE, name))
    else:
        item = pile.contents.type.inner
        pieces = block.keep(list_of(item), scope.one_or_many(node.pieces, item).code, code)
        piece = Typed(item, ir.Local(scope.slot(item)))
        returning = (*out_of_piles(scope, piece), ir.Put(piece.code, ir.NOWHERE, ir.NONE))
        each = (*_forgetting(scope, pile, piece.code), *returning, *into_pile(scope.model, pile, piece.code))
        words = message("shuffle", "Shuffled into {pile}: {count}", pile=TEXT, count=NUMBER)
        code += (
            ir.For(_slot(piece), pieces, each),
            *ir.when(ir.Some(pieces), (log(words, ir.NONE, name, ir.Len(pieces)),)),
        )
    if pile.remaking is not None:
        code.append(block.raising(pile.remaking))
    block.forget()
    return tuple(code)


def _forgetting(scope: Scope, pile: Pile, card: ir.Expr) -> ir.Code:
    """Whoever was shown some of a hand would otherwise see whether one of those had left it."""
    if not isinstance(pile, Deck):
        return ()
    other = ir.Local(scope.slot(PIECE))
    same_hand = ir.Roster(pile.family, ir.controller_of(card), ir.Status.RESERVE)
    forgetting = ir.For(other.slot, same_hand, (ir.Conceal(ir.PieceField.HIDDEN, other),))
    return ir.when(ir.Field(ir.PieceField.HIDDEN, card), (forgetting,))
