"""The front ends in examples/ play whole games."""

import os
import runpy
import shutil
import subprocess
import sys
import sysconfig

import pytest

from scnc.runtime import Game
from support import ROOT, program, source
from support.small_games import SHIRES, SKIRMISH

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")


def node(*arguments):
    environment = os.environ | {"SCNC": shutil.which("scnc", path=sysconfig.get_path("scripts")) or "scnc"}
    command = ["node", ROOT / "examples" / "client.mjs", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", timeout=600)


@needs_node
def test_the_node_client_plays_a_shipped_scenario_to_its_end():
    result = node()
    assert result.returncode == 0, result.stderr
    assert result.stdout.splitlines()[-1].startswith("Game over: ")


@needs_node
def test_the_node_client_reports_an_error():
    result = node("missing.scn")
    assert (result.returncode, result.stderr) == (1, "There is no file missing.scn\n")


def test_the_python_front_end_plays_to_the_end(tmp_path):
    (tmp_path / "game.scn").write_text(source(SKIRMISH), "utf-8")
    command = [sys.executable, ROOT / "examples" / "front_end.py", tmp_path / "game.scn", "1"]
    typed = "walk Knight2\n" + "shoot\nGrendel\n" * 30
    result = subprocess.run(command, input=typed, capture_output=True, encoding="utf-8", timeout=600, check=True)
    assert "Refused: That is not your unit" in result.stdout
    assert result.stdout.endswith("Game over: The troll falls. Winners: Red\n")


@pytest.fixture
def window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    pygame = pytest.importorskip("pygame")
    yield pygame, runpy.run_path(str(ROOT / "examples" / "pygame_table.py"))
    pygame.quit()


@pytest.mark.parametrize(
    ("text", "verb", "start", "end"),
    [(SKIRMISH, "Walk", "Top.A1", "Top.A3"), (SHIRES, "March", "Moor", "Vale")],
    ids=["hexes", "areas"],
)
def test_the_pygame_front_end_moves_a_piece_by_clicks(window, text, verb, start, end):
    pygame, example = window
    pygame.init()
    table = example["Table"](Game(program(text), seed=1))
    spots = {space["name"]: table.on_screen(space["centre"]) for space in table.board["spaces"]}
    x, y = table.on_screen(next(stack for stack in table.board["stacks"] if stack["space"] == start)["centre"])

    def shows_the_counter():
        table.draw()
        return table.screen.get_at((round(x), round(y) + 15)) == pygame.Color(table.looks["players"]["Red"]["colour"])

    assert shows_the_counter()
    button = next(place.center for place, title, _ in table.buttons() if title == verb)
    for spot in (button, (x, y), spots[end]):
        table.handle(pygame.event.Event(pygame.MOUSEBUTTONDOWN, button=1, pos=spot))
    assert table.view["pieces"][0]["space"] == end and not shows_the_counter()
    table.let_the_bot_act()
    assert table.log == [event.text for event in table.game.events("Red")]
    for layer in table.maps.layers:
        table.look_at(layer)
        table.draw()


def test_the_pygame_front_end_opens_a_file_and_closes(window, tmp_path):
    pygame, example = window
    (tmp_path / "game.scn").write_text(source(SHIRES), "utf-8")
    pygame.init()
    pygame.event.post(pygame.event.Event(pygame.QUIT))
    example["main"](tmp_path / "game.scn", "1")
    assert pygame.display.get_surface().get_at((0, 0)) == pygame.Color(example["PAPER"])
