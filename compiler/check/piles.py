"""Declares decks and bags: their lists, their cards' effects, and what happens when one is empty or shuffled."""

from scnc.compiler import ir, types
from scnc.compiler.check.actions import new_clause
from scnc.compiler.check.attributes import DERIVED_ATTRIBUTES
from scnc.compiler.check.blocks import Block, appended, log, message
from scnc.compiler.check.remaking import made_anew, unmaking
from scnc.compiler.check.scope import Scope
from scnc.compiler.model import Bag, Body, Deck, Effect, Event, Family, Label, Member, Model, Module, Pile, Typed
from scnc.compiler.types import FLAG, NUMBER, PIECE, PLAYER, list_of
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, Related
from scnc.dsl.formatter import on_one_line

_EmptyRule = syntax.WhenEmpty | syntax.Reshuffle


def type_piles(model: Model) -> None:
    for pile in model.box.piles:
        with model.reporting(pile):
            if isinstance(pile, Bag):
                pile.family = _family_in(Scope(model, pile.module), pile)
            _declare(model, pile)
    model.box.piles = [pile for pile in model.box.piles if not pile.broken]


def _family_in(scope: Scope, bag: Bag) -> Family:
    family = scope.symbol(bag.node.family, "family of pieces", Family)
    if family.is_deck:
        raise Mistake("wrong-sort", f"{family.name} is a deck, which has a pile of its own", bag.node.family.span)
    for member in bag.node.members or ():
        if not isinstance(member, syntax.WhenEmpty):
            help = f"Fill it in the set-up: `place 5 Levy inside {bag.name}`."
            raise Mistake("misplaced", "A bag says only what happens `when empty`", member.span, help)
    return family


def _lines(model: Model, pile: Pile) -> list[tuple[Module, syntax.Node]]:
    """Those of the declaration, and of each `extend` of a deck."""
    assert isinstance(pile, Bag | Deck)
    lines = [(pile.module, member) for member in pile.node.members or ()]
    for module in model.modules:
        for extension in module.declarations(syntax.Extend):
            if isinstance(pile, Deck) and module.visible.get(extension.name.text) is pile.family:
                lines += ((module, member) for member in extension.members)
    return lines


def _declare(model: Model, pile: Pile) -> None:
    pieces = list_of(types.piece_of(pile.family))
    pile.contents = model.internal(f"{pile.name}#pile", pieces, ir.EMPTY)
    lines = [line for _, line in _lines(model, pile)]
    if any(isinstance(line, _EmptyRule) for line in lines):
        pile.when_empty = _event(model, pile, "is empty")
    if pile.family.secret:
        if isinstance(pile, Bag):
            pile.was_seen = model.internal(f"{pile.name}#seen", FLAG, ir.NO)
        pile.remaking = _event(model, pile, "is shuffled")
        pile.remaking.body = _remaking(model, pile)
    if isinstance(pile, Deck):
        parts = (model.internal(f"{pile.name}#{part}", pieces, ir.EMPTY) for part in ("discards", "table", "kept"))
        pile.discards, pile.on_table, pile.kept = parts
        bodies = (card.body for card in lines if isinstance(card, syntax.Card) and card.body)
        if any(isinstance(body[0], syntax.Require) for body in bodies):
            card = [("card", pieces.inner)]
            pile.playable = model.internal_value(f"{pile.name}#playable", pile, card, Typed(FLAG, ir.YES), "Any card")


def _event(model: Model, pile: Pile, verb: str) -> Event:
    model.events.append(Event(f"{pile.name} {verb}", pile.span, pile.module))
    return model.events[-1]


def _remaking(model: Model, pile: Pile) -> Body:
    """Each piece goes back into the mix and comes out, shuffled, under a new name. So none can be followed."""
    scope, piece_type = Scope(model, pile.module), types.piece_of(pile.family)
    mixed, old, new = (ir.Local(scope.slot(kind)) for kind in (list_of(piece_type), piece_type, piece_type))
    code: ir.Code = (
        ir.Line(pile.span),
        ir.Shuffle(mixed.slot, ir.Var(pile.contents)),
        ir.For(old.slot, ir.Var(pile.contents), unmaking(model, old)),
        ir.Set(pile.contents, ir.EMPTY),
        ir.For(old.slot, mixed, (*made_anew(model, pile, old, new), appended(pile.contents, new))),
    )
    if isinstance(pile, Bag) and pile.was_seen:
        code += (ir.Set(pile.was_seen, ir.NO),)
    return Body(code, scope.slots, pile.span)


def _playable(scope: Scope, card: Typed) -> Typed | None:
    deck = scope.model.box.deck_of(card.type.family) if card.type.name == "piece" else None
    if deck is None:
        return None
    return Typed(FLAG, ir.Call(deck.playable, (card.code,)) if deck.playable else ir.YES)


