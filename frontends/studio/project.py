"""The language server's project, kept within one folder, with its files known by their names there."""

import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from scnc.compiler.tools.building import PRELUDE, Compilation, build
from scnc.dsl.diagnostics import Edit
from scnc.dsl.source import Source, Span
from scnc.frontends.authoring.lsp import project
from scnc.frontends.authoring.lsp.positions import Position, Ruler
from scnc.frontends.authoring.lsp.project import file_of
from scnc.frontends.playing.sitting.names import Refusal
from scnc.frontends.studio.folder import Folder
from scnc.runtime.records import Json
from scnc.scenarios import SCENARIOS

SHELF = "shelf:"


class Project(project.Project):
    def __init__(self, folder: Folder) -> None:
        super().__init__()
        self.folder = folder
        self.roots = [folder.root]
        shipped = {path.relative_to(SCENARIOS).as_posix(): path for path in SCENARIOS.rglob("*.scn")}
        shipped[PRELUDE.name] = PRELUDE
        self._shipped = {SHELF + name: Path(os.path.realpath(path)) for name, path in shipped.items()}
        self._shipped_names = {path: name for name, path in self._shipped.items()}
        self._rulers: dict[Source, Ruler] = {}
        self._compiled: tuple[Path, list[object], Compilation] | None = None
        self._foreseen: tuple[Path, dict[Path, str], Compilation] | None = None
        self._last_good: tuple[bytes, Compilation] | None = None

    # Names and places

    def path(self, name: str) -> Path:
        return self._shipped.get(name) or self.folder.path(name)

    def name(self, path: Path) -> str:
        path = Path(os.path.realpath(path))
        if path.is_relative_to(self.folder.root):
            return path.relative_to(self.folder.root).as_posix()
        return self._shipped_names.get(path, path.name)

    def may_read(self, path: Path) -> bool:
        return self.folder.holds(path) or Path(os.path.realpath(path)) in self._shipped_names

    def hold(self, texts: dict[Path, str]) -> None:
        """Take these as the editor's texts."""
        if texts != self.open:
            self.open = texts
            self._rulers.clear()

    def ruler(self, source: Source) -> Ruler:
        if source not in self._rulers:
            path = file_of(source)
            self._rulers[source] = Ruler(self.open.get(path, source.text), source, "utf-16")
        return self._rulers[source]

    def place(self, span: Span) -> Json:
        start, end = (self.ruler(span.source).position(offset)._asdict() for offset in (span.start, span.end))
        return {"file": self.name(file_of(span.source)), "start": start, "end": end}

    def offset(self, source: Source, line: int, character: int) -> int:
        return self.ruler(source).offset(Position(line, character))

    def edits(self, edits: Iterable[Edit]) -> list[Json]:
        return [self.place(edit.span) | {"text": edit.text} for edit in edits]

    # Compiling

    def foresee(self, scenario: Path, texts: Mapping[Path, str]) -> Compilation:
        """Checks texts that the editor is about to hold. Its own check of them then costs nothing."""
        compilation = self.compile(scenario, texts, fully=False)
        self._foreseen = scenario, dict(texts), compilation
        return compilation

    def trial(self, path: Path, changes: Mapping[Path, str]) -> project.Analysis:
        foreseen, self._foreseen = self._foreseen, None
        if foreseen and foreseen[:2] == (path, self.open) and not changes:
            return project.Analysis(path, self.text_of(path), foreseen[2])
        return super().trial(path, changes)

    def compiled(self, scenario: Path) -> Compilation:
        """Ready to play, without its tests or the slower analyses. It is made once for each version."""
        if self._compiled:
            path, stamp, known = self._compiled
            if path == scenario and stamp == self.stamp(scenario, known):
                return known
        compilation = build(scenario, analyse=False, unsaved=self.open)
        self._compiled = scenario, self.stamp(scenario, compilation), compilation
        if note := self.note_if_good(scenario, compilation):
            self._last_good = note, compilation
        return compilation

    def last_good(self, scenario: Path) -> Compilation | None:
        """The newest version that compiled, even if that was before the studio was last started."""
        now = self.compiled(scenario)
        if now.program:
            return now
        note = self._read_note(scenario)
        if self._last_good and note in (None, self._last_good[0]):
            return self._last_good[1] if _is_of(self._last_good[1], scenario) else None
        if note is None or (texts := self._texts_in(note)) is None:
            return None
        earlier = build(scenario, analyse=False, unsaved=texts)
        if earlier.program is None:
            return None
        self._last_good = note, earlier
        return earlier

    def note_if_good(self, scenario: Path, compilation: Compilation) -> bytes | None:
        """Keep the texts of a version that compiled. Returns them as they are stored."""
        if compilation.program is None or compilation.model is None:
            return None
        main = compilation.model.main
        sources = {file_of(module.parsed.source): module.parsed.source for module in (*main.uses, main)}
        texts = {self.name(path): source.text for path, source in sources.items() if self.folder.holds(path)}
        note = json.dumps(texts).encode()
        if note != self._read_note(scenario):
            with suppress(Refusal):  # A folder that cannot be written can still be looked at.
                self.folder.write(self._note_name(scenario), note)
        return note

    def move_last_good(self, old: Path, new: Path) -> None:
        self._compiled = self._last_good = None
        if texts := self._texts_in(self._read_note(old) or b""):
            moved = {self.name(new if path == old else path): text for path, text in texts.items()}
            self.folder.move_note(self._note_name(old), self._note_name(new), json.dumps(moved).encode())

    def _note_name(self, scenario: Path) -> str:
        return self.folder.note("last-good", self.name(scenario))

    def _read_note(self, scenario: Path) -> bytes | None:
        with suppress(Refusal):
            return self.folder.read(self._note_name(scenario))
        return None

    def _texts_in(self, note: bytes) -> Mapping[Path, str] | None:
        with suppress(ValueError, RecursionError, Refusal):
            texts = json.loads(note)
            if isinstance(texts, dict) and all(isinstance(text, str) for text in texts.values()):
                return {self.path(name): text for name, text in texts.items()}
        return None


def _is_of(compilation: Compilation, scenario: Path) -> bool:
    return compilation.model is not None and file_of(compilation.model.main.parsed.source) == scenario
