"""Opens the studio on a loopback port.

The port and the key are kept in the folder, so that a page that was left open carries on when it is started again.
A browser also keeps its drafts by port.
"""

import os
import re
import secrets
import socket
import zlib
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import uvicorn

from scnc.frontends.browser.packages import Store
from scnc.frontends.playing.web.http_settings import settings
from scnc.frontends.playing.web.listening import LOOPBACK, listen
from scnc.frontends.studio.app import make_app
from scnc.frontends.studio.calls import Refusal
from scnc.frontends.studio.folder import Folder
from scnc.frontends.studio.page import page
from scnc.frontends.studio.service import Service
from scnc.frontends.studio.threads import SideLoop

_PORTS = range(20_000, 30_000)  # Below those that systems hand out to any program.
_LINK = "link"
_KEPT_LINK = re.compile(rb"(?P<port>[0-9]{1,5}) (?P<key>[\w-]{22})\n")


class StudioServer(uvicorn.Server):
    """Listens from the moment that it is made, and answers once `run` is called. Raises Refusal or Unavailable."""

    def __init__(self, root: Path, store: Store, port: int | None = None) -> None:
        served = page(store, "served.js")
        self.service = Service(root)
        self.service.host.packages = store.folder
        folder = self.service.folder
        last_port, self.key = _kept_link(folder)
        own_port = _PORTS[zlib.crc32(os.fsencode(folder.root)) % len(_PORTS)]
        self.listener = listen(LOOPBACK, [last_port or own_port, own_port, 0] if port is None else [port], "--port")
        self.port = self.listener.getsockname()[1]
        self.taken_port = last_port if port is None and last_port != self.port else None
        with suppress(Refusal):  # A folder that cannot be written can still be looked at.
            folder.write(folder.private(_LINK), f"{self.taken_port or self.port} {self.key}\n".encode())
        self._side_loop = SideLoop()
        super().__init__(settings(make_app(self.service, served, self.key, self._side_loop)))

    def link(self, file: str | None = None) -> str:
        query = f"?file={quote(os.fsencode(file))}" if file else ""
        # A browser never sends what follows the #, so the key stays out of logs.
        return f"http://{LOOPBACK}:{self.port}/{query}#{self.key}"

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        with self.listener:
            super().run([self.listener])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self._side_loop.close()
        await super().shutdown(sockets)


def _kept_link(folder: Folder) -> tuple[int | None, str]:
    """A key that others could have read, as in a folder that was copied from elsewhere, is not used again."""
    with suppress(Refusal, OSError):
        name = folder.private(_LINK)
        kept = _KEPT_LINK.fullmatch(folder.read(name) or b"")
        if kept and _is_private(folder.path(name).parent):
            return int(kept["port"]), kept["key"].decode()
    return None, secrets.token_urlsafe(16)


def _is_private(path: Path) -> bool:
    status = path.stat()
    return os.name == "nt" or (status.st_uid == os.getuid() and status.st_mode & 0o077 == 0)