DERIVED_ATTRIBUTES["playable"] = _playable


def check_piles(model: Model) -> None:
    effects: list[ir.Statement] = []
    for pile in model.box.piles:
        with model.reporting():
            _when_empty(model, pile)
        if isinstance(pile, Deck):
            model.placements.append(_printing(model, pile))
            for kind, (module, card) in pile.cards.items():
                effects += _card(Scope(model, module), pile, kind, card)
    if effects:
        model.built_in.played.body = Body(tuple(effects), [PIECE, PLAYER], model.box.piles[0].span)


def _printing(model: Model, deck: Deck) -> Body:
    """The deck is made, shuffled, before any set-up."""
    scope, kind_type = Scope(model, deck.module), types.kind_of(deck.family)
    kinds = ir.members(kind for kind in deck.family.kinds for _ in range(kind.details.get("counters", 1)))
    mixed, kind, card = (ir.Local(scope.slot(one)) for one in (list_of(kind_type), kind_type, deck.contents.type.inner))
    making = (ir.Create(card.slot, kind, ir.Named(model.nobody), ir.NONE, hidden=True), appended(deck.contents, card))
    code = (ir.Line(deck.span), ir.Shuffle(mixed.slot, kinds), ir.For(kind.slot, mixed, making))
    return Body(code, scope.slots, deck.span)


def _when_empty(model: Model, pile: Pile) -> None:
    rules: dict[Module, _EmptyRule] = {}
    for module, line in _lines(model, pile):
        if isinstance(line, _EmptyRule) and rules.setdefault(module, line) is not line:
            related = [Related("the first", rules[module].span)]
            raise Mistake("duplicate-name", f"{pile.name} has two rules for when it is empty", line.span, None, related)
    if pile.when_empty is None:
        return
    module, rule = rules.popitem()  # A later file's rule takes the place of an earlier one's.
    block = Block(Scope(model, module), event=pile.when_empty)
    if isinstance(rule, syntax.WhenEmpty):
        pile.when_empty.body = block.body(rule.body, rule.span)
        return
    assert isinstance(pile, Deck) and pile.remaking is not None
    words = message("shuffle", "{count} discards are shuffled into {pile}", count=NUMBER, pile=types.TEXT)
    reshuffling = (
        log(words, ir.NONE, ir.Len(ir.Var(pile.discards)), ir.Text(pile.name)),
        ir.Set(pile.contents, ir.Var(pile.discards)),
        ir.Set(pile.discards, ir.EMPTY),
        block.raising(pile.remaking),
    )
    code = (ir.Line(rule.span), *ir.when(ir.Some(ir.Var(pile.discards)), reshuffling))
    pile.when_empty.body = Body(code, [], rule.span)


def _card(outer: Scope, deck: Deck, kind: Member, card: syntax.Card) -> ir.Code:
    """Check a card's requirements and effects. Returns what runs them when it is played."""
    model, lines = outer.model, list(card.body or ())
    while lines and isinstance(lines[0], syntax.Require):
        requirement = lines.pop(0)
        assert isinstance(requirement, syntax.Require)
        with model.reporting():
            _requirement(outer, deck, kind, requirement)
    parameters = [("card", types.piece_of(deck.family)), ("actor", PLAYER)]
    effect = Event(f"{kind.name} takes effect", card.title.span, outer.module, parameters)
    effect.body = Block(Scope.taking(model, outer.module, parameters), event=effect).body(lines, card.title.span)
    model.events.append(effect)
    arguments = ir.ListOf(ir.local_values(range(2)))
    is_this = ir.Eq(ir.kind_of(ir.Local(0)), ir.Named(kind))
    return ir.when(is_this, (ir.Line(card.title.span), ir.Raise(effect, arguments, raw=False), ir.Leave()))


def _requirement(outer: Scope, deck: Deck, kind: Member, line: syntax.Require) -> None:
    assert deck.playable is not None
    if line.name or line.verb != "require":
        raise Mistake("misplaced", "A card takes a plain `require`, with a label if you like", line.span)
    scope = Scope.taking(outer.model, outer.module, deck.playable.parameters)
    scope.names["actor"] = Typed(PLAYER, ir.controller_of(ir.Local(0)))
    clause = new_clause(scope, line, Effect.FORBID, deck.playable.parameters)
    if line.label is None:
        clause.label = Label(f"This card requires that {on_one_line(line.condition)}")
    is_this = ir.Eq(ir.kind_of(ir.Local(0)), ir.Named(kind))
    clause.condition = ir.all_of(is_this, ir.negate(scope.condition(line.condition).code))
    deck.playable.clauses.append(clause)
