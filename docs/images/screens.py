"""Takes the manual's screenshots: PYTHONPATH=tests python docs/images/screens.py. It needs `chromium`."""

import re
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from scnc.compiler import compile_file
from scnc.frontends.playing.sitting.seating import HOST
from scnc.playtest.bots import make_bot
from scnc.runtime import Game
from scnc.scenarios import SCENARIOS
from support import ROOT
from support.studio import Window, browsing, served
from support.web import CHROMIUM, serving

IMAGES = Path(__file__).parent
SIZE = (1360, 820)


def studio(browser: Browser, folder: Path) -> None:
    """The README's scenario, beside its map."""
    text = re.findall("```scn\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)[0]
    (folder / "farms.scn").write_text(text, "utf-8")
    with served(folder) as server, browsing(browser, SIZE) as tabs, Window(tabs, server.link("farms.scn")) as window:
        window.show_panel("Map")
        window.sees("#panel-map svg", "Hussars")
        window.checked()
        window.page.screenshot(path=IMAGES / "studio.png")


def trying(browser: Browser, folder: Path) -> None:
    """A refused move, and the rule that a click on the refusal leads to."""
    name = Path(shutil.copy(SCENARIOS / "river_crossing.scn", folder)).name
    with served(folder) as server, browsing(browser, SIZE) as tabs, Window(tabs, server.link(name)) as window:
        window.page.click("#tab-play")
        table = window.page.frame_locator("#panel-play iframe")
        for action in ("march Infantry1 0504", "march Tank2 0803"):
            table.locator("#orders input").fill(action)
            window.page.keyboard.press("Enter")
            window.sees("#panel-play .advice", "1 action")
        table.locator("#orders [data-line]").first.click()
        window.wait_for("studio.workspace.shown.includes('zones_of_control')")
        window.checked()
        window.page.screenshot(path=IMAGES / "trying.png")


def table(browser: Browser, folder: Path) -> None:
    """The second attack by several units that a bot would make, just before it is confirmed."""
    game, bot = Game(compile_file(SCENARIOS / "winter_road.scn"), seed=1), make_bot("greedy", seed=1)
    attacks = 0
    while True:
        action = bot.choose(game, game.to_act[0])
        verb, *words = re.findall(r"\w+", action)
        attacks += verb == "attack" and len(words) > 2
        if attacks == 2:
            break
        game.apply(game.to_act[0], action)
    with serving(game, folder) as server, browsing(browser, SIZE) as tabs:
        page = tabs.new_page()
        page.goto(server.link(HOST))
        for word in words:
            page.click(f'[data-word="{word}"]')
        page.wait_for_selector(".chances li")
        page.screenshot(path=IMAGES / "table.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=CHROMIUM)
        for take, name in ((studio, "farms"), (trying, "river"), (table, "winter")):
            Path(scratch, name).mkdir()
            take(chromium, Path(scratch, name))
