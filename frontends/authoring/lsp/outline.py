"""A file's table of contents, and the sort of each word in it for colouring."""

from collections.abc import Iterator

import attrs

from scnc.dsl import syntax
from scnc.dsl.source import Span
from scnc.dsl.tables import terminals
from scnc.dsl.tokens import tokenize
from scnc.frontends.authoring.lsp.project import Analysis

_UNLISTED = (syntax.Version, syntax.Heading, syntax.Use, syntax.Public, syntax.Note)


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
    for node in analysis.module.parsed.declarations if analysis.module else ():
        if isinstance(node, syntax.Note) and node.role == "section":
            entries.append(
                section := Entry(node.label.words.text.strip() or "section", "section", node.span, node.span)
            )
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
    noun = {syntax.Family: "piece", syntax.Column: "attribute", syntax.Trigger: "when"}.get(type(node), "")
    noun = noun or next(
        word for word in node.span.text[:40].replace("{", " ").replace('"', " ").split() if word != "secret"
    )
    label = getattr(node, "label", None)
    words = label.words.text if label else ""
    title = next(filter(None, (getattr(node, part, None) for part in ("name", "target", "happening", "title"))), None)
    if isinstance(title, syntax.Name) and noun not in ("extend", "replace"):
        return [Entry(title.text, noun, node.span, title.span, words or noun, list(_children(node)))]
    subject = title.text if isinstance(title, syntax.Text) else title.span.text if title else ""
    name = " ".join(f"{noun} {subject}".split())
    return [Entry(name, noun, node.span, title.span if title else node.span, words, list(_children(node)))]


def _children(node: syntax.Node) -> Iterator[Entry]:
    if isinstance(node, syntax.Enum):
        yield from (Entry(one.name.text, "member", one.span, one.name.span) for one in node.members)
    rows = 0
    for child in syntax.children(node):
        if isinstance(child, syntax.Column | syntax.Variable | syntax.Region | syntax.Box):
            yield from _entries(child)
        elif isinstance(child, syntax.Row) and (rows := rows + 1) > 1 and not isinstance(node, syntax.Table):
            yield from (Entry(cell.span.text, "kind", child.span, cell.span) for cell in child.cells[0][:1])


def coloured_words(analysis: Analysis) -> Iterator[tuple[Span, str]]:
    """Each word with its noun. Most keywords can also be names, and only the parser can tell which they are."""
    source, declarations = analysis.source, analysis.module.parsed.declarations if analysis.module else ()
    nouns = {node.span.start: "" for one in declarations for node in syntax.walk(one) if isinstance(node, syntax.Name)}
    nouns |= {one.span.start: one.symbol.noun if one.symbol else "local" for one in analysis.index.mentions(source)}
    plain = {"STRING": "string", "NUMBER": "number", "THROW": "number", "comment": "comment"}
    code, comments = tokenize(source)
    for token in sorted([*code, *comments], key=lambda token: token.start):
        is_keyword = token.kind == "NAME" and token.text in terminals()
        if noun := plain.get(token.kind) or nouns.get(token.start, "keyword" * is_keyword):
            yield Span(source, token.start, token.end), noun
