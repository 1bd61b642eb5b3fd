import click

from scnc.cli.common import WRONG_USAGE, Failure, compile_scenario, explained, is_same_file, path_option


@click.command("build")
@click.argument("file")
@click.option("-o", "--output", required=True, type=click.Path(dir_okay=False), help="Where to write the Program.")
@path_option
def command(file: str, output: str, paths: tuple[str, ...]) -> None:
    """Compile a scenario to a Program, which plays without the compiler."""
    if output.endswith(".scn") or is_same_file(file, output):
        raise Failure(f"Writing to {output} could overwrite a scenario. Choose a name that ends in .json", WRONG_USAGE)
    program = compile_scenario(file, paths).require_program()
    with explained(output):
        program.save(output)
