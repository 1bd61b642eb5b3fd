"""An index of a table's rows, so that to look one up does not cost a walk through them all."""

from collections import defaultdict
from collections.abc import Sequence, Set

from scnc.compiler.model import Row

_WIDEST_RANGE = 1000  # A wider one is not spelt out.


def values_named(row: Row, key: int) -> set[int] | None:
    """What a row matches of one key, or None if that is too much to list."""
    pattern = row.keys[key]
    if pattern is None:
        return None
    values: set[int] = set()
    for low, high in pattern:
        if low is None or high is None or high - low > _WIDEST_RANGE:
            return None
        values.update(range(low, high + 1))
    return values


class RowIndex:
    """Rows are given by their places in the table."""

    def __init__(self, rows: Sequence[Row], key: int) -> None:
        self.key = key
        self._count = len(rows)
        self._naming: defaultdict[int, list[int]] = defaultdict(list)
        self._broad: list[int] = []
        for place, row in enumerate(rows):
            values = values_named(row, key)
            if values is None:
                self._broad.append(place)
                continue
            for value in values:
                self._naming[value].append(place)

    @classmethod
    def best(cls, rows: Sequence[Row]) -> "RowIndex":
        """By the key that tells most rows apart. There must be a row."""
        keys = range(len(rows[0].keys))
        return cls(rows, max(keys, key=lambda key: len({row.keys[key] for row in rows})))

    def candidates(self, values: Set[object] | None) -> Sequence[int]:
        """In order, every row that may match one of these values of the key. None stands for any."""
        if values is None:
            return range(self._count)
        named = (self._naming[value] for value in self._naming.keys() & values)
        return sorted(set(self._broad).union(*named))
