"""SVG markup. A user's text passes through `escaped`, so it stays text.

Drawings use no style sheets or scripts, and no ids but those of pictures, so any number can stand in one page.
"""

import html
import re
from collections.abc import Iterable

from scnc.dsl.diagnostics import display_width, printable

Point = tuple[float, float]

INK, FAINT_INK, PAPER, WHITE = "#2b2620", "#6b6253", "#fbf8ef", "#ffffff"
SANS = "'Helvetica Neue', Helvetica, Arial, sans-serif"
SERIF = "Georgia, 'Times New Roman', serif"
_LETTER_WIDTH = 0.54


def escaped(words: str) -> str:
    """`html.escape` leaves in the characters that XML forbids: controls, half surrogates, U+FFFE and U+FFFF."""
    if words.isascii() and words.isalnum():  # As is the label of every hex.
        return words
    return html.escape(re.sub("[\ufffe\uffff]", "\ufffd", printable(words)))


def number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def tag(name: str, *children: str, **attributes: str | float | None) -> str:
    """An element. Children are markup; `stroke_width` is written `stroke-width`, and `class_` `class`."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escaped(value) if isinstance(value, str) else number(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    inside = "".join(children)
    return f"<{name}{written}>{inside}</{name}>" if inside else f"<{name}{written}/>"


def at(point: Point, *children: str, scale: float = 1, turn: float = 0) -> str:
    steps = f"translate({pair(point)})"
    if turn:
        steps += f" rotate({number(turn)})"
    if scale != 1:
        steps += f" scale({scale:.3f})"
    return tag("g", *children, transform=steps)


def pair(point: Point) -> str:
    return f"{number(point[0])} {number(point[1])}"


def through(points: Iterable[Point], closed: bool = False) -> str:
    path = "M" + "L".join(map(pair, points))
    return f"{path}z" if closed else path


def stroke(outline: str, colour: str, width: float, **attributes: str | float | None) -> str:
    style = {"fill": "none", "stroke_linecap": "round", "stroke_linejoin": "round"} | attributes
    return tag("path", d=outline, stroke=colour, stroke_width=width, **style) if outline else ""


def text_width(words: str, size: float) -> float:
    """An estimate, since the reader's fonts are not known."""
    return display_width(words) * size * _LETTER_WIDTH


def shortened(words: str, most: int) -> str:
    """By letters, since not every script puts spaces between its words."""
    return words if len(words) <= most else words[: most - 1] + "…"


def text(words: str, point: Point, size: float, room: float = 0, **attributes: str | float | None) -> str:
    """A line of text. Given `room`, it is shortened and squeezed to stay within that width."""
    if room and text_width(words, size) > room:
        words = shortened(words, max(2, int(room * 1.5 / (size * _LETTER_WIDTH))))
        attributes |= {"textLength": room, "lengthAdjust": "spacingAndGlyphs"}
    return tag("text", escaped(words), x=point[0], y=point[1], font_size=size, **attributes) if words else ""


def haloed(*words: str) -> str:
    """Text that can be read over any ground."""
    halo = tag("g", *words, fill="none", stroke=PAPER, stroke_width=3, opacity=0.8, stroke_linejoin="round")
    return halo + "".join(words)


def document(body: str, width: float, height: float, title: str) -> str:
    return tag(
        "svg",
        tag("title", escaped(title)),
        body,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {pair((width, height))}",
        width=width,
        height=height,
        role="img",
        font_family=SANS,
        fill=INK,
    )


def mixed(colour: str, other: str, share: float) -> str:
    """`colour`, moved a share of the way to `other`."""
    parts = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(mine + (theirs - mine) * share) for mine, theirs in parts).hex()


def is_dark(colour: str) -> bool:
    red, green, blue = bytes.fromhex(colour[1:])
    return 0.299 * red + 0.587 * green + 0.114 * blue < 140


def ink_on(colour: str) -> str:
    return WHITE if is_dark(colour) else INK


def spaced(name: str) -> str:
    """A name as words: `WestTower` and `steps_lost` become "West Tower" and "steps lost"."""
    pairs = zip(" " + name, name, strict=False)
    return "".join(f" {char}" if last.islower() and char.isupper() else char for last, char in pairs).replace("_", " ")
