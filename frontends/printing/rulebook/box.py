"""The chapters on decks, bags, dice with faces and tables of places."""

from collections.abc import Iterator

from scnc.compiler.tools.constants import first_holder
from scnc.compiler.tools.model import Bag, Deck, Pile, Places, Symbol
from scnc.dsl import syntax
from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.rulebook import page, words
from scnc.frontends.printing.rulebook.chapters import Entry, Section, entry
from scnc.frontends.printing.rulebook.charts import shown, title
from scnc.frontends.printing.rulebook.labels import requirements
from scnc.frontends.printing.rulebook.page import Item, markup, tag
from scnc.frontends.printing.rulebook.reach import Reach
from scnc.frontends.printing.rulebook.steps import steps
from scnc.frontends.printing.rulebook.voice import Book, Voice, family_noun, title_of
from scnc.runtime.records import Json

_PLAYING = "A card that is played is shown and takes effect. It is then discarded face up, unless it is kept in play."


def has_bags(book: Book) -> bool:
    return any(isinstance(pile, Bag) for pile in book.model.box.piles)


def _lines(symbol: Symbol, voice: Voice) -> Iterator[syntax.Node]:
    """Those of a declaration, and then of each `extend` of it."""
    assert symbol.node is not None
    yield from syntax.children(symbol.node)
    for node in voice.book.extensions(symbol):
        yield from node.members


def _opening(symbol: Symbol, facts: str, voice: Voice) -> Entry:
    text = f"{words.sentence(voice.book.filled(symbol.label.text))} {words.sentence(facts)}".strip()
    return entry(Item(text, ruling=symbol.label.ruling, is_worded=True))


def piles(voice: Voice, description: Json) -> list[Section]:
    found = []
    for pile in voice.book.model.box.piles:
        if isinstance(pile, Deck):
            entries = _deck(pile, voice, _cards_of(pile.name, description))
        else:
            held = words.plural(family_noun(pile.family))
            entries = [_opening(pile, f"a bag of {held}, which are drawn from it at random", voice)]
        found.append(Section(spaced(pile.name), entries + _when_empty(pile, voice)))
    return found


def _cards_of(deck: str, description: Json) -> list[Json]:
    return [kind for kind in description["kinds"] if kind["family"] == deck and kind["counters"]]


def _deck(deck: Deck, voice: Voice, cards: list[Json]) -> list[Entry]:
    size = sum(card["counters"] for card in cards)
    facts = f"a deck of {size} {'card' if size == 1 else 'cards'}, shuffled before the game. {_PLAYING}"
    columns = [column for column in deck.family.declared_attributes if column.is_column]
    heading = ["card", "copies", *(words.common(column.name) for column in columns)]
    rows = [
        [title(card), str(card["counters"]), *(shown(card["attributes"][one.name]) for one in columns)]
        for card in cards
    ]
    if any(card["text"] for card in cards):
        heading.append("text")
        for row, card in zip(rows, cards, strict=True):
            row.append(words.quoted(card["text"] or ""))
    key = [
        Item(voice.book.filled(one.label.text), title=words.common(one.name), ruling=one.label.ruling)
        for one in deck.family.declared_attributes
        if one.label.text
    ]
    chart = page.table(heading, ([*map(markup, row)] for row in rows), style="long") + page.listing(key)
    found = [_opening(deck, facts, voice), Entry(chart)]
    playing = voice.naming("actor", "the card’s player").naming("card", "this card")
    for kind, (_, line) in deck.cards.items():
        effects = requirements(line.body or (), playing) + steps(line.body or (), playing)
        if effects and kind.details.get("counters"):
            found.append(entry(Item("", effects, title=title_of(kind), is_worded=True)))
    return found


def _when_empty(pile: Pile, voice: Voice) -> list[Entry]:
    rules = [line for line in _lines(pile, voice) if isinstance(line, syntax.WhenEmpty | syntax.Reshuffle)]
    if not rules:
        return []
    last, lead = rules[-1], "if it is empty when one must be drawn"
    if isinstance(last, syntax.Reshuffle):
        return [entry(Item(f"{lead}, first shuffle the discards to make a new deck", is_worded=True))]
    inside = steps(last.body, voice)
    return [entry(Item(f"{lead}, first:" if inside else f"{lead}, nothing is drawn", inside, is_worded=True))]


def dice(voice: Voice, reach: Reach) -> str:
    """Each die's faces under the numbers of an ordinary one, which can stand in for it."""
    found = []
    for die in filter(reach.has_use_for, voice.book.model.box.dice):
        faces = [spaced(face.name.text) for face in die.node.faces]
        caption = tag("b", markup(f"The {spaced(die.name)} die."), id=voice.book.anchor(die)) + " "
        caption += page.RULING * die.label.ruling + markup(words.sentence(voice.book.filled(die.label.text)))
        sides = [str(side) for side in range(1, len(faces) + 1)]
        found.append(page.table(["side", *sides], [["Shows", *map(markup, faces)]], caption, "lookup"))
        labelled = (face for face in die.members if face.label.text)
        key = [
            Item(voice.book.filled(one.label.text), title=spaced(one.name), ruling=one.label.ruling) for one in labelled
        ]
        found.append(page.listing(key))
    return "".join(found)


def places(voice: Voice, description: Json) -> list[Section]:
    found = []
    # A region of one space gives that space its name.
    regions = {
        one["spaces"][0]: one["label"] or spaced(one["name"])
        for one in description["regions"]
        if len(one["spaces"]) == 1
    }
    for table, described in zip(voice.book.model.box.places, description["places"], strict=True):
        heading = ["place", *map(words.common, table.columns), *(["held at the start by"] * bool(table.first_holders))]
        rows = []
        for space, place in zip(table.titles, described["spaces"], strict=True):
            label = words.quoted(place["space"]).replace(".", " ")
            called = place["title"] or regions.get(place["space"])
            row = [f"{words.quoted(called)} ({label})" if called else label]
            row += (shown(place["values"][name]) for name in table.columns)
            if table.first_holders:
                holder = first_holder(table, space)
                row.append(spaced(holder.name) if holder else "nobody")
            rows.append([*map(markup, row)])
        columns = (line for line in _lines(table, voice) if isinstance(line, syntax.Column))
        key = [
            Item(voice.book.filled(column.label.words.text), title=words.common(column.name.text))
            for column in columns
            if column.label
        ]
        chart = page.table(heading, rows, style="muster") + page.listing(key)
        found.append(Section(spaced(table.name), [_opening(table, _holding(table, voice), voice), Entry(chart)]))
    return found


def _holding(table: Places, voice: Voice) -> str:
    rules = [line for line in _lines(table, voice) if isinstance(line, syntax.HeldBy)]
    if table.rule is not None:
        return f"each place is held by {voice.noun(rules[-1].holder)}"
    piece = words.a(family_noun(table.taker) if table.taker else "piece")
    return f"each place is held by the last side to have {piece} enter it or be placed there"
