"""Saves after every action, and talks to the player about it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scnc.frontends.playing.sitting.names import Refusal
from scnc.frontends.playing.sitting.saving import SaveFile
from scnc.frontends.playing.sitting.seats import bot_flags
from scnc.frontends.playing.terminal.console import Console
from scnc.frontends.playing.terminal.text import FAINT, PROBLEM
from scnc.frontends.shell import command_line
from scnc.runtime.records import folded

_YES, _NO = ("y", "yes"), ("n", "no")


class Keeper:
    def __init__(self, saves: SaveFile, console: Console) -> None:
        self.saves, self.console = saves, console
        self._news = ""  # What was last said of saving, so that it is said once.
        self._copy: Path | None = None  # The last file that `save` named.
        self._copy_is_behind = False

    def changed(self) -> None:
        self._copy_is_behind = True
        try:
            news, style = f"Saving to {self.saves.keep()} after every action.", FAINT
        except Refusal as refusal:
            news, style = str(refusal), PROBLEM
        if news != self._news:
            self.console.say(news, style)
        self._news = news

    def save(self, name: str) -> None:
        path = Path(os.path.expanduser(name.strip("\"'"))) if name else self._copy
        if path is None:
            self._saved(self.saves.keep())
            return
        replacing = self.saves.would_replace(path)
        if replacing and not self._agrees(f"{path} holds another game. Replace it?"):
            raise Refusal("Not saved")
        self.saves.copy_to(path, replacing)
        self._copy, self._copy_is_behind = path, False
        self._saved(path)

    def rescue(self) -> None:
        with self._reported():
            self._saved(self.saves.keep())

    def leave(self) -> None:
        if self._copy and self._copy_is_behind and self._agrees(f"Bring {self._copy} up to date too?"):
            with self._reported():
                self.saves.copy_to(self._copy)
        with self._reported():
            self.saves.catch_up()
        if self.saves.unsaved:
            self._last_chance()
        elif self.saves.latest:
            self._saved(self.saves.latest)

    def _last_chance(self) -> None:
        while self.console.interactive:
            answer = self.console.ask("Name a file to save to, or type `no` to lose the game: ")
            if answer is None or folded(answer) in _NO:
                return
            with self._reported():
                self.save(answer)
                return

    def _agrees(self, question: str) -> bool:
        """A script is not asked."""
        return not self.console.interactive or folded(self.console.ask(f"{question} [y/N] ") or "") in _YES

    def _saved(self, path: Path) -> None:
        if self.saves.game.over:
            advice = f"To see it again: {command_line(['scnc', 'replay', str(path)])}"
        else:
            advice = f"To go on: {self.saves.resume_command(path, bot_flags(self.saves.seating.bots))}"
        # It is not wrapped, so that it can be copied.
        self.console.show([[("", f"Saved. {advice}")]])

    @contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.console.say(str(refusal), PROBLEM)
