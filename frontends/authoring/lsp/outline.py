"""A file's table of contents, and the sort of each word in it for colouring."""

from collections.abc import Iterator

import attrs

from scnc.dsl import syntax
from scnc.dsl.source import Span
from scnc.dsl.tables import terminals
from scnc.dsl.tokens import tokenize
from scnc.frontends.authoring.lsp.glossary import ATTRIBUTES, PARTS_OF_DECKS
from scnc.frontends.authoring.lsp.project import Analysis
from scnc.frontends.authoring.lsp.trees import name_of, names_in

_UNLISTED = (syntax.Version, syntax.Heading, syntax.Use, syntax.Public, syntax.Note)
_NOUNS = {syntax.Family: "piece", syntax.Column: "attribute", syntax.Trigger: "when"}
_LITERALS = {"STRING": "string", "NUMBER": "number", "THROW": "number", "comment": "comment"}


@attrs.define
class Entry:
    name: str
    noun: str
    span: Span
    focus: Span
    detail: str = ""
    children: list["Entry"] = attrs.Factory(list)


def outline(analysis: Analysis) -> list[Entry]:
    entries: list[Entry] = []
    section = None
    for node in analysis.declarations:
        if isinstance(node, syntax.Note) and node.role == "section":
            section = Entry(node.label.words.text.strip() or "section", "section", node.span, node.span)
            entries.append(section)
        elif section:
            section.children += _entries(node)
            section.span = attrs.evolve(section.span, end=node.span.end)
        else:
            entries += _entries(node)
    return entries


def _entries(node: syntax.Node) -> list[Entry]:
    if isinstance(node, _UNLISTED):
        return []
    if isinstance(node, syntax.Roster):
        noun = node.role.removesuffix("s")
        return [Entry(one.name.text, noun, one.span, one.name.span, noun) for one in node.members]
    noun = _noun(node)
    children = list(_children(node))
    words = next((label.words.text for label in syntax.children(node) if isinstance(label, syntax.Label)), "")
    title = _title(node)
    if title is None:
        return [Entry(noun, noun, node.span, node.span, words, children)]
    if isinstance(title, syntax.Name) and noun not in ("extend", "replace", "limit", "track"):
        return [Entry(title.text, noun, node.span, title.span, words or noun, children)]
    subject = title.text if isinstance(title, syntax.Text) else title.span.text
    return [Entry(" ".join([noun, *subject.split()]), noun, node.span, title.span, words, children)]


def _noun(node: syntax.Node) -> str:
    """For most, the word that they start with."""
    if type(node) in _NOUNS:
        return _NOUNS[type(node)]
    opening = node.span.text[:40].replace("{", " ").replace('"', " ")
    return next(word for word in opening.split() if word != "secret")


def _title(node: syntax.Node) -> syntax.Node | None:
    """The part that tells it from others of its sort."""
    if name := name_of(node):
        return name
    match node:
        case syntax.Limit():
            return node.quota.name or node.actions[0]
        case syntax.WaiveByLabel():
            return node.words
        case syntax.Forbid() | syntax.Oblige() | syntax.Duty() | syntax.Modify() | syntax.Waive() | syntax.Advice():
            return node.target
        case syntax.Trigger():
            return node.happening
        case syntax.Test():
            return node.title
    return None


def _children(node: syntax.Node) -> Iterator[Entry]:
    if isinstance(node, syntax.Enum):
        yield from (Entry(one.name.text, "member", one.span, one.name.span) for one in node.members)
    if isinstance(node, syntax.Die):
        firsts = {face.name.text: face for face in reversed(node.faces)}.values()
        yield from (Entry(one.name.text, "face", one.span, one.name.span) for one in node.faces if one in firsts)
    is_past_heading = False
    for child in syntax.children(node):
        if isinstance(child, syntax.Column | syntax.Variable | syntax.Region | syntax.Box):
            yield from _entries(child)
        elif isinstance(child, syntax.Card):
            text = child.text.words.text if child.text else ""
            yield Entry(child.title.text.strip() or "card", "card", child.span, child.title.span, text)
        elif isinstance(child, syntax.Row) and not isinstance(node, syntax.Table):
            first_cell = child.cells[0]
            if is_past_heading and first_cell:
                kind = first_cell[0]
                title = kind.text.strip() if isinstance(kind, syntax.Text) else ""
                yield Entry(title or kind.span.text, "kind", child.span, kind.span)
            is_past_heading = True


def _given_words(analysis: Analysis) -> Iterator[tuple[int, str]]:
    """Where the parser takes a plain name, but the language gives the word its meaning."""
    for node in (part for declaration in analysis.declarations for part in syntax.walk(declaration)):
        match node:
            case (
                syntax.Portion(word=word)
                | syntax.Precedence(word=word)
                | syntax.Anywhere(word=word)
                | syntax.Due(word=word)
            ):
                yield word.span.start, "keyword"
            case syntax.Quota(period=word) | syntax.Did(period=word) | syntax.Variable(until=syntax.Name() as word):
                yield word.span.start, "keyword"
            case syntax.Attribute(name=name) | syntax.Is(first=name) if name.text in (*ATTRIBUTES, *PARTS_OF_DECKS):
                yield name.span.start, "attribute"


def coloured_words(analysis: Analysis) -> Iterator[tuple[Span, str]]:
    """Each word with its noun. Most keywords can also be names, and only the parser can tell which they are."""
    source = analysis.source
    names = {name.span.start for declaration in analysis.declarations for name in names_in(declaration)}
    nouns = {one.span.start: one.symbol.noun if one.symbol else "local" for one in analysis.index.mentions(source)}
    nouns = dict(_given_words(analysis)) | nouns
    code, comments = tokenize(source)
    for token in sorted([*code, *comments], key=lambda token: token.start):
        span = Span(source, token.start, token.end)
        if token.kind in _LITERALS:
            yield span, _LITERALS[token.kind]
        elif token.start in nouns:
            yield span, nouns[token.start]
        elif token.kind == "NAME" and token.text in terminals() and token.start not in names:
            yield span, "keyword"
