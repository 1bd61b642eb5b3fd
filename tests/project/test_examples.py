"""The front ends in examples/ play whole games."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from support import ROOT, source
from support.small_games import SKIRMISH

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
