"""The game on the table. Every change goes through here, on the event loop, and is saved before anyone hears of it."""

import asyncio
import secrets
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Literal

import attrs

from scnc.frontends.playing.sitting.names import Refusal
from scnc.frontends.playing.sitting.seats import OFFICIALS, bot_for
from scnc.frontends.playing.sitting.skips import Skips
from scnc.frontends.playing.stored import PICTURES_FOLDER
from scnc.frontends.playing.web.keeping import Keeper
from scnc.frontends.playing.web.logs import SeatLog
from scnc.frontends.playing.web.rulebook import Rulebook
from scnc.frontends.playing.web.scene import Scene, digest
from scnc.frontends.playing.web.timeline import Timeline
from scnc.runtime import Game, IllegalAction, Program, RuleError
from scnc.runtime.records import Json


class Stale(Exception):
    """A request was made about a position that has passed."""


@attrs.frozen
class Trouble:
    """A banner above the map. An error stays until it is mended, and a warning until the host dismisses it."""

    title: str
    details: str = ""
    severity: Literal["error", "warning"] = "error"
    guests_see: Literal["all", "title", "nothing"] = "title"  # The details can name a seat's secrets.


@attrs.frozen
class FollowedFile:
    """The designer's file, and its last good rules if it has had any."""

    name: str
    program: Program | None


class Sight:
    """What one seat knows at one moment."""

    def __init__(self, game: Game, seat: str | None) -> None:
        self.view: Json = dict(game.view(seat))
        decision = game.decision(seat) if seat else None
        self.decision = decision.to_json() if decision else None


