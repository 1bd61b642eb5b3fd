import os
import re
import sys
from pathlib import Path

import click

from scnc.cli.common import WRONG_USAGE, Failure, explained, report
from scnc.cli.completion import rule_sets, shipped_rule_sets
from scnc.frontends.authoring.starter.kinds import KINDS, LARGEST, SMALLEST, USUAL_SIZE

_BOARDS = click.Choice(["hex", "box"])
_OTHER = "Simple rules of its own for you to rewrite, or a whole rule set such as titan"


@click.command("new")
@click.argument("file", type=click.Path(readable=False))
@click.option(
    "--kind",
    type=click.Choice(list(KINDS)),
    help="The kind of game. " + " ".join(f"{name}: {kind.summary}." for name, kind in KINDS.items()),
)
@click.option(
    "--use",
    "uses",
    multiple=True,
    metavar="RULES",
    shell_complete=rule_sets,
    help="A rule set to build on. May be repeated.  [default: none]",
)
@click.option("--board", type=_BOARDS, help="A map of hexes, or of boxes joined by roads.  [default: hex]")
@click.option("--size", metavar="COLUMNSxROWS", help="The size of the map.  [default: 9x7 hexes, or 4x3 boxes]")
@click.option("--title", help="The scenario's title.  [default: from the file's name]")
def command(
    file: str, kind: str | None, uses: tuple[str, ...], board: str | None, size: str | None, title: str | None
) -> None:
    """Start a scenario: small, commented, playable, and with a test.

    In a terminal, and given no options, it asks for them. It never overwrites a file.
    """
    from scnc.compiler import CompileError
    from scnc.dsl.diagnostics import printable
    from scnc.frontends.authoring.starter.boards import Plan
    from scnc.frontends.authoring.starter.scenario import starter, suitable_kind
    from scnc.frontends.authoring.writing import create_file
    from scnc.frontends.shell import command_line

    path = _new_path(file)
    no_options = not uses and all(option is None for option in (kind, board, size, title))
    if no_options and sys.stdin.isatty() and sys.stdout.isatty():
        kind, uses, board, size = _asked()
    uses = tuple(use for use in uses if use != "none")
    named = " with ".join(uses)
    try:
        suitable = suitable_kind(path, uses)
        if kind and uses and not suitable:
            raise Failure(f"{named} does not go with the starter for {kind}. Leave out --kind, or --use", WRONG_USAGE)
        kind = kind or suitable
        board = board or (KINDS[kind].board if kind else "hex")
        if kind and board != KINDS[kind].board:
            needs = "hexes" if board == "box" else "boxes"
            raise Failure(f"The starter for {named or kind} needs a map of {needs}. Leave out --board", WRONG_USAGE)
        columns, rows = map(int, _checked(size or _usual_size(board), board).split("x"))
        text = starter(path, Plan(board == "box", columns, rows), uses, title, kind)
    except CompileError as error:
        report(problem for problem in error.diagnostics if problem.severity == "error")
        raise Failure(f"{path} was not written", WRONG_USAGE) from None
    with explained(str(path)):
        create_file(path, text)
    click.echo(printable(f"Wrote {path}. Open it in a text editor, or play it now:"))
    click.echo(printable("  " + command_line(["scnc", "play", str(path), "--bot", "Blue"])))


def _asked() -> tuple[str | None, tuple[str, ...], str, str]:
    """The kind of game or else the rule set, the map and its size."""
    from scnc.frontends.authoring.starter.scenario import has_template

    click.echo("What kind of game is it?")
    for name, summary in {**{name: kind.summary for name, kind in KINDS.items()}, "other": _OTHER}.items():
        click.echo(f"  {name:<8}{summary}")
    answer = click.prompt("Kind", type=click.Choice([*KINDS, "other"], case_sensitive=False), default="hexes")
    if answer in KINDS:
        kind, use, board = answer, "none", KINDS[answer].board
    else:
        whole_games = filter(has_template, shipped_rule_sets())
        kind, use = None, click.prompt("Rule set", type=click.Choice(["none", *whole_games]), default="none")
        board = click.prompt("Map", type=_BOARDS, default="hex")
    size = click.prompt("Columns x rows", default=_usual_size(board), value_proc=lambda typed: _checked(typed, board))
    return kind, (use,), board, size


def _new_path(file: str) -> Path:
    if os.path.basename(file) in ("", ".", "..", ".scn"):
        raise Failure("Give the new scenario a name, such as ambush.scn", WRONG_USAGE)
    path = Path(file if file.endswith(".scn") else f"{file}.scn")
    if os.path.lexists(path):
        raise Failure(f"{path} already exists, and is left as it is. Choose another name", WRONG_USAGE)
    if path.name.endswith(".test.scn"):
        raise Failure("A name that ends in .test.scn is for a scenario's tests. Choose another", WRONG_USAGE)
    return path


def _usual_size(board: str) -> str:
    return "x".join(map(str, USUAL_SIZE[board]))


def _checked(size: str, board: str) -> str:
    match = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:[x×*,]|by)\s*([0-9]{1,9})\s*", size.lower())
    if not match or not all(SMALLEST <= int(number) <= LARGEST[board] for number in match.groups()):
        example, limits = _usual_size(board), f"{SMALLEST} to {LARGEST[board]}"
        raise click.BadParameter(f"Give columns and rows, such as {example}, each from {limits}.", param_hint="--size")
    return "x".join(match.groups())
