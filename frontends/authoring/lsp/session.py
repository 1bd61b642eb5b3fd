"""One editor's open files: places in them, and the diagnostics that it has been told."""

import asyncio
import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from scnc.dsl.diagnostics import Diagnostic, Edit
from scnc.dsl.source import Source, Span, well_formed
from scnc.frontends.authoring.lsp.index import Mention
from scnc.frontends.authoring.lsp.positions import Position, Ruler
from scnc.frontends.authoring.lsp.project import Analysis, Project, file_of

# Seconds without a keystroke before names and types are checked again, and then before the slower analyses run.
_PAUSE, _LONGER_PAUSE = 0.1, 0.4
_SEVERITIES = {
    "error": lsp.DiagnosticSeverity.Error,
    "warning": lsp.DiagnosticSeverity.Warning,
    "note": lsp.DiagnosticSeverity.Information,
}


def _file_named_by(uri: str) -> str | None:
    if not uri.startswith("file:"):
        return None
    if os.name == "nt":
        return to_fs_path(uri)
    # Here a name is any bytes, and pygls would lose those that are not UTF-8.
    return unquote(urlsplit(uri).path, errors="surrogateescape")


class Session:
    def __init__(self, server: LanguageServer, paths: Sequence[Path]) -> None:
        self.server = server
        self.project = Project()
        self.project.paths = [path.resolve() for path in paths]
        self.uris: dict[Path, str] = {}
        self.versions: dict[Path, int] = {}
        self.published: dict[Path, tuple[Analysis, list[lsp.Diagnostic]]] = {}
        self.rulers: dict[Source, Ruler] = {}
        self.checking: asyncio.Task[None] | None = None
        self.examiner = ThreadPoolExecutor(1)
        self.is_shut_down = False
        self.exit_status = 0

    @property
    def capabilities(self) -> lsp.TextDocumentClientCapabilities:
        """What the editor has said that it can do."""
        return self.server.client_capabilities.text_document or lsp.TextDocumentClientCapabilities()

    # Files and places

    def path(self, uri: str) -> Path:
        """A document that has never been saved is given a name in the workspace."""
        folder = self.project.roots[0] if self.project.roots else Path.cwd()
        return Path(os.path.realpath(_file_named_by(uri) or folder / f"{quote(uri, safe='')[-100:]}.scn"))

    def analysis(self, document: lsp.TextDocumentIdentifier) -> Analysis:
        return self.project.analysis(self.path(document.uri))

    def ruler(self, source: Source) -> Ruler:
        if source not in self.rulers:
            encoding = lsp.PositionEncodingKind(self.server.workspace.position_encoding or "utf-16")
            text = self.project.text_of(file_of(source))
            self.rulers[source] = Ruler(text, source, encoding.value)
        return self.rulers[source]

    def range(self, span: Span) -> lsp.Range:
        ruler = self.ruler(span.source)
        return lsp.Range(lsp.Position(*ruler.position(span.start)), lsp.Position(*ruler.position(span.end)))

    def offset(self, source: Source, position: lsp.Position) -> int:
        return self.ruler(source).offset(Position(position.line, position.character))

    def uri(self, path: Path) -> str:
        return self.uris.get(path) or path.as_uri()

    def location(self, span: Span) -> lsp.Location:
        return lsp.Location(self.uri(file_of(span.source)), self.range(span))

    def cursor(self, document: lsp.TextDocumentIdentifier, position: lsp.Position) -> tuple[Analysis, int]:
        analysis = self.analysis(document)
        return analysis, self.offset(analysis.source, position)

    def mention(self, document: lsp.TextDocumentIdentifier, position: lsp.Position) -> tuple[Analysis, Mention | None]:
        analysis, offset = self.cursor(document, position)
        return analysis, analysis.index.at(analysis.source, offset)

    def edit(self, edits: Iterable[Edit]) -> lsp.WorkspaceEdit:
        changes: dict[str, list[lsp.TextEdit]] = {}
        for edit in edits:
            place = self.location(edit.span)
            changes.setdefault(place.uri, []).append(lsp.TextEdit(place.range, edit.text))
        return lsp.WorkspaceEdit(changes=changes)

    # Keeping up with the editor

    def initialized(self, params: lsp.InitializedParams) -> None:
        workspace = self.server.workspace
        uris = [folder.uri for folder in workspace.folders.values()] or [workspace.root_uri or ""]
        self.project.roots = [self.path(uri) for uri in uris if uri.startswith("file:")]

    def shut_down(self, params: None) -> None:
        self.is_shut_down = True

    def exit(self, params: None) -> None:
        self.exit_status = 0 if self.is_shut_down else 1

    def opened(self, params: lsp.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        self.hold(document.uri, document.version, document.text)

    def changed(self, params: lsp.DidChangeTextDocumentParams) -> None:
        if params.content_changes:
            self.hold(params.text_document.uri, params.text_document.version, params.content_changes[-1].text)

    def hold(self, uri: str, version: int, text: str) -> None:
        """pygls keeps texts too, but takes two names for one if they differ only in bytes that are not UTF-8."""
        path = self.path(uri)
        self.project.open[path] = text
        self.versions[path] = version
        self.uris = {path: uri} | self.uris  # The file being typed in is checked first.
        self.project.forget(path)
        self.check_soon()

    def closed(self, params: lsp.DidCloseTextDocumentParams) -> None:
        path = self.path(params.text_document.uri)
        self.project.open.pop(path, None)
        self.project.forget(path)
        self.uris.pop(path, None)
        self.versions.pop(path, None)
        self.published.pop(path, None)
        self.server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(params.text_document.uri, []))
        self.check_soon()

    def changed_on_disk(self, params: lsp.DidSaveTextDocumentParams | lsp.DidChangeWatchedFilesParams) -> None:
        self.check_soon()

    def check_soon(self) -> None:
        self.rulers.clear()
        if self.checking:
            self.checking.cancel()
        self.checking = asyncio.create_task(self.check())

    async def check(self) -> None:
        """One file at a time, so that a request or a keystroke never waits for them all."""
        await asyncio.sleep(_PAUSE)
        analyses = []
        for path in list(self.uris):
            analysis = self.project.analysis(path)
            analyses.append(analysis)
            # A file that has just been opened is not being typed in, and can wait for its whole report.
            if path in self.published or not analysis.is_sound:
                self.publish(analysis)
            await asyncio.sleep(0.001)
        for analysis in analyses:
            if analysis.is_sound and not analysis.examined:
                await self.examine(analysis)

    async def examine(self, analysis: Analysis) -> None:
        is_being_typed_in = analysis.path in self.published
        await asyncio.sleep(_LONGER_PAUSE if is_being_typed_in else 0)
        work = self.examiner.submit(self.project.compile, analysis.path, dict(self.project.open), fully=True)
        analysis.examined = await asyncio.wrap_future(work)
        self.publish(analysis)

    def publish(self, analysis: Analysis) -> None:
        uri = self.uris[analysis.path]
        problems = [self.diagnostic(problem) for problem in analysis.diagnostics()]
        earlier, told = self.published.get(analysis.path, (None, None))
        if earlier is not analysis or told != problems:
            self.published[analysis.path] = analysis, problems
            version = self.versions[analysis.path]
            self.server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, problems, version))

    def diagnostic(self, problem: Diagnostic) -> lsp.Diagnostic:
        related = [
            lsp.DiagnosticRelatedInformation(self.location(one.span), well_formed(one.message))
            for one in problem.related
        ]
        message = f"{problem.message}\n{problem.help}" if problem.help else problem.message
        return lsp.Diagnostic(
            self.range(problem.span),
            well_formed(message),
            severity=_SEVERITIES[problem.severity],
            code=problem.code,
            source="scnc",
            related_information=related or None,
        )
