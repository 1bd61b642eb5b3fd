"""Plays the table's game again under new rules, when the designer changes a file."""

import asyncio
import functools
import itertools
from collections.abc import Callable, Sequence
from pathlib import Path

from scnc.compiler.tools.building import Compilation, build
from scnc.dsl.diagnostics import Diagnostic
from scnc.frontends.playing.sitting.names import Refusal
from scnc.frontends.playing.watching import Stamps, folders_in_use, stamps
from scnc.frontends.playing.web.rematch import replayed
from scnc.frontends.playing.web.rulebook import Rulebook
from scnc.frontends.playing.web.table import BrowserTable, FollowedFile, Trouble, same_rules
from scnc.runtime import Program, RuleError
from scnc.runtime.records import Json

RulesWriter = Callable[[Compilation], Json]
WATCH_PAUSE = 0.2
_MOST_SHOWN = 20


class Reloader:
    """Follows a scenario's file and all that it uses. Making one brings the table up to date with them."""

    def __init__(
        self, table: BrowserTable, source: Path, paths: Sequence[str], write_rules: RulesWriter | None = None
    ) -> None:
        self.table, self.source, self.paths = table, source, paths
        self._write_rules = write_rules
        self._files = {source}
        self._warned: set[tuple[str, str]] = set()
        self._rewinds = itertools.count(1)
        self._seen: Stamps = {}
        table.followed = FollowedFile(source.name, None)
        before = self._signature()
        self._take(self._compile(), before)

    async def run(self) -> None:
        now = self._seen
        while True:
            await asyncio.sleep(WATCH_PAUSE)
            earlier, now = now, self._signature()
            # A file that is still changing may be half written, and half a file's rules could rewind the game.
            if now != self._seen and now == earlier:
                compilation = await asyncio.to_thread(self._compile)
                if stamps(now) == now:
                    self._take(compilation, now)

    def _compile(self) -> Compilation:
        compilation = build(self.source, paths=self.paths)
        self._files = self._files | compilation.files
        return compilation

    def _signature(self) -> Stamps:
        return stamps(self._files, folders_in_use([self.source], self.paths) if "file" in self.table.troubles else ())

    def _take(self, compilation: Compilation, before: Stamps) -> None:
        """`before` is how the files stood before they were read, so that an edit made meanwhile is not missed."""
        table, name, program = self.table, self.source.name, compilation.program
        self._warn([problem for problem in compilation.diagnostics if problem.severity == "warning"])
        if program is None:
            errors = [problem for problem in compilation.diagnostics if problem.severity == "error"]
            title = f"{name} has errors. Play goes on with the last good version"
            table.report("file", Trouble(title, _rendered(errors), guests_see="all"))
        else:
            table.followed = FollowedFile(name, program)
            if self._write_rules:
                table.rulebook = Rulebook(program, functools.cache(functools.partial(self._write_rules, compilation)))
            table.report("file", None)
            table.report("reload", None)
            try:
                self._play_again(program)
            except (RuleError, ValueError, Refusal) as error:
                title = f"This game cannot take the rules of {name}, so it goes on with its own"
                table.report("reload", Trouble(title, str(error)))
        self._seen = {path: before.get(path, stamp) for path, stamp in self._signature().items()}

    def _warn(self, warnings: list[Diagnostic]) -> None:
        """Warnings that were dismissed come back only with a new one."""
        found = {(warning.code, warning.message) for warning in warnings}
        if not warnings:
            self.table.report("warnings", None)
        elif "warnings" in self.table.troubles or not found <= self._warned:
            count = "a warning" if len(warnings) == 1 else f"{len(warnings)} warnings"
            trouble = Trouble(f"{self.source.name} has {count}", _rendered(warnings), "warning", guests_see="nothing")
            self.table.report("warnings", trouble)
        self._warned = found

    def _play_again(self, program: Program) -> None:
        table, name = self.table, self.source.name
        if same_rules(program, table.game.program):
            return
        game, refusal = replayed(table.game, program)
        if refusal:
            details = f"{refusal}\n{table.set_aside()}"
            title = f"The rules of {name} refuse an earlier action, so the game has gone back to it"
            table.report(f"rewind {next(self._rewinds)}", Trouble(title, details, "warning"))
        table.take(game, f"Reloaded {name}.")


def _rendered(problems: list[Diagnostic]) -> str:
    return "\n\n".join(problem.render() for problem in problems[:_MOST_SHOWN])
