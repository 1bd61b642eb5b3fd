"""English grammar. Everything here is plain text; `page.markup` alone turns it into HTML."""

import re
from collections.abc import Iterable

from scnc.compiler.tools.types import article
from scnc.dsl.diagnostics import printable
from scnc.frontends.drawing.svg import spaced

_SPELT = {
    1: r"one\b|once|single",
    2: r"two|second|twice|half|halve|doubl|both|pair|even\b|odd\b",
    3: "three|third|tripl|thrice|trebl",
    4: "four|quarter",
    5: "five|fifth",
    6: "six",
    7: "seven",
    8: "eight",
    9: "nine|ninth",
    10: "ten",
    11: "eleven",
    12: "twelve|twelfth|dozen",
    100: "hundred|per ?cent",
}


def states(text: str, figure: int) -> bool:
    """Whether a text gives a number, in figures or in English."""
    return bool(re.search(rf"(?<!\d)0*{figure}(?!\d)|\b({_SPELT.get(figure, '(?!)')})", text, re.IGNORECASE))


def quoted(text: str) -> str:
    """A designer's own words."""
    return printable(text)


def common(name: str) -> str:
    return spaced(name).strip().lower()


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def uncapital(text: str) -> str:
    return text[:1].lower() + text[1:]


def in_running_text(title: str) -> str:
    return uncapital(title) if title.startswith("The ") else title


def sentence(text: str) -> str:
    ended = not text or text.rstrip("”").endswith((".", "?", "!", ":"))
    return capital(text) if ended else f"{capital(text)}."


def listed(parts: Iterable[str], conjunction: str = "and") -> str:
    *most, last = list(parts) or ["nothing"]
    if not most:
        return last
    tangled = any(re.search(", | and | or ", part) for part in most)
    comma = "," if tangled else ""
    return f"{', '.join(most)}{comma} {conjunction} {last}"


def a(noun: str) -> str:
    return f"{article(noun)} {noun}"


def plural(noun: str) -> str:
    if re.search("(folk|men|ry|s|ilitia)$", noun) and not noun.endswith(("ss", "us")):
        return noun
    if noun.endswith("man") and noun.lower() not in ("human", "shaman", "roman"):
        return noun[:-2] + "en"
    if re.search("[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")
