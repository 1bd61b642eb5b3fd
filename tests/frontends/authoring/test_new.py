import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from scnc.cli.completion import shipped_rule_sets
from scnc.compiler.pipeline import build
from scnc.frontends.authoring.painting import paint
from scnc.frontends.authoring.painting.strokes import Resize
from scnc.frontends.authoring.shelf import shelf
from scnc.frontends.authoring.starter.kinds import KINDS
from scnc.frontends.authoring.starter.scenario import has_template
from scnc.playtest.bots import random_action
from scnc.runtime import Game
from support import assert_tests_pass, scnc


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


# Any other rule set borrows one of these templates, so its smallest map would show nothing new.
SMALLEST = [(use, "hex", "3x3") for use in ("none", *filter(has_template, shipped_rule_sets()))]
SHELVED = [rules.name for rules in shelf() if not has_template(rules.name)]
NOT_SHELVED = [use for use in ("none", *shipped_rule_sets()) if use not in SHELVED]
USUAL = [(use, *board) for use in NOT_SHELVED for board in (("hex", "9x7"), ("box", "4x3"))]
QUICK = [("none", "hex", "3x3"), ("none", "box", "4x3"), ("tactical_titan", "hex", "9x7"), ("dbr", "hex", "3x3")]
OTHERS = [pytest.param(*case, marks=pytest.mark.slow) for case in SMALLEST + USUAL if case not in QUICK]


@pytest.mark.parametrize(("use", "board", "size"), QUICK + OTHERS)
def test_a_starter_is_clean_tidy_tested_and_playable(use, board, size):
    assert_a_good_start("--use", use, "--board", board, "--size", size)


@pytest.mark.parametrize("size", ["3x3", *(pytest.param(size, marks=pytest.mark.slow) for size in ("4x12", "13x4"))])
@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_game_has_a_starter(kind, size):
    assert_a_good_start("--kind", kind, "--size", size)


HEX_STARTERS = ["--kind=dice", *(f"--use={use}" for use in ("none", "classic", "dbr", "titan", "tactical_titan"))]


@pytest.mark.parametrize("option", ["--kind=hexes", *(pytest.param(o, marks=pytest.mark.slow) for o in HEX_STARTERS)])
def test_a_starters_test_holds_when_its_map_is_resized(option):
    assert scnc("new", "a.scn", option, "--size=9x7").exit_code == 0
    path = Path("a.scn").resolve()
    for size in (Resize("Country", 11, 9, left=1, top=1), Resize("Country", 7, 5, left=-1, top=-1)):
        resized = paint(path, {}, size).texts[path]
        assert assert_tests_pass(build(path, resized, with_tests=True, analyse=False)) == 1


def test_each_of_several_rule_sets_is_used():
    assert scnc("new", "a.scn", "--use=supply", "--use=weather", "--use=supply", "--size=4x3").exit_code == 0
    lines = Path("a.scn").read_text().splitlines()
    assert lines.count("use supply") == lines.count("use weather") == 1


@pytest.mark.slow
@pytest.mark.parametrize("use", SHELVED)
def test_each_rule_set_of_the_shelf_gets_a_starter_that_uses_it(use):
    assert_a_good_start("--use", use, "--size", "4x3")
    assert f"rules/{use}.scn" in [module.stored_name for module in build("first.scn", analyse=False).model.modules]


def assert_a_good_start(*options):
    result = scnc("new", "first.scn", *options)
    assert result.exit_code == 0, result.output
    compilation = build("first.scn", with_tests=True)
    assert [str(problem) for problem in compilation.diagnostics] == []
    assert assert_tests_pass(compilation) == 1
    assert scnc("fmt", "--check", "first.scn").exit_code == 0
    game, chance = Game(compilation.program, seed=1), random.Random(1)
    for _ in range(5000):
        if not game.over:
            game.apply(game.to_act[0], random_action(game, game.to_act[0], chance))
    assert game.over


