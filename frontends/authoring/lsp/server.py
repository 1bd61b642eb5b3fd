"""Speaks the Language Server Protocol: each request in, one call, the answer out."""

import functools
import logging
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from scnc.dsl.diagnostics import Edit
from scnc.dsl.formatter import Unformattable, format_source
from scnc.dsl.source import Source, Span, well_formed
from scnc.frontends.authoring.lsp import completion, hover, markdown, nouns, outline, renaming
from scnc.frontends.authoring.lsp.fixes import fixes
from scnc.frontends.authoring.lsp.garbage import collect_seldom
from scnc.frontends.authoring.lsp.session import Session

Params = TypeVar("Params")


class _Refused(JsonRpcException):
    """An answer of "no", with its reason. It is no fault of the server's."""


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """pygls logs a traceback for every error that it sends."""
    return not (record.exc_info and isinstance(record.exc_info[1], _Refused))


def serve(paths: Sequence[Path] = ()) -> int:
    """Run on standard input and output until the editor says to stop. `paths` names more folders for `use`.

    Returns the process's exit status, which pygls works out and then drops.
    """
    collect_seldom()
    # Whole texts are sent, since pygls would count U+2028 as a line end when it applies a change.
    server = LanguageServer("scnc", version("scnc"), text_document_sync_kind=lsp.TextDocumentSyncKind.Full)
    session = Session(server, paths)

    def handle(method: str, handler: Callable[[Session, Params], object], options: object = None) -> None:
        server.feature(method, options)(functools.partial(_answer, handler, session))

    handle(lsp.INITIALIZED, Session.initialized)
    handle(lsp.SHUTDOWN, Session.shut_down)
    handle(lsp.EXIT, Session.exit)
    handle(lsp.TEXT_DOCUMENT_DID_OPEN, Session.opened)
    handle(lsp.TEXT_DOCUMENT_DID_CHANGE, Session.changed)
    handle(lsp.TEXT_DOCUMENT_DID_CLOSE, Session.closed)
    handle(lsp.TEXT_DOCUMENT_DID_SAVE, Session.changed_on_disk)
    handle(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, Session.changed_on_disk)
    handle(lsp.TEXT_DOCUMENT_HOVER, _hover)
    handle(lsp.TEXT_DOCUMENT_DEFINITION, _definition)
    handle(lsp.TEXT_DOCUMENT_REFERENCES, _references)
    handle(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL, _outline)
    handle(lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, _colours, lsp.SemanticTokensLegend(nouns.TOKEN_TYPES, []))
    handle(lsp.TEXT_DOCUMENT_COMPLETION, _complete, lsp.CompletionOptions(trigger_characters=[".", '"']))
    handle(lsp.TEXT_DOCUMENT_PREPARE_RENAME, _prepare_rename)
    handle(lsp.TEXT_DOCUMENT_RENAME, _rename)
    handle(lsp.TEXT_DOCUMENT_CODE_ACTION, _quick_fixes, lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix]))
    handle(lsp.TEXT_DOCUMENT_FORMATTING, _format)
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_worth_logging)
    server.start_io()
    return session.exit_status


def _answer(handler: Callable[[Session, Params], object], session: Session, params: Params) -> object:
    try:
        return handler(session, params)
    except renaming.Refusal as refusal:
        raise _Refused(well_formed(str(refusal)), lsp.LSPErrorCodes.RequestFailed) from None


def _content(text: str, formats: Sequence[lsp.MarkupKind] | None) -> lsp.MarkupContent:
    """`text` is Markdown. `formats` are those that the editor can show, with its favourite first."""
    text = well_formed(text)
    if formats and formats[0] == lsp.MarkupKind.Markdown:
        return lsp.MarkupContent(lsp.MarkupKind.Markdown, text)
    return lsp.MarkupContent(lsp.MarkupKind.PlainText, markdown.as_plain_text(text))


# Reading


def _hover(session: Session, params: lsp.HoverParams) -> lsp.Hover | None:
    found = hover.hover(*session.cursor(params.text_document, params.position))
    if found is None:
        return None
    span, text = found
    can_show = session.capabilities.hover or lsp.HoverClientCapabilities()
    return lsp.Hover(_content(text, can_show.content_format), session.range(span))


def _definition(session: Session, params: lsp.DefinitionParams) -> lsp.Location | None:
    found = hover.definition(*session.cursor(params.text_document, params.position))
    return session.location(found) if found else None


