"""Talks to the player about saving, and sees to it that leaving never loses the game."""

import contextlib
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from scnc.frontends.playing.sitting.names import Refusal
from scnc.frontends.playing.sitting.saving import SaveFile
from scnc.frontends.playing.terminal.console import Console
from scnc.frontends.playing.terminal.text import PROBLEM
from scnc.frontends.shell import command_line
from scnc.runtime.records import folded

_YES, _NO = ("y", "yes"), ("n", "no")


class Keeper:
    """If `saves` already has a path, it is written after every action. `again` are the options to resume with."""

    def __init__(self, saves: SaveFile, console: Console, again: Sequence[str]) -> None:
        self.saves, self.console, self.again = saves, console, again
        self._autosave = saves.path

    @contextlib.contextmanager
    def guarding(self) -> Iterator[None]:
        """Saves if anything cuts the game short: a closed window, a polite kill, a broken pipe or a bug."""
        if self._autosave:
            self.saves.write(self._autosave)
        numbers = [number for number in signal.Signals if number.name in ("SIGHUP", "SIGTERM")]  # Windows lacks one.
        if threading.current_thread() is not threading.main_thread():
            numbers = []
        before = {number: signal.signal(number, lambda caught, _: sys.exit(128 + caught)) for number in numbers}
        try:
            yield
        except BaseException:
            for number in numbers:
                signal.signal(number, signal.SIG_IGN)  # A closing window may signal twice.
            if self.saves.behind:
                with contextlib.suppress(OSError, Refusal):
                    print(f"The game is saved in {self.saves.rescue()}", file=sys.stderr)
            raise
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)

    def changed(self) -> None:
        if self._autosave:
            with self._reported():
                self.saves.write(self._autosave)

    def save(self, name: str) -> None:
        path = Path(os.path.expanduser(name.strip("\"'"))) if name else self.saves.usual()
        another = self.saves.holds_another_game(path)
        if another and self.console.interactive:
            answer = self.console.ask(f"{path} holds another game. Replace it? [y/N] ")
            if folded(answer or "") not in _YES:
                raise Refusal("Not saved")
        self._saved(self.saves.write(path, replacing=another))

    def rescue(self) -> None:
        with self._reported():
            self._saved(self.saves.rescue())

    def leave(self) -> None:
        if self._autosave and not self.saves.behind:
            self._saved(self.saves.usual())
        while self.saves.behind:
            answer = None
            if self.console.interactive:
                answer = self.console.ask(f"Save to {self.saves.usual()}? [Y/n/another name] ")
            if answer is None:
                self.rescue()
            if answer is None or folded(answer) in _NO:
                return
            with self._reported():
                self.save("" if folded(answer) in _YES else answer)

    def _saved(self, path: Path) -> None:
        if self.saves.game.over:
            advice = f"To see it again: {command_line(['scnc', 'replay', str(path)])}"
        else:
            advice = f"To go on: {self.saves.resume_command(path, self.again)}"
        # It is not wrapped, so that it can be copied.
        self.console.show([[("", f"Saved. {advice}")]])

    @contextlib.contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.console.say(str(refusal), PROBLEM)
