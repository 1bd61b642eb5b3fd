"""What `simulate` and `tune` share: their workers, and how they end."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn

import click

from scnc.cli.common import HAS_ERRORS, INTERRUPTED, WRONG_USAGE, Failure, require_extra

if TYPE_CHECKING:
    from scnc.playtest.simulation.workers import Workers


class Amount(click.FloatRange):
    """A FloatRange that refuses `nan`, which passes every comparison."""

    def convert(self, value: float, param: click.Parameter | None, ctx: click.Context | None) -> float:
        amount: float = super().convert(value, param, ctx)
        if math.isnan(amount):
            self.fail(f"{value} is not a number.", param, ctx)
        return amount


COUNT = click.IntRange(1, 10**12)

max_decisions_option = click.option(
    "--max-decisions", type=COUNT, default=5000, metavar="N", help="Cut a game off after so many (5000)."
)
jobs_option = click.option(
    "-j", "--jobs", type=click.IntRange(1, 1024), metavar="J", help="Processes. By default, one a core."
)
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")


def command_again(name: str, file: str, paths: Sequence[str]) -> list[str]:
    """The start of the command line that a report gives for repeating it."""
    return ["scnc", name, file, *(word for path in paths for word in ("--path", path))]


def check_team(jobs: int | None, scheduler: str | None) -> None:
    if scheduler is not None and jobs:
        raise Failure("A cluster has its own workers, so give --jobs or --scheduler, not both", WRONG_USAGE)


@contextmanager
def team(jobs: int | None, scheduler: str | None, total: int) -> Iterator[Workers]:
    from scnc.playtest.simulation.cluster import cluster
    from scnc.playtest.simulation.processes import WorkersLost
    from scnc.playtest.simulation.workers import cores, local

    if scheduler is not None:
        require_extra("--scheduler", "cluster", "distributed")
    try:
        with cluster(scheduler) if scheduler is not None else local(min(jobs or cores(), total)) as workers:
            yield workers
    except WorkersLost as error:
        raise Failure(str(error), WRONG_USAGE) from None


def leave(stopped: BaseException | None, has_errors: bool) -> NoReturn:
    if isinstance(stopped, Exception):
        raise Failure(str(stopped))
    if stopped:
        sys.exit(INTERRUPTED)
    sys.exit(HAS_ERRORS if has_errors else 0)
