"""The little Markdown that hovers are written in: code, emphasis and lists."""

import re

_MARKUP = re.compile(
    r"^(?P<fence>`{3,})scn\n(?P<code>.*?)\n(?P=fence)$ | \\(?P<escaped>.) | [*`]", re.VERBOSE | re.MULTILINE | re.DOTALL
)


def escaped(text: str) -> str:
    """A designer's words, which Markdown must not take for its own."""
    return re.sub(r"[\\`*_\[\]<>#|~&!]", r"\\\g<0>", text)


def code_block(text: str) -> str:
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * max(3, longest_run + 1)
    return f"{fence}scn\n{text}\n{fence}"


def as_plain_text(markdown: str) -> str:
    """For an editor that shows no Markdown. A designer's own stars are escaped, or inside code, and so they stay."""
    return _MARKUP.sub(lambda markup: markup["code"] or markup["escaped"] or "", markdown)
