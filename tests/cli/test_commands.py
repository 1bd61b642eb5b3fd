"""`check`, `test` and `build`: messages and exit statuses."""

import json
import re

import pytest

from scnc.runtime import Program
from support import ROOT, every_command, scnc, source

SOUND = """players Red
var n: number
action go { add 1 to n }
play { allow Red to go }
ending Done "Done" if n > 1: Red wins
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(text, name="game.scn"):
    with open(name, "w", encoding="utf-8") as file:
        file.write(source(text))
    return name


@pytest.mark.parametrize("command", [["check"], ["test"], ["build", "-o", "out.json"], ["play"], ["replay"]])
def test_a_missing_file_is_wrong_usage(command):
    result = scnc(*command, "two_tower.scn")
    assert result.exit_code == 2
    assert "There is no file two_tower.scn. Did you mean two_towers.scn?" in result.output


def test_a_bare_name_can_mean_a_shipped_scenario():
    result = scnc("build", "two_towers.scn", "-o", "out.json")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "Using the shipped two_towers.scn" in result.stderr
    assert Program.load("out.json").title == "The Two Towers"


def test_several_mistakes_get_one_report_each():
    mistakes = "value a: number = 1 +\nvalue b: number = nn\nvalue c: flag = 3\nvalue d: number = a + b\n"
    result = scnc("check", write(SOUND + mistakes), "--format", "json")
    found = [
        (problem["code"], problem["line"], problem["column"]) for problem in json.loads(result.stdout)["diagnostics"]
    ]
    assert (result.exit_code, found) == (1, [("syntax", 7, 22), ("unknown-name", 8, 19), ("wrong-type", 9, 17)])


@pytest.mark.parametrize("command", [["check"], ["test"], ["build", "-o", "out.json"], ["play"]])
def test_errors_show_an_excerpt_and_a_suggestion(command, tmp_path):
    result = scnc(*command, write(SOUND.replace("Red wins", "Redd wins")))
    assert result.exit_code == 1
    assert "game.scn:6:30" in result.output and "^^^^" in result.output and "Did you mean Red?" in result.output
    assert not (tmp_path / "out.json").exists()


def test_tests_in_the_file_and_its_companion_are_both_run():
    write(SOUND + 'test "one" { do Red: go; expect n == 1 }')
    write('test "two" { do Red: go; expect n == 5 }', "game.test.scn")
    for name in ("game.scn", "game.test.scn"):
        result = scnc("test", name, "--format", "json")
        found = [(test["name"], test["passed"]) for test in json.loads(result.stdout)["tests"]]
        assert (result.exit_code, found) == (1, [("one", True), ("two", False)])
    assert "n is 1." in scnc("test", "game.scn").output
    assert scnc("test", "game.scn", "-k", "one").exit_code == 0


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ("do Red: fly", "This was refused"),
        ('refuse Red: go because "no"', "it is allowed"),
        ('refuse Red: fly because "wings"', "another reason"),
        ("dice 3; do Red: go", "never rolled"),
        ("do Red: go; expect ending Done", "but found none"),
        ("do Red: go; do Red: go; expect winners nobody", "but found Red"),
        ('do Red: go; expect Red hears "trumpets"', "does not hold"),
        ('do Red: go; expect Red never hears "go"', "does not hold"),
        ('given { say "B{1 + 1}"; repeat 20 times { say "Hush" } }; expect Red never hears "b"', "B2"),
        ("given { roll 1d6 as die; set n = die }; do Red: go", "wants more"),
    ],
)
def test_each_kind_of_step_can_fail(steps, words):
    result = scnc("test", write(SOUND + f'test "t" {{ {steps} }}'))
    assert (result.exit_code, "0 passed, 1 failed" in result.output) == (1, True)
    assert words in result.output


def test_build_never_overwrites_a_scenario():
    assert scnc("build", write(SOUND), "-o", "game.scn").exit_code == 2
    assert scnc("build", "game.scn", "-o", "missing/out.json").exit_code == 2
    assert scnc("check", "game.scn").exit_code == 0


@pytest.mark.parametrize("command", ["play", "replay"])
def test_a_damaged_save(command, tmp_path):
    (tmp_path / "game.json").write_text('{"scnc": "save", "format": 1, "state"')
    result = scnc(command, "game.json")
    assert result.exit_code == 1
    assert "game.json: this is not a whole save" in result.output


def test_the_manual_lists_every_command_and_option():
    page = (ROOT / "docs" / "commands.md").read_text("utf-8")
    rows = dict(re.findall(r"^\| `([a-z]+(?: [a-z]+)?)(?: [^`]*)?` \|([^|]*)\|", page, re.MULTILINE))
    found = dict(every_command())
    assert rows.keys() == found.keys()
    for words, command in found.items():
        flags = {flag for option in command.params for flag in option.opts + option.secondary_opts}
        assert set(re.findall("`(.*?)`", rows[words])) == {flag for flag in flags if flag[0] == "-"}, words
