"""The rows of a Program for decks, bags, dice, places and tracks."""

from scnc.compiler.check.constants import plain
from scnc.compiler.check.dice import spelt
from scnc.compiler.model import Deck, Die, Model, Pile, Places, Track
from scnc.runtime.stored import tables
from scnc.runtime.stored.values import frozen


def pile(model: Model, pile: Pile) -> tables.Pile:
    number = model.variables.index
    return tables.Pile(
        name=pile.name,
        label=pile.label.text,
        family=pile.family.index,
        contents=number(pile.contents),
        discards=number(pile.discards) if isinstance(pile, Deck) else None,
        on_table=number(pile.on_table) if isinstance(pile, Deck) else None,
        stock=_stock(model, pile),
    )


def _stock(model: Model, pile: Pile) -> tuple[tables.Stock, ...]:
    if isinstance(pile, Deck) or not pile.family.secret:
        return ()
    from scnc.compiler.secrecy.stock import stock_of  # Not at the top, since most games have no secrets.

    lots = stock_of(model, pile.family).items()
    return tuple(tables.Stock(kind.index, owner.index, copies) for (kind, owner), copies in lots)


def die(die: Die) -> tables.Die:
    return tables.Die(name=die.name, label=die.label.text, faces=tuple(map(spelt, die.faces)))


def places(model: Model, places: Places) -> tables.Places:
    assert model.box.holder is not None
    columns = []
    for name, column in places.columns.items():
        values = (frozen(plain(column.cells.get(space, column.default))) for space in places.titles)
        columns.append(tables.PlaceColumn(name, column.value.type.stored(), tuple(values)))
    return tables.Places(
        name=places.name,
        label=places.label.text,
        spaces=tuple(places.titles),
        titles=tuple(places.titles.values()),
        columns=tuple(columns),
        holder=model.values.index(model.box.holder),
    )


def track(model: Model, track: Track) -> tables.Track:
    position, low, high = map(model.values.index, (track.position, track.low, track.high))
    stops = tuple(map(tables.Stop._make, track.stops))
    return tables.Track(name=track.name, label=track.label.text, position=position, low=low, high=high, stops=stops)
