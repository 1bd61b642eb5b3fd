"""The table over HTTP. Every call is a POST to api/NAME, with a link's key as its bearer token."""

import asyncio
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from scnc.frontends.playing.web import guard
from scnc.frontends.playing.web.bots import think_in_a_thread
from scnc.frontends.playing.web.fields import Refused
from scnc.frontends.playing.web.http_settings import MEDIA
from scnc.frontends.playing.web.reloading import Reloader
from scnc.frontends.playing.web.service import Answer, TableService, refusal
from scnc.frontends.playing.web.table import BrowserTable
from scnc.runtime.stored.files import encoded

_STATIC = Path(__file__).parent / "static"


def _response(answer: Answer) -> Response:
    return Response(encoded(answer.text), answer.status, media_type="application/json")


async def _answer(service: TableService, request: Request) -> Answer:
    call = f"{request.path_params['name']}?{request.query_params}"
    key = request.headers.get("authorization", "").removeprefix("Bearer ")
    try:
        body = await guard.body(request, service.admit(call, key))
    except Refused as error:
        return refusal(error.status, str(error))
    except HTTPException as error:
        return refusal(error.status_code, error.detail)
    except ClientDisconnect:
        return refusal(400, "The request broke off")
    return await service.answer(call, key, body)


async def _file(request: Request) -> Response:
    path = {path.name: path for path in _STATIC.iterdir()}.get(request.path_params.get("name", "index.html"))
    if path is None:
        return _response(refusal(404, "There is no such page"))
    return FileResponse(path, media_type=MEDIA.get(path.suffix))


def make_app(
    table: BrowserTable, names: Collection[str], any_address: bool = False, reloader: Reloader | None = None
) -> Starlette:
    service = TableService(table, think_in_a_thread)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(service.run())]
            if reloader:
                tasks.append(group.create_task(reloader.run()))
            yield
            for task in tasks:
                task.cancel()

    async def answer(request: Request) -> Response:
        return _response(await _answer(service, request))

    return Starlette(
        routes=[Route("/", _file), Route("/{name}", _file), Route("/api/{name}", answer, methods=["POST"])],
        middleware=[Middleware(guard.Guard, names, any_address)],
        lifespan=lifespan,
    )
