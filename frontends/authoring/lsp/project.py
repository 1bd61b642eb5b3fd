"""The files that an editor has open, and what the compiler makes of them."""

import functools
import itertools
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import attrs

from scnc.compiler.tools.building import PRELUDE, Compilation, build, companion_file, tested_file
from scnc.compiler.tools.model import Model, Module
from scnc.dsl.diagnostics import Diagnostic, Related
from scnc.dsl.source import Source, Span, decode
from scnc.dsl.syntax import Node, Use
from scnc.frontends.authoring.lsp.index import Index
from scnc.runtime.limits import DEFAULT_LIMITS

_MOST_FOLDERS = 2000


def file_of(source: Source) -> Path:
    return PRELUDE if source.name == PRELUDE.name else Path(os.path.realpath(source.name))


@attrs.define(slots=False)
class Analysis:
    """One file, compiled with all that it uses. A companion file of tests is compiled with its scenario.

    `examined` comes later: the same, lowered and put through the slower analyses.
    """

    path: Path
    text: str
    compilation: Compilation
    examined: Compilation | None = None

    @property
    def model(self) -> Model | None:
        return self.compilation.model

    @property
    def latest(self) -> Compilation:
        return self.examined or self.compilation

    @property
    def is_sound(self) -> bool:
        """Whether its names and types check."""
        return self.model is not None and not self.model.has_errors

    @functools.cached_property
    def files(self) -> dict[Path, Module]:
        if self.model is None:
            return {}
        return {file_of(module.parsed.source): module for module in self.model.modules}

    @property
    def module(self) -> Module | None:
        return self.files.get(self.path)

    @property
    def declarations(self) -> tuple[Node, ...]:
        return self.module.parsed.declarations if self.module else ()

    @functools.cached_property
    def source(self) -> Source:
        return self.module.parsed.source if self.module else Source(str(self.path), self.text)

    @functools.cached_property
    def index(self) -> Index:
        return Index(self.model)

    def diagnostics(self) -> list[Diagnostic]:
        """The file's own, and at the top one for each file that it leans on and that has errors."""
        own: list[Diagnostic] = []
        others: dict[Path, Diagnostic] = {}
        for problem in self.latest.diagnostics:
            file = file_of(problem.span.source)
            if file == self.path:
                own.append(problem)
            elif problem.severity == "error" and (not self.module or self.files.get(file) in self.module.uses):
                others.setdefault(file, problem)
        return own + [self._at_its_use(file, problem) for file, problem in others.items()]

    def used_by(self, use: Use) -> Module | None:
        """The file that a `use` line names."""
        name = Path(use.what.text.replace("\\", "/")).name.removesuffix(".scn")
        if self.module is None:
            return None
        used = reversed(self.module.uses)
        return next((module for module in used if Path(module.parsed.source.name).stem == name), None)

    def _at_its_use(self, file: Path, problem: Diagnostic) -> Diagnostic:
        uses = [node for node in self.declarations if isinstance(node, Use)]
        naming = [use for use in uses if self.used_by(use) is self.files[file]] or uses
        span = naming[0].span if naming else Span(self.source, 0, len(self.source.line(1)))
        message = f"In {file.name}, line {problem.line}: {problem.message}"
        return Diagnostic("error", problem.code, message, span, problem.help, (Related("here", problem.span),))


class Project:
    """`open` holds the editor's text of each file, by resolved path."""

    def __init__(self) -> None:
        self.open: dict[Path, str] = {}
        self.roots: list[Path] = []
        self.paths: list[Path] = []
        self._known: dict[Path, tuple[Analysis, list[object]]] = {}

    def may_read(self, path: Path) -> bool:
        """A subclass may shut files out. They then count as empty."""
        return True

    def text_of(self, path: Path) -> str:
        if path in self.open:
            return self.open[path]
        with suppress(OSError):
            if self.may_read(path) and path.is_file() and path.stat().st_size <= DEFAULT_LIMITS.source_bytes:
                return decode(path.read_bytes()).removeprefix("\ufeff")
        return ""

    def analysis(self, path: Path) -> Analysis:
        """As things stand. It is kept until the file, one that it uses, or its folder changes."""
        known, stamp = self._known.get(path, (None, None))
        if known is None or stamp != self.stamp(path, known.compilation):
            known = self.trial(path, {})
            if path in self.open:
                self._known[path] = known, self.stamp(path, known.compilation)
        return known

    def trial(self, path: Path, changes: Mapping[Path, str]) -> Analysis:
        """As things would stand after some changes."""
        unsaved = {**self.open, **changes}
        text = unsaved[path] if path in unsaved else self.text_of(path)
        return Analysis(path, text, self.compile(path, unsaved, fully=False))

    def compile(self, path: Path, unsaved: Mapping[Path, str], fully: bool) -> Compilation:
        scenario = tested_file(path) if self.may_read(tested_file(path)) else path
        with_tests = self.may_read(companion_file(scenario))
        return build(scenario, paths=self.paths, with_tests=with_tests, runnable=fully, unsaved=unsaved)

    def forget(self, path: Path) -> None:
        self._known.pop(path, None)

    def stamp(self, path: Path, compilation: Compilation) -> list[object]:
        """Something that changes whenever compiling the file again might give another result."""
        watched = [path, *sorted(Path(os.path.realpath(file)) for file in compilation.files)]
        if compilation.model and compilation.model.incomplete:
            watched += self.open  # Any of them may be the file that is missing.
        nearby = sorted([*path.parent.glob("*.scn"), *path.parent.glob("rules/*.scn")])
        if compilation.model and compilation.model.main.is_headed("campaign"):
            watched += nearby
        return [nearby, *(self.open[file] if file in self.open else _changed_at(file) for file in watched)]

    def mentioning(self, word: str, near: Path) -> Iterator[Path]:
        """The designer's files that hold a word: those that are open, beside `near`, or in the workspace."""
        beside = sorted(near.parent.glob("*.scn"))
        inside = (file for root in self.roots for file in _scenarios_under(root))
        for path in dict.fromkeys(Path(os.path.realpath(file)) for file in (near, *self.open, *beside, *inside)):
            if word in Source("", self.text_of(path)).text:
                yield path


def _changed_at(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return None


def _scenarios_under(root: Path) -> Iterator[Path]:
    for folder, inner, names in itertools.islice(os.walk(root), _MOST_FOLDERS):
        inner[:] = sorted(name for name in inner if not name.startswith(".") and name != "node_modules")
        yield from (Path(folder, name) for name in sorted(names) if name.endswith(".scn"))
