"""What the page can ask for, which is no public interface. Each call takes a JSON object and gives one."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

import attrs

from scnc.frontends.playing.sitting.seating import Guest
from scnc.frontends.playing.web import answers
from scnc.frontends.playing.web.fields import Fields, Refused
from scnc.frontends.playing.web.rematch import afresh
from scnc.frontends.playing.web.table import BrowserTable, same_rules
from scnc.playtest.bots import BOT_NAMES
from scnc.runtime import Game
from scnc.runtime.records import Json

_LONGEST_WAIT = 25.0


@attrs.frozen
class Call:
    table: BrowserTable
    key: str
    fields: Fields

    @property
    def guest(self) -> Guest:
        return guest_with(self.table, self.key)

    @property
    def viewer(self) -> str | None:
        """The seat that the caller speaks for, or None for a spectator."""
        seat = self.fields.maybe_text("seat")
        if seat is not None and seat not in self.guest.seats:
            raise Refused(403, "That seat is not yours")
        return seat

    @property
    def seat(self) -> str:
        seat = self.viewer
        if seat is None:
            raise Refused(403, "Only a player can do that")
        return seat

    def position(self) -> tuple[Game, Json]:
        """The game and the caller's view of it: now, or `at` a place in their log."""
        at = self.fields.maybe_count("at")
        if at is None:
            return self.table.game, self.table.sight(self.viewer).view
        if self.table.timeline is None:
            raise Refused(409, "This game has no record of its start")
        game = self.table.timeline.seen(self.viewer, at)
        return game, dict(game.view(self.viewer))

    def view(self) -> Json:
        return self.position()[1]

    def state(self) -> Json:
        return answers.state(self.table, self.guest, self.viewer, self.fields.maybe_text("log") or "")


def guest_with(table: BrowserTable, key: str) -> Guest:
    guest = table.seating.guest(key, table.game.players)
    if guest is None:
        raise Refused(401, "This link is not for this table. Open one that scnc printed")
    return guest


async def _state(call: Call) -> Json:
    """Given the `version` that the page has, waits a while for another."""
    table, version = call.table, call.fields.maybe_text("version")
    with suppress(TimeoutError):
        async with asyncio.timeout(_LONGEST_WAIT):
            while not table.closing and answers.summary(table, call.guest, call.viewer)["version"] == version:
                await table.change()
    return call.state()


async def _map(call: Call) -> Json:
    return call.table.scene.map(call.view())


async def _pictures(call: Call) -> Json:
    """All of them at once, so that what a page fetches says nothing of what is hidden."""
    return {"markup": call.table.scene.drawing.pictures.definitions()}


async def _rulebook(call: Call) -> Json:
    """The same for everyone. It is empty if the table has none for this game's rules."""
    book = call.table.rulebook
    return book.text() if book and same_rules(book.program, call.table.game.program) else {}


async def _position(call: Call) -> Json:
    return answers.position(call.table, *call.position())


async def _steps(call: Call) -> Json:
    return {"steps": [answers.step(call.table, call.seat, begun) for begun in call.fields.texts("begun")]}


async def _previews(call: Call) -> Json:
    actions = call.fields.texts("actions")
    return {"previews": [answers.preview(call.table, call.guest, call.seat, action) for action in actions]}


async def _pieces(call: Call) -> Json:
    names, now = call.fields.texts("names"), call.fields.maybe_count("at") is None
    return {"pieces": answers.pieces(call.table, call.view(), call.viewer, names, explain=now)}


async def _act(call: Call) -> Json:
    call.table.act(call.seat, call.fields.text("stamp"), call.fields.text("action"))
    return call.state()


async def _undo(call: Call) -> Json:
    call.table.undo(call.seat, call.fields.text("stamp"))
    return call.state()


async def _bot(call: Call) -> Json:
    player, name = call.fields.text("player"), call.fields.maybe_text("bot")
    if player not in call.table.game.players or name not in (None, *BOT_NAMES):
        raise Refused(400, f"Name a player, and no bot or one of: {', '.join(BOT_NAMES)}")
    call.table.seat_bot(player, name)
    return {}


async def _new(call: Call) -> Json:
    table, old = call.table, call.table.game
    program = table.followed.program if table.followed and table.followed.program else old.program
    notice = "A new game has begun."
    try:
        game = table.new_game() if table.new_game else afresh(old, program, None)
    except ValueError as problem:
        notice = f"A new game has begun with the usual options, since {problem}."
        try:
            game = Game(program, dice=old.dice)
        except ValueError as error:
            raise Refused(422, str(error)) from None
    table.replace(game, notice)
    return {}


async def _dismiss(call: Call) -> Json:
    call.table.dismiss(call.fields.text("topic"))
    return {}


_Handler = Callable[[Call], Awaitable[Json]]
FOR_ALL: dict[str, _Handler] = {
    "state": _state,
    "map": _map,
    "pictures": _pictures,
    "rulebook": _rulebook,
    "position": _position,
    "steps": _steps,
    "previews": _previews,
    "pieces": _pieces,
    "act": _act,
    "undo": _undo,
}
FOR_THE_HOST: dict[str, _Handler] = {"bot": _bot, "new": _new, "dismiss": _dismiss}
