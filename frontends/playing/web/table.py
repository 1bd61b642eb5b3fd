"""The game on the table. Every change goes through here, on the event loop, and is saved before anyone hears of it."""

import asyncio
import secrets
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from scnc.frontends.playing.sitting.log import log_lines
from scnc.frontends.playing.sitting.saving import unused_name
from scnc.frontends.playing.sitting.seats import OFFICIALS, bot_for
from scnc.frontends.playing.web.scene import Scene, digest
from scnc.frontends.playing.web.seating import Seating
from scnc.frontends.playing.web.timeline import Timeline
from scnc.runtime import Game
from scnc.runtime.records import Json
from scnc.runtime.stored.files import write_atomically


class Stale(Exception):
    """A request was made about a position that has passed."""


class Sight:
    """What one seat knows at one moment."""

    def __init__(self, game: Game, seat: str | None) -> None:
        self.view = game.view(seat)
        events = game.events(seat)
        self.events = [event.to_json() | {"line": line} for event, line in zip(events, log_lines(events), strict=True)]
        decision = game.decision(seat) if seat else None
        self.decision = decision.to_json() if decision else None


class BrowserTable:
    """With `on_end`, the result counts: it is called when the game ends, and returns what to tell the players."""

    def __init__(self, game: Game, save: Path, seating: Seating, on_end: Callable[[], str] | None = None) -> None:
        self.save, self.seating, self.on_end = save, seating, on_end
        self.notice: Json | None = None
        # What is wrong just now, by topic, such as a broken file or a full disk.
        self.troubles: dict[str, Json] = {}
        self.closing = False
        self._changed = asyncio.Event()
        self._lay(game)

    def _lay(self, game: Game) -> None:
        self.game, self.scene = game, Scene(game)
        seats = (*game.players, *OFFICIALS)
        self.bots = {seat: bot_for(game, seat, name) for seat, name in self.seating.bots.items() if seat in seats}
        self._sitting = secrets.token_hex(8)
        self._submissions: Counter[str | None] = Counter()
        self._sights: dict[str | None, Sight] = {}
        self._timeline: Timeline | None = None
        for holder in self.seating.holders(game.players):
            self.seating.key(holder)

    def sight(self, seat: str | None) -> Sight:
        if seat not in self._sights:
            self._sights[seat] = Sight(self.game, seat)
        return self._sights[seat]

    def stamp(self, seat: str | None) -> str:
        """Names the position as this seat knows it, so another's sealed order neither shows in it nor spoils it."""
        sight = self.sight(seat)
        return digest(self._sitting, self._submissions[seat], len(sight.events), sight.view, sight.decision)

    def _check(self, seat: str, stamp: str) -> None:
        if stamp != self.stamp(seat):
            raise Stale

    def act(self, seat: str, stamp: str, action: str) -> None:
        self._check(seat, stamp)
        self.game.apply(seat, action)
        self._played(seat)
        if self.game.over and self.on_end:
            self.notice = {"id": f"{self._sitting} over", "text": self.on_end()}

    def _has_counted(self) -> bool:
        return self.game.over and self.on_end is not None

    def can_undo(self, seat: str) -> bool:
        return self.game.can_undo(seat) and not self._has_counted()

    def undo(self, seat: str, stamp: str) -> None:
        self._check(seat, stamp)
        if self._has_counted():
            raise Stale
        self.game.undo(seat)
        self._played(seat)

    def _played(self, seat: str) -> None:
        self._submissions[seat] += 1
        self._sights.clear()
        self._keep()

    def earlier(self, seat: str | None, events: int) -> Game:
        self._timeline = self._timeline or Timeline(self.game)
        return self._timeline.seen(self.game, seat, events)

    def replace(self, game: Game, notice: str) -> None:
        """Put another game on the table. Raises OSError, changing nothing, if the old one cannot be kept."""
        past = self.game.history
        if past and (game.history[: len(past)] != past or game.seed != self.game.seed):
            copy = unused_name(self.save, self.save.parent)
            write_atomically(copy, self.game.save())
            notice += f" The game as it was is kept in {copy.name}."
        self._lay(game)
        self.troubles.pop("bot", None)
        self.notice = {"id": self._sitting, "text": notice}
        self._keep(seating=True)

    def seat_bot(self, seat: str, name: str | None) -> None:
        if name is None:
            self.bots.pop(seat, None)
            self.seating.bots.pop(seat, None)
            self.seating.key(seat)
        else:
            self.bots[seat], self.seating.bots[seat] = bot_for(self.game, seat, name), name
        self.troubles.pop("bot", None)
        self._keep(seating=True)

    def trouble(self, topic: str, title: str | None, details: str = "") -> None:
        """Show everyone that something is wrong or, given no title, that it no longer is."""
        self.troubles.pop(topic, None)
        if title:
            self.troubles[topic] = {"title": title, "details": details}
        self.wake()

    def store(self, seating: bool = True) -> None:
        write_atomically(self.save, self.game.save())
        if seating:
            self.seating.store(self.save)

    def _keep(self, seating: bool = False) -> None:
        try:
            self.store(seating or "save" in self.troubles)
        except OSError as error:
            advice = "Play can go on, and the host can download the game with Save."
            self.trouble("save", "The game is not being saved", f"{self.save.name}: {error.strerror}. {advice}")
        else:
            self.trouble("save", None)

    def wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    async def change(self) -> None:
        await self._changed.wait()