class BrowserTable:
    """With `on_end`, the result counts: it is called when the game ends, and returns what to tell the players."""

    def __init__(self, saves: Keeper, on_end: Callable[[], str] | None = None) -> None:
        self.saves, self.seating, self.on_end = saves, saves.seating, on_end
        self.notice: Json | None = None
        # What is wrong just now, by topic, such as a broken file or a full disk.
        self.troubles: dict[str, Trouble] = {}
        self.followed: FollowedFile | None = None
        self.rulebook: Rulebook | None = None
        self.new_game: Callable[[], Game] | None = None  # Without it, a new game is like the one before.
        self.closing = False
        self._changed = asyncio.Event()
        self._lay(saves.game)

    def _lay(self, game: Game) -> None:
        self.game = self.saves.game = game
        self.scene = Scene(game)
        self.troubles.pop("pictures", None)
        if missing := self.scene.drawing.pictures.missing:
            details = f"{', '.join(missing)}\nA save's pictures are kept beside it, in the folder {PICTURES_FOLDER}."
            title = "The game is drawn without some pictures, which are missing or damaged"
            self.troubles["pictures"] = Trouble(title, details, "warning", guests_see="nothing")
        seats = (*game.players, *OFFICIALS)
        self.bots = {seat: bot_for(game, seat, name) for seat, name in self.seating.bots.items() if seat in seats}
        self._sitting = secrets.token_hex(8)
        self._submissions: Counter[str | None] = Counter()
        self.skips = Skips()
        self._sights: dict[str | None, Sight] = {}
        self._logs: dict[str | None, SeatLog] = {}
        self.timeline: Timeline | None = None
        if game.seed is not None:
            with suppress(RuleError):  # A save whose set-up fails can still be played on.
                self.timeline = Timeline(game)
        for holder in self.seating.holders(game.players):
            self.seating.key(holder)

    def sight(self, seat: str | None) -> Sight:
        if seat not in self._sights:
            self._sights[seat] = Sight(self.game, seat)
        return self._sights[seat]

    def log(self, seat: str | None) -> SeatLog:
        if seat not in self._logs:
            self._logs[seat] = SeatLog(self.game, seat)
        return self._logs[seat]

    def stamp(self, seat: str | None) -> str:
        """Names the position as this seat knows it, so another's sealed order neither shows in it nor spoils it."""
        sight = self.sight(seat)
        return digest(self._sitting, self._submissions[seat], len(self.log(seat)), sight.view, sight.decision)

    def _check(self, seat: str, stamp: str) -> None:
        if stamp != self.stamp(seat):
            raise Stale

    def act(self, seat: str, stamp: str, action: str) -> None:
        self._check(seat, stamp)
        before = self.game.clone()
        self.game.apply(seat, action)
        if self.timeline:
            self.timeline.played(seat, action)
        self._played(seat)
        if self.game.over and self.on_end:
            self.notice = {"id": f"{self._sitting} over", "text": self.on_end()}
        # Last, since it runs rules again, and a fault there must not leave the game unsaved.
        people = [player for player in self.game.players if player not in self.bots]
        self.skips.played(before, self.game, seat, action, people)

    def _has_counted(self) -> bool:
        return self.game.over and self.on_end is not None

    def can_undo(self, seat: str) -> bool:
        return self.game.can_undo(seat) and not self._has_counted()

    def undo(self, seat: str, stamp: str) -> None:
        self._check(seat, stamp)
        if self._has_counted():
            raise Stale
        self.game.undo(seat)
        self.skips.clear()
        if self.timeline:
            self.timeline.undone()
        self._played(seat)

    def _played(self, seat: str) -> None:
        self._submissions[seat] += 1
        self._sights.clear()
        self._keep()
        for log in self._logs.values():
            log.update()

    async def prepare_replay(self) -> None:
        """Keeps the timeline up with the game, an action at a time so that requests get in between."""
        while True:
            with suppress(IllegalAction, RuleError):  # Whoever slides that far is told.
                while self.timeline and self.timeline.advance():
                    await asyncio.sleep(0)
            await self.change()

    def replace(self, game: Game, notice: str) -> None:
        """Put another game on the table. Raises Refusal, changing nothing, if the old one cannot be kept."""
        old = self.game
        goes_on = game.history[: len(old.history)] == old.history and game.seed == old.seed
        if old.history and not (goes_on and same_rules(game.program, old.program)):
            notice += f" {self.set_aside()}"
        self.take(game, notice.strip())

    def set_aside(self) -> str:
        """Keep a copy of the game, and give words that say where. Raises Refusal."""
        place = self.saves.set_aside()
        return f"The game as it was is kept {place}." if place else ""

    def take(self, game: Game, notice: str) -> None:
        """Put another game on the table, and keep no copy of the old one."""
        self._lay(game)
        for topic in ("bot", "reload"):
            self.troubles.pop(topic, None)
        self.notice = {"id": self._sitting, "text": notice}
        self._keep()

    def seat_bot(self, seat: str, name: str | None) -> None:
        if name is None:
            self.bots.pop(seat, None)
            self.seating.bots.pop(seat, None)
            self.seating.key(seat)
        else:
            self.bots[seat], self.seating.bots[seat] = bot_for(self.game, seat, name), name
        self.troubles.pop("bot", None)
        self._keep()

    def report(self, topic: str, trouble: Trouble | None) -> None:
        """Show that something is wrong or, given None, that it has been mended."""
        self.troubles.pop(topic, None)
        if trouble:
            self.troubles[topic] = trouble
        self.wake()

    def dismiss(self, topic: str) -> None:
        if topic in self.troubles and self.troubles[topic].severity == "warning":
            self.report(topic, None)

    def _keep(self) -> None:
        try:
            self.saves.keep()
        except Refusal as refusal:
            advice = "Play can go on, and Save downloads the game."
            self.report("save", Trouble("The game's file is not being saved", f"{refusal}. {advice}"))
        else:
            self.report("save", None)

    def wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    async def change(self) -> None:
        await self._changed.wait()


def same_rules(one: Program, other: Program) -> bool:
    return one.dumps(pictures=False) == other.dumps(pictures=False) and one.pictures.keys() == other.pictures.keys()
