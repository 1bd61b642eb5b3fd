"""What is in the box, from the tables that declare it: pieces, decks, bags, dice, places, records and options."""

from collections.abc import Iterable, Iterator

from scnc.compiler.tools import types
from scnc.compiler.tools.constants import first_holder
from scnc.compiler.tools.model import Attribute, Deck, Family, Member, Pile, Places, Symbol, Variable
from scnc.dsl import syntax
from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.rulebook import page, words
from scnc.frontends.printing.rulebook.cases import Case, Cases
from scnc.frontends.printing.rulebook.charts import shown, title
from scnc.frontends.printing.rulebook.labels import worded
from scnc.frontends.printing.rulebook.page import Item, markup
from scnc.frontends.printing.rulebook.phrases import Phrases, proper
from scnc.frontends.printing.rulebook.reach import Reach
from scnc.frontends.printing.rulebook.voice import Book, family_noun, title_of
from scnc.runtime.records import Json

_PLAYING = "A card that is played is shown and takes effect. It is then discarded face up, unless it is kept in play"
_REDUCING = "a piece loses a {0} when it is reduced, and regains one when restored. Losing its last removes it"
_USUAL = {"yes": "on", "no": "off", "[]": "none"}
_MOST_CHOICES, _MOST_ROWS_UNBROKEN = 12, 14


def _key(symbols: Iterable[Symbol], book: Book) -> list[Item]:
    return [
        Item(book.filled(one.label.text), title=words.common(one.name), ruling=one.label.ruling)
        for one in symbols
        if one.label.text
    ]


def _case(symbol: Symbol, book: Book, facts: str, chart: str, key: list[Item], sort: str) -> Case:
    label = book.filled(symbol.label.text)
    is_only_its_name = label.casefold().removeprefix("the ") == words.common(symbol.name)
    text = f"{words.sentence('' if is_only_its_name else label)} {words.sentence(facts)}".strip()
    item = Item(text, key, spaced(symbol.name), symbol.label.ruling, chart=chart)
    return Case(item, [symbol.node] if symbol.node else [], sort)


def _table(heading: list[str], rows: list[list[str]], style: str = "") -> str:
    return page.table(
        heading, ([*map(markup, row)] for row in rows), style=style or "long" * (len(rows) > _MOST_ROWS_UNBROKEN)
    )


def pieces(reach: Reach, description: Json) -> list[Case]:
    described, found = {kind["name"]: kind for kind in description["kinds"]}, []
    for family in (family for family in reach.book.model.families if not family.is_deck):
        if kinds := [described[kind.name] for kind in family.kinds if reach.book.settings.can_appear(kind)]:
            found.append(_family(family, kinds, reach))
    return found


def _family(family: Family, kinds: list[Json], reach: Reach) -> Case:
    used = (entry for entry in family.declared_attributes if reach.has_use_for(entry))
    attributes = [
        one for one in used if not one.is_column or any(_by_step(kind, one) not in ("", "0") for kind in kinds)
    ]
    columns = [column for column in attributes if column.is_column]
    are_named = all(kind.is_named_unit for kind in family.kinds)
    heading = ["unit" if are_named else "kind", *(words.common(column.name) for column in columns)]
    rows = [[title(kind), *(_by_step(kind, column) for column in columns)] for kind in kinds]
    if family.steps:
        heading.append(words.plural(family.step_word))
        for row, kind in zip(rows, kinds, strict=True):
            row.append(str(len(kind["steps"]) or 1))
    if any(kind["counters"] is not None for kind in kinds) and not are_named:
        heading.append("counters")
        for row, kind in zip(rows, kinds, strict=True):
            row.append(shown(kind["counters"], types.NUMBER))
    printed = [words.common(column.name) for name in family.show for column in columns if column.name == name]
    key = [Item(f"the foot of a counter shows its {words.listed(printed)}")] if printed else []
    key += _key(attributes, reach.book)
    if family.steps:
        key.append(Item(_REDUCING.format(family.step_word)))
    if any(column.later for column in columns):
        key.append(Item(f"values such as 8 / 4 are for each {family.step_word} in turn, from full strength down"))
    if len(heading) > 1:
        return _case(family, reach.book, "", _table(heading, rows), key, "forces")
    names = [row[0] for row in rows if row[0] != spaced(family.name)]
    return _case(family, reach.book, f"the kinds are {words.listed(names)}" if names else "", "", key, "")


