"""What `render` and `simulate` do when their file is a campaign or its record."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from scnc.cli.common import HAS_ERRORS, WRONG_USAGE, Failure, explained, find_file, report

if TYPE_CHECKING:
    from scnc.frontends.campaigns import Progress


@contextmanager
def refusals(name: str) -> Iterator[None]:
    from scnc.compiler import CompileError
    from scnc.frontends.campaigns import CampaignError

    try:
        with explained(name):
            yield
    except CompileError as error:
        report(error.diagnostics)
        raise Failure(f"The campaign has errors. {name} is unchanged; if its source has moved, use --source") from None
    except CampaignError as error:
        raise Failure(str(error)) from None


def open_campaign(name: str, paths: Sequence[str]) -> Progress | None:
    """A record's progress, a campaign at its start, or None for any other file."""
    from scnc.compiler.modules import is_campaign
    from scnc.frontends.campaigns import CampaignRecord, Progress
    from scnc.frontends.campaigns.record import compile_campaign

    path = find_file(name, quiet=True)
    with refusals(name):
        if path.suffix == ".scn":
            return Progress(compile_campaign(find_file(name), paths)) if is_campaign(path) else None
        with path.open("rb") as stream:
            return CampaignRecord(path, paths=paths).progress if b'"campaign record"' in stream.read(200) else None


def simulate_campaign(
    progress: Progress, bots: Sequence[str], games: int, seed: int, max_decisions: int, form: str
) -> None:
    from scnc.frontends.campaigns.reports import simulation_text
    from scnc.playtest.campaigns.playthrough import Summary, play_through

    campaign, started = progress.campaign, time.perf_counter()
    if len(bots) not in (1, len(campaign.players)):
        raise Failure(f"Name one bot for all, or one each for {', '.join(campaign.players)}", WRONG_USAGE)
    summary, status = Summary(campaign), 0
    try:
        with click.progressbar(range(games), file=sys.stderr, hidden=not sys.stderr.isatty()) as numbers:
            summary.add(play_through(campaign, bots, seed, number, max_decisions) for number in numbers)
    except KeyboardInterrupt:
        status = 130
    except ValueError as error:
        raise Failure(str(error), WRONG_USAGE) from None
    shown = summary.to_json() | {"seed": seed, "bots": list(bots), "seconds": round(time.perf_counter() - started, 2)}
    click.echo(json.dumps(shown) if form == "json" else simulation_text(shown))
    sys.exit(status or (HAS_ERRORS if shown["failures"] else 0))
