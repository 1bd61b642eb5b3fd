"""Keeps other web sites, and requests of any size, away from the table and the studio."""

import ipaddress
from collections.abc import Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
_HEADERS = {"X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin", "Cache-Control": "no-store"}


class Guard:
    """Refuses a request whose Host is not one of `names`, or whose Origin is not that Host.

    A site that points its own name at this machine sends that name as the Host. A bare address cannot be such a name,
    so with `any_address` all are let in.
    """

    def __init__(
        self, app: ASGIApp, names: Collection[str], any_address: bool, what: str = "table", policy: str = _POLICY
    ) -> None:
        self.app, self.names, self.any_address = app, {name.lower() for name in names}, any_address
        self.what, self.headers = what, _HEADERS | {"Content-Security-Policy": policy}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self.headers)
            await send(message)

        problem = self._problem(Headers(scope=scope)) if scope["type"] == "http" else None
        responder = JSONResponse({"error": problem}, 403) if problem else self.app
        await responder(scope, receive, send_with_policy)

    def _problem(self, headers: Headers) -> str | None:
        host = headers.get("host", "").lower()
        name, colon, port = host.rpartition(":")
        name = (name if colon and port.isdigit() else host).removeprefix("[").removesuffix("]")
        if name not in self.names and not (self.any_address and _is_address(name)):
            return f"This {self.what} does not answer to that name. Use a link that scnc printed"
        if headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}"):
            return f"This {self.what} does not take requests from other sites"
        return None


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


async def body(request: Request, largest: int) -> bytes:
    parts, size = [], 0
    async for part in request.stream():
        size += len(part)
        if size > largest:
            raise HTTPException(413, f"This request is larger than the limit of {largest:,} bytes")
        parts.append(part)
    return b"".join(parts)
