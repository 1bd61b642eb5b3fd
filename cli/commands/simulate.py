from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import click

from scnc.cli.campaigns import open_campaign
from scnc.cli.common import (
    HAS_ERRORS,
    INTERRUPTED,
    WRONG_USAGE,
    Failure,
    explained,
    open_file,
    parse_settings,
    path_option,
    require_extra,
)

if TYPE_CHECKING:
    from scnc.playtest.campaigns.progress import Progress
    from scnc.playtest.simulation.games import Match
    from scnc.playtest.simulation.workers import Workers
    from scnc.runtime import Program

_FILE, _COUNT = click.Path(dir_okay=False, path_type=Path), click.IntRange(1, 10**12)


@click.command("simulate")
@click.argument("file")
@click.option("-n", "--games", type=_COUNT, default=200, metavar="N", help="How many games (200), for each setting.")
@click.option("--seed", type=int, default=1, metavar="S", help="The same seed (1) gives the same report.")
@click.option(
    "--bots",
    default="greedy",
    metavar="A,B",
    help="One for each player, or one for all: random, greedy (the default), search, search:BUDGET or module:Class.",
)
@click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", help="Set an option, or sweep it: a,b or 1..4.")
@click.option("--against", metavar="OLD.scn", help="Play an older version too, and say what really changed.")
@click.option("--max-decisions", type=_COUNT, default=5000, metavar="N", help="Cut a game off after so many (5000).")
@click.option("-j", "--jobs", type=click.IntRange(1, 1024), metavar="J", help="Processes. By default, one a core.")
@click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
@click.option(
    "--format", "form", type=click.Choice(["text", "json", "csv", "html"]), default="text", help="What to print."
)
@click.option(
    "-o", "--output", "outputs", multiple=True, type=_FILE, help="Also write a .html, .json, .csv or .txt report."
)
@click.option("--each", type=_FILE, help="Write a row of CSV for each game.")
@click.option("--game", "number", type=_COUNT, metavar="N", help="Play only this game of a report, and save it.")
@click.option(
    "--saves",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    help="Where --game, and a rule that fails, put their saves.",
)
@path_option
def command(
    file: str,
    games: int,
    seed: int,
    bots: str,
    settings: tuple[str, ...],
    against: str | None,
    max_decisions: int,
    jobs: int | None,
    scheduler: str | None,
    form: str,
    outputs: tuple[Path, ...],
    each: Path | None,
    number: int | None,
    saves: Path,
    paths: tuple[str, ...],
) -> None:
    """Have bots play many games, and report on the balance. Ctrl-C keeps the results so far."""
    from scnc.frontends.printing.report.delivery import FORMAT_OF_SUFFIX, watching, written
    from scnc.playtest.simulation import ctrl_c
    from scnc.playtest.simulation.games import Match
    from scnc.playtest.simulation.study import older, simulate
    from scnc.playtest.simulation.sweeps import sweep
    from scnc.runtime.stored.files import write_atomically

    if scheduler is not None and jobs:
        raise Failure("A cluster has its own workers, so give --jobs or --scheduler, not both", WRONG_USAGE)
    for output in outputs:
        if output.suffix.lower() not in FORMAT_OF_SUFFIX:
            raise Failure(f"{output}: a report's name ends in .html, .json, .csv or .txt", WRONG_USAGE)
    _check_outputs([*outputs, *filter(None, [each])], [file, *filter(None, [against])])
    names = tuple(name.strip() for name in bots.split(","))
    if progress := open_campaign(file, paths):
        if any((settings, against, outputs, each, number)) or form not in ("text", "json"):
            raise Failure("A campaign takes no --set, --against, --each, --game or report in a file", WRONG_USAGE)
        _simulate_campaign(progress, names, games, seed, max_decisions, _workers(jobs, scheduler, games), form)
    program = _program(file, paths)
    old = _program(against, paths) if against else None
    with _wrong_usage():
        matches = [Match(program, names, seed, options, max_decisions) for options in sweep(parse_settings(settings))]
        for match in (*matches, *(older(match, old) for match in matches if old)):
            _seats(names, match.program.players)
            match.check_options()
    if number:
        if len(matches) > 1 or old or outputs or each or form != "text":
            raise Failure("--game saves one game, so it takes no sweep, --against or report", WRONG_USAGE)
        _save_one(matches[0], number, saves, Path(file).stem)
        return
    total = games * len(matches) * (2 if old else 1)
    again = ["scnc", "simulate", file, *(word for path in paths for word in ("--path", path))]
    with _workers(jobs, scheduler, total) as workers, ctrl_c.held():
        with explained(str(each)), watching(total, each, program) as watch:
            study = simulate(matches, games, workers, old, watch)
        try:
            with explained(str(saves)):
                study.save_failures(saves, Path(file).stem)
            # The files come first, since `| head` ends the command.
            for output in outputs:
                text = written(study.report, FORMAT_OF_SUFFIX[output.suffix.lower()], again, program)
                with explained(str(output)):
                    write_atomically(output, text)
        finally:
            click.echo(written(study.report, form, again, program), nl=False)
        for output in outputs:
            click.echo(f"Wrote {click.format_filename(output)}", err=True)
        _exit(study.stopped, study.has_errors)


