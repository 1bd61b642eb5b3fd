"""The designer's own words."""

import re

from scnc.dsl import syntax
from scnc.frontends.printing.rulebook import words
from scnc.frontends.printing.rulebook.voice import Book

# A label such as "That hex is occupied" answers a player in the middle of a game, and is no rule on a page.
_RETORT = re.compile(
    r"(That|This|These|Those|It|Its|Too|They|He|She|Out of|Not|Needs?) |Your? (\w+ )?(is|are|has|have) "
    r"|No( \S+){1,3}$|No .* left$|There (is|are) no (more|clear|room|such) "
    r"|The \w+ is (blocked|occupied|full|empty|locked|closed)$|\w+(?<!ing) is \w+$"
    r"|The (?!.*\b(must|cannot|only|may)\b).*\b(that \w+ this|your)\b|(?!.*\b(must|unless)\b).* (that \w+|there)$"
)


def label_of(node: syntax.Node) -> syntax.Label | None:
    if isinstance(node, syntax.Limit | syntax.Only):
        return node.quota.label
    return next((child for child in syntax.children(node) if isinstance(child, syntax.Label)), None)


def worded(label: syntax.Label | None, book: Book) -> str:
    return book.filled(label.words.text) if label else ""


def spoken(label: syntax.Label | None, book: Book) -> str:
    """Words that are said in play, with an ellipsis for each `{field}` that only play can fill."""
    return re.sub(r"\{[^{}]+\}", "…", worded(label, book))


def is_ruling(label: syntax.Label | None) -> bool:
    return bool(label and label.ruling)


def is_retort(label: syntax.Label | None) -> bool:
    return bool(label and _RETORT.match(label.words.text))


def is_printed(line: syntax.Node, is_noted: bool) -> bool:
    """Whether a line inside a rule speaks for itself. A note on that rule gives its choices and its mere refusals."""
    label = label_of(line)
    is_covered = is_noted and (is_retort(label) or isinstance(line, syntax.Parameter))
    return label is not None and (is_ruling(label) or not is_covered)


def as_prohibition(label: syntax.Label | None, book: Book) -> str:
    text = spoken(label, book)
    return f"not allowed: “{words.sentence(text)}”" if is_retort(label) else text
