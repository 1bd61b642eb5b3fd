import json
import subprocess
import sys
from pathlib import Path

import pytest

from support import SHARED, needs_shared

HARNESS = Path(__file__).with_name("titan.py")


def answers(maps, positions):
    questions = "".join(
        json.dumps({key: value for key, value in case.items() if key != "answer"}) + "\n" for case in positions
    )
    run = subprocess.run([sys.executable, HARNESS, maps], input=questions, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return [json.loads(line) for line in run.stdout.splitlines()]


@pytest.mark.slow
@needs_shared
def test_all_reference_positions_agree():
    positions = [json.loads(line) for line in (SHARED / "titan" / "positions.jsonl").read_text().splitlines()]
    assert len(positions) == 2000
    found = answers(SHARED / "titan" / "battlelands.json", positions)
    assert [case["id"] for case, given in zip(positions, found, strict=True) if given["answer"] != case["answer"]] == []


@needs_shared
def test_every_variant_map_can_be_played_on():
    maps = SHARED / "titan" / "variant-battlelands.json"
    positions, standable = [], {}
    for land, data in json.loads(maps.read_text()).items():
        standable[land] = {
            label for label, cell in data["hexes"].items() if cell["terrain"] not in ("tree", "bog", "volcano")
        }
        angel = {"id": "u1", "creature": "Angel", "side": "a", "hex": min(standable[land])}
        positions.append({"id": land, "land": land, "units": [angel], "actor": "u1"})
    for given in answers(maps, positions):
        assert set() < set(given["answer"]["moves"]) < standable[given["id"]]


def test_a_map_of_another_shape(tmp_path):
    hexes = {f"h{r}": {"q": -3, "r": r, "terrain": "plain", "elevation": 0} for r in range(-2, 3)}
    (tmp_path / "maps.json").write_text(
        json.dumps({"Strip": {"hexes": hexes, "sides": [{"atop": "h0", "below": "h-1", "kind": "wall"}]}})
    )
    units = [
        {"id": "x", "creature": "Ranger", "side": "b", "hex": "h-2"},
        {"id": "y", "creature": "Ogre", "side": "a", "hex": "h0"},
    ]
    [given] = answers(tmp_path / "maps.json", [{"id": 1, "land": "Strip", "units": units, "actor": "x"}])
    assert given["answer"] == {
        "engaged": False,
        "moves": ["h-1", "h1", "h2"],
        "strikes": {},
        "rangestrikes": {"y": {"dice": 2, "need": 3}},
        "carries": {},
    }