def _by_step(kind: Json, column: Attribute) -> str:
    values = [shown(step[column.name], column.type) for step in kind["steps"] if column.name in step]
    if len(set(values)) > 1:
        return " / ".join(one or "–" for one in values)
    return shown(kind["attributes"][column.name], column.type)


def options(reach: Reach) -> list[Case]:
    book, phrases, found = reach.book, Phrases(reach.book), []
    for option in (one for one in book.model.variables if one.role == "option" and reach.has_use_for(one)):
        assert isinstance(option.node, syntax.Option)
        default, allowed = book.settings.default(option), option.node.allowed
        sort = option.type.item or option.type
        members = book.model.enums[sort.name].members if sort.name in book.model.enums else []
        if sort == types.PLAYER:
            members = [*book.model.players, *([] if allowed or option.type.is_list else [book.model.nobody])]
        others = [proper(member) for member in members if member.name != default.span.text]
        if isinstance(allowed, syntax.ListOf):
            others = [phrases.as_written(one) for one in allowed.items if one.span.text != default.span.text]
        elif allowed and allowed.span.text != "players":
            others = [phrases.as_written(allowed)]
        usual = f"normally {_USUAL.get(default.span.text) or phrases.as_written(default)}"
        if 0 < len(others) < _MOST_CHOICES:
            usual += f"; you may agree on {'any of ' * option.type.is_list}{words.listed(others, 'or')}"
        found.append(_case(option, book, usual, "", [], ""))
    return found


def components(cases: Cases, description: Json) -> dict[str, list[Case]]:
    """By the title of their chapter."""
    box, found = cases.book.model.box, []
    for pile in box.piles:
        if isinstance(pile, Deck):
            cards = [kind for kind in description["kinds"] if kind["family"] == pile.name and kind["counters"]]
            found.append(_deck(pile, cards, cases))
        else:
            facts = f"a bag of {words.plural(family_noun(pile.family))}, which are drawn from it at random"
            found.append(_case(pile, cases.book, facts, "", _when_empty(pile, cases), ""))
    tables = zip(box.places, description["places"], strict=True)
    return {
        "Cards" if all(isinstance(pile, Deck) for pile in box.piles) else "Decks and bags": found,
        "Dice": list(_dice(cases.reach)),
        "Places": [_places(*table, description, cases) for table in tables],
        "Records": _records(cases),
    }


def _lines(symbol: Symbol, book: Book) -> Iterator[syntax.Node]:
    """Those of a declaration, and then of each `extend` of it."""
    assert symbol.node is not None
    yield from syntax.children(symbol.node)
    for node in book.extensions(symbol):
        yield from node.members


def _deck(deck: Deck, cards: list[Json], cases: Cases) -> Case:
    book, size = cases.book, sum(card["counters"] for card in cards)
    facts = f"a deck of {size} {'card' if size == 1 else 'cards'}, shuffled before the game. {_PLAYING}"
    columns = [column for column in deck.family.declared_attributes if column.is_column]
    heading = ["card", "copies", *(words.common(column.name) for column in columns)]
    rows = [
        [title(card), str(card["counters"]), *(shown(card["attributes"][one.name], one.type) for one in columns)]
        for card in cards
    ]
    if any(card["text"] for card in cards):
        heading.append("text")
        for row, card in zip(rows, cards, strict=True):
            row.append(words.quoted(card["text"] or ""))
    key = _key(deck.family.declared_attributes, book)
    for kind, (_, line) in deck.cards.items():
        if line.body and kind.details.get("counters") and (effects := cases.effects(line, deck.node)):
            key.append(Item("", effects, title_of(kind)))
    return _case(deck, book, facts, _table(heading, rows), key + _when_empty(deck, cases), "cards")


def _when_empty(pile: Pile, cases: Cases) -> list[Item]:
    rules = [line for line in _lines(pile, cases.book) if isinstance(line, syntax.WhenEmpty | syntax.Reshuffle)]
    lead = "if it is empty when one must be drawn"
    if rules and isinstance(rules[-1], syntax.WhenEmpty):
        inside = cases.effects(rules[-1], pile.node)
        return [Item(f"{lead}, first:" if inside else f"{lead}, nothing is drawn", inside)]
    return [Item(f"{lead}, first shuffle the discards to make a new deck")] if rules else []


def _dice(reach: Reach) -> Iterator[Case]:
    """Each die's faces under the numbers of an ordinary one, which can stand in for it."""
    for die in filter(reach.has_use_for, reach.book.model.box.dice):
        faces = [spaced(face.name.text) for face in die.node.faces]
        chart = _table(["side", *(str(side) for side in range(1, len(faces) + 1))], [["Shows", *faces]], "lookup")
        yield _case(die, reach.book, "a die with these faces", chart, _key(die.members, reach.book), "dice")


