"""Markers, for what the table must remember: tracks, holders, changes to the map, and the state of pieces."""

import textwrap
from collections.abc import Iterator, Sequence

from scnc.compiler.tools import types
from scnc.compiler.tools.model import Attribute
from scnc.frontends.drawing import svg
from scnc.frontends.printing.kit.mix import EDGES, MOST_ALIKE, family_of, is_on_blocks
from scnc.frontends.printing.kit.punchboard import Face, Token
from scnc.frontends.printing.kit.stock import Stock
from scnc.frontends.printing.rulebook import box, words

_TINTS = ("#fbf3d5", "#dfe9f3", "#e3efd6", "#efe0ee", "#e6e2d8")
_AMOUNT, _ALARM = "#ffffff", "#b3170f"
_PASSING, _LASTING, _CONTROL, _CHANGES = 12, 24, 6, 8  # The most markers of one sort.
_AMOUNTS = (((1, 2), 12), ((3, 4), 8), ((5, 10), 4))  # Two sides of a marker, and the most of it.
_LETTERS = 9

_Set = tuple[Sequence[Face], int]  # Faces of which a place needs just one at a time, and how many of each.


def markers(stock: Stock, is_two_sided: bool) -> list[Token]:
    found: list[Token] = []
    for faces, count in (*_tracks(stock), *_owners(stock), *_alterations(stock), *_states(stock), *_losses(stock)):
        tokens = [Token(*faces)] if is_two_sided and len(faces) == 2 else list(map(Token, faces))
        found += (token for token in tokens for _ in range(min(count, MOST_ALIKE)))
    return found


def has_marker(attribute: Attribute) -> bool:
    is_amount = attribute.type == types.NUMBER and attribute.name in attribute.family.show
    return not attribute.secret and (attribute.type == types.FLAG or is_amount)


def changing(stock: Stock) -> Iterator[tuple[Attribute, int]]:
    """Each `var` of a piece that a rule reads and that can change, and on how many counters."""
    for family in stock.model.families:
        for attribute in family.declared_attributes:
            count = stock.mix.among(stock.mix.count.marked.get(attribute, set()))
            if count and not attribute.is_column and stock.text.reach.has_use_for(attribute):
                yield attribute, count


def _worded(colour: str, said: str, above: str = "") -> Face:
    """`above` is markup that takes the upper half."""
    lines, last = textwrap.wrap(said, _LETTERS, break_long_words=False), 1 if above else 2
    if len(lines) > last:  # The last line is squeezed, since its words may be all that tells two markers apart.
        lines[last:] = [" ".join(lines[last:])]
    middle, pitch = (12, 7.4) if above else (3, 9.5)
    drawn = (
        svg.text(line, (0, middle + pitch * (row - (len(lines) - 1) / 2)), pitch - 0.6, 34, font_weight=700)
        for row, line in enumerate(lines)
    )
    return Face(colour, svg.tag("g", above, *drawn, text_anchor="middle", fill=svg.ink_on(colour)))


def _of_player(stock: Stock, player: str, said: str) -> Face:
    livery = stock.drawing.counters.liveries[player]
    emblem = svg.at((0, -11), svg.tag("path", d=livery.emblem), scale=1.3)
    return _worded(livery.colour, said, emblem + svg.text(svg.spaced(player), (0, 1), 7, 34))


def _amounts(said: str, most: int) -> Iterator[_Set]:
    for pair, count in _AMOUNTS:
        figures = (svg.text(str(amount), (0, 1.5), 21, font_weight=700, fill=_ALARM) for amount in pair)
        yield [_worded(_AMOUNT, said, figure) for figure in figures], min(count, most)


def _tracks(stock: Stock) -> Iterator[_Set]:
    for track in stock.model.box.tracks.values():
        name = stock.book.filled(track.label.text)
        name = name if 0 < len(name) <= 2 * _LETTERS else words.capital(words.common(track.name))
        if track.position.parameters:
            yield from (([_of_player(stock, player.name, name)], 1) for player in stock.model.players)
        else:
            yield [_worded(svg.INK, name)], 1


def _owners(stock: Stock) -> Iterator[_Set]:
    players, mix = [player.name for player in stock.model.players], stock.mix
    contested = (places for places in stock.model.box.places if not box.has_a_fixed_holder(places, stock.book))
    held = {space for places in contested for space in places.titles}
    yield [_of_player(stock, player, "holds") for player in players], len(held)
    # A block that changes sides has a label in each colour.
    taken = {
        lot for lot in mix.count.masters if not is_on_blocks(family_of(lot.kind)) and not family_of(lot.kind).is_deck
    }
    pooled = sum(one.count for one in mix.supplies if one.is_shared and not one.reverse)
    yield [_of_player(stock, player, "controls") for player in players], min(_CONTROL, mix.among(taken) + pooled)


def _alterations(stock: Stock) -> Iterator[_Set]:
    changes = stock.mix.count.alterations
    for (feature, appears), places in changes.items():
        name = svg.spaced(feature.name)
        if appears:
            yield [_worded(stock.drawing.looks[feature.name].colour, name)], min(places, _CHANGES)
        elif (feature, True) not in changes:
            yield [_worded(_AMOUNT, f"No {name}")], min(places, _CHANGES)


def _states(stock: Stock) -> Iterator[_Set]:
    passing = {one.stored for one in stock.model.usage.lasting}
    for place, (attribute, count) in enumerate(one for one in changing(stock) if has_marker(one[0])):
        name = words.common(attribute.name)
        if attribute.type == types.FLAG:
            face = _worded(_TINTS[place % len(_TINTS)], words.capital(name))
            yield [face], min(count, _PASSING if attribute in passing else _LASTING)
        else:
            yield from _amounts(words.capital(name), count)


def _losses(stock: Stock) -> Iterator[_Set]:
    """For pieces with more steps than a counter or a block can show."""
    for family in stock.model.families:
        supplies = (one for one in stock.mix.supplies if family_of(one.kind) is family)
        if count := sum(one.count for one in supplies if one.kind.details.get("steps", 1) > EDGES):
            yield from _amounts(words.capital(f"{words.plural(family.step_word)} lost"), count)
