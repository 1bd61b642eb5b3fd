"""Finds room in an area for one piece after another, without going through the whole area for each."""

import heapq
from collections.abc import Iterator, Mapping

from scnc.runtime.stored.values import Spaces, Values


class Vacancies:
    """The spaces of an area in a heap, by how many pieces were last seen there and then by place in the area.

    A count may be out of date only by being too low, so this is of no use once a piece has left one of the spaces.
    """

    def __init__(self, area: Spaces, occupants: Mapping[int, Values]) -> None:
        self.area, self.spaces = area, frozenset(area)
        self._heap = sorted((len(occupants.get(space, ())), place) for place, space in enumerate(area))
        self._offered: list[tuple[int, int]] = []

    def emptiest_first(self, occupants: Mapping[int, Values]) -> Iterator[int]:
        # Those that were offered before still come first, up to the one that was taken.
        for kept, (count, place) in enumerate(self._offered):
            space = self.area[place]
            if len(occupants.get(space, ())) != count:
                while len(self._offered) > kept:
                    heapq.heappush(self._heap, self._offered.pop())
                break
            yield space
        while self._heap:
            count, place = self._heap[0]
            space = self.area[place]
            now = len(occupants.get(space, ()))
            if now == count:
                self._offered.append(heapq.heappop(self._heap))
                yield space
            else:
                heapq.heapreplace(self._heap, (now, place))
