"""Writes a command so that it can be pasted into the user's shell."""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable
from typing import Literal

Shell = Literal["posix", "cmd", "powershell"]

_BARE_ON_POSIX = re.compile(r"[\w./-]+")  # shlex would quote a letter that is not ASCII.
_BARE_ON_WINDOWS = re.compile(r"[\w./\\:=+-]+")
# PowerShell takes curly quotes for straight ones.
_READ_IN_DOUBLE_QUOTES = re.compile('[$`"“”„]')
_SINGLE_QUOTE = re.compile("['‘’‚‛]")


def command_line(words: Iterable[str], shell: Shell | None = None) -> str:
    """A program and its arguments as one line, by default for the shell that started this process."""
    shell = shell or _users_shell()
    quote = {"posix": _for_posix, "cmd": _for_cmd, "powershell": _for_powershell}[shell]
    line = " ".join(map(quote, words))
    if shell == "powershell" and line.startswith(('"', "'")):
        return f"& {line}"  # Or it would be read as a string.
    return line


def _users_shell() -> Shell:
    if sys.platform != "win32":
        return "posix"
    import shellingham  # type: ignore[import-untyped, import-not-found, unused-ignore]

    try:
        name, _ = shellingham.detect_shell()
    except shellingham.ShellDetectionFailure:
        return "cmd"
    if name in ("powershell", "pwsh"):
        return "powershell"
    return "posix" if name in ("sh", "bash", "zsh", "fish") else "cmd"


def _for_posix(word: str) -> str:
    if _BARE_ON_POSIX.fullmatch(word):
        return word
    if word.isprintable():
        return shlex.quote(word)
    # What cannot be shown, such as a byte that is not UTF-8, is spelt out.
    spelt = (char if char.isprintable() and char not in "'\\" else _in_octal(char) for char in word)
    return f"$'{''.join(spelt)}'"


def _in_octal(char: str) -> str:
    return "".join(f"\\{byte:03o}" for byte in os.fsencode(char))


def _for_cmd(word: str) -> str:
    if _BARE_ON_WINDOWS.fullmatch(word):
        return word
    if word.count("%") > 1:
        # cmd.exe expands %NAME% even between quotes, and takes an escape only outside them.
        return "^%".join(_for_cmd(part) if part else "" for part in word.split("%"))
    # The space has list2cmdline quote the word, whatever it holds.
    return subprocess.list2cmdline([f" {word}"]).replace(" ", "", 1)


def _for_powershell(word: str) -> str:
    """Where it can, as cmd.exe would have it too."""
    if _BARE_ON_WINDOWS.fullmatch(word):
        return word
    if not _READ_IN_DOUBLE_QUOTES.search(word):
        return f'"{word}"'
    doubled = _SINGLE_QUOTE.sub(r"\g<0>\g<0>", word)
    return f"'{doubled}'"
