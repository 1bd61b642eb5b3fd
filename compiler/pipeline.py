"""The stages in order: load, check, lower, analyse."""

import functools
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import attrs

from scnc.compiler.blame import FOUND_FROM_AFAR, blame_the_scenario, without_echoes
from scnc.compiler.check import check
from scnc.compiler.lower.advice import Advice
from scnc.compiler.lower.program import lower
from scnc.compiler.model import Abandoned, Art, Model
from scnc.compiler.modules import Loader, companion_file, is_campaign
from scnc.compiler.silencing import unsilenced
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Mistake, Related
from scnc.dsl.source import Source, Span
from scnc.runtime.limits import DEFAULT_LIMITS, Limits
from scnc.runtime.program import Program
from scnc.scenarios import SCENARIOS

if TYPE_CHECKING:
    from scnc.compiler.campaigns.plan import Campaign

PathLike = str | os.PathLike[str]
_FRAMES_PER_LEVEL = 40
_MOST_REPEATS = 3


class CompileError(Exception):
    """The scenario has errors. `diagnostics` holds them, with any warnings, in the order of the files."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(tuple(diagnostics))
        self.diagnostics = tuple(diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


@attrs.frozen
class Compilation:
    """What each stage made. `model` is None if the file could not be read, and `program` after any error."""

    diagnostics: tuple[Diagnostic, ...]
    model: Model | None = None
    program: Program | None = None
    cut_short: bool = False  # Whether the analyses ran out of work before they had followed everything.
    campaign: "Campaign | None" = None

    @property
    def files(self) -> set[Path]:
        """All that was read or looked for, pictures included."""
        if self.model is None:
            return set()
        return {Path(module.parsed.source.name) for module in self.model.modules[1:]} | self.model.art.files

    def require_program(self) -> Program:
        if self.program is None:
            raise CompileError(self.diagnostics)
        return self.program


def build(
    path: PathLike | None,
    text: str | None = None,
    *,
    name: str | None = None,
    paths: Sequence[PathLike] = (),
    limits: Limits = DEFAULT_LIMITS,
    with_tests: bool = False,
    analyse: bool = True,
    runnable: bool = True,
    optimise: bool = True,
    advice: Advice = "written",
    unsaved: Mapping[Path, str] | None = None,
) -> Compilation:
    """Compile a file, or `text` as if it were that file. Without a path, only rule sets can be used.

    `with_tests` also checks the test blocks and the companion file, and builds them into the Program.
    Without `analyse`, a scenario that cannot be set up or won still compiles.
    Without `runnable`, it stops once names and types are checked, and makes no Program.
    Without `optimise`, the Program is quicker to make and slower to play, and has no tests and no heading for bots.
    With `advice` "none", bots must judge for themselves. With "tunable" they can, if they are given weights.
    """
    file = None if path is None else Path(path)
    name = name or str(file or "<text>")
    loader = Loader(file and file.parent, [Path(folder) for folder in paths], limits, unsaved or {})
    whole_file = Span(Source(name, ""), 0, 0)
    # The checker walks the tree by recursion. The limit is only ever raised, since threads share it.
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000 + _FRAMES_PER_LEVEL * limits.nesting))
    try:
        if text is not None:
            loader.check_size(len(text), whole_file)
        elif file:
            text = loader.read(file, whole_file)
        main = loader.load(name, text or "", file)
        companion = companion_file(file) if file and with_tests else None
        if companion and (os.path.exists(companion) or companion.resolve() in loader.unsaved):
            loader.load(str(companion), loader.read(companion, whole_file), companion, amends=main)
    except Mistake as mistake:
        return Compilation((mistake.diagnostic,))
    art = Art(loader.read_picture, loader.picture_files)
    model = Model(loader.modules, main, limits, loader.diagnostics, art, incomplete=loader.incomplete)
    program, cut_short = None, False
    check(model, with_tests)
    # Warnings wait until there are no errors, but a file that was used by mistake may be what caused them.
    (model.diagnostics if model.has_errors else model.warnings).extend(loader.shadowings)
    if runnable and not model.has_errors:
        with model.reporting():
            program = Program(lower(model, optimise, advice), limits, art.data)
    campaign = _campaign(model, program, loader, file) if runnable else None
    model.diagnostics = [blame_the_scenario(model, problem) for problem in model.diagnostics]
    if analyse and program is not None and campaign is None and not model.has_errors:
        # Imported here, so that a file with a plain mistake is reported without the wait.
        from scnc.compiler.analysis import findings

        def optimised() -> Program:
            return Program(lower(model, True, advice), limits, art.data)

        found = findings(model, program, None if optimise else optimised)
        model.diagnostics += unsilenced(model, found.diagnostics)
        cut_short = found.cut_short
    elif analyse and campaign is not None:
        from scnc.compiler.campaigns.carries import idle_carries

        model.diagnostics += unsilenced(model, list(idle_carries(campaign)))
    return Compilation(_in_order(model), model, None if model.has_errors else program, cut_short, campaign)


def check_by_file(path: Path, paths: Sequence[PathLike] = ()) -> dict[Path, Compilation]:
    """A file with all that it uses, and then its companion file of tests if anything is wrong there."""
    whole, companion = build(path, paths=paths, with_tests=True, optimise=False), companion_file(path)
    theirs = [problem for problem in whole.diagnostics if problem.span.source.name == str(companion)]
    own = attrs.evolve(whole, diagnostics=tuple(problem for problem in whole.diagnostics if problem not in theirs))
    errors = [problem for problem in own.diagnostics if problem.severity == "error"]
    # The tests may have stopped the check halfway, or closed a circle of rules. Only a check without them can tell.
    if whole.program is None and os.path.exists(companion) and all(one.code in FOUND_FROM_AFAR for one in errors):
        own = build(path, paths=paths, optimise=False)
        if own.program:
            theirs += errors
    by_file = {path: own}
    if theirs:
        by_file[companion] = Compilation(tuple(theirs), whole.model)
    return by_file


def _campaign(model: Model, program: Program | None, loader: Loader, file: Path | None) -> "Campaign | None":
    parts = (syntax.Chapter, syntax.Carried, syntax.Advantage)
    if not any(module.is_headed("campaign") or module.declarations(*parts) for module in model.modules):
        return None
    from scnc.compiler.campaigns.reading import read_campaign

    finder = Loader(loader.folder, [*loader.paths, SCENARIOS], model.limits, loader.unsaved)

    @functools.cache
    def compiled(path: Path) -> Compilation:
        return build(path, paths=loader.paths, limits=model.limits, analyse=False, unsaved=loader.unsaved)

    def open_scenario(what: syntax.Name | syntax.Text) -> tuple[Path, Model, Program]:
        path = finder.find(what, file and file.parent)
        if is_campaign(path, model.limits):
            raise Mistake("wrong-sort", f"{path.name} is a campaign, but a scenario is needed here", what.span)
        scenario = compiled(path)
        if scenario.model is None or scenario.program is None:
            model.diagnostics += scenario.diagnostics
            raise Abandoned
        return path, scenario.model, scenario.program

    model.diagnostics += (problem for problem in model.warnings if problem.code == "unfilled-figure")
    return read_campaign(model, open_scenario, program.fill if program else str)


def _in_order(model: Model) -> tuple[Diagnostic, ...]:
    files = {module.parsed.source: place for place, module in enumerate(model.modules)}
    distinct = {(problem.span, problem.code, problem.message): problem for problem in without_echoes(model)}
    ordered = sorted(distinct.values(), key=lambda problem: (files.get(problem.span.source, 0), problem.span.start))
    return tuple(_once_each(ordered))


def _once_each(problems: Sequence[Diagnostic]) -> Iterator[Diagnostic]:
    """A name that is missing in ten places is one mistake."""
    groups: dict[object, list[Diagnostic]] = {}
    for problem in problems:
        key = (problem.message, problem.replacement) if problem.code == "unknown-name" else problem
        groups.setdefault(key, []).append(problem)
    for first, *others in groups.values():
        words = ["and here"] * min(len(others), _MOST_REPEATS)
        if len(others) > _MOST_REPEATS:
            words[-1] = f"and here, and in {len(others) - _MOST_REPEATS} more places"
        repeats = (Related(word, other.span) for word, other in zip(words, others, strict=False))
        yield attrs.evolve(first, related=(*first.related, *repeats))


def compile_file(path: PathLike, *, paths: Sequence[PathLike] = (), limits: Limits = DEFAULT_LIMITS) -> Program:
    """The Program of a `.scn` file. `paths` names more folders for `use`. Raises CompileError."""
    return build(path, paths=paths, limits=limits).require_program()


def compile_text(
    text: str, name: str = "<text>", *, paths: Sequence[PathLike] = (), limits: Limits = DEFAULT_LIMITS
) -> Program:
    """The Program of some source, which may `use` the shipped rule sets and those in `paths`."""
    return build(None, text, name=name, paths=paths, limits=limits).require_program()
