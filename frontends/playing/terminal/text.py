"""Lines of styled text, and fitting them to a width. Styles are spelt as prompt_toolkit spells them."""

from collections.abc import Iterable

from scnc.dsl.diagnostics import display_width, printable

Fragment = tuple[str, str]
Line = list[Fragment]
BOLD, FAINT, PROBLEM = "bold", "#808080", "ansired"


def width_of(line: Line) -> int:
    return sum(display_width(text) for _, text in line)


def clipped(text: str, width: int) -> str:
    text = printable(text)[: max(0, 4 * width)]
    while display_width(text) > max(0, width):
        text = text[:-1]
    return text


def padded(text: str, width: int) -> str:
    return text + " " * (width - display_width(text))


def flowed(items: Iterable[Line], width: int, gap: str = " ", indent: int = 2) -> list[Line]:
    """Items side by side, on as many lines as it takes. Only an item longer than a line is broken."""
    lines: list[Line] = []
    for item in items:
        if lines and width_of(lines[-1]) + len(gap) + width_of(item) <= width:
            lines[-1] += [("", gap), *item]
            continue
        line = [("", " " * indent), *item] if lines else list(item)
        words = [[(style, word)] for style, text in item for word in text.split()]
        if width_of(line) > width and len(words) > 1:
            words[0].insert(0, ("", " " * indent if lines else ""))
            lines += flowed(words, width, " ", indent + 2)
        else:
            lines.append(line)
    return lines


def wrapped(text: str, width: int, style: str = "") -> list[Line]:
    """Prose, keeping its own indent and hanging the lines that follow."""
    text = printable(text)
    if display_width(text) <= width or not text.strip():
        return [[(style, text)]]
    indent = len(text) - len(text.lstrip())
    words = [[(style, word)] for word in text.split()]
    words[0].insert(0, ("", " " * indent))
    return flowed(words, width, " ", indent + 2)


def definitions(rows: Iterable[tuple[str, str]], width: int) -> list[Line]:
    """Terms in a column, each with its meaning beside it."""
    listed = list(rows)
    column = min(30, max((display_width(term) for term, _ in listed), default=0)) + 1
    lines: list[Line] = []
    for term, meaning in listed:
        words = [[("", word)] for word in meaning.split()]
        lines += flowed([[("", "  "), (BOLD, padded(term, column))], *words], width, " ", column + 3)
    return lines
