"""Where Windows differs: its console, pipes, shell, sockets and open files."""

import re
import shutil
import socket
from pathlib import Path

import pytest

from scnc.runtime import Game
from support.web import until
from support.wine import DRIVE, in_a_console, piped, windows


def actions_in(name):
    return len(Game.restore(Path(name).read_bytes()).history)


def test_a_killed_console_loses_nothing_and_holds_no_lock():
    with in_a_console("scnc", "play", "race.scn") as console:
        console.shows("completes")  # Said only at a real terminal.
        console.shows(">")
        console.type("step")
        until(lambda: Path("race.save.json").exists() and actions_in("race.save.json") == 1)
    assert "Pace 2 is taken" in windows("scnc", "play", "race.save.json", typed="step\n")
    assert sorted(path.name for path in Path().iterdir()) == ["race.save.json", "race.scn"]


def test_the_console_is_told_to_obey_escape_codes():
    script = """if True:
        import ctypes
        from scnc.cli.main import main
        kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        assert kernel.SetConsoleMode(kernel.GetStdHandle(-11), 3)
        try:
            main(["--version"])
        finally:
            kernel.GetConsoleMode(kernel.GetStdHandle(-11), ctypes.byref(mode))
            print(f"mode={mode.value};")
    """
    with in_a_console("python", "-c", script) as console:
        console.shows("mode=")
        assert console.shows(";") == "7"


def test_a_second_sitting_is_refused():
    with piped("scnc", "play", "race.scn", "--save", "game.json") as first:
        first.shows("Zoé>")
        assert "is being played by process" in windows("scnc", "play", "GAME.JSON", typed="step\n", status=2)
    assert actions_in("game.json") == 0


def test_a_save_outwaits_a_scanner():
    script = """if True:
        import threading
        from scnc.runtime.stored.files import write_atomically
        threading.Timer(0.1, open("game.json").close).start()
        write_atomically("game.json", "new")
    """
    Path("game.json").write_text("old")
    windows("python", "-c", script)
    assert Path("game.json").read_text() == "new"


def test_play_goes_on_while_the_save_is_held_open():
    holding = "held = open('game.json'); print('held', flush=True); input(); held.close(); print('freed')"
    with piped("scnc", "play", "race.scn", "--save", "game.json") as game:
        game.shows("Zoé>")
        with piped("python", "-c", holding) as scanner:
            scanner.shows("held")
            game.type("step")
            assert "another program has it open" in " ".join(game.shows("Zoé>").split())
            assert (actions_in("game.json"), actions_in("race.save.json")) == (0, 1)
            scanner.type("")
            scanner.shows("freed")
        game.type("step")
        game.shows("Zoé>")
    assert actions_in("game.json") == 2


def test_a_busy_port_says_so():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        printed = windows("scnc", "play", "race.scn", "--web", "--no-open", "--port", port, status=2)
    assert "the port is already in use" in printed


def test_names_and_colours_go_through_a_pipe():
    assert windows("python", "-c", "import sys; print(sys.stdout.encoding)") == "cp1252\n"
    assert "\x1b[0;1mCourse à 関ヶ原\x1b[0m\n" in windows("scnc", "play", "race.scn", "--colour")
    assert "武田" in windows("scnc", "play", "race.scn", "--bot", "Nobody", status=2)


def test_nul_is_not_taken_for_a_console():
    windows("cmd", "/c", "scnc play race.scn --bot all --save game.json <NUL >NUL")
    assert actions_in("game.json") == 5


def test_a_pipe_with_no_reader_ends_it_quietly():
    script = """if True:
        import os, subprocess
        reading, writing = os.pipe()
        os.close(reading)
        print(subprocess.run(["scnc", "explain"], stdout=writing).returncode)
    """
    assert windows("python", "-c", script) == "1\n"


@pytest.mark.parametrize("name", [r"old games\Bob's R&D (2).json", "$5 a^b,c;d.json", "100%OS%.json"])
def test_a_printed_command_is_pasted_into_cmd(name):
    Path("old games").mkdir()
    printed = windows("scnc", "play", "race.scn", "--save", name, typed="step\n")
    command = re.search("To go on: (.*)", printed)[1]
    with piped("cmd") as shell:
        shell.shows(">")
        shell.type(command)
        shell.shows("Zoé>")
        shell.type("step")
        shell.shows("Pace 2 is taken")


def test_powershell_is_known_by_its_name():
    shutil.copy(DRIVE / "windows" / "system32" / "cmd.exe", "pwsh.exe")  # A stand-in, since the real one needs .NET.
    assert "scnc play 'a$b.scn' --bot Blue" in windows("pwsh.exe", "/c", "scnc new a$b")