@pytest.mark.parametrize("board", ["hex", "box"])
def test_the_map_has_the_chosen_size(board):
    assert scnc("new", "wide", "--board", board, "--size", "31 × 12").exit_code == 0
    (layer,) = build("wide.scn").model.geometry.layers
    assert (len(layer.spaces), layer.shape == "boxes") == (31 * 12, board == "box")


def test_a_classic_starter_plays_by_the_classic_rules():
    scnc("new", "a.scn", "--use", "classic")
    assert Game(build("a.scn").program).view(None)["variables"]["turn"] == 1


def test_it_asks_nothing_without_a_terminal_and_takes_its_title_from_the_name():
    result = scnc("new", "maps/la_forêt $noire.scn", input="")
    assert result.exit_code == 0
    assert "Rule set" not in result.output
    assert build("maps/la_forêt $noire.scn").program.title == "La Forêt Noire"


def test_a_title_stays_text():
    scnc("new", "a.scn", "--title", 'The "Gap" \\ $board(x)')
    assert build("a.scn").program.title == 'The "Gap" \\ $board(x)'


def test_it_builds_on_a_rule_set_of_the_designers_own(tmp_path):
    (tmp_path / "house.scn").write_text('scn 1\nrules "House rules"\nuse titan\n')
    assert scnc("new", "a.scn", "--use", "house").exit_code == 0
    assert "run Maneuver" in (tmp_path / "a.scn").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["mine.scn"], "already exists"),
        (["mine"], "already exists"),
        (["a.scn", "--use", "titen"], "Did you mean titan?"),
        (["a.scn", "--size", "2x9"], "each from 3 to 250"),
        (["a.scn", "--size", "big"], "such as 9x7"),
        (["a.scn", "--kind", "dice", "--use", "titan"], "Leave out --kind, or --use"),
        (["a.scn", "--kind", "dice", "--use", "odds_combat"], "one kind of combat"),
        (["a.scn", "--use", "supply", "--board", "box"], "needs a map of hexes"),
        (["a.test.scn"], "for a scenario's tests"),
        (["."], "Give the new scenario a name"),
        (["mine.scn/a.scn"], "mine.scn/a.scn"),
    ],
)
def test_a_refusal_writes_nothing(tmp_path, arguments, says):
    (tmp_path / "mine.scn").write_text("my work")
    result = scnc("new", *arguments)
    assert (result.exit_code, says in result.output) == (2, True), result.output
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"mine.scn": "my work"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("typed", "last_used"), [(b"other\ntitan\nbox\n", "titan"), (b"Blocks\n", "victory")])
def test_it_asks_in_a_terminal(typed, last_used):
    ours, theirs = os.openpty()
    os.write(ours, typed + b"1x1\n5x3\n")
    subprocess.run([sys.executable, "-m", "scnc.cli", "new", "a"], stdin=theirs, stdout=theirs, check=True, timeout=120)
    os.close(ours)
    os.close(theirs)
    model = build("a.scn").model
    assert (model.main.uses[-1].stored_name, len(model.geometry.layers[0].boxes)) == (f"rules/{last_used}.scn", 15)


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("bash"), reason="needs a recent bash")
def test_bash_completes_commands_rule_sets_and_shipped_scenarios():
    script = scnc("completion", "bash").stdout
    for words in ("scnc imp", "scnc new a --use tac", "scnc check two_", "scnc campaign start clo"):
        script += f"\nCOMP_WORDS=({words}) COMP_CWORD={words.count(' ')} COMPREPLY=()"
        script += '\n_scnc_completion scnc; echo "${COMPREPLY[@]}"'
    path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    result = subprocess.run(["bash", "-c", script], env=os.environ | {"PATH": path}, capture_output=True, text=True)
    assert result.stdout.split() == ["import", "tactical_titan", "two_towers.scn", "cloak_and_crown.scn"]
