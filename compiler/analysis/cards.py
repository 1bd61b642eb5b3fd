"""Cards that can never be drawn or played, and decks and bags that are too small for what is dealt from them."""

import math
from collections.abc import Iterator

from scnc.compiler import ir
from scnc.compiler.analysis.forecast.bookkeeper import pile_drawn_from
from scnc.compiler.analysis.forecast.ledger import Entry, Verb
from scnc.compiler.analysis.forecast.review import Review
from scnc.compiler.analysis.outlook import Outlook
from scnc.compiler.analysis.shortfalls import shortfall
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.model import Body, Deck, Member, Pile
from scnc.compiler.types import counted
from scnc.dsl.diagnostics import Diagnostic, Related, warning

_TESTS_OF_A_DRAW = 2  # A draw itself asks twice whether its pile is empty.


def faults(seen: Outlook) -> Iterator[Diagnostic]:
    survey, review = seen.survey, seen.review
    if review is None:
        return
    with seen.questioning():
        review.at_any_time(seen.free.budget)
        for pile in survey.model.box.piles:
            if isinstance(pile, Deck) and survey.owns(pile.span) and not _is_ever_used(survey, pile):
                help = f"Write `deal 3 from {pile.name} to each player`, or `draw card from {pile.name}`."
                yield warning("dead-card", f"No card of {pile.name} is ever dealt or drawn", pile.span, help)
                continue
            if isinstance(pile, Deck):
                yield from _dead_cards(seen, review, pile)
            if too_few := _too_large_a_deal(survey, review, pile) or _running_out(survey, review, pile):
                yield too_few


def _noun(pile: Pile) -> str:
    return "card" if isinstance(pile, Deck) else "piece"


def _is_ever_used(survey: Survey, deck: Deck) -> bool:
    """A card is drawn from the top, or else searched for."""
    return any(
        pile_drawn_from(node, {deck.contents: deck})
        or (isinstance(node, ir.Find) and node.source == ir.Var(deck.contents))
        for node in survey.instructions
    )


def _effect_of(survey: Survey, kind: Member) -> Body | None:
    return next((event.body for event in survey.model.events if event.name == f"{kind.name} takes effect"), None)


def _dead_cards(seen: Outlook, review: Review, deck: Deck) -> Iterator[Diagnostic]:
    survey = seen.survey
    cards = {kind: card for kind, (_, card) in deck.cards.items() if survey.owns(card.span)}
    absent = [kind for kind in cards if kind.details.get("counters") == 0]
    for kind in absent:
        message = f"{kind.label.text or kind.name} can never be drawn: the deck has no copies of it"
        yield warning("dead-card", message, cards[kind].title.span, "Give it some, as in `x2`.")
    with_effects = [kind for kind, card in cards.items() if card.body and kind not in absent]
    unplayed = [kind for kind in with_effects if _effect_of(survey, kind) not in review.loose.tasks]
    if unplayed and survey.model.built_in.played.body not in review.loose.tasks and len(with_effects) > 1:
        message = f"The cards of {deck.name} have effects, but none is ever played"
        help = f"Allow an action such as: action use_card(card in {deck.name} of actor) {{ play card }}"
        yield warning(
            "dead-card", message, deck.span if survey.owns(deck.span) else cards[unplayed[0]].title.span, help
        )
        return
    for kind in unplayed:
        message, title = f"{kind.label.text or kind.name} can never be played", cards[kind].title.span
        clauses = deck.playable.clauses if deck.playable else []
        needs = [clause for clause in clauses if cards[kind].span.contains(clause.span)]
        if short := next(filter(None, (shortfall(seen.record, need.condition, wanted=False) for need in needs)), None):
            yield warning("dead-card", f"{message}: {short}", title, short.help)
        else:
            help = "Check its `require` lines, and those of the action that should play it."
            yield warning("dead-card", message, title, help, [Related("it needs this", need.span) for need in needs])


def _too_large_a_deal(survey: Survey, review: Review, pile: Pile) -> Diagnostic | None:
    """One block takes more than there are, with no chance for any to come back. Reshuffling cannot help that."""
    if not isinstance(pile, Deck):
        return None
    size = sum(kind.details.get("counters", 1) for kind in pile.family.kinds)
    sequels = review.keeper.sequels
    for task in sequels.tasks:
        code = sequels.statements(task)
        draws = [place for place, statement in enumerate(code) if pile_drawn_from(statement, {pile.contents: pile})]
        if not draws or any(_may_give_back(statement, pile) for statement in code):
            continue
        line = next(one.span for one in reversed(code[: draws[-1]]) if isinstance(one, ir.Line))
        dealt = review.totals.in_one_run(task, Entry(Verb.DRAWS, pile.contents))
        if size < dealt < math.inf and survey.owns(line):
            message = f"Up to {dealt:.0f} cards are dealt here, but {pile.name} has only {size}"
            return warning("small-deck", message, line, "Deal fewer, or add cards.", [Related("the deck", pile.span)])
    return None


def _may_give_back(statement: ir.Statement, deck: Deck) -> bool:
    if isinstance(statement, ir.Set):
        return statement.variable in (deck.contents, deck.discards) and isinstance(statement.value, ir.Join)
    if isinstance(statement, ir.Raise):
        return statement.event not in (deck.when_empty, deck.remaking) and statement.event.body is not None
    return isinstance(statement, ir.RunRoutine | ir.Question)


def _running_out(survey: Survey, review: Review, pile: Pile) -> Diagnostic | None:
    if pile.when_empty is not None or not survey.owns(pile.span) or _is_watched(survey, pile):
        return None
    drawn = review.totals.draws(pile.contents)
    if not drawn or drawn <= (supply := review.totals.fills(pile.contents)):
        return None
    cure = "`reshuffle when empty` or " if isinstance(pile, Deck) else ""
    help = f"To draw from it then stops the game. Give it {cure}a `when empty` block, which may do nothing."
    size = counted(int(supply), _noun(pile))
    if math.isinf(drawn):
        message = f"What happens when {pile.name} has run out? It has {size}, and no limit was found to the draws"
        return Diagnostic("note", "small-deck", message, pile.span, help)
    return warning(
        "small-deck", f"{pile.name} can run out: it has {size}, and a game may draw {drawn:.0f}", pile.span, help
    )


def _is_watched(survey: Survey, pile: Pile) -> bool:
    """Whether some rule asks how many are left."""
    contents = ir.Var(pile.contents)
    tests = sum(isinstance(node, ir.Some | ir.Len) and node.source == contents for node in survey.instructions)
    draws = sum(pile_drawn_from(node, {pile.contents: pile}) is not None for node in survey.instructions)
    return tests > _TESTS_OF_A_DRAW * draws