def _references(session: Session, params: lsp.ReferenceParams) -> list[lsp.Location]:
    analysis, mention = session.mention(params.text_document, params.position)
    if mention is None:
        return []
    by_file = renaming.references(session.project, analysis, mention)
    found = [session.location(span) for spans in by_file.values() for span in spans]
    if params.context.include_declaration:
        return found
    home = session.location(mention.home)
    return [place for place in found if place != home]


def _outline(session: Session, params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol]:
    def symbol(entry: outline.Entry) -> lsp.DocumentSymbol:
        return lsp.DocumentSymbol(
            entry.name,
            lsp.SymbolKind[nouns.symbol_kind(entry.noun)],
            session.range(entry.span),
            selection_range=session.range(entry.focus),
            detail=entry.detail,
            children=[symbol(child) for child in entry.children],
        )

    return [symbol(entry) for entry in outline.outline(session.analysis(params.text_document))]


def _colours(session: Session, params: lsp.SemanticTokensParams) -> lsp.SemanticTokens:
    """Five numbers for each word, which place it from the start of the word before."""
    data: list[int] = []
    last = lsp.Position(0, 0)
    for span, noun in outline.coloured_words(session.analysis(params.text_document)):
        place = session.range(span)
        down = place.start.line - last.line
        across = place.start.character if down else place.start.character - last.character
        length = place.end.character - place.start.character
        data += [down, across, length, nouns.TOKEN_TYPES.index(nouns.colour(noun)), 0]
        last = place.start
    return lsp.SemanticTokens(data)


# Writing


def _complete(session: Session, params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    path = session.path(params.text_document.uri)
    source = Source(str(path), session.project.text_of(path))
    offset = session.offset(source, params.position)
    can_complete = session.capabilities.completion or lsp.CompletionClientCapabilities()
    can_show = can_complete.completion_item or lsp.ClientCompletionItemOptions()
    items = []
    for place, offer in enumerate(completion.complete(session.project, path, source, offset)):
        kind = lsp.CompletionItemKind[nouns.completion_kind(offer.noun)]
        item = lsp.CompletionItem(
            well_formed(offer.word), kind=kind, detail=offer.detail or None, sort_text=f"{place:05}"
        )
        if offer.replaces:
            start, end = offer.replaces
            item.text_edit = lsp.TextEdit(session.range(Span(source, start, end)), item.label)
        if offer.documentation:
            item.documentation = _content(offer.documentation, can_show.documentation_format)
        items.append(item)
    return items


def _prepare_rename(session: Session, params: lsp.PrepareRenameParams) -> lsp.Range | None:
    _, mention = session.mention(params.text_document, params.position)
    if mention is None:
        return None
    renaming.check_renamable(session.project, mention)
    return session.range(mention.span)


def _rename(session: Session, params: lsp.RenameParams) -> lsp.WorkspaceEdit | None:
    analysis, mention = session.mention(params.text_document, params.position)
    if mention is None:
        return None
    places = renaming.rename(session.project, analysis, mention, params.new_name)
    return session.edit(Edit(span, params.new_name) for spans in places.values() for span in spans)


def _quick_fixes(session: Session, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    """Those on the chosen lines, unless the editor asks only for other kinds of action."""
    wanted = params.context.only
    if wanted and lsp.CodeActionKind.QuickFix not in wanted and lsp.CodeActionKind.Empty not in wanted:
        return []
    lines = range(params.range.start.line + 1, params.range.end.line + 2)
    analysis = session.analysis(params.text_document)
    return [
        lsp.CodeAction(
            well_formed(fix.title),
            kind=lsp.CodeActionKind.QuickFix,
            diagnostics=[session.diagnostic(problem)],
            is_preferred=fix.mends,
            edit=session.edit(fix.edits),
        )
        for problem in analysis.diagnostics()
        if problem.line in lines
        for fix in fixes(problem, analysis.latest.model)
    ]


def _format(session: Session, params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit]:
    path = session.path(params.text_document.uri)
    text = session.project.text_of(path)
    source = Source(str(path), text)
    try:
        formatted = format_source(source)
    except Unformattable:
        return []
    if formatted == source.text:
        return []
    if "\r\n" in text:
        formatted = formatted.replace("\n", "\r\n")
    return [lsp.TextEdit(session.range(Span(source, 0, len(source.text))), formatted)]
