import pytest

from scnc.dsl.diagnostics import Mistake, display_width
from scnc.dsl.formatter import format_source
from scnc.dsl.source import Source, Span

FAMILY = "👩\u200d👩\u200d👧"
WIDTHS = {
    "wide": ("山岳", 4),
    "a combining mark": ("q\u0301", 1),
    "joined emoji": (FAMILY, 2),
    "a sign shown as an emoji": ("\u2694\ufe0f", 2),
    "Hangul letters that make one block": ("\u1112\u119e\u11ab", 2),
}


@pytest.mark.parametrize(("words", "width"), WIDTHS.values(), ids=WIDTHS)
def test_carets_stand_under_their_words(words, width):
    source = Source("a.scn", f"{words} {words}")
    span = Span(source, len(words) + 1, len(source.text))
    carets = Mistake("syntax", "No", span).diagnostic.render().split("\n")[-1]
    assert carets == "  | " + " " * (width + 1) + "^" * width


def test_a_control_character_takes_one_column_and_spoils_no_other():
    assert [display_width(text) for text in ("a\x1b", "山\x1b", "山\x9b", "山\udce9")] == [2, 3, 3, 3]


def test_the_formatter_lines_up_what_the_eye_sees():
    text = f'piece P {{\n|kind|sign|\n|A|"{FAMILY}"|\n}}'
    assert format_source(Source("", text)).split("\n")[1:3] == ["  | kind | sign |", f'  | A    | "{FAMILY}" |']
