"""What the subcommands share: finding files, reporting, and exit statuses."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click

from scnc.scenarios import RULE_SETS, SCENARIOS

if TYPE_CHECKING:
    from scnc.compiler.tools.building import Compilation
    from scnc.dsl.diagnostics import Diagnostic
    from scnc.frontends.browser.packages import Store
    from scnc.runtime import Game, Program

HAS_ERRORS, WRONG_USAGE, INTERRUPTED = 1, 2, 130

path_option = click.option(
    "--path",
    "paths",
    multiple=True,
    type=click.Path(exists=True, file_okay=False),
    help="Another folder for `use` to look in.",
)
packages_option = click.option(
    "--packages",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder to take the browser's outside packages from, in place of the network.",
)
format_option = click.option(
    "--format", "output_format", type=click.Choice(["text", "json"]), default="text", help="How to report."
)
player_option = click.option(
    "--player", metavar="NAME", help="Show what this player knows, secrets included. By default, what all know."
)
set_option = click.option(
    "--set", "settings", multiple=True, metavar="NAME=VALUE", help="Change one of the scenario's options."
)


class Failure(click.ClickException):
    """Ends the command with a message that may hold a user's own text."""

    def __init__(self, message: str, status: int = HAS_ERRORS, further_lines: Iterable[str] = ()) -> None:
        from scnc.dsl.diagnostics import printable

        super().__init__("\n".join(map(printable, (message, *further_lines))))
        self.exit_code = status  # type: ignore[misc, unused-ignore]


def require_extra(feature: str, extra: str, *modules: str) -> None:
    from importlib.util import find_spec

    from scnc.frontends.extras import needs_extra

    if not all(find_spec(module) for module in modules):
        raise Failure(needs_extra(feature, extra), WRONG_USAGE)


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def find_file(name: str, quiet: bool = False) -> Path:
    """The file that an argument means. One that does not exist is wrong usage."""
    from scnc.dsl.diagnostics import nearest

    path = Path(name)
    if os.path.isdir(path):
        raise Failure(f"{name} is a folder. Name a file in it", WRONG_USAGE)
    if os.path.exists(path):
        return path
    folders = (SCENARIOS, RULE_SETS) if path.name == name else ()
    for folder in folders:
        if os.path.isfile(folder / name):
            if not quiet:
                click.echo(f"Using the shipped {name}, since this folder has none.", err=True)
            return folder / name
    known = [
        other.name
        for folder in (path.parent, *folders)
        if os.path.isdir(folder)
        for other in folder.glob(f"*{'.json' if path.suffix == '.json' else '.scn'}")
    ]
    message = f"There is no file {name}"
    if near := nearest(path.name, known):
        message += f". Did you mean {near}?"
    raise Failure(message, WRONG_USAGE)


def report(diagnostics: Iterable[Diagnostic], stream: TextIO | None = None) -> None:
    stream = stream or sys.stderr
    for diagnostic in diagnostics:
        click.echo(diagnostic.render(wants_colour(stream)) + "\n", file=stream, color=True)


def compile_scenario(name: str, paths: Sequence[str] = (), with_tests: bool = False) -> Compilation:
    """Compile a file, or report its errors and exit. Of its warnings, those about pictures are reported."""
    from scnc.compiler.tools.building import build

    compilation = build(find_file(name), paths=paths, with_tests=with_tests)
    if compilation.program is None:
        report(compilation.diagnostics)
        sys.exit(HAS_ERRORS)
    report(problem for problem in compilation.diagnostics if problem.code in ("picture", "picture-grid"))
    return compilation


def open_file(name: str, paths: Sequence[str] = ()) -> Program | Game:
    """A scenario's or a built file's Program, or a save's Game."""
    from scnc.runtime import Game, Program

    found = read_file(name, paths)
    return found if isinstance(found, Program | Game) else found.require_program()


def read_file(name: str, paths: Sequence[str] = ()) -> Compilation | Program | Game:
    """A scenario, a built file or a save. JSON is known by its content."""
    from scnc.frontends.playing.stored import CAMPAIGN_RECORD, PROGRAM, kind_of, pictures_beside
    from scnc.runtime import Game, Limits, Program
    from scnc.runtime.stored.files import read_stored

    path = find_file(name)
    with explained(name):
        text = b"" if path.suffix == ".scn" else read_stored(path, Limits())
        if path.suffix == ".json" or b"{" in text[:8]:
            kind = kind_of(text)
            if kind == CAMPAIGN_RECORD:
                raise Failure(f"{name} is a campaign's record. See `scnc campaign --help`", WRONG_USAGE)
            return Program.loads(text) if kind == PROGRAM else Game.restore(text, pictures=pictures_beside(path))
    compilation = compile_scenario(str(path), paths)
    if compilation.campaign is not None:
        raise Failure(f"{name} is a campaign. Begin it with `scnc campaign start`", WRONG_USAGE)
    return compilation


def parse_settings(settings: Iterable[str], option: str = "--set") -> dict[str, str]:
    found: dict[str, str] = {}
    for setting in settings:
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise Failure(f"Write {option} NAME=VALUE, not {option} {setting}", WRONG_USAGE)
        if found.setdefault(name, value) != value:
            raise Failure(f"{option} gives {name} two values", WRONG_USAGE)
    return found


def seat_named(word: str | None, players: Sequence[str]) -> str | None:
    """Whose eyes `--player` means."""
    from scnc.frontends.playing.sitting.names import Refusal, named

    try:
        return None if word is None else named(word, [*players, "referee"], "player")
    except Refusal as refusal:
        raise Failure(f"{refusal} (the players are {', '.join(players)})", WRONG_USAGE) from None


@contextmanager
def explained(name: str) -> Iterator[None]:
    """Turn what can go wrong with a file or a game into a message and an exit status."""
    from scnc.runtime import FormatError, IllegalAction, RuleError

    try:
        yield
    except (FormatError, IllegalAction) as error:
        raise Failure(f"{name}: {error}") from None
    except RuleError as error:
        raise Failure(f"A rule of the scenario failed at {error}") from None
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Failure(f"{name}: {error.strerror or error}", WRONG_USAGE) from None


@contextmanager
def outside_packages(folder: Path | None) -> Iterator[Store]:
    """The store of the browser's outside code. Code that cannot be had ends the command."""
    from scnc.frontends.browser.packages import Store, Unavailable

    try:
        yield Store(folder, lambda words: click.echo(words, err=True))
    except Unavailable as error:
        cause, *advice = str(error).splitlines()
        raise Failure(cause, WRONG_USAGE, advice) from None


def check_page_name(output: str | Path, what: str, advice: str = "") -> None:
    """A name with no ending passes, as that of a pipe does."""
    if Path(os.path.realpath(output)).suffix.lower() not in (".html", ".htm", ""):
        message = f"The {what} is a web page, so it cannot be written to {output}. Choose a name that ends in .html"
        raise Failure(f"{message}. {advice}" if advice else message, WRONG_USAGE)


def is_same_file(one: str | Path, other: str | Path) -> bool:
    return os.path.exists(one) and os.path.exists(other) and os.path.samefile(one, other)
