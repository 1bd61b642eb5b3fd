"""A seat's log, kept up as the game goes, so that an action costs no more in a long game than in a short one."""

from scnc.frontends.playing.sitting.log import heading, log_lines
from scnc.frontends.playing.web.scene import digest
from scnc.runtime import Event, Game, guidance
from scnc.runtime.records import Json


class SeatLog:
    """A *mark* names a log by its length and a hash chain of its lines. A page sends its own to get only the rest."""

    def __init__(self, game: Game, seat: str | None) -> None:
        self._game, self._seat = game, seat
        self._events: list[Event] = []
        self._lines: list[str] = []
        self._phases: list[int] = []  # Where each began.
        self._marks = ["0"]  # That of each length of the log.
        self._lengths = {"0": 0}
        self._undone: dict[str, str] = {}  # For a mark that has left the log, the one before it.
        self.update()

    def __len__(self) -> int:
        return len(self._events)

    def update(self) -> None:
        """Call this after each action and each undo."""
        events = self._events
        while events and not self._game.events(self._seat, since=len(events) - 1):
            events.pop()
        # An event's line rests on the events on either side of it, so the last that stays is worded again.
        first = max(0, len(events) - 1)
        kept, deciding = len(events), guidance.seen_to_decide(self._game)
        events += self._game.events(self._seat, since=kept)
        while self._phases and self._phases[-1] >= kept:
            self._phases.pop()
        if self._phases and heading(events, self._phases[-1], deciding) != self._lines[self._phases[-1]]:
            first = self._phases[-1]  # It has turned out to be another player's.
        self._phases += (place for place in range(kept, len(events)) if events[place].kind == "phase")
        context = max(0, first - 1)
        self._cut_to(first)
        for line in log_lines(events[context:], deciding)[first - context :]:
            self._append(line)

    def since(self, mark: str) -> Json:
        """What a page that holds the marked log lacks. It keeps its first `from` events."""
        while mark in self._undone:
            mark = self._undone[mark]
        held = self._lengths.get(mark, 0)
        news = zip(self._events[held:], self._lines[held:], strict=True)
        return {
            "from": held,
            "events": [event.to_json() | {"line": line} for event, line in news],
            "mark": self._marks[-1],
        }

    def _cut_to(self, length: int) -> None:
        while len(self._lines) > length:
            self._lines.pop()
            mark = self._marks.pop()
            del self._lengths[mark]
            self._undone[mark] = self._marks[-1]

    def _append(self, line: str) -> None:
        self._lines.append(line)
        mark = f"{len(self._lines)}-{digest(self._marks[-1], line)}"
        self._marks.append(mark)
        self._lengths[mark] = len(self._lines)
        self._undone.pop(mark, None)
