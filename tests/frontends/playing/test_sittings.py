"""One save has one sitting at a time, and no way of ending one leaves litter."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from scnc.frontends.campaigns import CampaignRecord
from scnc.frontends.playing.sitting.locks import InUse
from scnc.frontends.playing.sitting.saving import SaveFile
from scnc.frontends.playing.sitting.seating import HOST
from scnc.runtime import Game
from support import program, scnc, source
from support.web import PLOTTERS, Client, command, serving

pytestmark = pytest.mark.skipif(os.name != "posix", reason="they need signals, symbolic links and pseudo-terminals")
WALK, WALK_ON = "walk Walker1 A2", "walk Walker1 A3"
SECOND_SITTINGS = [[], ["--web", "--no-open", "--port", "0"]]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.scn").write_text(source(PLOTTERS))
    Path("ours.json").write_text(Game(program(PLOTTERS), 1).save())


def history(name="ours.json"):
    return [str(action) for _, action in Game.restore(Path(name).read_bytes()).history]


def hidden_files():
    return sorted(path.name for path in Path().rglob(".*"))


@contextmanager
def terminal(*arguments, errors=None):
    """A sitting in a process of its own that has played one action, and waits for the next. It is killed at the end."""
    line = [sys.executable, "-m", "scnc.cli", *arguments]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, text=True) as process:
        try:
            print(WALK, file=process.stdin, flush=True)
            assert any("Saving to" in said for said in process.stdout)
            yield process
        finally:
            process.kill()


@pytest.mark.slow
def test_a_second_sitting_is_told_of_the_terminal_by_any_spelling_of_the_path(tmp_path):
    Path("deep").mkdir()
    Path("deep/link.json").symlink_to("../ours.json")
    Path("here").symlink_to(".")
    ours, theirs = os.openpty()
    with terminal("play", "ours.json", errors=theirs) as first:
        where = f"is being played in the terminal {os.ttyname(theirs)}, by process {first.pid} "
        for name in ("ours.json", tmp_path / "ours.json", "deep/../ours.json", "deep/link.json", "here/ours.json"):
            for flags in SECOND_SITTINGS:
                for opening in ([name], ["game.scn", "--save", name]):
                    result = scnc("play", *opening, *flags, input=f"{WALK_ON}\n")
                    assert (result.exit_code, where in result.output) == (2, True), result.output
            assert where in " ".join(scnc("play", "game.scn", input=f"save {name}\n").output.split())
        assert scnc("replay", "ours.json").exit_code == scnc("render", "ours.json", "-o", "map.svg").exit_code == 0
    os.close(ours)
    os.close(theirs)
    assert history() == [WALK]


def test_a_second_sitting_is_told_the_tables_address_and_no_link(tmp_path):
    with command(tmp_path, "play", "ours.json", "--private", "--port", "0") as first:
        host = Client(first.links["Host"])
        for flags in SECOND_SITTINGS:
            result = scnc("play", "ours.json", *flags)
            assert (result.exit_code, f"at the browser table {host.origin}," in result.output) == (2, True)
            assert "#" not in result.output and host.key not in result.output
        with serving(Game(program(PLOTTERS)), tmp_path) as other:
            load = Client(other.link(HOST)).post
            content = Path("ours.json").read_bytes()
            assert host.origin in load("load?name=ours.json", content=content).json()["error"]
            assert load("load?name=copy.json", content=content).status_code == 200
            assert load("load?name=game.json", content=Path("game.json").read_bytes()).status_code == 200


def test_a_campaigns_chapter_has_one_sitting():
    Path("war.scn").write_text(source('campaign "War"\nplayers Red, Blue, Green\nchapter One plays game {}'))
    record = CampaignRecord.start("war.scn", "club.json")
    with terminal("campaign", "play", "club.json") as first:
        for opening in (["campaign", "play", "club.json"], ["play", record.game_path("One")]):
            for flags in SECOND_SITTINGS:
                result = scnc(*opening, *flags, input=f"{WALK_ON}\n")
                assert (result.exit_code, f"process {first.pid} " in result.output) == (2, True), result.output
    assert history(record.game_path("One")) == [WALK]


def test_two_new_games_of_one_scenario_get_a_file_each():
    with terminal("play", "game.scn"):
        scnc("play", "game.scn", input="done\n")
    assert (history("game.save.json"), history("game-2.save.json")) == ([WALK], ["done"])


def test_what_another_sitting_played_just_before_the_lock_was_taken_is_kept():
    read_early = Game.restore(Path("ours.json").read_bytes())
    scnc("play", "ours.json", input=f"{WALK}\n")
    with SaveFile(read_early, Path("ours.json")) as saves:
        assert saves.game.history == (("Red", WALK),)


def test_a_lock_whose_file_was_deleted_is_taken_again_and_never_from_another():
    game = Game(program(PLOTTERS))

    def delete_hidden_files():
        for name in hidden_files():
            os.remove(name)

    with SaveFile(game, Path("ours.json")) as first:
        delete_hidden_files()
        first.write()
        assert "is being played" in scnc("play", "ours.json").output
        delete_hidden_files()
        with SaveFile(game, Path("ours.json")), pytest.raises(InUse):
            first.write()


KILLED_BEFORE_STEP = """
import os, signal, sys
from scnc.cli.main import main

steps = int(sys.argv.pop(1))
def count(event, arguments):
    global steps
    if event in ("open", "os.rename", "os.remove") and str(arguments[0]).startswith(os.path.join(os.getcwd(), ".")):
        steps -= 1
        if steps == 0:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
main()
"""


@pytest.mark.slow
def test_a_kill_before_any_step_on_a_hidden_file_leaves_a_whole_save_and_nothing_that_the_next_sitting_keeps():
    start, litter = Path("ours.json").read_bytes(), set()
    for step in range(1, 100):
        Path("ours.json").write_bytes(start)
        line = [sys.executable, "-c", KILLED_BEFORE_STEP, str(step), "play", "ours.json", "--bot", "Blue"]
        ended = subprocess.run(line, input=f"{WALK}\nsave copy.json\n", text=True, capture_output=True, check=False)
        if ended.returncode == 0:
            break
        assert ended.returncode == -signal.SIGKILL, ended.stderr
        assert history() in ([], [WALK])
        litter |= {Path(name).suffix for name in hidden_files()}
        assert scnc("play", "game.scn", input="").exit_code == 0
        assert hidden_files() == []
    assert litter == {".scnc-lock", ".scnc-where", ".tmp"}
    assert (ended.returncode, hidden_files()) == (0, [])


def test_a_killed_sitting_has_lost_nothing_and_locks_nobody_out():
    with terminal("play", "ours.json"):
        Path(".ours.json.0123abcd.tmp").touch()
    Path(".notes.txt.0123abcd.tmp").touch()
    assert scnc("play", "ours.json", input=f"{WALK_ON}\n").exit_code == 0
    assert (history(), hidden_files()) == ([WALK, WALK_ON], [".notes.txt.0123abcd.tmp"])


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_sitting_that_is_asked_to_stop_leaves_nothing_behind(name, tmp_path):
    with terminal("play", "game.scn") as process, command(tmp_path, "play", "ours.json", "--port", "0") as table:
        Client(table.links["Table"], "Red").act(WALK)
        for sitting in (process, table.process):
            sitting.send_signal(signal.Signals[name])
            sitting.wait(60)
        assert "Traceback" not in table.process.stdout.read()
    assert (history(), history("game.save.json"), hidden_files()) == ([WALK], [WALK], [])
