"""Speaks the Language Server Protocol: each request in, one call, the answer out."""

import asyncio
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic
from scnc.dsl.formatter import Unformattable, format_source
from scnc.dsl.source import Source, Span
from scnc.frontends.authoring.lsp import completion, hover, nouns, outline, renaming
from scnc.frontends.authoring.lsp.fixes import fixes
from scnc.frontends.authoring.lsp.index import Mention
from scnc.frontends.authoring.lsp.positions import Ruler
from scnc.frontends.authoring.lsp.project import Analysis, Project, file_of

# Seconds without a keystroke before names and types are checked again, and then before the slower analyses run.
_PAUSE, _LONGER_PAUSE = 0.1, 0.4
_SEVERITIES = {
    "error": lsp.DiagnosticSeverity.Error,
    "warning": lsp.DiagnosticSeverity.Warning,
    "note": lsp.DiagnosticSeverity.Information,
}
Handler = TypeVar("Handler", bound=Callable[..., Any])
_FEATURES: list[tuple[str, Any, str]] = []


def _feature(method: str, options: Any = None) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        _FEATURES.append((method, options, handler.__name__))
        return handler

    return register


def serve(paths: Sequence[Path] = ()) -> None:
    """Run on standard input and output until the editor says to stop. `paths` names more folders for `use`."""
    # Whole texts are sent, since pygls would count U+2028 as a line end when it applies a change.
    server = LanguageServer("scnc", version("scnc"), text_document_sync_kind=lsp.TextDocumentSyncKind.Full)
    session = _Session(server, paths)
    for method, options, name in _FEATURES:
        server.feature(method, options)(_as_function(getattr(session, name)))
    server.start_io()


def _as_function(method: Any) -> Any:
    """pygls stores attributes on a handler, which a bound method cannot take."""

    def handler(params: Any) -> Any:
        try:
            return method(params)
        except renaming.Refusal as refusal:
            raise JsonRpcException(str(refusal), lsp.LSPErrorCodes.RequestFailed) from None

    return handler


