"""Every command, with nowhere to write, and among names that are not UTF-8."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from scnc.frontends.campaigns import CampaignRecord
from scnc.runtime import Game
from support import every_command, program, scnc, source
from support.web import Client

DUEL = """
scenario "Café 合戦"
players Red, Blue
option armed: set of Player = [] "Who is armed"
board Field hex flat {
  legend { . Plain }
  map {
    . .
    . .
  }
}
terrain Plain
var idle: number
action win { end Won }
play { make Red choose one of win }
ending Won "Won": Red wins scoring 2
"""
WAR = """
campaign "War"
players Red, Blue
chapter One plays "duel.scn" { }
chapter Two plays "duel.scn" { }
chapter Three plays "duel.scn" { }
advantage Sword "A sword" costs 2 in Three sets armed
"""
LSP_START = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}})
# Each command's arguments, where * stands for the start of a file's name.
CALLS = {
    "build": "*duel.scn -o *built.json",
    "campaign buy": "*club.json Red Sword",
    "campaign play": "*club.json",
    "campaign record": "*club.json Two Won --winner Red --points Red=2",
    "campaign start": "*war.scn *new.json",
    "campaign status": "*club.json",
    "campaign undo": "*club.json",
    "check": "*duel.scn",
    "completion": "bash",
    "explain": "",
    "explore": "*duel.scn -o *found",
    "export": "*duel.scn -o *game.html",
    "fmt": "*duel.scn",
    "import": "*units.csv",
    "js": "-o *js",
    "lsp": "",
    "new": "*new.scn",
    "play": "*duel.scn --save *game.json",
    "render": "*duel.scn -o *map.svg",
    "replay": "*save.json",
    "rulebook": "*duel.scn -o *kit.html",
    "serve": "",
    "simulate": "*duel.scn -n 2 -j 1 -o *report.html -o *report.txt -o *report.json -o *report.csv",
    "studio": "--export *studio.html",
    "test": "*duel.scn",
    "tune": "*duel.scn -n 2 --proof-games 2 -j 1",
}
TYPED = {
    "campaign play": "win\n",
    "lsp": f"Content-Length: {len(LSP_START)}\r\n\r\n{LSP_START}",
    "play": "win\n",
    "serve": '{"jsonrpc": "2.0", "id": 1, "method": "version"}\n',
}
PRINT_NOTHING = ("build", "export", "rulebook")
LATIN_1 = os.fsdecode(b"caf\xe9")

each_command = pytest.mark.parametrize("name", dict(every_command()))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def prepared(name, start=""):
    """A command's words, with the files that they name."""
    Path(f"{start}x").parent.mkdir(exist_ok=True)
    for file in ("duel.scn", f"{start}duel.scn"):
        Path(file).write_text(source(DUEL.replace("players ", "players   ")), "utf-8")
    Path(f"{start}war.scn").write_text(source(WAR), "utf-8")
    Path(f"{start}units.csv").write_text("kind,attack\nOgre,3\n")
    Path(f"{start}save.json").write_text(Game(program(DUEL)).save(), "utf-8")
    CampaignRecord.start(f"{start}war.scn", f"{start}club.json").record(
        "One", "Won", winners=["Red"], points={"Red": 2}
    )
    return [*name.split(), *(word.replace("*", start) for word in CALLS[name].split())]


def run(words, typed="", redirection="", **settings):
    settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120} | settings
    shell = ["sh", "-c", f'exec "$@" {redirection}', "sh"]
    return subprocess.run([*shell, sys.executable, "-m", "scnc.cli", *words], input=typed.encode(), **settings)


def complaints(done):
    return [line for line in done.stderr.decode().splitlines() if not line.startswith("The game is saved in")]


@pytest.mark.slow
@each_command
@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
def test_a_full_output_is_named(name):
    done = run(prepared(name), TYPED.get(name, ""), ">/dev/full")
    if name in PRINT_NOTHING:
        assert done.returncode == 0
    else:
        assert complaints(done) == ["Error: Cannot write to standard output: No space left on device"]
        assert done.returncode == 2


@each_command
@pytest.mark.slow
def test_a_pipe_with_no_reader_ends_it_quietly(name):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        done = run(prepared(name), TYPED.get(name, ""), stdout=pipe)
    if name in PRINT_NOTHING:
        assert done.returncode == 0
    else:
        assert (done.returncode, complaints(done)) == (1, [])


