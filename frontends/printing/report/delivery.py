"""Where a simulation's results go: a progress bar and a row for each game meanwhile, and reports at the end."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from scnc.frontends.printing.report.page import simulation_page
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
def progress_bar(label: str, total: int, with_eta: bool = False) -> Iterator[Callable[[int], None]]:
    """Yields a function that takes how many more are done. The bar shows only on a terminal."""
    hidden = not sys.stderr.isatty()
    with click.progressbar(
        length=total, label=label, show_pos=True, show_eta=with_eta, file=sys.stderr, hidden=hidden
    ) as bar:
        yield bar.update


@contextmanager
def watching(total: int, each: Path | None, program: Program) -> Iterator[Watcher]:
    """Rows are written as they come, so that none is lost or kept in memory."""
    with ExitStack() as stack:
        rows = stack.enter_context(each.open("w", encoding="utf-8", newline="")) if each else None
        advance = stack.enter_context(progress_bar("Playing", total, with_eta=True))
        if rows:
            rows.write(csv_line(GAME_HEADING))

        def watch(match: Match, played: Played) -> None:
            if rows:
                rows.write(csv_line(game_row("new" if match.program is program else "old", match, played)))
            advance(1)

        yield watch
