"""What one seat has seen since a cursor. Play does nothing for this: it is all worked out when a host asks.

A cursor is two digests, of the seat's events so far and of its view. So it says nothing that the seat does not know,
and means the same in a clone or a restored save.
"""

import hashlib
import json
from typing import cast

from scnc.runtime import changes, forms
from scnc.runtime.engine.state import State
from scnc.runtime.history import UNDO_DEPTH, Moment, as_events, seen_by

_VIEWS_KEPT = 8
_FIRST_MARK = "0"


class Feed:
    """One seat's log as a chain of marks, each a digest of all the events up to it, and its latest views."""

    def __init__(self, seat: int) -> None:
        self._seat = seat
        self._marks = {_FIRST_MARK: 0}  # In order, with the number of events that each stands for.
        self._taken_back: dict[str, str] = {}  # The mark before each that undo has removed.
        self._marked_up_to: Moment | None = None
        self._views: dict[str, str] = {}  # As JSON, which the host cannot alter. The most recently used is last.

    def news(self, past: Moment, state: State, view: forms.View, cursor: str | None) -> forms.News:
        self._catch_up(past, state)
        mark, _, view_digest = (cursor or "").partition("-")
        undone = 0
        while mark not in self._marks and mark in self._taken_back:
            mark, undone = self._taken_back[mark], undone + 1
        continues = mark in self._marks
        events = as_events(state, past.seen_since(self._seat, self._marks.get(mark, 0)))
        text = json.dumps(view)
        digest = _digest(text)
        if continues and view_digest == digest:
            changed = []
        elif continues and view_digest in self._views:
            changed = changes.between(json.loads(self._views[view_digest]), view)
        else:
            changed = [changes.whole(view)]
        self._remember(digest, text)
        return {
            "cursor": f"{self._last_mark}-{digest}",
            "continues": continues,
            "undone": undone if continues else 0,
            "events": [cast("forms.Event", event.to_json()) for event in events],
            "changes": changed,
        }

    @property
    def _last_mark(self) -> str:
        return next(reversed(self._marks))

    def _remember(self, digest: str, text: str) -> None:
        self._views.pop(digest, None)
        self._views[digest] = text
        if len(self._views) > _VIEWS_KEPT:
            del self._views[next(iter(self._views))]

    def _catch_up(self, past: Moment, state: State) -> None:
        standing = self._count_standing(past)
        events = as_events(state, past.seen_since(self._seat, standing))
        while len(self._marks) > standing + 1:
            mark, _ = self._marks.popitem()
            self._taken_back[mark] = self._last_mark
        for event in events:
            mark = _digest(json.dumps([self._last_mark, event.kind, event.text, event.data]))
            self._marks[mark] = len(self._marks)
        self._marked_up_to = past

    def _count_standing(self, past: Moment) -> int:
        """How many of the marked events have not been undone since."""
        if self._marked_up_to is None:
            return 0
        counts, count = {}, len(self._marks) - 1
        for _, moment in zip(range(UNDO_DEPTH + 1), self._marked_up_to.backwards(), strict=False):
            counts[moment] = count
            count -= len(seen_by(self._seat, moment.entries))
        return next((counts[moment] for moment in past.backwards() if moment in counts), 0)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]