def _holding_rule(table: Places, book: Book) -> syntax.HeldBy | None:
    """The `held by` line that is in force. None if places go to the last side to enter them."""
    rules = [line for line in _lines(table, book) if isinstance(line, syntax.HeldBy)]
    return rules[-1] if table.rule is not None else None


def has_a_fixed_holder(table: Places, book: Book) -> bool:
    """Whether its `held by` names a player, or nobody."""
    rule = _holding_rule(table, book)
    return rule is not None and isinstance(book.symbol(rule.holder), Member)


def _places(table: Places, described: Json, description: Json, cases: Cases) -> Case:
    book = cases.book
    # A region of one space gives that space its name.
    regions = {one["spaces"][0]: one for one in description["regions"] if len(one["spaces"]) == 1}
    heading = ["place", *map(words.common, table.columns), *(["held at the start by"] * bool(table.first_holders))]
    rows = []
    for space, place in zip(table.titles, described["spaces"], strict=True):
        label, region = words.quoted(place["space"]).replace(".", " "), regions.get(place["space"])
        called = place["title"] or (region and (region["label"] or spaced(region["name"])))
        row = [f"{words.quoted(called)} ({label})" if called else label]
        row += (shown(place["values"][name], column.value.type) for name, column in table.columns.items())
        if table.first_holders:
            holder = first_holder(table, space)
            row.append(spaced(holder.name) if holder else "nobody")
        rows.append(row)
    columns = (line for line in _lines(table, book) if isinstance(line, syntax.Column) and line.label)
    key = [Item(worded(column.label, book), title=words.common(column.name.text)) for column in columns]
    piece = words.a(family_noun(table.taker) if table.taker else "piece")
    holding = f"each place is held by the last side to have {piece} enter it or be placed there"
    if rule := _holding_rule(table, book):
        named = book.symbol(rule.holder)
        if named is book.model.nobody and not table.columns:
            return _case(table, book, words.listed(row[0] for row in rows), "", [], "")  # It only names its spaces.
        if isinstance(named, Member):
            holding = f"each place is always held by {proper(named)}" * (named is not book.model.nobody)
        else:
            holding = ""
            key.append(cases.left_to_note(rule, table.node))
    return _case(table, book, holding, _table(heading, rows, "muster") if rows else "", key, "places" * bool(rows))


def _records(cases: Cases) -> list[Case]:
    """The designer's variables that stay between bounds, or last only for a while."""
    book, found = cases.book, []
    stores: list[Variable | Attribute] = [*book.model.variables]
    stores += (attribute for family in book.model.families for attribute in family.declared_attributes)
    for stored in stores:
        if isinstance(stored.node, syntax.Variable) and not book.settings.is_shipped(stored.span):
            lifetime = _lifetime(stored.node, book)
            facts = [_bounds(stored.node, Phrases(book)) if stored.bounds else "", lifetime]
            if any(facts) and (stored.bounds or stored.node not in cases.notes.on):
                of = f" (of each {family_noun(stored.family)})" if isinstance(stored, Attribute) else ""
                text = " ".join(words.sentence(fact) for fact in (book.filled(stored.label.text), *facts) if fact)
                found.append(Item(text, title=words.common(stored.name) + of, ruling=stored.label.ruling))
    return [Case(item) for item in found]


def _bounds(node: syntax.Variable, phrases: Phrases) -> str:
    # In `= 4 in 0..20`, the bounds are parsed as part of the starting value.
    bounds = node.bounds or (node.initial.right if isinstance(node.initial, syntax.Compare) else None)
    if isinstance(bounds, syntax.OpenRange):
        return f"it never goes {'below' if bounds.direction == 'more' else 'above'} {phrases.as_written(bounds.bound)}"
    assert isinstance(bounds, syntax.Range)
    return f"it never goes below {phrases.as_written(bounds.low)} or above {phrases.as_written(bounds.high)}"


def _lifetime(node: syntax.Variable, book: Book) -> str:
    if node.until is None:
        return ""
    change = "it is cleared" if node.initial is None and node.bounds is None else "it goes back to its starting value"
    if book.symbol(node.until) is None and node.until.text == "phase":
        return f"{change} at the end of the phase in which it was changed"
    return f"{change} at the end of each {spaced(node.until.text)}"
