"""What the page calls, which is no public interface.

Every call is a POST of JSON to /api/NAME, with a link's key as its bearer token.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import attrs
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from scnc.frontends.playing.sitting.locks import InUse
from scnc.frontends.playing.sitting.names import Refusal
from scnc.frontends.playing.sitting.seating import Guest
from scnc.frontends.playing.web import answers, guard
from scnc.frontends.playing.web.bots import play_bots
from scnc.frontends.playing.web.fields import Fields
from scnc.frontends.playing.web.reloading import Reloader, afresh
from scnc.frontends.playing.web.table import BrowserTable, Stale
from scnc.playtest.bots import BOT_NAMES
from scnc.runtime import FormatError, Game, IllegalAction, Limits, RuleError
from scnc.runtime.records import Json

_STATIC = Path(__file__).parent / "static"
# Named here because Windows can be set up to call a script plain text, which a browser then refuses to run.
_MEDIA = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_LONGEST_WAIT = 25.0


class _Answer(JSONResponse):
    def render(self, content: object) -> bytes:
        """In ASCII, which can spell even a file's name that is not UTF-8."""
        return json.dumps(content, separators=(",", ":")).encode()


@attrs.frozen
class Call:
    table: BrowserTable
    key: str
    fields: Fields

    @property
    def guest(self) -> Guest:
        return _guest(self.table, self.key)

    @property
    def viewer(self) -> str | None:
        """The seat that the caller speaks for, or None for a spectator."""
        seat = self.fields.maybe_text("seat")
        if seat is not None and seat not in self.guest.seats:
            raise HTTPException(403, "That seat is not yours")
        return seat

    @property
    def seat(self) -> str:
        seat = self.viewer
        if seat is None:
            raise HTTPException(403, "Only a player can do that")
        return seat

    def view(self) -> Json:
        """The present position, or the one `at` a place in the caller's log."""
        at = self.fields.maybe_count("at")
        if at is None:
            return self.table.sight(self.viewer).view
        if self.table.timeline is None:
            raise HTTPException(409, "This game has no record of its start")
        return self.table.timeline.seen(self.viewer, at).view(self.viewer)

    def state(self) -> Json:
        return answers.state(self.table, self.guest, self.viewer, self.fields.maybe_text("log") or "")


def _guest(table: BrowserTable, key: str) -> Guest:
    guest = table.seating.guest(key, table.game.players)
    if guest is None:
        raise HTTPException(401, "This link is not for this table. Open one that scnc printed")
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


async def _position(call: Call) -> Json:
    return answers.position(call.table, call.view())


async def _steps(call: Call) -> Json:
    return {"steps": [answers.step(call.table, call.seat, begun) for begun in call.fields.texts("begun")]}


async def _previews(call: Call) -> Json:
    actions = call.fields.texts("actions")
    return {"previews": [answers.preview(call.table, call.seat, action) for action in actions]}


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
        raise HTTPException(400, f"Name a player, and no bot or one of: {', '.join(BOT_NAMES)}")
    call.table.seat_bot(player, name)
    return {}


async def _new(call: Call) -> Json:
    table, old = call.table, call.table.game
    program = table.followed.program if table.followed and table.followed.program else old.program
    notice = "A new game has begun."
    try:
        game = afresh(old, program, None)
    except ValueError as problem:
        notice = f"A new game has begun with the usual options, since {problem}."
        try:
            game = Game(program, dice=old.dice)
        except ValueError as error:
            raise HTTPException(422, str(error)) from None
    table.replace(game, notice)
    return {}


async def _dismiss(call: Call) -> Json:
    call.table.dismiss(call.fields.text("topic"))
    return {}


def _load(table: BrowserTable, name: str, content: bytes) -> None:
    table.saves.check_not_in_play(name, content)
    table.replace(table.saves.restored(content), "A saved game was loaded.")


_Handler = Callable[[Call], Awaitable[Json]]
_FOR_ALL: dict[str, _Handler] = {
    "state": _state,
    "map": _map,
    "pictures": _pictures,
    "position": _position,
    "steps": _steps,
    "previews": _previews,
    "pieces": _pieces,
    "act": _act,
    "undo": _undo,
}
_FOR_THE_HOST: dict[str, _Handler] = {"bot": _bot, "new": _new, "dismiss": _dismiss}


async def _answer(table: BrowserTable, request: Request) -> Response:
    name, key = request.path_params["name"], request.headers.get("authorization", "").removeprefix("Bearer ")
    if not _guest(table, key).is_host and name in (*_FOR_THE_HOST, "save", "load"):
        raise HTTPException(403, "Only the host can do that")
    if table.on_end and name in ("new", "load"):
        raise HTTPException(409, "This game belongs to a campaign, so no other can take its place")
    if name == "save":
        return Response(table.game.save(), media_type="application/json")
    if name == "load":
        _load(table, request.query_params.get("name", ""), await guard.body(request, Limits().stored_bytes))
        return _Answer({})
    handler = (_FOR_ALL | _FOR_THE_HOST).get(name)
    if handler is None:
        raise HTTPException(404, "There is no such call")
    fields = Fields(await guard.body(request, guard.LARGEST_REQUEST))
    return _Answer(await handler(Call(table, key, fields)))


def _refusal(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            return _Answer({"error": error.detail}, error.status_code)
        case Stale():
            return _Answer({"error": "The game has moved on, so that was not done"}, 409)
        case IllegalAction():
            return _Answer({"error": str(error), "reasons": [reason.to_json() for reason in error.reasons]}, 422)
        case RuleError():
            return _Answer({"error": f"A rule of the scenario failed at {error}. The game is as it was"}, 422)
        case FormatError():
            return _Answer({"error": f"That file cannot be loaded: {error}"}, 422)
        case InUse():
            return _Answer({"error": str(error)}, 409)
        case Refusal():
            return _Answer({"error": f"The present game could not be kept first. {error}"}, 507)
    return Response(status_code=400)


async def _file(request: Request) -> Response:
    path = {path.name: path for path in _STATIC.iterdir()}.get(request.path_params.get("name", "index.html"))
    if path is None:
        raise HTTPException(404, "There is no such page")
    return FileResponse(path, media_type=_MEDIA.get(path.suffix))


def make_app(
    table: BrowserTable, names: Collection[str], any_address: bool = False, reloader: Reloader | None = None
) -> Starlette:
    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(play_bots(table)), group.create_task(table.prepare_replay())]
            if reloader:
                tasks.append(group.create_task(reloader.run()))
            yield
            for task in tasks:
                task.cancel()

    async def answer(request: Request) -> Response:
        return await _answer(table, request)

    refused = (HTTPException, Stale, IllegalAction, RuleError, FormatError, Refusal, ClientDisconnect)
    return Starlette(
        routes=[Route("/", _file), Route("/{name}", _file), Route("/api/{name}", answer, methods=["POST"])],
        middleware=[Middleware(guard.Guard, names, any_address)],
        exception_handlers=dict.fromkeys(refused, _refusal),
        lifespan=lifespan,
    )
