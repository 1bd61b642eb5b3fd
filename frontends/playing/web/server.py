"""Opens a table on a port, and prints its links."""

import ipaddress
import signal
import socket
import threading
import webbrowser
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import uvicorn

from scnc.dsl.diagnostics import display_width, printable
from scnc.frontends.playing.sitting.guarding import closing_signals, guarding
from scnc.frontends.playing.sitting.locks import this_process
from scnc.frontends.playing.sitting.names import Refusal
from scnc.frontends.playing.sitting.saving import SaveFile
from scnc.frontends.playing.sitting.seating import HOST, SPECTATOR
from scnc.frontends.playing.sitting.seats import bot_flags
from scnc.frontends.playing.web.app import make_app
from scnc.frontends.playing.web.http_settings import settings
from scnc.frontends.playing.web.listening import LOOPBACK, LOOPBACK_NAMES, listen
from scnc.frontends.playing.web.reloading import Reloader, RulesWriter
from scnc.frontends.playing.web.rulebook import Rulebook
from scnc.frontends.playing.web.table import BrowserTable
from scnc.playtest.bots import BOT_NAMES

_USUAL_PORT = 8765


class TableServer(uvicorn.Server):
    """Listens from the moment that it is made, and answers once `run` is called."""

    def __init__(
        self,
        saves: SaveFile,
        table: BrowserTable,
        host: str,
        port: int | None,
        source: Path | None = None,
        paths: Sequence[str] = (),
        write_rules: RulesWriter | None = None,
    ) -> None:
        self.table = table
        ports = [table.seating.port or _USUAL_PORT, 0] if port is None else [port]
        self.listener = listen(host, ports, "--host or --port")
        address, table.seating.port = self.listener.getsockname()[:2]
        bound = ipaddress.ip_address(address)
        self.is_public = not bound.is_loopback
        name = socket.gethostname() if bound.is_unspecified else host
        in_url = f"[{name}]" if ":" in name else name
        self.origin = f"http://{in_url}:{table.seating.port}"
        saves.describe(f"at the browser table {self.origin}, started {this_process()}")
        try:
            self.save = saves.write()
        except Refusal:
            self.listener.close()
            raise
        names = {*LOOPBACK_NAMES, name}
        if bound.is_unspecified:
            names.add(f"{name}.local")
        app = make_app(table, names, self.is_public, Reloader(table, source, paths, write_rules) if source else None)
        super().__init__(settings(app))

    def link(self, holder: str) -> str:
        # A browser never sends what follows the #, so the key stays out of logs.
        return f"{self.origin}/#{self.table.seating.key(holder)}"

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        with self.listener:
            super().run([self.listener])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.table.closing = True
        self.table.wake()
        await super().shutdown(sockets)


def serve(
    saves: SaveFile,
    *,
    announce: Callable[[str], object],
    source: Path | None = None,
    paths: Sequence[str] = (),
    write_rules: RulesWriter | None = None,
    rulebook: Rulebook | None = None,
    on_end: Callable[[], str] | None = None,
    private: bool = False,
    host: str = LOOPBACK,
    port: int | None = None,
    no_open: bool = False,
) -> None:
    """Serve a game until interrupted, following `source` if there is one. Raises Refusal or BotError.

    The rules on show are those that `write_rules` makes of the source, or else the `rulebook`.
    """
    if private:
        saves.seating.make_private()
    table = BrowserTable(saves, on_end)
    table.rulebook = rulebook
    server = TableServer(saves, table, host, port, source, paths, write_rules)
    game = table.game
    seating = table.seating
    titles = {HOST: "Host" if seating.private else "Table", SPECTATOR: "Spectators"}
    links = {titles.get(holder, holder) + ":": server.link(holder) for holder in seating.holders(game.players)}
    announce(printable(game.program.title))
    width = max(map(display_width, links))
    for title, link in links.items():
        padding = " " * (width - display_width(title))
        announce(f"  {title}{padding} {link}")
    if server.is_public:
        announce("Other machines can reach this table. Its traffic is not encrypted.")
    flags = ["--web", "--host", host] if server.is_public else ["--web"]
    if source:
        flags += [f"--watch={source}", *(f"--path={folder}" for folder in paths)]
    flags += bot_flags({seat: name for seat, name in seating.bots.items() if name not in BOT_NAMES})
    again = saves.resume_command(server.save, flags)
    announce(printable(f"Saving after every action. Ctrl-C stops; resume with: {again}"))
    if not no_open:
        threading.Thread(target=webbrowser.open, args=[server.link(HOST)], daemon=True).start()
    with guarding(saves):
        for number in closing_signals():
            signal.signal(number, server.handle_exit)
        with suppress(KeyboardInterrupt):
            server.run()
        try:
            saves.catch_up()
        except Refusal as refusal:
            announce(printable(str(refusal)))
