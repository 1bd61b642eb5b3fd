import os
import sys
from pathlib import Path

import click

from scnc.cli.common import HAS_ERRORS, WRONG_USAGE, Failure, explained, report
from scnc.cli.completion import rule_sets


@click.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Write a file for a scenario to `use`.")
@click.option("--name", help="What to call the board, or the family of pieces.")
@click.option(
    "--use",
    "uses",
    multiple=True,
    metavar="RULES",
    shell_complete=rule_sets,
    help="A rule set whose terrains and families to build on. May be repeated.",
)
@click.option(
    "--from", "form", type=click.Choice(["tiled", "text-mapper", "csv"]), help="The format, if it cannot be told."
)
@click.option(
    "--as", "result", type=click.Choice(["units", "kinds", "board"]), help="What a list holds, if it cannot be told."
)
@click.option("--encoding", help="A text file's encoding, such as cp1251, if it is not UTF-8.")
@click.option("--layer", metavar="NAME", help="The Tiled layer that holds the terrain.")
@click.option("--hidden", is_flag=True, help="Take in Tiled's hidden layers too.")
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
@click.option(
    "--edges", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="The edges for a list of spaces."
)
@click.option("--force", is_flag=True, help="Replace the output file if it exists.")
def command(
    file: Path,
    output: Path | None,
    name: str | None,
    uses: tuple[str, ...],
    form: str | None,
    result: str | None,
    encoding: str | None,
    layer: str | None,
    hidden: bool,
    sheet: str | None,
    edges: Path | None,
    force: bool,
) -> None:
    """Turn a map or a list of units into .scn text.

    It reads Tiled and Text Mapper maps, and lists of units or of spaces and edges as CSV or .xlsx.

    Without -o, the result is printed, to be pasted into a scenario. Whatever cannot be carried over is named.
    """
    from scnc.compiler import CompileError
    from scnc.dsl.diagnostics import printable
    from scnc.frontends.authoring.importing.convert import Wishes, import_file
    from scnc.frontends.authoring.importing.job import Unreadable
    from scnc.frontends.authoring.importing.tiled_layers import LayerChoice
    from scnc.frontends.authoring.writing import create_file
    from scnc.runtime.stored.files import write_atomically

    if (
        output
        and os.path.lexists(output)
        and (not force or (output.exists() and any(map(output.samefile, filter(None, (file, edges))))))
    ):
        advice = "Choose another name" if force else "Choose another name, or add --force to replace it"
        raise Failure(f"{output} already exists. {advice}", WRONG_USAGE)
    layers = LayerChoice(layer, hidden)
    wishes = Wishes(
        form=form, result=result, name=name, uses=uses, encoding=encoding, sheet=sheet, edges=edges, layers=layers
    )
    try:
        with explained(str(file)):
            imported = import_file(file, output or Path("<imported>.scn"), wishes)
    except Unreadable as problem:
        raise Failure(f"{file}: {problem}") from None
    except CompileError as error:
        report(problem for problem in error.diagnostics if problem.severity == "error")
        sys.exit(HAS_ERRORS)
    if output is None:
        click.echo(imported.block.encode(), nl=False)
    else:
        with explained(str(output)):
            if force and output.exists():
                write_atomically(output, imported.file)
            else:
                create_file(output, imported.file)
    for note in imported.notes:
        click.echo(note, err=True)
    if output:
        click.echo(printable(f'Wrote {output}. In a scenario beside it, write: use "{output.name}"'), err=True)
