"""The designer's own words, and whether the exact rule says more than they do."""

import re

import attrs

from scnc.compiler.tools.model import Box, Member, Variable
from scnc.dsl import syntax
from scnc.frontends.printing.rulebook import words
from scnc.frontends.printing.rulebook.page import Item
from scnc.frontends.printing.rulebook.voice import Book, Voice

# A label such as "That hex is occupied" answers a player in the middle of a game, and is no rule on a page.
_RETORT = re.compile(
    r"(That|This|These|Those|It|Too|They|He|She) |Your? (\w+ )?(is|are|has|have) |No \w+ .*(is|are) left"
    r"|There (is|are) no (more|clear|room|such) |\w+ is \w+$|The (?!.*(must|cannot|only|may)).*\b(that \w+ this|your)\b"
    r"|Out of \w+$|Not (in|on|at|next|adjacent) |The \w+ is (blocked|occupied|full|empty|locked|closed)$"
)
_FRAGMENT = re.compile(r"(No|Not|Needs?|not allowed if (out|not))( \S+){1,4}")


def worded(label: syntax.Label | None, book: Book) -> str:
    return book.filled(label.words.text) if label else ""


def spoken(label: syntax.Label | None, book: Book) -> str:
    """Words that are said in play, with each `{field}` as a named blank."""

    def blank(field: re.Match[str]) -> str:
        if (usual := _usual_words(field[1], book)) is not None:
            return usual
        names = re.findall(r"\w+", re.split(r"[(\[]", field[1])[0])
        return f"[{words.common(names[-1]) if names else '…'}]"

    return re.sub(r"\{([^{}]+)\}", blank, worded(label, book))


def _usual_words(name: str, book: Book) -> str | None:
    """What a value of plain words says when no rule changes it."""
    for value in book.model.values:
        if value.name == name and isinstance(value.node, syntax.Value) and isinstance(value.node.base, syntax.Text):
            return value.node.base.text
    return None


def is_ruling(label: syntax.Label | None) -> bool:
    return bool(label and label.ruling)


def is_retort(label: syntax.Label | None) -> bool:
    return bool(label and _RETORT.match(label.words.text))


def as_prohibition(label: syntax.Label, book: Book) -> str:
    text = worded(label, book)
    if not is_retort(label):
        return text
    return "not allowed if " + (
        text if re.match(r"(?!That|This|It|He|She)\w+ is \w+$", text) else words.uncapital(text)
    )


def leaves_out(label: syntax.Label | None, node: syntax.Node | None, voice: Voice) -> bool:
    """Whether the rule names a number, an option, a piece or a place that its label does not."""
    text = worded(label, voice.book).casefold()
    parts = list(syntax.walk(node)) if node else []
    places = {key for part in parts if isinstance(part, syntax.Index) for key in part.keys}
    for part in parts:
        symbol = voice.symbol(part)
        if isinstance(part, syntax.Number) and part.text not in ("0", "1") and part not in places:
            spelt = words.NUMBER_WORDS[int(part.text)] if part.text in map(str, range(13)) else part.text
            if not re.search(rf"\b({re.escape(part.text)}|{re.escape(spelt)})\b", text):
                return True
        elif isinstance(symbol, Variable) and symbol.role == "option":
            return True
        if _is_proper(symbol) and not any(word[:5] in text for word in words.common(part.span.text).split()):
            return True
    return not text


def _is_proper(symbol: object) -> bool:
    if isinstance(symbol, Member):
        return symbol.name != "nobody"
    return isinstance(symbol, Box) or (isinstance(symbol, Variable) and symbol.role == "named piece")


def labelled(label: syntax.Label, text: str, exact: str, code: syntax.Node | None, voice: Voice) -> Item:
    """A rule in its designer's words. A rule set's exact wording is kept only where its label would not do."""
    tells, own = leaves_out(label, code, voice), label.span.source in voice.book.own
    detail = exact.strip() if tells or own or is_retort(label) else ""
    return Item(text, detail=detail, ruling=is_ruling(label), is_worded=True, detail_tells=tells)


def requirements(body: syntax.Block, voice: Voice) -> list[Item]:
    standing = (node for node in body if node not in voice.book.lifted)
    return [_requirement(node, voice) for node in standing if isinstance(node, syntax.Require)]


def _requirement(node: syntax.Require, voice: Voice) -> Item:
    exact = f"allowed only if {voice.claim(node.condition)}"
    if node.label is None:
        return Item(exact, is_worded=True)
    item = labelled(node.label, as_prohibition(node.label, voice.book), exact, node.condition, voice)
    # "No line of sight" tells a player why not, but does not tell a reader what is needed.
    return attrs.evolve(item, detail_tells=True) if _FRAGMENT.fullmatch(item.text) and item.detail else item
