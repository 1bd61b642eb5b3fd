"""Runs Windows programs under Wine, where tests/windows/set_up.sh has installed scnc."""

import os
import select
import signal
import subprocess
import termios
import time
from contextlib import contextmanager, suppress

from support import ROOT

PREFIX = ROOT / "build" / "windows" / "wine"
DRIVE = PREFIX / "drive_c"
# This locale has Wine take file names as UTF-8, and gives Windows the code page 1252.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")} | {
    "WINEPREFIX": str(PREFIX),
    "WINEPATH": r"C:\scnc\.venv\Scripts",
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "ucrtbase=n,b",  # Wine 8's own C library lacks functions that numpy calls. Python brings one.
    "LC_ALL": "C.UTF-8",
}
_PATIENCE = 120

RACE = """
scenario "Course à 関ヶ原"
players Zoé, 武田
var paces: number
action step { add 1 to paces; say "Pace {paces} is taken" }
play { repeat 5 times { make Zoé choose one of step }; end Home }
ending Home "Home": Zoé wins scoring 3
"""


def windows(*words, typed="", status=0):
    """What a program prints into a pipe, on both streams."""
    done = subprocess.run(
        ["wine", *map(str, words)],
        input=typed.encode(),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=ENVIRONMENT,
        timeout=_PATIENCE,
    )
    printed = done.stdout.decode().replace("\r\n", "\n")
    assert done.returncode == status and "Traceback" not in printed, printed
    return printed


class Running:
    """A program that is typed at as it runs."""

    def __init__(self, keyboard, screen):
        self._keyboard, self._screen, self._shown = keyboard, screen, b""

    def type(self, line):
        os.write(self._keyboard, f"{line}\r\n".encode())

    def shows(self, words):
        """Wait for these words, and give back all that came before them."""
        deadline = time.monotonic() + _PATIENCE
        while words.encode() not in self._shown:
            is_ready = select.select([self._screen], [], [], max(0, deadline - time.monotonic()))[0]
            more = os.read(self._screen, 4096) if is_ready else b""
            assert more, f"{words!r} never came, after:\n{self._shown.decode(errors='replace')}"
            self._shown += more
        before, _, self._shown = self._shown.partition(words.encode())
        return before.decode(errors="replace")


@contextmanager
def _killed_afterwards(command, **streams):
    with subprocess.Popen(command, env=ENVIRONMENT, start_new_session=True, **streams) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def piped(*words):
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with _killed_afterwards(["wine", *map(str, words)], **streams) as process:
        yield Running(process.stdin.fileno(), process.stdout.fileno())


@contextmanager
def in_a_console(*words):
    """Wine makes a console of a terminal. At the end its programs are killed, with no time to tidy up."""
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (50, 120))
    try:
        with _killed_afterwards(["wine", *map(str, words)], stdin=theirs, stdout=theirs, stderr=theirs):
            yield Running(ours, ours)
    finally:
        os.close(ours)
        os.close(theirs)
