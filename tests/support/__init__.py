"""What many tests need."""

import functools
import textwrap
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from scnc.cli.main import main
from scnc.compiler import compile_file
from scnc.compiler.pipeline import build
from scnc.playtest.scenario_tests import run_tests
from scnc.runtime import IllegalAction

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the reference data is not beside this checkout")

SOURCES = sorted(path for path in (ROOT / "scenarios").rglob("*.scn") if not path.name.endswith(".test.scn"))
PLAYABLE = [
    path for path in SOURCES if any(line.startswith("scenario ") for line in path.read_text("utf-8").split("\n"))
]


@functools.cache
def shipped(name):
    """The Program of a shipped scenario, such as "two_towers"."""
    return compile_file(ROOT / "scenarios" / f"{name}.scn")


def slow_except(cases, *quick):
    """A test's cases, all marked slow but these. A path goes by its stem."""
    names = [case.stem if isinstance(case, Path) else case for case in cases]
    assert set(quick) <= set(names), f"{quick} are not all among the cases"
    return [
        case if name in quick else pytest.param(case, marks=pytest.mark.slow)
        for case, name in zip(cases, names, strict=True)
    ]


def source(text):
    return "scn 1\n" + textwrap.dedent(text)


def program(text, **settings):
    """Without the analyses, so that a test can reach a fault in play that they would catch first."""
    return build(None, source(text), analyse=False, **settings).require_program()


def diagnostics(text):
    return build(None, source(text), with_tests=True, analyse=False).diagnostics


def assert_tests_pass(compilation):
    """Run a compilation's test blocks, and return how many there were."""
    results = list(run_tests(compilation))
    failures = [f"{result.name}\n{result.failure}" for result in results if not result.passed]
    assert not failures, "\n\n".join(failures)
    return len(results)


def answer(game, seat, question):
    """An explanation, or the refusal to give one."""
    try:
        return str(game.explain(seat, question))
    except IllegalAction as refusal:
        return str(refusal)


def scnc(*arguments, input=None):
    """Run the command in this process. A traceback fails the test."""
    return CliRunner().invoke(main, [str(argument) for argument in arguments], input=input, catch_exceptions=False)


def every_command(command=main, words=""):
    """Each command that does something, with the words that call it."""
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from every_command(command.get_command(None, name), f"{words} {name}".strip())
    else:
        yield words, command
