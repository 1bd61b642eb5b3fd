"""Gives a recorded test its title and its place in the files, and proves that it passes there."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import attrs

from scnc.compiler.tools.building import Compilation
from scnc.compiler.tools.model import Model
from scnc.dsl.diagnostics import Diagnostic
from scnc.dsl.formatter import format_source
from scnc.dsl.source import Source
from scnc.playtest.bots.base import DECLINING
from scnc.playtest.recording.script import Attempt, Deed, Line, script
from scnc.playtest.scenario_tests import failure_of
from scnc.runtime import Game

_MOST_COMPILES = 4
_LONGEST_SUMMARY = 60
# Compiles the scenario with its tests, as if some files had these texts.
Trial = Callable[[Mapping[Path, str]], Compilation]


class Unrecordable(Exception):
    """The test would not pass. The message says why."""


@attrs.frozen
class Recorded:
    """`addition` goes at the very end of `file`."""

    file: Path
    title: str
    addition: str


def recorded(game: Game, since: int, model: Model | None, trial: Trial, attempts: Sequence[Attempt] = ()) -> Recorded:
    """A test of this game's actions from number `since` on, for the companion file or else the scenario's own.

    `model` is the scenario's, checked with its tests.
    """
    if model is None or model.has_errors:
        raise Unrecordable("The scenario or its tests have mistakes. Mend those first")
    source = model.modules[-1].parsed.source
    file, lines = Path(source.name), script(game, model, since, attempts)
    title = _title([line.deed for line in lines if line.deed][since:], model)
    gap = "\n" * max(0, 2 - (len(source.text) - len(source.text.rstrip("\n"))))
    first_line = (source.text + gap).count("\n") + 2  # That of the first step.

    def without(problems: list[Diagnostic]) -> list[Line]:
        """Raises Unrecordable unless each of them is about a guess."""
        wrong = set()
        for problem in problems:
            for span in (problem.span, *(related.span for related in problem.related)):
                place = span.source.locate(span.start)[0] - first_line
                if span.source.name == source.name and 0 <= place < len(lines) and lines[place].is_guess:
                    wrong.add(place)
                elif span is problem.span:
                    raise Unrecordable(f"As a test, this play would not pass: {problem.message}")
        return [line for place, line in enumerate(lines) if place not in wrong]

    for _ in range(_MOST_COMPILES):
        compilation = trial({file.resolve(): source.text + gap + _block(title, lines)})
        if compilation.program:
            return Recorded(file, title, gap + _block(title, without(_failures(compilation))))
        lines = without([problem for problem in compilation.diagnostics if problem.severity == "error"])
    raise Unrecordable("This play cannot be written as a test")


def _failures(compilation: Compilation) -> list[Diagnostic]:
    """Of the last test. Each expectation that fails is left out in turn, so that the steps after it are tried too."""
    assert compilation.model is not None
    tests, program = compilation.model.tests, compilation.require_program()
    test, failures = tests[-1], []
    while failure := failure_of(program, len(tests), test):
        failures.append(failure)
        rest = [step for step in test.steps if not (step.values and step.node.span == failure.span)]
        if len(rest) == len(test.steps):
            break
        test = attrs.evolve(test, steps=rest)
    return failures


def _block(title: str, lines: list[Line]) -> str:
    body = "".join(f"  {line.text}\n" if line.text else "\n" for line in lines)
    return format_source(Source("", f'test "{title}" {{\n{body}}}\n'))


def _title(stretch: list[Deed], model: Model) -> str:
    """The last thing that was done or refused, in a title that no other test has."""
    deeds = [deed for deed in stretch if deed.is_refused or deed.action not in DECLINING] or stretch
    if not deeds:
        raise Unrecordable("Play an action or two first")
    last = deeds[-1]
    summary = last.action if len(last.action) <= _LONGEST_SUMMARY else last.action.partition(" ")[0]
    title = f"{last.seat} may not {summary}" if last.is_refused else f"Play up to {last.seat}'s {summary}"
    taken = {test.name for test in model.tests}
    titles = itertools.chain([title], (f"{title} ({number})" for number in itertools.count(2)))
    return next(one for one in titles if one not in taken)
