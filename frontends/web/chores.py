"""What goes on at the table unasked: bots take their turns, and a changed scenario is reloaded."""

import asyncio
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from scnc.compiler.pipeline import Compilation, build
from scnc.frontends.web.table import Stale, Table
from scnc.playtest.bots import BotError
from scnc.runtime import Game, IllegalAction, Program, RuleError

BOT_PAUSE, WATCH_PAUSE = 0.3, 0.4


async def play_bots(table: Table) -> None:
    while True:
        seat = next((seat for seat in table.game.to_act if seat in table.bots), None)
        if seat is None or "bot" in table.troubles:
            await table.change()
            continue
        bot, game = table.bots[seat], table.game
        try:
            stamp, seen = table.stamp(seat), len(table.sight(None).events)
            action = await asyncio.to_thread(bot.choose, game.clone(), seat)
            if table.bots.get(seat) is bot:
                with suppress(Stale):
                    table.act(seat, stamp, action)
            if len(table.sight(None).events) > seen:
                await asyncio.sleep(BOT_PAUSE)  # So that people can follow.
        except (BotError, IllegalAction, RuleError) as error:
            if table.game is game:
                # What went wrong can name the bot's secrets, so only the host is told.
                table.trouble("bot", f"The bot playing {seat} has stopped", str(error))


class Watcher:
    """Follows a scenario's file and all that it uses."""

    def __init__(self, table: Table, source: Path, paths: Sequence[str]) -> None:
        self.table, self.source, self.paths = table, source, paths
        self._files = {source}
        self._title = table.game.program.title
        self._seen = self._signature()

    async def run(self) -> None:
        self._seen |= await asyncio.to_thread(self._learn_files)
        while True:
            await asyncio.sleep(WATCH_PAUSE)
            now = self._signature()
            if now != self._seen:
                compilation = await asyncio.to_thread(self._compile)
                self._seen = self._signature() | now
                self._take(compilation)

    def _learn_files(self) -> dict[Path, tuple[int, int] | None]:
        self._compile(analyse=False)
        return {path: state for path, state in self._signature().items() if path not in self._seen}

    def _compile(self, analyse: bool = True) -> Compilation:
        compilation = build(self.source, paths=self.paths, analyse=analyse)
        modules = compilation.model.modules if compilation.model else ()
        self._files = self._files | {Path(module.parsed.source.name) for module in modules}
        return compilation

    def _signature(self) -> dict[Path, tuple[int, int] | None]:
        # A file that `use` could not find may yet appear beside the scenario.
        folders = (self.source.parent, self.source.parent / "rules", *map(Path, self.paths))
        nearby = [path for folder in folders for path in folder.glob("*.scn")] if "file" in self.table.troubles else []
        return {path: _state_of(path) for path in (*self._files, *nearby)}

    def _take(self, compilation: Compilation) -> None:
        table, name, program = self.table, self.source.name, compilation.program
        if table.game.program.title != self._title:
            return  # A save of some other scenario has been loaded.
        unusable = f"{name} has errors. Play goes on with the last good version"
        if program is None:
            errors = [problem.render() for problem in compilation.diagnostics if problem.severity == "error"]
            table.trouble("file", unusable, "\n\n".join(errors[:20]))
            return
        try:
            if program.dumps() != table.game.program.dumps():
                game, whole = replayed(table.game, program)
                outcome = "" if whole else " The new rules refuse an earlier action, so the game goes back to it."
                table.replace(game, f"Reloaded {name}.{outcome}")
                self._title = program.title
        except (RuleError, ValueError, OSError) as error:
            table.trouble("file", unusable, str(error))
        else:
            table.trouble("file", None)


def afresh(old: Game, program: Program, seed: int | None) -> Game:
    """A game with the old one's dice, and with those of its options that were changed from their defaults."""
    start, offered = old.restarted() if old.seed is not None else old, program.describe()["options"]
    defaults = {option["name"]: option["default"] for option in old.program.describe()["options"]}
    changed = {name: value for name, value in start.view(None)["options"].items() if value != defaults[name]}
    options = {option["name"]: changed[option["name"]] for option in offered if option["name"] in changed}
    return Game(program, seed, options, old.dice)


def replayed(old: Game, program: Program) -> tuple[Game, bool]:
    """The old game under new rules, as far as they allow it, and whether that is all of it."""
    game = afresh(old, program, old.seed)
    try:
        for seat, action in old.history:
            game.apply(seat, action)
    except (IllegalAction, RuleError):
        return game, False
    return game, True


def _state_of(path: Path) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