def _simulate_campaign(
    start: Progress,
    bots: Sequence[str],
    games: int,
    seed: int,
    max_decisions: int,
    team: AbstractContextManager[Workers],
    form: str,
) -> NoReturn:
    from scnc.frontends.printing.report.delivery import progress_bar
    from scnc.frontends.printing.report.text import simulation_text
    from scnc.playtest.campaigns.playthrough import Playthrough
    from scnc.playtest.simulation import ctrl_c

    with _wrong_usage():
        playthrough = Playthrough(start, _seats(bots, start.campaign.players), seed, max_decisions)
    with team as workers, ctrl_c.held():
        with progress_bar("Playing", games, with_eta=True) as advance:
            report, stopped = playthrough.simulate(games, workers, advance)
        click.echo(json.dumps(report) + "\n" if form == "json" else simulation_text(report, ()), nl=False)
        _exit(stopped, bool(report["errors"]))


def _exit(stopped: BaseException | None, has_errors: bool) -> NoReturn:
    if isinstance(stopped, Exception):
        raise Failure(str(stopped))
    if stopped:
        sys.exit(INTERRUPTED)
    sys.exit(HAS_ERRORS if has_errors else 0)


@contextmanager
def _wrong_usage() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise Failure(str(error), WRONG_USAGE) from None


def _seats(bots: Sequence[str], players: Sequence[str]) -> dict[str, str]:
    """Each bot is made once, so that a wrong name is refused before any work is sent out."""
    from scnc.playtest.bots import make_bot
    from scnc.playtest.simulation.games import seated

    seats = seated(bots, players)
    for name in bots:
        make_bot(name, 0)
    return seats


@contextmanager
def _workers(jobs: int | None, scheduler: str | None, total: int) -> Iterator[Workers]:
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


def _check_outputs(outputs: list[Path], inputs: list[str]) -> None:
    """Before the games, so that none is played in vain."""
    taken = {os.path.realpath(name) for name in inputs}
    for output in outputs:
        if not os.path.isdir(output.parent):
            raise Failure(f"{output}: there is no folder {output.parent}", WRONG_USAGE)
        if os.path.realpath(output) in taken or output.suffix == ".scn":
            raise Failure(f"{output} would be overwritten. Choose another name", WRONG_USAGE)
        taken.add(os.path.realpath(output))


def _program(name: str, paths: tuple[str, ...]) -> Program:
    from scnc.runtime import Game

    opened = open_file(name, paths)
    return opened.program if isinstance(opened, Game) else opened


def _save_one(match: Match, number: int, folder: Path, stem: str) -> None:
    from scnc.frontends.shell import command_line
    from scnc.playtest.bots import BotError
    from scnc.playtest.simulation.games import play
    from scnc.playtest.simulation.study import save_game

    try:
        played, game = play(match, number)
    except BotError as error:
        raise Failure(str(error)) from None
    if game:
        with explained(str(folder)):
            path = save_game(game, folder, stem, match, number)
        result = played.outcome.ending if played.outcome else "unfinished"
        click.echo(f"Game {number}: {result} after {played.decisions:,} decisions. To watch it:")
        click.echo("  " + command_line(["scnc", "replay", str(path)]))
    if failure := played.failure:
        raise Failure(f"A rule of the scenario failed at {failure.place}: {failure.message}")
