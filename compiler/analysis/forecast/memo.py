"""Answers that hold until a topic that they read has grown."""

from __future__ import annotations

from collections.abc import Hashable


class Memo:
    """An entry is an answer and the bits of the topics that it read. Few differ in those, so they go in groups."""

    def __init__(self) -> None:
        self.entries: dict[Hashable, tuple[object, int]] = {}
        self._readers: dict[int, list[Hashable]] = {}

    def keep(self, key: Hashable, answer: object, read: int) -> None:
        self.entries[key] = answer, read
        self._readers.setdefault(read, []).append(key)

    def forget(self, grown: int) -> int:
        """Drop what read any of these topics, and say how many groups that took a look at."""
        looked_at = len(self._readers)
        for read in [read for read in self._readers if read & grown]:
            for key in self._readers.pop(read):
                self.entries.pop(key, None)
        return looked_at

    def copy(self) -> Memo:
        twin = Memo()
        twin.entries = self.entries.copy()
        twin._readers = {read: keys.copy() for read, keys in self._readers.items()}
        return twin
