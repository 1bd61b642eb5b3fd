import json
import os
import signal
import subprocess
import sys

import pytest

from scnc.cli import common
from support import scnc

SOUND = """scn 1
scenario "Waiting"
players Red, Blue
board Field hex flat { fill Open 4 by 3 }
var hours: number
action wait "Wait" { add 1 to hours }
play { repeat { allow Red to wait } }
ending Dusk "Night falls" if hours > 5: draw
"""
UNUSED = 'phase Dawn { say "The sun rises" }\n'


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *options):
        (tmp_path / "game.scn").write_text(text, "utf-8")
        return scnc("check", "game.scn", *options)

    return run


def test_a_clean_run_prints_a_summary(check):
    assert check(SOUND).output == "game.scn: no mistakes found\n  1 layer, 12 spaces, 0 links, 0 triggers, 1 ending\n"


def test_a_rule_set_is_not_asked_for_players_but_a_scenario_is_told(check):
    assert "cannot be played" not in check('scn 1\nrules "Dawn"\n' + UNUSED, "--strict").output
    unfinished = check('scn 1\nscenario "Dawn"\n' + UNUSED, "--strict")
    assert (unfinished.exit_code, "until it has `players` and a `play` block" in unfinished.output) == (0, True)


def test_a_check_that_was_cut_short_says_so(check, monkeypatch):
    monkeypatch.setattr("scnc.compiler.analysis.outlook.STEPS", 3)
    assert "too large to follow in full" in check(SOUND).output


def test_a_warning_fails_only_a_strict_check(check):
    assert [check(SOUND + UNUSED, *options).exit_code for options in ([], ["--strict"])] == [0, 1]


@pytest.mark.parametrize(
    "text",
    [
        "# scnc: ignore never-used\n" + UNUSED,
        "# scnc: ignore never-used because the campaign runs it\n# It is the first phase.\n" + UNUSED,
        UNUSED.rstrip() + "  #scnc: ignore never–used",
    ],
)
def test_a_comment_silences_its_own_warning_and_no_other(check, text):
    found = json.loads(check(f'{SOUND}{text}\nphase Noon {{ say "Noon" }}\n', "--format", "json").stdout)
    assert [problem["message"] for problem in found["diagnostics"]] == ["The phase Noon is never run"]


def test_an_error_cannot_be_silenced(check):
    assert check(SOUND + "# scnc: ignore roll-unused\nsetup { roll 1d6 as die }\n").exit_code == 1


def test_json_has_the_messages_and_the_summary(check):
    found = json.loads(check(SOUND + UNUSED, "--format", "json").stdout)
    (problem,), (file,) = found["diagnostics"], found["files"]
    assert [problem[key] for key in ("severity", "code", "file", "line", "column")] == [
        *("warning", "never-used", "game.scn", 9, 7)
    ]
    assert (file["passed"], file["warnings"], file["contents"]["spaces"]) == (True, 1, 12)


def test_a_companion_file_stands_for_its_scenario(check, tmp_path):
    (tmp_path / "game.test.scn").write_text('scn 1\ntest "Hours" { expect huors == 0 }\n', "utf-8")
    assert check(SOUND, "game.test.scn").output.count("Did you mean hours?") == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("environment", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_is_for_terminals_without_no_color(environment, coloured, monkeypatch):
    monkeypatch.setattr(os, "environ", environment)
    ours, theirs = os.openpty()
    with open(theirs, "w") as terminal, open(ours):
        assert common.wants_colour(terminal) == coloured


def test_piped_output_has_no_colour(check):
    assert "\x1b" not in check(SOUND + UNUSED).output


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_watch_checks_again_when_a_used_file_appears_or_changes(tmp_path):
    (tmp_path / "game.scn").write_text(SOUND + "use extra\n", "utf-8")
    command = [sys.executable, "-m", "scnc.cli", "check", "game.scn", "--watch", "--format", "json"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as watching:
        try:
            seen = []
            for text in ("scn 1\nvar gold number\n", "scn 1\n", None):
                seen.append([problem["code"] for problem in json.loads(watching.stdout.readline())["diagnostics"]])
                if text:
                    (tmp_path / "extra.scn").write_text(text, "utf-8")
            watching.send_signal(signal.SIGINT)
            assert (seen, watching.wait(30)) == ([["missing-file"], ["syntax"], []], 0)
        finally:
            watching.kill()


def test_help_imports_neither_lark_nor_networkx():
    command = [sys.executable, "-X", "importtime", "-m", "scnc.cli", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert " click" in imports and " lark" not in imports and " networkx" not in imports


@pytest.mark.parametrize("tests", ['scn 1\ntest "Dawn" { expect huors == 0 }\n', "scn 7\n"])
def test_a_mistake_in_the_companion_file_is_counted_there(check, tmp_path, tests):
    (tmp_path / "game.test.scn").write_text(tests, "utf-8")
    result = check(SOUND)
    assert result.exit_code == 1
    assert "game.scn: no mistakes found\n  1 layer, 12 spaces" in result.output
    assert "game.test.scn: 1 error\n" in result.output
    assert "game.scn: 1 warning\n" in check(SOUND + UNUSED).output
    assert "game.scn: 1 error\n" in check(SOUND + "var broken: Nothing\n").output


def test_a_circle_that_only_the_tests_close_is_counted_against_them(check, tmp_path):
    (tmp_path / "game.test.scn").write_text("scn 1\nreplace one = two\n", "utf-8")
    rules = 'scn 1\nrules "Sums"\nvalue two: number = one + one\nvalue one: number = '
    assert "game.test.scn: 1 error" in check(rules + "1\n").output
    assert "game.scn: 1 error" in check(rules + "two\n").output
