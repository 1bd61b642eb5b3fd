"""A private page for each player who has something to keep secret on paper, and one for a referee if need be."""

from scnc.compiler.tools import types
from scnc.compiler.tools.model import Action, Member, Variable
from scnc.dsl import syntax
from scnc.dsl.source import Span
from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.kit import records
from scnc.frontends.printing.kit.paper import Page
from scnc.frontends.printing.kit.stock import Stock
from scnc.frontends.printing.rulebook import words
from scnc.frontends.printing.rulebook.page import markup, tag
from scnc.frontends.printing.rulebook.voice import Book

_REFEREE = "referee"


def briefs(stock: Stock) -> list[Page]:
    secrets = [variable for variable in records.variables(stock) if variable.secret]
    owned = [variable for variable in secrets if any(kind == types.PLAYER for _, kind in variable.keys)]
    found = [_brief(stock, player.name, owned) for player in stock.model.players]
    refereed = [variable for variable in secrets if variable.name in stock.text.refereed]
    if held := _notes(stock, _REFEREE) + records.lines(refereed, stock):
        found.append(records.form("Brief for the referee", held, "Notes"))
    return [brief for brief in found if brief]


def _brief(stock: Stock, player: str, kept: list[Variable]) -> Page | None:
    attributes = [one for family in stock.model.families for one in family.declared_attributes if one.secret]
    written = records.lines(kept, stock, given=1) + records.rosters(attributes, stock)
    orders = _orders(stock.book, player)
    private = _notes(stock, player) + _headed("Your secret records", written) + _headed("Your secret orders", orders)
    if not private:
        return None
    body = _headed("How you can win", stock.text.goals(player)) + private
    return records.form(f"Brief for {spaced(player)}", body, "Turn and orders" if orders else "Notes")


def _headed(title: str, body: str) -> str:
    return tag("h3", title) + body if body else ""


def _notes(stock: Stock, seat: str) -> str:
    notes = enumerate(stock.text.confided.get(seat, ()), 1)
    said = (tag("p", tag("b", f"Note {number}."), " ", markup(words.sentence(note))) for number, note in notes)
    return _headed("For your eyes only", "".join(said))


def _orders(book: Book, player: str) -> str:
    """The secret choices that this player must write down."""
    offers = [offer for offer in book.model.offers if offer.sealed or offer.secret]
    named = _named_players(book) if offers else {}
    own = (offer for offer in offers if player in named.get(offer.span, (player,)))
    actions = [
        one for one in dict.fromkeys(one for offer in own for one in offer.actions) if not _needs_no_writing(one)
    ]
    return tag("ul", *(tag("li", _order(book, action)) for action in actions)) if actions else ""


def _needs_no_writing(action: Action) -> bool:
    """Whether it only picks pieces, of which some lie face down, as cards do."""
    sorts = [parameter.type.item or parameter.type for parameter in action.parameters]
    is_face_down = any(sort.family and (sort.family.is_deck or sort.family.secret_when_held) for sort in sorts)
    return is_face_down and all(sort.name == "piece" for sort in sorts)


def _order(book: Book, action: Action) -> str:
    said = words.sentence(book.filled(action.label.text))
    if action.parameters:
        names = (part.name if len(part.name) > 1 else str(part.type) for part in action.parameters)
        said += f" Write down the {words.listed(map(words.common, names))}."
    return tag("b", markup(words.sentence(words.common(action.name)))) + " " + markup(said)


def _named_players(book: Book) -> dict[Span, set[str]]:
    """For each question or `allow` that names its players outright, who they are."""
    found = {}
    for node in (part for declaration in book.declarations for part in syntax.walk(declaration)):
        if isinstance(node, syntax.Ask | syntax.Allow):
            who = node.player if isinstance(node, syntax.Ask) else node.who
            symbols = [book.symbols.get(one.span) for one in (who.items if isinstance(who, syntax.ListOf) else (who,))]
            if all(isinstance(symbol, Member) for symbol in symbols):
                found[node.span] = {symbol.name for symbol in symbols if symbol}
    return found
