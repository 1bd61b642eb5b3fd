"""The studio over HTTP. Every call is a POST of JSON to /api/NAME, with the link's key as its bearer token."""

import base64
import functools
import hashlib
import posixpath
import secrets

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from scnc.frontends.playing.web import guard
from scnc.frontends.playing.web.http_settings import MEDIA
from scnc.frontends.playing.web.listening import LOOPBACK_NAMES
from scnc.frontends.studio.files import STORING
from scnc.frontends.studio.folder import LARGEST_FILE
from scnc.frontends.studio.page import Page
from scnc.frontends.studio.service import Service
from scnc.frontends.studio.threads import Closed, SideLoop

_WRONG_KEY = "This page is not for the studio that is running now. Open the link that scnc studio printed."
_STOPPED = "The studio has been stopped. Run scnc studio again in the same folder, and this page will carry on."


def _policy(page: Page) -> str:
    """The editor writes its own styles, and panels show the table and reports in frames."""
    import_map = base64.b64encode(hashlib.sha256(page.import_map.encode()).digest()).decode()
    return (
        f"default-src 'self'; script-src 'self' 'sha256-{import_map}'; style-src 'self' 'unsafe-inline';"
        " img-src 'self' data: blob:; frame-src 'self' blob:; base-uri 'none'; form-action 'none';"
        " frame-ancestors 'self'"
    )


def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    return Response(status_code=400)


def make_app(service: Service, page: Page, key: str, side_loop: SideLoop) -> Starlette:
    """Files are kept on the server's own loop. All else is done on `side_loop`, so no save waits for a check."""
    files = page.files | {"index.html": page.html.encode()}

    async def file(request: Request) -> Response:
        name = request.path_params["name"] or "index.html"
        if name not in files:
            raise HTTPException(404, "There is no such page")
        return Response(files[name], media_type=MEDIA.get(posixpath.splitext(name)[1], "text/plain"))

    async def answer(request: Request) -> Response:
        if not secrets.compare_digest(request.headers.get("authorization", "").encode(), f"Bearer {key}".encode()):
            raise HTTPException(401, _WRONG_KEY)
        name = request.path_params["name"]
        work = functools.partial(service.answer, name, await guard.body(request, LARGEST_FILE))
        try:
            reply = await (work() if name in STORING else side_loop.run(work))
        except Closed:
            raise HTTPException(503, _STOPPED) from None
        return Response(reply, media_type="application/json")

    return Starlette(
        routes=[Route("/api/{name}", answer, methods=["POST"]), Route("/{name:path}", file)],
        middleware=[Middleware(guard.Guard, LOOPBACK_NAMES, False, "studio", _policy(page))],
        exception_handlers=dict.fromkeys((HTTPException, ClientDisconnect), _refusal),
    )
