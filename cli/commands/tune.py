from __future__ import annotations

import json
import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from scnc.cli.common import (
    HAS_ERRORS,
    WRONG_USAGE,
    Failure,
    explained,
    find_file,
    format_option,
    parse_settings,
    path_option,
    report,
    set_option,
)
from scnc.cli.playtesting import (
    Amount,
    check_team,
    command_again,
    jobs_option,
    leave,
    max_decisions_option,
    scheduler_option,
    team,
)
from scnc.scenarios import SCENARIOS

if TYPE_CHECKING:
    from scnc.runtime import Program

_GAMES, _PROOF_GAMES, _MOST_GAMES = 400, 100, 100_000


@click.command("tune")
@click.argument("file")
@click.option(
    "-n", "--games", type=click.IntRange(1, _MOST_GAMES), metavar="N", help=f"Games to learn from ({_GAMES})."
)
@click.option(
    "--proof-games",
    type=click.IntRange(0, _MOST_GAMES),
    metavar="N",
    help=f"Fresh games against the untuned bot ({_PROOF_GAMES}).",
)
@click.option(
    "--minutes",
    type=Amount(0, 10**9, min_open=True),
    metavar="M",
    help="Play as many games as fit in so much processor time, summed over the cores.",
)
@click.option("--seed", type=int, default=1, metavar="S", help="The same seed (1) and games give the same advice.")
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="The file of advice: NAME_tuned.scn."
)
@click.option("--force", is_flag=True, help="Replace that file if it exists.")
@set_option
@max_decisions_option
@jobs_option
@scheduler_option
@format_option
@path_option
def command(
    file: str,
    games: int | None,
    proof_games: int | None,
    minutes: float | None,
    seed: int,
    output: Path | None,
    force: bool,
    settings: tuple[str, ...],
    max_decisions: int,
    jobs: int | None,
    scheduler: str | None,
    output_format: str,
    paths: tuple[str, ...],
) -> None:
    """Improve the bots by self-play, and write what they learn as advice. Ctrl-C keeps the best so far."""
    from scnc.frontends.printing.report.delivery import watching
    from scnc.frontends.printing.report.tuning import advice_file, tuning_text
    from scnc.playtest.simulation import ctrl_c
    from scnc.playtest.simulation.games import Match
    from scnc.playtest.tuning.trials import starting_weights
    from scnc.playtest.tuning.tuner import Budget, tune
    from scnc.runtime.stored.files import write_atomically

    check_team(jobs, scheduler)
    source = find_file(file)
    folder = Path() if source.resolve().is_relative_to(SCENARIOS.resolve()) else source.parent
    output = output or folder / f"{source.stem}_tuned.scn"
    _check_output(output, source, force)
    program, is_used = _untuned(source, paths, output)
    match = Match(program, seed=seed, options=parse_settings(settings), max_decisions=max_decisions)
    with explained(file):
        try:
            start = starting_weights(match)
        except ValueError as error:
            raise Failure(str(error), WRONG_USAGE) from None
    if proof_games is None:
        proof_games = _MOST_GAMES if minutes else _PROOF_GAMES
    budget = Budget(games or (_MOST_GAMES if minutes else _GAMES), proof_games, 60 * minutes if minutes else None)
    again = command_again("tune", file, paths)
    with team(jobs, scheduler, budget.games + budget.proof_games) as workers, ctrl_c.held():
        with watching(None, program, "Tuning") as watcher:
            tuning = tune(match, start, budget, workers, watcher)
        found = tuning.report
        if not found["games"]:
            click.echo("No game was finished, so nothing was written.", err=True)
            leave(tuning.stopped, has_errors=True)
        if not force:
            output = _unused_name(output)
        found["file"] = str(output)
        try:
            with explained(str(output)):
                write_atomically(output, advice_file(found, again))
        finally:
            use = None if is_used else _use_line(output, source)
            click.echo(
                json.dumps(found) + "\n" if output_format == "json" else tuning_text(found, again, use), nl=False
            )
        click.echo(f"Wrote {click.format_filename(output)}", err=True)
        leave(tuning.stopped, bool(found["failed"]))


def _check_output(output: Path, source: Path, force: bool) -> None:
    """Before the games, so that none is played in vain."""
    if source.suffix != ".scn":
        raise Failure(f"{source}: tuning needs a scenario's .scn file", WRONG_USAGE)
    if output.suffix != ".scn":
        raise Failure(f"{output}: the name of a file of advice ends in .scn", WRONG_USAGE)
    if not os.path.isdir(output.parent):
        raise Failure(f"{output}: there is no folder {output.parent}", WRONG_USAGE)
    if not os.access(output.parent, os.W_OK):
        raise Failure(f"{output}: its folder cannot be written to. Name another file with -o", WRONG_USAGE)
    if os.path.realpath(output) == os.path.realpath(source):
        raise Failure(f"{output} is the scenario itself. The advice goes in a file of its own", WRONG_USAGE)
    if os.path.lexists(output) and not force:
        raise Failure(f"{output} exists. Give --force to replace it, or another name with -o", WRONG_USAGE)


def _untuned(source: Path, paths: tuple[str, ...], output: Path) -> tuple[Program, bool]:
    """The scenario as it is without the file that is to be written, and whether it uses that file."""
    from scnc.compiler.tools.building import build

    blank = 'scn 1\nrules "To be tuned"\n'
    compilation = build(source, paths=paths, advice="tunable", unsaved={output.resolve(): blank})
    if compilation.campaign is not None:
        raise Failure(f"{source} is a campaign. Tune each of its scenarios", WRONG_USAGE)
    if compilation.program is None or compilation.model is None:
        report(compilation.diagnostics)
        sys.exit(HAS_ERRORS)
    return compilation.program, any(module.parsed.source.text == blank for module in compilation.model.modules)


def _unused_name(path: Path) -> Path:
    """A file that has appeared during the games is somebody's work, and so are the games."""
    while os.path.lexists(path):
        path = path.with_stem(f"{path.stem}_new")
    return path


def _use_line(output: Path, source: Path) -> str:
    """A scenario can use only what is in its own folder or below."""
    folder, target = source.resolve().parent, output.resolve()
    name = target.relative_to(folder).as_posix() if target.is_relative_to(folder) else output.name
    line = f"use {name[:-4]}" if re.fullmatch(r"[a-z]\w*_tuned\.scn", name, re.ASCII) else f'use "{name}"'
    return line if target.is_relative_to(folder) else f"{line}  # with both files in one folder"
