import json
import sys
from pathlib import Path

import click

from scnc.cli.common import (
    HAS_ERRORS,
    INTERRUPTED,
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

_SECONDS = 120


@click.command("explore")
@click.argument("file")
@click.option(
    "-o",
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Save each game here, an ending's as ENDING.json.",
)
@click.option("--seconds", type=click.IntRange(1, 10**6), metavar="N", help=f"Give up after so long ({_SECONDS}).")
@click.option(
    "--work",
    type=click.IntRange(1, 10**12),
    metavar="N",
    help="Give up after trying N actions, in place of the clock, so that any machine gives the same answer.",
)
@click.option("--seed", type=int, default=1, metavar="S", help="Another seed (1) tries other ways.")
@set_option
@format_option
@path_option
def command(
    file: str,
    out: Path | None,
    seconds: int | None,
    work: int | None,
    seed: int,
    settings: tuple[str, ...],
    output_format: str,
    paths: tuple[str, ...],
) -> None:
    """Find a short game that reaches each ending and each trigger, and any that can no longer be won."""
    from scnc.compiler.tools.building import build
    from scnc.frontends.printing.report.delivery import progress_bar
    from scnc.frontends.printing.report.exploration import exploration_text
    from scnc.playtest.exploration.explorer import explore
    from scnc.playtest.exploration.findings import goals_of
    from scnc.playtest.simulation.games import Match

    # An ending that the checker proves unreachable is an error there, and here an answer.
    compilation = build(find_file(file), paths=paths, analyse=False)
    if compilation.program is None or compilation.model is None:
        report(compilation.diagnostics)
        sys.exit(HAS_ERRORS)
    options = parse_settings(settings)
    try:
        Match(compilation.program, options=options).check_options()
    except ValueError as error:
        raise Failure(str(error), WRONG_USAGE) from None
    if seconds is None and work is None:
        seconds = _SECONDS
    with explained(str(out or file)):
        if out:
            out.mkdir(parents=True, exist_ok=True)
        with progress_bar("Exploring", len(goals_of(compilation.model))) as advance:
            found = explore(compilation, options, seed, seconds, work, advance).report(out)
    click.echo(json.dumps(found) + "\n" if output_format == "json" else exploration_text(found), nl=False)
    broken = found["dead_ends"] or any(ending["status"] == "impossible" for ending in found["endings"])
    if found["interrupted"]:
        sys.exit(INTERRUPTED)
    sys.exit(HAS_ERRORS if broken else 0)
