"""Kits printed to PDF by Chromium, and measured."""

import io

import pytest

from scnc.compiler.pipeline import build
from scnc.frontends.printing.kit import Kit
from support import ROOT
from support.kits import ARMIES, DECKS, FROM_THE_SHELF, kit_of
from support.web import CHROMIUM

sync_api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
pypdf = pytest.importorskip("pypdf", reason="pypdf is not installed")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(CHROMIUM is None, reason="there is no chromium on PATH")]
on_both_papers = pytest.mark.parametrize("paper", ["A4", "Letter"])

MM = 25.4 / 72
DRIFT = 0.4  # In millimetres. A counter has 0.5 to spare, and a card 3.


@pytest.fixture(scope="module")
def tab():
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM).new_page()


def printed(tab, kit, paper):
    tab.set_content(kit.html())
    return pypdf.PdfReader(io.BytesIO(tab.pdf(format=paper))).pages


def shapes(page, width, height, slack):
    """The middles of the filled shapes of this size, in the order of their drawing, in millimetres from the left."""
    found, points = [], []

    def visit(operator, operands, matrix, _):
        if operator == b"re":
            x, y, across, down = map(float, operands)
            operands = [x, y, x + across, y + down]
        if operator in (b"re", b"m", b"l", b"c"):
            a, b, c, d, e, f = matrix
            pairs = zip(map(float, operands[::2]), map(float, operands[1::2]), strict=True)
            points.extend(((a * x + c * y + e) * MM, (b * x + d * y + f) * MM) for x, y in pairs)
        elif points and operator in (b"f", b"f*", b"S", b"n"):
            xs, ys = zip(*points, strict=True)
            size = max(xs) - min(xs), max(ys) - min(ys)
            if operator.startswith(b"f") and size == pytest.approx((width, height), abs=slack):
                middle = (max(xs) + min(xs)) / 2, (max(ys) + min(ys)) / 2
                if not found or found[-1] != pytest.approx(middle, abs=0.1):  # A border is one more shape.
                    found.append(middle)
            points.clear()

    page.extract_text(visitor_operand_before=visit)
    return found


def assert_line_up(front, back, size, count):
    fronts, backs = shapes(front, *size), shapes(back, *size)
    assert len(fronts) == len(backs) == count
    for (x, y), behind in zip(fronts, backs, strict=True):
        assert behind == pytest.approx((float(front.mediabox.width) * MM - x, y), abs=DRIFT)


@on_both_papers
def test_counters_are_full_size_and_each_back_falls_behind_its_front(tab, paper):
    front, back = printed(tab, kit_of(ARMIES + "setup { place 13 Archer for Red at A3 }", "counters"), paper)
    assert_line_up(front, back, (15, 15, 0.05), count=3 + 13 + 13)


@on_both_papers
def test_cards_are_full_size_and_each_back_falls_behind_its_front(tab, paper):
    first, first_back, second, second_back = printed(tab, kit_of(DECKS, "cards"), paper)
    inside_the_border = 63 - 6, 88 - 6, 0.7
    assert_line_up(first, first_back, inside_the_border, count=6)
    assert_line_up(second, second_back, inside_the_border, count=5)


def test_no_text_runs_off_a_card(tab):
    wordy = DECKS.replace("Nobody moves", "Nobody WALKS or rides. " * 40).replace("Take heart", "W" * 300)
    tab.set_content(kit_of(wordy, "cards").html())
    assert tab.eval_on_selector_all(".front", "all => all.map(one => one.scrollHeight - one.clientHeight)") == [0] * 11


@on_both_papers
def test_the_card_and_the_aid_of_colossus_each_take_one_sheet(tab, paper):
    compilation = build(ROOT / "scenarios" / "colossus.scn", analyse=False)
    card, aid = (Kit(compilation, [part]) for part in ("scenario", "aid"))
    assert "too long for the card" not in card.html()
    assert len(printed(tab, card, paper)) <= 2
    assert len(printed(tab, aid, paper)) <= 2


@pytest.fixture
def print_view(tab):
    """The tab, laid out as for paper."""
    tab.emulate_media(media="print")
    yield tab
    tab.emulate_media(media="null")


def test_a_short_table_stays_in_one_column_and_a_long_one_may_break(print_view):
    def columns_taken(rows):
        placements = "setup {\n" + "place Archer for Red at A1\n" * rows + "}"
        print_view.set_content(kit_of(placements, "setup").html())
        return print_view.eval_on_selector(".muster", "table => table.getClientRects().length")

    assert (columns_taken(6), columns_taken(20)) == (1, 2)


def test_the_set_up_in_words_stays_on_the_sheet_of_the_diagram(print_view):
    print_view.set_content(kit_of(FROM_THE_SHELF, "setup", world="").html())
    spare = "one => one.parentNode.getBoundingClientRect().bottom - one.getBoundingClientRect().bottom"
    assert print_view.eval_on_selector(".below", spare) >= 0


@on_both_papers
def test_no_heading_of_a_table_breaks_inside_a_word(tab, paper):
    pages = printed(tab, kit_of(FROM_THE_SHELF, "rules", world=""), paper)
    assert "Under" in "".join(page.extract_text() for page in pages)


def test_the_record_sheet_has_a_page_of_its_own_and_breaks_no_word(tab):
    track = 'track turn in 1..8 "Clock" with 4 "Counterreinforcement"'
    last = printed(tab, kit_of(f"setup {{ place Archer for Red at A3 }}\n{track}", "rules", "records"), "A4")[
        -1
    ].extract_text()
    assert "Counterreinforcement" in last and "Night falls" not in last
