from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import click

from scnc.cli.campaigns import open_campaign
from scnc.cli.common import (
    WRONG_USAGE,
    Failure,
    compile_scenario,
    explained,
    find_file,
    open_file,
    parse_settings,
    path_option,
)
from scnc.cli.playtesting import (
    COUNT,
    Amount,
    check_team,
    command_again,
    jobs_option,
    leave,
    max_decisions_option,
    scheduler_option,
    team,
)

if TYPE_CHECKING:
    from scnc.compiler.tools.ablation import Switchable
    from scnc.playtest.campaigns.progress import Progress
    from scnc.playtest.simulation.findings.evenness import OptionRange
    from scnc.playtest.simulation.games import Match
    from scnc.playtest.simulation.workers import Workers
    from scnc.runtime import Program

_GAMES = 200
_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("simulate")
@click.argument("file")
@click.option("-n", "--games", type=COUNT, metavar="N", help="How many games (200), for each setting.")
@click.option(
    "--within",
    type=Amount(0.01, 25),
    metavar="POINTS",
    help="Stop once each rate is known to within so many points, or at --games.",
)
@click.option("--seed", type=int, default=1, metavar="S", help="The same seed (1) gives the same report.")
@click.option(
    "--bots",
    default="greedy",
    metavar="A,B",
    help="One for each player, or one for all: random, greedy (the default), search, search:BUDGET or module:Class.",
)
@click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", help="Set an option, or sweep it: a,b or 1..4.")
@click.option("--against", metavar="OLD.scn", help="Play an older version too, and say what really changed.")
@click.option("--even", metavar="OPTION", help="Find the value of a numeric option that is nearest to an even game.")
@click.option("--random-openings", is_flag=True, help="Make each player's first choice at random, to see which decide.")
@click.option("--check-bots", is_flag=True, help="See if the bots beat random, and if stronger ones find the same.")
@click.option("--stronger", metavar="BOT", help="The stronger bot of --check-bots (search).")
@click.option("--check-rules", is_flag=True, help="Take each rule out in turn, and list those that change nothing.")
@click.option("--check-games", type=COUNT, default=40, metavar="N", help="Games for each part of those checks (40).")
@max_decisions_option
@jobs_option
@scheduler_option
@click.option(
    "--format", "form", type=click.Choice(["text", "json", "csv", "html"]), default="text", help="What to print."
)
@click.option(
    "-o", "--output", "outputs", multiple=True, type=_FILE, help="Also write a .html, .json, .csv or .txt report."
)
@click.option("--each", type=_FILE, help="Write a row of CSV for each game.")
@click.option("--game", "number", type=COUNT, metavar="N", help="Play only this game of a report, and save it.")
@click.option(
    "--saves",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    help="Where --game, and a rule that fails, put their saves.",
)
@path_option
def command(
    file: str,
    games: int | None,
    within: float | None,
    seed: int,
    bots: str,
    settings: tuple[str, ...],
    against: str | None,
    even: str | None,
    random_openings: bool,
    check_bots: bool,
    stronger: str | None,
    check_rules: bool,
    check_games: int,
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
    from scnc.playtest.simulation.bot_checks import BotChecks, stronger_than
    from scnc.playtest.simulation.games import Match
    from scnc.playtest.simulation.precision import games_for
    from scnc.playtest.simulation.study import Plan, carry_out, older
    from scnc.playtest.simulation.sweeps import sweep
    from scnc.runtime.stored.files import write_atomically

    check_team(jobs, scheduler)
    margin = within / 100 if within else None
    games = games or (games_for(0.5, margin) if margin else _GAMES)
    studied = any((within, even, check_bots, stronger, check_rules))
    for output in outputs:
        if output.suffix.lower() not in FORMAT_OF_SUFFIX:
            raise Failure(f"{output}: a report's name ends in .html, .json, .csv or .txt", WRONG_USAGE)
    _check_outputs([*outputs, *filter(None, [each])], [file, *filter(None, [against])])
    names = tuple(name.strip() for name in bots.split(","))
    if progress := open_campaign(file, paths):
        if any((settings, against, outputs, each, number)) or form not in ("text", "json"):
            raise Failure("A campaign takes no --set, --against, --each, --game or report in a file", WRONG_USAGE)
        if studied or random_openings:
            raise Failure("A campaign takes no --within, --even, --random-openings or checks", WRONG_USAGE)
        _simulate_campaign(progress, names, games, seed, max_decisions, team(jobs, scheduler, games), form)
    program, rules = _with_switches(file, paths) if check_rules else (_program(file, paths), None)
    old = _program(against, paths) if against else None
    with _wrong_usage():
        matches = [
            Match(program, names, seed, options, max_decisions, random_openings)
            for options in sweep(parse_settings(settings))
        ]
        checks = BotChecks(stronger or stronger_than(names)) if check_bots or stronger else None
        if checks:
            _seats([checks.stronger], program.players)
        values = _even_range(matches, even) if even else None
        for match in (*matches, *(older(match, old) for match in matches if old)):
            _seats(names, match.program.players)
            match.check_options()
    if number:
        if len(matches) > 1 or old or outputs or each or studied or form != "text":
            raise Failure("--game saves one game, so it takes no sweep, --against, check or report", WRONG_USAGE)
        _save_one(matches[0], number, saves, Path(file).stem)
        return
    plan = Plan(matches, games, margin, old, checks, rules, check_games, values)
    again = command_again("simulate", file, paths)
    with team(jobs, scheduler, plan.games_foreseen()) as workers, ctrl_c.held():
        with explained(str(each)), watching(each, program) as watcher:
            study = carry_out(plan, workers, watcher)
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
        leave(study.stopped, study.has_errors)


def _simulate_campaign(
    start: Progress,
    bots: Sequence[str],
    games: int,
    seed: int,
    max_decisions: int,
    hired: AbstractContextManager[Workers],
    form: str,
) -> NoReturn:
    from scnc.frontends.printing.report.progress import progress
    from scnc.frontends.printing.report.text import simulation_text
    from scnc.playtest.campaigns.playthrough import Playthrough
    from scnc.playtest.simulation import ctrl_c

    with _wrong_usage():
        playthrough = Playthrough(start, _seats(bots, start.campaign.players), seed, max_decisions)
    with hired as workers, ctrl_c.held():
        with progress("Playing", games) as bar:
            report, stopped = playthrough.simulate(games, workers, bar.advance)
        click.echo(json.dumps(report) + "\n" if form == "json" else simulation_text(report, ()), nl=False)
        leave(stopped, bool(report["errors"]))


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


def _even_range(matches: Sequence[Match], name: str) -> OptionRange:
    from scnc.playtest.simulation.findings.evenness import option_range

    if len(matches) > 1 or name.casefold() in map(str.casefold, matches[0].options):
        raise ValueError(f"--even chooses the values of {name} itself, so it takes no sweep, and no --set {name}")
    return option_range(dict(matches[0].program.describe(matches[0].options)), name)


def _with_switches(name: str, paths: tuple[str, ...]) -> tuple[Program, Switchable]:
    """The scenario as it is, and with a switch on each rule."""
    from scnc.compiler.tools.ablation import switchable

    compilation = compile_scenario(name, paths) if find_file(name, quiet=True).suffix == ".scn" else None
    if compilation is None or compilation.model is None or compilation.program is None:
        raise Failure(f"--check-rules needs the scenario's .scn file, which {name} is not", WRONG_USAGE)
    return compilation.program, switchable(compilation.model, compilation.program)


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
