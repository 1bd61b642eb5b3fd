"""A private page for each player of a scenario with secrets, and one for the referee if there must be one."""

from scnc.compiler.tools import types
from scnc.compiler.tools.model import Member
from scnc.dsl import syntax
from scnc.dsl.source import Span
from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.kit.components import record_rows
from scnc.frontends.printing.rulebook import page, words
from scnc.frontends.printing.rulebook.instructions import REFEREE
from scnc.frontends.printing.rulebook.page import Item, tag
from scnc.frontends.printing.rulebook.text import RulesText
from scnc.frontends.printing.rulebook.voice import Book, family_noun
from scnc.runtime.records import Json

_ORDER_LINES = 12


def briefs(text: RulesText, description: Json) -> list[tuple[str, str]]:
    """Titles and markup."""
    book = text.book
    if not book.model.has_secrets and not book.confided:
        return []
    secrets = [entry for entry in description["variables"] if entry["secret"]]
    unowned = [entry for entry in secrets if types.PLAYER.name not in entry["keys"]]
    owned = [_as_its_keeper_sees_it(entry) for entry in secrets if entry not in unowned]
    found = [
        (
            f"Brief for {spaced(player.name)}",
            tag("h3", "How you can win")
            + text.goals(player.name)
            + _private(book, player.name, owned)
            + _forms(book, player.name),
        )
        for player in book.model.players
    ]
    if held := _private(book, REFEREE, [entry for entry in unowned if entry["name"] in text.refereed]):
        found.append(("Brief for the referee", held))
    return found


def _as_its_keeper_sees_it(variable: Json) -> Json:
    keys = list(variable["keys"])
    keys.remove(types.PLAYER.name)
    return variable | {"keys": keys}


def _private(book: Book, seat: str, variables: list[Json]) -> str:
    notes = [Item(text, title=f"Note {number}") for number, text in enumerate(book.confided.get(seat, {}).values(), 1)]
    found = tag("h3", "For your eyes only") + page.listing(notes) if notes else ""
    if variables:
        heading = ["keep secret", "at the start", "now"]
        found += tag("h3", "Your secret records") + page.table(heading, record_rows(variables), style="form")
    return found


def _named_players(book: Book) -> dict[Span, set[str]]:
    """For each question or `allow` that names its players outright, who they are."""
    found = {}
    for node in (part for declaration in book.declarations for part in syntax.walk(declaration)):
        if isinstance(node, syntax.Ask | syntax.Allow):
            who = node.player if isinstance(node, syntax.Ask) else node.who
            names = who.items if isinstance(who, syntax.ListOf) else (who,)
            symbols = [book.symbol(name) for name in names]
            if all(isinstance(symbol, Member) for symbol in symbols):
                found[node.span] = {symbol.name for symbol in symbols if symbol}
    return found


def _forms(book: Book, player: str) -> str:
    hidden = []
    for family in book.model.families:
        name = words.plural(family_noun(family))
        if family.is_deck:
            hidden.append(Item(f"only you may look at the {name} in your hand, though others may count them"))
        elif family.secret:
            hidden.append(Item(f"only you may look at your face-down {name}"))
        if family.secret_when_held:
            hidden.append(Item(f"only you know which of your {name} each piece holds, though others may count them"))
        if kept := [words.common(entry.name) for entry in family.declared_attributes if entry.secret]:
            hidden.append(Item(f"only you know the {words.listed(kept)} of the {name} that you control"))
    found = tag("h3", "What others cannot see") + page.listing(hidden) if hidden else ""
    offers = [offer for offer in book.model.offers if offer.sealed or offer.secret]
    named = _named_players(book) if offers else {}
    offers = [offer for offer in offers if player in named.get(offer.span, (player,))]
    if actions := list(dict.fromkeys(action for offer in offers for action in offer.actions)):
        orders = [
            Item(words.sentence(book.filled(action.label.text)), title=words.common(action.name)) for action in actions
        ]
        lines = [["", ""] for _ in range(_ORDER_LINES)]
        found += tag("h3", "Your secret orders") + page.listing(orders)
        found += page.table(["turn", "orders"], lines, style="form orders")
    return found
