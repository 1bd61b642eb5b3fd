import sys
from pathlib import Path

import click

from scnc.cli.common import HAS_ERRORS, WRONG_USAGE, Failure, explained, find_file, report

STANDARD_INPUT = "-"


@click.command("fmt")
@click.argument("files", nargs=-1, required=True, type=click.Path(allow_dash=True, readable=False))
@click.option("--check", is_flag=True, help="Change nothing, and fail if a file is not in the standard layout.")
@click.option("--diff", is_flag=True, help="Like --check, and show what would change.")
def command(files: tuple[str, ...], check: bool, diff: bool) -> None:
    """Tidy the layout of scenarios: indents, spaces, tables and maps.

    A folder means every .scn file under it, and - means standard input. A file that does not parse is left alone.
    """
    passed = [_format(name, check or diff, diff) for name in _names(files)]
    sys.exit(0 if all(passed) else HAS_ERRORS)


def _names(arguments: tuple[str, ...]) -> list[str]:
    names = []
    for name in arguments:
        path = Path(name)
        if name == STANDARD_INPUT or path.is_file():
            names.append(name)
        elif path.is_dir():
            found = [file for file in sorted(path.rglob("*.scn")) if file.is_file()]
            shown = [file for file in found if not any(part[0] == "." for part in file.relative_to(path).parts)]
            if not shown:
                raise Failure(f"There is no .scn file in {name}", WRONG_USAGE)
            names += map(str, shown)
        else:
            problem = (
                "is not an ordinary file" if find_file(name) == path else "is shipped with scnc, and stays as it is"
            )
            raise Failure(f"{name} {problem}", WRONG_USAGE)
    return list(dict.fromkeys(names))


def _format(name: str, check: bool, diff: bool) -> bool:
    from scnc.dsl.diagnostics import printable
    from scnc.dsl.formatter import Unformattable, format_bytes
    from scnc.runtime.limits import DEFAULT_LIMITS
    from scnc.runtime.stored.files import write_atomically

    with explained(name), click.open_file(name, "rb") as stream:
        before = stream.read(DEFAULT_LIMITS.source_bytes + 1)
    shown = "<stdin>" if name == STANDARD_INPUT else printable(name)
    if len(before) > DEFAULT_LIMITS.source_bytes:
        click.echo(f"{shown}: left alone, since it is larger than {DEFAULT_LIMITS.source_bytes:,} bytes", err=True)
        return False
    try:
        after = format_bytes(shown, before)
    except Unformattable as refusal:
        report(refusal.diagnostics)
        click.echo(f"{shown}: left alone, since it has errors", err=True)
        return False
    if check and after != before:
        click.echo(_difference(shown, before, after) if diff else f"{shown}: would be tidied")
    elif not check and name == STANDARD_INPUT:
        click.echo(after, nl=False)
    elif after != before:
        with explained(name):
            write_atomically(name, after)
        click.echo(f"{shown}: tidied")
    return not check or after == before


def _difference(name: str, before: bytes, after: bytes) -> str:
    import difflib

    from scnc.dsl.diagnostics import printable
    from scnc.dsl.source import decode

    old, new = (decode(data).replace("\r\n", "\n").split("\n") for data in (before, after))
    lines = difflib.unified_diff(old, new, name, f"{name} (tidied)", lineterm="")
    return "\n".join(map(printable, lines)) or f"{name}: its line ends would be made alike"
