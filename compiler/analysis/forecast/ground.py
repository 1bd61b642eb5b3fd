"""Guesses about the map: as it is printed, together with all that rules could put on it or clear from it."""

from collections.abc import Iterator

from scnc.compiler.analysis.chart import Spaces
from scnc.compiler.analysis.forecast import guesses
from scnc.compiler.analysis.forecast.guesses import NOTHING, Guess, Listing
from scnc.compiler.analysis.forecast.world import MAP, World

ASPECTS = ("terrain", "elevation", "region", "layer")


class StepEnd(frozenset[int]):
    """Spaces at one end of a step whose hexside is known. Two such ends are never taken for one another."""

    other: "StepEnd"
    sides: Listing
    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other

    def __ne__(self, other: object) -> bool:
        return self is not other


def changes(world: World, *sorts: str) -> Iterator[tuple[bool, int, Spaces, Spaces]]:
    world.read |= world.bit(MAP)
    for (what, appears, feature), (here, there) in world.changes.items():
        if what in sorts:
            yield appears, feature, here, there


def change(world: World, what: str, appears: bool, feature: int, here: Spaces, there: Spaces) -> None:
    old = world.changes.get((what, appears, feature), (NOTHING, NOTHING))
    if (new := (old[0] | here, old[1] | there)) != old:
        world.changes[what, appears, feature] = new
        world.touch(MAP)


def having(world: World, aspect: str) -> dict[int, Spaces]:
    """The spaces that could ever have each terrain, mark, elevation, region or layer."""
    table = world.chart.having[aspect]
    for appears, feature, spaces, _ in changes(world, aspect.removesuffix("s")):
        if appears:
            table = table | {feature: table.get(feature, NOTHING) | spaces}
    return table


def aspect_of(world: World, aspect: str, spaces: Spaces) -> Guess:
    return frozenset(value for value, holders in having(world, aspect).items() if not holders.isdisjoint(spaces))


def marks(world: World, spaces: Spaces) -> Listing:
    cleared = {mark for appears, mark, where, _ in changes(world, "mark") if not appears and where & spaces}
    sure = frozenset(mark for mark, holders in world.chart.having["marks"].items() if spaces <= holders) - cleared
    return Listing(aspect_of(world, "marks", spaces), sure=sure)


def sides(world: World, here: Spaces, there: Spaces) -> Listing:
    if isinstance(here, StepEnd) and here.other is there:
        world.read |= world.bit(MAP)
        return here.sides
    printed = world.chart.board.sides
    if len(here) == len(there) == 1:
        return amended(world, printed.get((min(here), min(there)), ()), here, there)
    codes = {code for (start, end), found in printed.items() if start in here and end in there for code in found}
    return amended(world, tuple(codes), here, there)._replace(sure=NOTHING)


def amended(world: World, printed: tuple[int, ...], here: Spaces, there: Spaces) -> Listing:
    """The features of steps between these spaces, given those that are printed there."""
    possible, sure = set(printed), set(printed)
    for appears, feature, first, second in changes(world, "side", "link"):
        if any(not here.isdisjoint(a) and not there.isdisjoint(b) for a, b in ((first, second), (second, first))):
            codes = range(feature * 3, feature * 3 + 3)
            sure.difference_update(codes)
            possible.update(codes if appears else ())
    return Listing(frozenset(possible), sure=frozenset(sure))


def new_links(world: World) -> Iterator[tuple[Spaces, Spaces]]:
    for appears, _, first, second in changes(world, "link"):
        if appears:
            yield from ((first, second), (second, first))


def neighbours(world: World, space: int) -> Listing:
    printed = world.chart.board.neighbours[space]
    if not any(changes(world, "link")):
        return guesses.exactly(map(guesses.one, printed))
    return Listing(frozenset(printed).union(*(ends for starts, ends in new_links(world) if space in starts)))
