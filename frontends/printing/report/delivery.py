"""Where a simulation's results go: a progress bar and a row for each game meanwhile, and reports at the end."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TextIO

import attrs

from scnc.frontends.printing.report.page import simulation_page
from scnc.frontends.printing.report.progress import Progress, progress
from scnc.frontends.printing.report.sheets import GAME_HEADING, csv_line, game_row, summary_csv
from scnc.frontends.printing.report.text import simulation_text
from scnc.playtest.simulation.games import Match, Played
from scnc.playtest.simulation.study import Watcher
from scnc.runtime import Program
from scnc.runtime.records import Json

FORMAT_OF_SUFFIX = {".txt": "text", ".json": "json", ".csv": "csv", ".html": "html", ".htm": "html"}


def written(report: Json, form: str, command: Sequence[str], program: Program) -> str:
    writers: dict[str, Callable[[], str]] = {
        "text": lambda: simulation_text(report, command),
        "json": lambda: json.dumps(report) + "\n",
        "csv": lambda: summary_csv(report),
        "html": lambda: simulation_page(report, command, program),
    }
    return writers[form]()


@contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """For steps so unlike that no time left can be told. Yields a function that takes how many more are done."""
    with progress(label, total, timed=False) as bar:
        yield bar.advance


@contextmanager
def watching(each: Path | None, program: Program, label: str = "Playing") -> Iterator[Watcher]:
    """Rows are written as they come, so that none is lost or kept in memory."""
    with ExitStack() as stack:
        rows = stack.enter_context(each.open("w", encoding="utf-8", newline="")) if each else None
        if rows:
            rows.write(csv_line(GAME_HEADING))
        yield _Watching(stack.enter_context(progress(label, 0)), rows, program)


@attrs.frozen
class _Watching(Watcher):
    bar: Progress
    rows: TextIO | None
    program: Program

    def expect(self, more: int) -> None:
        self.bar.expect(more)

    def advance(self) -> None:
        self.bar.advance()

    def played(self, match: Match, played: Played) -> None:
        if self.rows:
            self.rows.write(csv_line(game_row("new" if match.program is self.program else "old", match, played)))
        self.advance()
