"""A browser table on a loopback port of its own, and a page that plays at it."""

import re
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import httpx

from scnc.frontends.playing.sitting.saving import SaveFile
from scnc.frontends.playing.sitting.seating import HOST
from scnc.frontends.playing.web.server import TableServer
from scnc.frontends.playing.web.table import BrowserTable

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)


@contextmanager
def running(server):
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    try:
        until(lambda: server.started)
        yield server
    finally:
        server.should_exit = True
        thread.join()


@contextmanager
def serving(game, folder, private=False, bots=None, source=None):
    with SaveFile(game, folder / "game.scn", folder / "game.json") as saves:
        saves.seating.seat_bots(bots or {})
        if private:
            saves.seating.make_private()
        with running(TableServer(saves, BrowserTable(saves), "127.0.0.1", 0, source)) as server:
            yield server


class Started(NamedTuple):
    process: subprocess.Popen
    links: dict[str, str]
    printed: str


@contextmanager
def command(folder, *arguments):
    """A command with `--web` in a process of its own, which is killed at the end."""
    line = [sys.executable, "-m", "scnc.cli", *arguments, "--web", "--no-open"]
    with subprocess.Popen(line, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            printed = ""
            while "resume with" not in printed and (more := process.stdout.readline()):
                printed += more
            links = dict(re.findall(r"(\w+): +(http\S+)", printed))
            assert links, printed
            yield Started(process, links, printed)
        finally:
            process.kill()


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "this never came true"
        time.sleep(0.02)
    return result


class Client:
    """Calls the server as the holder of one link."""

    def __init__(self, link, seat=None, connection=None):
        self.origin, _, self.key = link.partition("/#")
        self.seat = seat
        self.send = connection.post if connection else partial(httpx.post, trust_env=False, verify=False)

    def post(self, name, /, headers=None, content=None, **fields):
        headers = {"Authorization": f"Bearer {self.key}"} | (headers or {})
        body = {"json": {"seat": self.seat} | fields} if content is None else {"content": content}
        return self.send(f"{self.origin}/api/{name}", headers=headers, timeout=60, **body)

    def state(self):
        return self.post("state").raise_for_status().json()

    def act(self, action, stamp=None):
        return self.post("act", action=action, stamp=stamp or self.state()["stamp"])


class Screen:
    """One browser. It fails on any error in the page, and keeps every answer that it is sent."""

    def __init__(self, browser, server, holder=HOST, size=(1440, 860)):
        self.server, self.errors, self.requests = server, [], []
        self.context = browser.new_context(viewport={"width": size[0], "height": size[1]}, reduced_motion="reduce")
        self.page = page = self.context.new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", lambda line: "Content Security" in line.text and self.errors.append(line.text))
        page.on("requestfinished", lambda request: self.requests.append(request))
        page.goto(server.link(holder))
        page.wait_for_selector("#orders h2", state="attached")

    def point(self, space):
        """Where a space is on the screen."""
        scene = self.server.table.scene
        plan = next(plan for plan in scene.drawing.plans.values() if space in plan.centres)
        x, y = (a + b for a, b in zip(scene.origins[plan.name], plan.centres[space], strict=True))
        return self.page.evaluate(
            """([x, y]) => {
                const point = new DOMPoint(x, y).matrixTransform(document.getElementById("pieces").getScreenCTM());
                return [point.x, point.y];
            }""",
            [x, y],
        )

    def click_space(self, space):
        self.page.mouse.click(*self.point(space))

    def pick(self, piece):
        """Click a counter that can act, on the map or off it, and wait until it is chosen."""
        self.page.click(f'[data-piece="{piece}"][data-role="ready"]')
        self.page.wait_for_selector(f'[data-piece="{piece}"][data-role="chosen"]')

    def press(self, selector):
        """Click something that takes an action, and wait until the page has moved on."""
        with self.acting():
            self.page.click(selector)

    @contextmanager
    def acting(self):
        """Says yes, if the page asks whether to take a step that cannot be undone."""
        old = self.page.wait_for_selector("#orders h2", state="attached")
        yield
        self.page.wait_for_function("old => !old.isConnected", arg=old)
        if self.page.query_selector("#yes"):
            self.press("#yes")

    def sees(self, selector, words):
        self.page.locator(selector, has_text=words).first.wait_for()

    def received(self):
        return "\n".join(request.response().text() for request in self.requests if "/api/" in request.url)

    def close(self):
        self.context.close()
        assert not self.errors


PLOTTERS = """
    scenario "Plotters"
    players Red, Blue, Green
    board Field hex flat { fill Open 6 by 4 }
    secret piece Agent {
      | kind     |
      | Poisoner |
    }
    piece Pawn {
      | kind   |
      | Walker |
    }
    secret var code[player: Player]: number
    option reach: number = 1 "How far a pawn walks"
    setup {
      place hidden Poisoner for Blue at F4
      place Walker for Red at A1
    }
    movement walking(unit: Pawn) { allowance = reach }
    action walk(unit: Pawn in Pawn of actor, space by walking(unit)) "Walk" { move unit along route }
    action plot(chosen: number in [70001, 70002, 70003]) "Plot" { set code[actor] = chosen }
    play {
      allow Red to walk "Walk about"
      repeat 2 times { allow each player to choose one of plot "Choose a code" in secret }
      end Over
    }
    ending Over "It is over": draw
"""
