"""The Python that goes into an exported page, run by Pyodide in Node."""

import pytest

from scnc.frontends.playing.web.exported.opening import Opening
from scnc.frontends.playing.web.exported.packing import table_python
from support import PLAYABLE, program, shipped, transcripts
from support.pyodide import needs_node, under_pyodide

pytestmark = [pytest.mark.slow, needs_node]

UNDRAWN = """
    scenario "Überfahrt"
    players Red, Blue
    passage Ferry
    board Isles boxes {
      box North "Nørre"
      box South
      box West
      link Ferry: North <-> South
      link Ferry: North <-> West
    }
    action wait "Wait" {}
    play { allow Red to wait; end Over }
    ending Over "It is over": draw
"""


def test_each_shipped_scenario_gives_the_same_game_as_under_cpython(tmp_path):
    programs = {path.stem: shipped(path.stem) for path in PLAYABLE} | {"undrawn": program(UNDRAWN)}
    openings = {name: Opening(program=rules, name=name, seed=11) for name, rules in programs.items()}
    given = {name: opening.dumps() for name, opening in openings.items()}
    found = under_pyodide(table_python(), transcripts.__file__, given, tmp_path)
    for name, opening in openings.items():
        assert found["games"][name] == {"statuses": [200, 200], "transcript": transcripts.transcript(opening)}, name
    assert not found["bots refused"]
    refusal = {"error": "That file cannot be loaded: this save is damaged: it nests too deeply"}
    assert (found["deep"], found["afterwards"]) == ([[422, refusal]] * 2, 200)
