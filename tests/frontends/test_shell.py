"""A printed command means the same when it is pasted. tests/windows/ pastes into cmd.exe."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from scnc.frontends.shell import command_line

AWKWARD = ["my game.json", "Bob's", "a&b;c", "$5 `x`", "“x” ‘y’", "100%PATH%", "a,b", "@x", "(1)", "合戦", "C:\\a b\\c"]
ECHO = [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))"]


def received(shell, line):
    return json.loads(subprocess.run([*shell, line], capture_output=True, check=True).stdout)


def test_bash_reads_it_back():
    words = [*AWKWARD, "", "*", "~", os.fsdecode(b"caf\xe9's\\1.scn"), "\x1b[2J", "合\u3000戦"]
    line = command_line([*ECHO, *words])
    assert line.isprintable()
    assert received(["bash", "-c"], line) == words


@pytest.mark.skipif(not shutil.which("pwsh"), reason="PowerShell is not installed")
def test_powershell_reads_it_back():
    line = command_line([*ECHO, *AWKWARD], "powershell")
    assert received(["pwsh", "-NoProfile", "-Command"], line) == AWKWARD


@pytest.mark.parametrize(
    ("word", "cmd", "powershell"),
    [
        ("C:\\games\\合戦.json", "C:\\games\\合戦.json", "C:\\games\\合戦.json"),
        ("Bob's game.json", '"Bob\'s game.json"', '"Bob\'s game.json"'),
        ("R&D", '"R&D"', '"R&D"'),
        ("Bob's $5", '"Bob\'s $5"', "'Bob''s $5'"),
        ("a %PATH%", '"a "^%PATH^%', '"a %PATH%"'),
    ],
)
def test_the_shells_of_windows(word, cmd, powershell):
    assert command_line(["scnc", word], "cmd") == f"scnc {cmd}"
    assert command_line(["scnc", word], "powershell") == f"scnc {powershell}"


def test_powershell_is_told_that_a_quoted_word_is_the_program():
    assert command_line(["C:\\My Python\\python.exe", "-V"], "powershell") == '& "C:\\My Python\\python.exe" -V'
