"""English grammar. Everything here is plain text; `page.markup` alone turns it into HTML."""

import re
from collections.abc import Iterable

from scnc.compiler.tools.types import article
from scnc.dsl.diagnostics import printable
from scnc.frontends.drawing.svg import spaced

# Control characters mark a defined term. A user's text cannot hold them, since it passes through `quoted`.
TERM = re.compile("\x02([^\x03]*)\x03([^\x04]*)\x04")
PREPOSITIONS = ("from", "to", "by", "at", "with", "into", "on", "in", "for", "of")
NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905


def term(words: str, anchor: str) -> str:
    return f"\x02{words}\x03{anchor}\x04"


def bare(text: str) -> str:
    return TERM.sub(r"\1", text)


def quoted(text: str) -> str:
    """A designer's own words."""
    return printable(text)


def common(name: str) -> str:
    return spaced(name).strip().lower()


def capital(text: str) -> str:
    return re.sub(r"[^\x02]", lambda first: first[0].upper(), text, count=1)


def uncapital(text: str) -> str:
    return re.sub(r"[^\x02]", lambda first: first[0].lower(), text, count=1)


def in_running_text(title: str) -> str:
    return uncapital(title) if title.startswith("The ") else title


def sentence(text: str) -> str:
    ended = not text or bare(text).rstrip("”").endswith((".", "?", "!", ":"))
    return capital(text) if ended else f"{capital(text)}."


def listed(parts: Iterable[str], conjunction: str = "and") -> str:
    *most, last = list(parts) or ["nothing"]
    if not most:
        return last
    tangled = any(re.search(", | and | or ", part) for part in most)
    comma = "," if tangled else ""
    return f"{', '.join(most)}{comma} {conjunction} {last}"


def trailing(lead: str, parts: Iterable[str]) -> str:
    """A list after its lead, such as " for Red and Blue", or nothing if it is empty."""
    items = list(parts)
    return lead + listed(items) if items else ""


def a(noun: str) -> str:
    return f"{article(bare(noun))} {noun}"


def plural(noun: str) -> str:
    if re.search("(folk|men|ry|s|ilitia)$", noun) and not noun.endswith(("ss", "us")):
        return noun
    if noun.endswith("man") and noun.lower() not in ("human", "shaman", "roman"):
        return noun[:-2] + "en"
    if re.search("[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")


def ends_in_s(text: str) -> bool:
    """Whether the last word is a plural noun, or a verb such as "flies"."""
    return bool(re.search("[a-z][^sui' ]s$|dice$", bare(text)))


def dangles(name: str) -> bool:
    """Whether a name such as `enemies_at` ends in a preposition, which the next noun completes."""
    return "_" in name and name.rpartition("_")[2] in (*PREPOSITIONS, "near", "around", "beside")


def infinitive(verb: str) -> str:
    """ "flies" becomes "fly"."""
    if verb == "has":
        return "have"
    return re.sub("(?<=..)ies$", "y", verb) if verb.endswith("ies") else re.sub("(?<=ss|ch|sh)es$|s$", "", verb)


def possessive(owner: str, thing: str) -> str:
    if owner == "it":
        return f"its {thing}"
    if ends_in_s(owner) and " " not in owner:
        return f"the {thing} of {owner}"
    short = len(bare(owner).split()) <= 3 and " of " not in owner
    return f"{owner}’s {thing}" if short else f"the {thing} of {owner}"


def agrees(subject: str) -> str:
    return "are" if ends_in_s(subject) and not re.search(" (of|for) ", subject) else "is"


def ordinal(number: str) -> str:
    return {"1": "first", "2": "second", "3": "third"}.get(number, "")
