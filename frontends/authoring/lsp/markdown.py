"""The little Markdown that hovers are written in: code, emphasis and lists."""

import re

_MARKUP = re.compile(
    r"^(?P<fence>`{3,})scn\n(?P<code>.*?)\n(?P=fence)$ | \\(?P<escaped>.) | [*`]", re.VERBOSE | re.MULTILINE | re.DOTALL
)


def as_plain_text(markdown: str) -> str:
    """For an editor that shows no Markdown. A designer's own stars are escaped, or inside code, and so they stay."""
    return _MARKUP.sub(lambda markup: markup["code"] or markup["escaped"] or "", markdown)