class _Session:
    def __init__(self, server: LanguageServer, paths: Sequence[Path]) -> None:
        self.server, self.project = server, Project()
        self.project.paths = [path.resolve() for path in paths]
        self.uris: dict[Path, str] = {}
        self.published: dict[Path, tuple[Analysis, list[lsp.Diagnostic]]] = {}
        self.rulers: dict[Source, Ruler] = {}
        self.checking: asyncio.Task[None] | None = None
        self.examiner = ThreadPoolExecutor(1)

    # Files and places

    def path(self, uri: str) -> Path:
        """A document that has never been saved is given a name in the workspace."""
        saved = to_fs_path(uri) if uri.startswith("file:") else None
        folder = self.project.roots[0] if self.project.roots else Path.cwd()
        return Path(os.path.realpath(saved or folder / f"{quote(uri, safe='')[-100:]}.scn"))

    def analysis(self, params: Any) -> Analysis:
        return self.project.analysis(self.path(params.text_document.uri))

    def ruler(self, source: Source) -> Ruler:
        if source not in self.rulers:
            encoding = self.server.workspace.position_encoding or "utf-16"
            text = self.project.text_of(file_of(source))
            self.rulers[source] = Ruler(text, source, getattr(encoding, "value", encoding))
        return self.rulers[source]

    def range(self, span: Span) -> lsp.Range:
        return self.ruler(span.source).range(span)

    def uri(self, path: Path) -> str:
        return self.uris.get(path) or path.as_uri()

    def location(self, span: Span) -> lsp.Location:
        return lsp.Location(self.uri(file_of(span.source)), self.range(span))

    def cursor(self, params: Any) -> tuple[Analysis, int]:
        analysis = self.analysis(params)
        return analysis, self.ruler(analysis.source).offset(params.position)

    def mention(self, params: Any) -> tuple[Analysis, Mention | None]:
        analysis, offset = self.cursor(params)
        return analysis, analysis.index.at(analysis.source, offset)

    # Keeping up with the editor

    @_feature(lsp.INITIALIZED)
    def initialized(self, params: Any) -> None:
        workspace = self.server.workspace
        uris = [folder.uri for folder in workspace.folders.values()] or [workspace.root_uri or ""]
        self.project.roots = [self.path(uri) for uri in uris if uri.startswith("file:")]

    @_feature(lsp.TEXT_DOCUMENT_DID_OPEN)
    def opened(self, params: Any) -> None:
        self.changed(params)

    @_feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
    def changed(self, params: Any) -> None:
        uri = params.text_document.uri
        path = self.path(uri)
        self.project.open[path] = self.server.workspace.get_text_document(uri).source
        self.uris = {path: uri} | self.uris  # The file being typed in is checked first.
        self.project.forget(path)
        self.check_soon()

    @_feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
    def closed(self, params: lsp.DidCloseTextDocumentParams) -> None:
        path = self.path(params.text_document.uri)
        self.project.open.pop(path, None)
        self.project.forget(path)
        self.uris.pop(path, None)
        self.published.pop(path, None)
        self.server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(params.text_document.uri, []))
        self.check_soon()

    @_feature(lsp.TEXT_DOCUMENT_DID_SAVE)
    @_feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def check_soon(self, params: Any = None) -> None:
        self.rulers.clear()
        if self.checking:
            self.checking.cancel()
        self.checking = asyncio.create_task(self.check())

    async def check(self) -> None:
        """One file at a time, so that a request or a keystroke never waits for them all."""
        await asyncio.sleep(_PAUSE)
        analyses = []
        for path in list(self.uris):
            analyses.append(analysis := self.project.analysis(path))
            # A file that has just been opened is not being typed in, and can wait for its whole report.
            if path in self.published or not analysis.is_sound:
                self.publish(analysis)
            await asyncio.sleep(0.001)
        for analysis in (one for one in analyses if one.is_sound and not one.examined):
            await asyncio.sleep(_LONGER_PAUSE * (analysis.path in self.published))
            analysis.examined = await asyncio.wrap_future(
                self.examiner.submit(self.project.compile, analysis.path, dict(self.project.open), fully=True)
            )
            self.publish(analysis)

    def publish(self, analysis: Analysis) -> None:
        uri, problems = self.uris[analysis.path], [self.diagnostic(problem) for problem in analysis.diagnostics()]
        earlier, told = self.published.get(analysis.path, (None, None))
        if earlier is not analysis or told != problems:
            self.published[analysis.path] = analysis, problems
            number = self.server.workspace.get_text_document(uri).version
            self.server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, problems, number))

    def diagnostic(self, problem: Diagnostic) -> lsp.Diagnostic:
        related = [lsp.DiagnosticRelatedInformation(self.location(one.span), one.message) for one in problem.related]
        return lsp.Diagnostic(
            self.range(problem.span),
            "\n".join(filter(None, (problem.message, problem.help))),
            severity=_SEVERITIES[problem.severity],
            code=problem.code,
            source="scnc",
            related_information=related or None,
        )

    # Reading

    @_feature(lsp.TEXT_DOCUMENT_HOVER)
    def hover(self, params: lsp.HoverParams) -> lsp.Hover | None:
        found = hover.hover(*self.cursor(params))
        return found and lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, found[1]), self.range(found[0]))

    @_feature(lsp.TEXT_DOCUMENT_DEFINITION)
    def definition(self, params: lsp.DefinitionParams) -> lsp.Location | None:
        analysis, offset = self.cursor(params)
        if mention := analysis.index.at(analysis.source, offset):
            return None if mention.is_built_in else self.location(mention.home)
        use = analysis.index.declaration_at(Span(analysis.source, offset, offset)) if analysis.module else None
        used = analysis.used_by(use) if isinstance(use, syntax.Use) else None
        return self.location(Span(used.parsed.source, 0, 0)) if used else None

    @_feature(lsp.TEXT_DOCUMENT_REFERENCES)
    def references(self, params: lsp.ReferenceParams) -> list[lsp.Location]:
        analysis, mention = self.mention(params)
        if mention is None:
            return []
        found = [
            self.location(span)
            for spans in renaming.references(self.project, analysis, mention).values()
            for span in spans
        ]
        return [place for place in found if params.context.include_declaration or place != self.location(mention.home)]

    @_feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    def outline(self, params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol]:
        def symbol(entry: outline.Entry) -> lsp.DocumentSymbol:
            kind, children = nouns.symbol_kind(entry.noun), [*map(symbol, entry.children)]
            whole, focus = self.range(entry.span), self.range(entry.focus)
            return lsp.DocumentSymbol(entry.name, kind, whole, focus, detail=entry.detail, children=children)

        return [*map(symbol, outline.outline(self.analysis(params)))]

    @_feature(lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, lsp.SemanticTokensLegend(nouns.TOKEN_TYPES, []))
    def colours(self, params: lsp.SemanticTokensParams) -> lsp.SemanticTokens:
        data, last = list[int](), lsp.Position(0, 0)
        for span, noun in outline.coloured_words(self.analysis(params)):
            place = self.range(span)
            start, down = place.start, place.start.line - last.line
            across = start.character - last.character * (down == 0)
            data += [down, across, place.end.character - start.character, nouns.token_type(noun), 0]
            last = start
        return lsp.SemanticTokens(data)

    # Writing

    @_feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=["."]))
    def complete(self, params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
        path = self.path(params.text_document.uri)
        source = Source(str(path), self.project.text_of(path))
        offset = self.ruler(source).offset(params.position)
        return [
            lsp.CompletionItem(
                offer.word,
                kind=nouns.completion_kind(offer.noun),
                detail=offer.detail or None,
                documentation=lsp.MarkupContent(lsp.MarkupKind.Markdown, offer.documentation)
                if offer.documentation
                else None,
                sort_text=f"{place:05}",
            )
            for place, offer in enumerate(completion.complete(self.project, path, source, offset))
        ]

    @_feature(lsp.TEXT_DOCUMENT_PREPARE_RENAME)
    def prepare_rename(self, params: lsp.PrepareRenameParams) -> lsp.Range | None:
        _, mention = self.mention(params)
        if mention:
            renaming.check_renamable(self.project, mention)
        return mention and self.range(mention.span)

    @_feature(lsp.TEXT_DOCUMENT_RENAME)
    def rename(self, params: lsp.RenameParams) -> lsp.WorkspaceEdit | None:
        analysis, mention = self.mention(params)
        if mention is None:
            return None
        places = renaming.rename(self.project, analysis, mention, params.new_name)
        return self.edit([span for spans in places.values() for span in spans], params.new_name)

    def edit(self, spans: list[Span], text: str) -> lsp.WorkspaceEdit:
        changes: dict[str, list[lsp.TextEdit]] = {}
        for place in map(self.location, spans):
            changes.setdefault(place.uri, []).append(lsp.TextEdit(place.range, text))
        return lsp.WorkspaceEdit(changes=changes)

    @_feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions(code_action_kinds=[lsp.CodeActionKind.QuickFix]))
    def quick_fixes(self, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
        """Those on the chosen lines."""
        lines = range(params.range.start.line + 1, params.range.end.line + 2)
        return [
            lsp.CodeAction(
                fix.title,
                kind=lsp.CodeActionKind.QuickFix,
                diagnostics=[self.diagnostic(problem)],
                is_preferred=fix.mends,
                edit=self.edit([fix.span], fix.text),
            )
            for problem in self.analysis(params).diagnostics()
            if problem.line in lines
            for fix in fixes(problem)
        ]

    @_feature(lsp.TEXT_DOCUMENT_FORMATTING)
    def format(self, params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit]:
        path = self.path(params.text_document.uri)
        source = Source(str(path), text := self.project.text_of(path))
        try:
            formatted = format_source(source)
        except Unformattable:
            return []
        whole = self.range(Span(source, 0, len(source.text)))
        return [lsp.TextEdit(whole, formatted.replace("\n", "\r\n") if "\r\n" in text else formatted)] * (
            formatted != source.text
        )
