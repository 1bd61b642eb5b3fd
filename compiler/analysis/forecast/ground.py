"""The abstract map: the printed one, together with all that rules could put on it or clear from it."""

from collections.abc import Iterator

from scnc.compiler.analysis.chart import Aspect, Spaces
from scnc.compiler.analysis.forecast.domain import BOTTOM, AbstractList, exactly, one
from scnc.compiler.analysis.forecast.world import General, MapChange, World
from scnc.runtime.engine.board import ACROSS

_CODES_OF_A_FEATURE = 3  # A step meets a hexside level, from below or from above.
_CHANGED_BY = {Aspect.TERRAIN: "terrain", Aspect.MARKS: "mark"}


class StepEnd(frozenset[int]):
    """Spaces at one end of a step whose hexside is known. Two such ends are never taken for one another."""

    other: "StepEnd"
    sides: AbstractList
    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other

    def __ne__(self, other: object) -> bool:
        return self is not other


def changes(world: World, *what: str) -> Iterator[tuple[MapChange, Spaces, Spaces]]:
    world.note_read(General.MAP)
    for change, (here, there) in world.changes.items():
        if change.what in what:
            yield change, here, there


def add_change(world: World, change: MapChange, here: Spaces, there: Spaces) -> None:
    known_here, known_there = world.changes.get(change, (BOTTOM, BOTTOM))
    if not (here <= known_here and there <= known_there):
        world.changes[change] = known_here | here, known_there | there
        world.note_growth(General.MAP)


def having(world: World, aspect: Aspect) -> dict[int, Spaces]:
    """The spaces that could ever have each value of an aspect."""
    table = world.chart.having[aspect]
    for change, spaces, _ in changes(world, _CHANGED_BY.get(aspect, "")):
        if change.appears:
            table = table | {change.feature: table.get(change.feature, BOTTOM) | spaces}
    return table


def aspect_of(world: World, aspect: Aspect, spaces: Spaces) -> frozenset[int]:
    return frozenset(value for value, holders in having(world, aspect).items() if not holders.isdisjoint(spaces))


def marks(world: World, spaces: Spaces) -> AbstractList:
    cleared = {change.feature for change, where, _ in changes(world, "mark") if not change.appears and where & spaces}
    on_them_all = frozenset(mark for mark, holders in world.chart.having[Aspect.MARKS].items() if spaces <= holders)
    return AbstractList(aspect_of(world, Aspect.MARKS, spaces), sure=on_them_all - cleared)


def sides(world: World, here: Spaces, there: Spaces) -> AbstractList:
    if isinstance(here, StepEnd) and here.other is there:
        world.note_read(General.MAP)
        return here.sides
    printed = world.chart.board.sides
    if len(here) == len(there) == 1:
        return amended(world, printed.get((min(here), min(there)), ()), here, there)
    codes = {code for (start, end), found in printed.items() if start in here and end in there for code in found}
    return amended(world, tuple(codes), here, there)._replace(sure=BOTTOM)


def amended(world: World, printed: tuple[int, ...], here: Spaces, there: Spaces) -> AbstractList:
    """The features of steps between these spaces, given those that are printed there."""
    possible, sure = set(printed), set(printed)
    for change, first, second in changes(world, "side", "link"):
        forwards = not here.isdisjoint(first) and not there.isdisjoint(second)
        backwards = not here.isdisjoint(second) and not there.isdisjoint(first)
        if forwards or backwards:
            lowest = change.feature * _CODES_OF_A_FEATURE
            codes = range(lowest, lowest + _CODES_OF_A_FEATURE)
            # One that is put there again may slope another way, but it is still crossed.
            sure.difference_update(code for code in codes if not (change.appears and code == lowest + ACROSS))
            if change.appears:
                possible.update(codes)
    return AbstractList(frozenset(possible), sure=frozenset(sure))


def new_links(world: World) -> Iterator[tuple[Spaces, Spaces]]:
    for change, first, second in changes(world, "link"):
        if change.appears:
            yield first, second
            yield second, first


def neighbours(world: World, space: int) -> AbstractList:
    printed = world.chart.board.neighbours[space]
    if not any(changes(world, "link")):
        return exactly(map(one, printed))
    linked = [ends for starts, ends in new_links(world) if space in starts]
    return AbstractList(frozenset(printed).union(*linked))
