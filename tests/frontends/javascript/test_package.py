"""The JavaScript package: built, installed with npm, checked by tsc, and run in Node and in a page."""

import functools
import http.server
import json
import random
import re
import shutil
import subprocess
import threading
from pathlib import Path

import pytest

from scnc.frontends.maps import Maps
from scnc.playtest.bots import random_action
from scnc.runtime import Game
from support import ROOT, program, scnc, shipped
from support.small_games import SHIRES, SKIRMISH

HERE = Path(__file__).parent
CHROMIUM = shutil.which("chromium")
needs_npm = pytest.mark.skipif(not shutil.which("npm"), reason="npm is not installed")


def run(folder, *command):
    ran = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=900)
    assert ran.returncode == 0, ran.stdout[-5000:] + ran.stderr[-2000:]


def answers(built):
    game, chance, steps, cursor = Game(built, seed=1), random.Random(1), [], None
    while len(steps) < 12 and not game.over:
        seat = game.to_act[0]
        action = random_action(game, seat, chance)
        if not action.startswith("divide"):
            menu = game.menu(seat, action.split()[0])
            game.apply(seat, action)
            news = game.news(game.players[0], cursor)
            steps.append({"seat": seat, "action": action, "menu": menu, "news": news})
            cursor = news["cursor"]
    maps = Maps(built)
    drawn = {"looks": maps.looks(), "boards": [maps.board(layer, game.view(None)) for layer in maps.layers]}
    return {"program": built.dumps(), "steps": steps, "view": game.view(game.players[0]), **drawn}


def in_node(project):
    games = {"skirmish": answers(program(SKIRMISH)), "shires": answers(program(SHIRES))}
    assert games["shires"]["boards"][0]["shape"] == "areas"
    (project / "given.json").write_text(json.dumps({"games": games}))
    shipped("two_towers").save(project / "game.json")
    manual = re.findall("```js\n(.*?)```", (ROOT / "docs" / "javascript.md").read_text("utf-8"), re.DOTALL)
    (project / "manual.mjs").write_text("".join(manual) + "export { scnc };\n", "utf-8")
    run(project, "node", shutil.copy(HERE / "session.test.mjs", project))


@pytest.mark.slow
@needs_npm
def test_installed_with_npm_it_plays_in_node_and_its_types_hold(tmp_path):
    assert scnc("js", "-o", tmp_path / "built").exit_code == 0
    project = tmp_path / "project"
    project.mkdir()
    (project / "package.json").write_text("{}")
    quietly = ["--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts", "--prefer-offline"]
    run(project, "npm", "install", *quietly, "../built", "typescript@7")
    strictly = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"]
    run(project, "node_modules/.bin/tsc", *strictly, shutil.copy(HERE / "typed.mts", project))
    in_node(project)


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def example_page(tmp_path):
    sync_api = pytest.importorskip("playwright.sync_api")
    assert scnc("js", "-o", tmp_path / "scnc").exit_code == 0
    shutil.copy(ROOT / "examples" / "page" / "index.html", tmp_path)
    program(SHIRES).save(tmp_path / "game.json")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with sync_api.sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
            page.set_default_timeout(120_000)
            page.on("pageerror", lambda error: page.close(reason=str(error)))
            page.goto(f"http://127.0.0.1:{server.server_port}/")
            yield page
        server.shutdown()


@pytest.mark.slow
@pytest.mark.skipif(not CHROMIUM, reason="chromium is not installed")
def test_the_example_page_plays_a_game_by_clicks_on_its_map(example_page):
    page = example_page
    page.get_by_role("button", name="March").click()
    page.get_by_role("button", name="Back").wait_for()
    page.locator(".choice").click()
    page.locator(".choice").nth(1).wait_for()
    page.locator(".choice").first.click()
    page.get_by_text("The season is over").first.wait_for()
    log = page.locator("#log").inner_text()
    assert "Red: march Host1 Fen" in log and "Blue: march Host2" in log


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "package.json").write_text('{"name": "my-game"}')
    result = scnc("js", "-o", tmp_path)
    assert (result.exit_code, [path.name for path in tmp_path.iterdir()]) == (2, ["package.json"])
    assert "holds other files" in result.output
