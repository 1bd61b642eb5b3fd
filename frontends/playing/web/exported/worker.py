"""The table inside a Worker. static/runner.js calls the functions at the end."""

import asyncio
import json

import attrs

from scnc.frontends.browser.bridge import tell
from scnc.frontends.playing.sitting.seating import HOST
from scnc.frontends.playing.web.exported.keeper import PageKeeper, restored
from scnc.frontends.playing.web.exported.opening import Opening
from scnc.frontends.playing.web.exported.thinker import Thinking
from scnc.frontends.playing.web.rulebook import Rulebook
from scnc.frontends.playing.web.service import Answer, TableService
from scnc.frontends.playing.web.table import BrowserTable, Trouble, same_rules
from scnc.runtime import FormatError, Game, Program
from scnc.runtime.guidance import has_secrets
from scnc.runtime.stored.files import encoded

_WELCOME = Trouble(
    "This file holds every secret of the game",
    "The table hides them, but anyone who looks inside the page or a save can find them. Seats lets a bot play.",
    "warning",
)
_OTHER_RULES = Trouble(
    "This game was begun with other rules than the page now has",
    "It goes on with its own. New game takes the page's, and keeps this one under Load.",
    "warning",
)


@attrs.frozen
class Kept:
    """A game that the browser has stored."""

    sitting: str
    save: str
    bots: dict[str, str]
    pictures: str | None  # A Program that has them.

    def game(self, program: Program) -> Game:
        """Raises FormatError."""
        return restored(encoded(self.save), program, *([Program.loads(self.pictures)] if self.pictures else []))


class Page:
    def __init__(self, opening: Opening, kept: Kept | None) -> None:
        """Raises FormatError if the kept game cannot be opened."""
        self.opening = opening
        game = kept.game(opening.program) if kept else opening.game()
        self.keeper = PageKeeper(game, opening.name, opening.program, tell)
        self.keeper.seating.bots = dict(kept.bots if kept else opening.bots)
        self.table = BrowserTable(self.keeper)
        self.table.new_game = attrs.evolve(opening, seed=None).game
        self.table.rulebook = Rulebook(opening.program, lambda: opening.rules)
        self.service = TableService(self.table, Thinking(self.keeper.seating).think)
        self._answering: dict[int, asyncio.Task[Answer]] = {}
        if kept:
            self.keeper.sitting = kept.sitting
            self._compare_rules()
        elif has_secrets(game):
            self.table.report("welcome", _WELCOME)
        self.keeper.keep()
        self._running = asyncio.ensure_future(self._run())

    async def _run(self) -> None:
        try:
            await self.service.run()
        except* Exception as faults:
            self.table.report("fault", Trouble("The bots have stopped. Reload the page", repr(faults.exceptions[0])))

    def _compare_rules(self) -> None:
        if not same_rules(self.table.game.program, self.opening.program):
            self.table.report("reload", _OTHER_RULES)

    def resume(self, kept: Kept, notice: str) -> None:
        """Raises FormatError, and changes nothing."""
        game = kept.game(self.opening.program)
        self.keeper.sitting, self.keeper.seating.bots = kept.sitting, dict(kept.bots)
        self.table.take(game, notice)
        self._compare_rules()

    async def answer(self, ticket: int, call: str, body: bytes) -> Answer | None:
        """None if it is given up."""
        game = self.table.game
        task = asyncio.ensure_future(self.service.answer(call, self.keeper.seating.key(HOST), body))
        self._answering[ticket] = task
        await asyncio.wait([task])
        del self._answering[ticket]
        if call.startswith("load") and self.table.game is not game:
            self._compare_rules()
        return None if task.cancelled() else task.result()

    def give_up(self, ticket: int) -> None:
        if ticket in self._answering:
            self._answering[ticket].cancel()


_page: Page


def start(opening: bytes, kept: str | None) -> str | None:
    """Says why the kept game cannot be opened, if so."""
    global _page
    try:
        _page = Page(Opening.loads(opening), Kept(**json.loads(kept)) if kept else None)
    except FormatError as error:
        return str(error)
    return None


def resume(kept: str, notice: str) -> str | None:
    """Says why the kept game cannot be opened, if so."""
    try:
        _page.resume(Kept(**json.loads(kept)), notice)
    except FormatError as error:
        return str(error)
    return None


async def answer(ticket: int, call: str, body: bytes) -> tuple[int, bytes] | None:
    found = await _page.answer(ticket, call, body)
    return found and (found.status, encoded(found.text))


def give_up(ticket: int) -> None:
    _page.give_up(ticket)


def warn(topic: str, title: str | None, details: str) -> None:
    """With no title, it takes the warning away."""
    _page.table.report(topic, Trouble(title, details, "warning") if title else None)


def pictures(album: str) -> str:
    return _page.keeper.albums[album].dumps()
