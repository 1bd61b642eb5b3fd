"""Decides, for a sample, what each face-down piece is that its seat does not know.

What the rules surely make is dealt out first, so that a named unit is there once and a bag holds what was put in it.
Any other piece is a counter drawn from the rest of the mix.
"""

import bisect
import itertools
from collections import Counter
from collections.abc import Sequence
from typing import TypeVar, cast

from scnc.runtime.engine import dice, secrecy
from scnc.runtime.engine.state import State
from scnc.runtime.stored.tables import Stock, Tables
from scnc.runtime.stored.values import FIELD_TYPES, KIND, OWNER, STATUS, Piece

T = TypeVar("T")


def redraw_kinds(state: State, seat: int, pieces: Sequence[int]) -> None:
    rules = state.rules
    unknown = [piece for piece in pieces if secrecy.is_unknown(state, seat, piece)]
    if not unknown:
        return
    counted = dict.fromkeys(piece for piece in unknown if (~STATUS, piece) not in state.revealed)
    used = state.used = Counter(state.used)
    used.subtract(state.pieces[piece][KIND] for piece in counted)
    _mix_owners(state, set(unknown))
    known = [state.pieces[piece] for piece in set(pieces).difference(unknown)]
    dealt = _deal_stock(state, list(counted), known)
    kinds_of: dict[int, list[int]] = {}
    for kind, family in enumerate(rules.family_of):
        kinds_of.setdefault(family, []).append(kind)
    for piece in unknown:
        fields = state.pieces[piece]
        family = rules.family_of[fields[KIND]]
        if piece not in dealt:
            dealt[piece] = _from_the_mix(state, kinds_of[family], fields[OWNER])
            used[dealt[piece]] += piece in counted
        kept = fields[KIND + 1 : len(FIELD_TYPES)]
        state.pieces[piece] = cast("Piece", (dealt[piece], *kept, *rules.initial_attributes[family]))
    state.used = {kind: count for kind, count in used.items() if count}


def _mix_owners(state: State, unknown: set[int]) -> None:
    """A bag may hold the pieces of several players, and whose comes out next is a secret too."""
    for pile in state.rules.tables.piles:
        inside = [piece for piece in cast("tuple[int, ...]", state.value_of(pile.contents)) if piece in unknown]
        owners = sorted(state.pieces[piece][OWNER] for piece in inside)
        if len(set(owners)) > 1:
            for piece, owner in zip(inside, _shuffled(state, owners), strict=True):
                state.set_field(piece, OWNER, owner)


def _shuffled(state: State, items: Sequence[T]) -> list[T]:
    state.dice, mixed = dice.shuffle(state.dice, items)
    return list(mixed)


def _stock(tables: Tables) -> list[Stock]:
    named = [Stock(kind, entry.side, 1) for kind, entry in enumerate(tables.kinds) if entry.side is not None]
    by_family = {pile.family: pile.stock for pile in tables.piles}  # The bags of one family all list the same.
    return named + [lot for stock in by_family.values() for lot in stock]


def _deal_stock(state: State, unknown: list[int], known: list[Piece]) -> dict[int, int]:
    """A kind for as many of the pieces as the stock will cover. They are counted as used."""
    rules, stock = state.rules, _stock(state.rules.tables)
    if not stock:
        return {}
    seen, made = Counter((fields[KIND], fields[OWNER]) for fields in known), Counter[int]()
    missing: list[tuple[int, int]] = []
    for kind, owner, count in stock:
        made[kind] += count
        missing += [(kind, owner)] * min(count - seen[kind, owner], len(unknown))
    # A piece that was made for nobody may be anyone's by now, so it takes a place that the others leave.
    missing = sorted(_shuffled(state, missing), key=lambda lot: lot[1] == rules.nobody)
    blanks = {piece: state.pieces[piece] for piece in _shuffled(state, unknown)}
    dealt = {}
    for kind, owner in missing:
        if state.used[kind] >= made[kind] or state.supply(kind) <= 0:
            continue
        for piece, fields in blanks.items():
            if rules.family_of[fields[KIND]] == rules.family_of[kind] and owner in (fields[OWNER], rules.nobody):
                dealt[piece] = kind
                state.used[kind] += 1
                del blanks[piece]
                break
    return dealt


def _from_the_mix(state: State, kinds: list[int], owner: int) -> int:
    """Each counter that is left is as likely as any other. Where some kind has no end of them, each kind is."""
    entries = state.rules.tables.kinds
    left = [kind for kind in kinds if state.supply(kind) > 0] or kinds
    left = [kind for kind in left if entries[kind].side in (None, owner)] or left
    is_limited = all(entries[kind].counters is not None for kind in left)
    weights = [max(1, state.supply(kind)) if is_limited else 1 for kind in left]
    state.dice, face = dice.roll_die(state.dice, sum(weights))
    return left[bisect.bisect_left(list(itertools.accumulate(weights)), face)]
