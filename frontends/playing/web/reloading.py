"""Plays the table's game again under new rules, when the designer changes a file."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from scnc.compiler.tools.building import Compilation, build
from scnc.frontends.playing.watching import Stamps, folders_in_use, stamps
from scnc.frontends.playing.web.table import BrowserTable
from scnc.runtime import Game, IllegalAction, Program, RuleError

WATCH_PAUSE = 0.4


class Reloader:
    """Follows a scenario's file and all that it uses."""

    def __init__(self, table: BrowserTable, source: Path, paths: Sequence[str]) -> None:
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

    def _learn_files(self) -> Stamps:
        self._compile(analyse=False)
        return {path: state for path, state in self._signature().items() if path not in self._seen}

    def _compile(self, analyse: bool = True) -> Compilation:
        compilation = build(self.source, paths=self.paths, analyse=analyse)
        modules = compilation.model.modules if compilation.model else ()
        self._files = self._files | {Path(module.parsed.source.name) for module in modules}
        return compilation

    def _signature(self) -> Stamps:
        return stamps(self._files, folders_in_use([self.source], self.paths) if "file" in self.table.troubles else ())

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
                game, whole = _replayed(table.game, program)
                outcome = "" if whole else " The new rules refuse an earlier action, so the game goes back to it."
                table.replace(game, f"Reloaded {name}.{outcome}")
                self._title = program.title
        except (RuleError, ValueError, OSError) as error:
            table.trouble("file", unusable, str(error))
        else:
            table.trouble("file", None)


def afresh(old: Game, program: Program, seed: int | None) -> Game:
    """A game with the old one's dice, and with those of its options that were changed from their defaults."""
    start = old if old.seed is None else old.restarted()
    offered = program.describe()["options"]
    defaults = {option["name"]: option["default"] for option in old.program.describe()["options"]}
    changed = {name: value for name, value in start.view(None)["options"].items() if value != defaults[name]}
    options = {option["name"]: changed[option["name"]] for option in offered if option["name"] in changed}
    return Game(program, seed, options, old.dice)


def _replayed(old: Game, program: Program) -> tuple[Game, bool]:
    """The old game under new rules, as far as they allow it, and whether that is all of it."""
    game = afresh(old, program, old.seed)
    try:
        for seat, action in old.history:
            game.apply(seat, action)
    except (IllegalAction, RuleError):
        return game, False
    return game, True