@each_command
@pytest.mark.slow
def test_closed_streams_are_no_hindrance(name):
    done = run(prepared(name), redirection=">&- <&-")
    assert b"Traceback" not in done.stderr
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full"])
def test_the_exit_status_stands_when_the_message_is_lost(redirection):
    assert run(["check", "missing.scn"], redirection=redirection).returncode == 2


def test_help_is_output_too():
    assert run(["--help"], redirection=">/dev/full").stderr.startswith(b"Error: Cannot write to standard output")


def test_a_chapter_that_cannot_be_shown_has_not_begun():
    run(prepared("campaign play"), redirection=">/dev/full")
    assert not CampaignRecord("club.json").game_path("Two").exists()


def test_a_report_is_written_though_it_cannot_be_printed():
    run(prepared("simulate"), redirection=">/dev/full")
    assert json.loads(Path("report.json").read_text("utf-8"))["games"] == 2


@pytest.mark.slow
@each_command
@pytest.mark.parametrize("start", [LATIN_1, f"{LATIN_1}/"], ids=["file", "folder"])
def test_a_name_need_not_be_utf_8(name, start):
    words = prepared(name, start)
    if "*" in CALLS[name]:
        result = scnc(*words, input=TYPED.get(name, ""))
        assert result.exit_code == 0, result.output
        assert all(os.path.exists(word) for word in words if word.startswith(start))
    else:
        os.makedirs(LATIN_1, exist_ok=True)
        assert run(words, cwd=LATIN_1).returncode == 0


def test_what_is_made_from_such_a_name_opens_again():
    scnc(*prepared("build", LATIN_1))
    assert scnc("play", f"{LATIN_1}built.json", "--save", f"{LATIN_1}game.json", input="win\n").exit_code == 0
    assert "Red wins" in scnc("replay", f"{LATIN_1}game.json").output


@pytest.mark.slow
def test_the_table_answers_with_such_names_and_lines_up_its_links():
    prepared("play", LATIN_1)
    Path(f"{LATIN_1}duel.scn").write_text(source(DUEL.replace("Blue", "武田")), "utf-8")
    command = [sys.executable, "-m", "scnc.cli", "play", f"{LATIN_1}duel.scn", "--web", "--private", "--no-open"]
    with subprocess.Popen([*command, "--port", "0"], stdout=subprocess.PIPE, encoding="utf-8") as table:
        try:
            _title, *links = (table.stdout.readline() for _ in range(5))
            assert [line.partition("http")[0] for line in links[1:3]] == ["  Red:        ", "  武田:       "]
            assert Client(links[0].split()[1]).post("state").status_code == 200
        finally:
            table.terminate()


def test_piped_output_is_utf_8_in_any_locale():
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert "Café 合戦".encode() in run(prepared("play"), env=ascii_only).stdout


def test_colour_goes_into_a_pipe_when_it_is_asked_for():
    words = prepared("replay")
    plain, coloured = (run([*words, *flags]).stdout.decode() for flags in ([], ["--colour"]))
    assert "\x1b" not in plain and "\x1b[" in coloured
    without_codes = re.sub("\x1b\\[[0-9;]*m", "", coloured)
    assert [line.rstrip(" ") for line in without_codes.split("\n")] == plain.split("\n")


@pytest.mark.skipif(not shutil.which("pwsh"), reason="PowerShell is not installed")
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("scnc imp", ["import"]),
        ("scnc campaign st", ["start", "status"]),
        ("scnc play --pri", ["--private"]),
        ("scnc check two_", ["two_towers.scn"]),
        ("scnc check my", ["'./my game.scn'"]),
    ],
)
def test_powershell_completes(typed, offered):
    Path("my game.scn").touch()
    script = (
        "scnc completion powershell | Out-String | Invoke-Expression;"
        f"(TabExpansion2 '{typed}' {len(typed)}).CompletionMatches.CompletionText"
    )
    with_scnc = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["pwsh", "-NoProfile", "-Command", script], capture_output=True, text=True, env=with_scnc)
    assert done.stdout.splitlines() == offered, done.stderr
