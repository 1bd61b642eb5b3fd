"""What the kit gives to cut out."""

import functools

from scnc.compiler.pipeline import build
from scnc.frontends.printing.kit import kit as rulebook
from support import ROOT

LANGUAGE = ROOT / "tests" / "language"


@functools.cache
def kit(name):
    return rulebook(build(LANGUAGE / f"{name}.scn"))


def test_there_is_a_card_for_each_copy_and_a_counter_for_each_side_of_a_named_unit():
    assert kit("cards").count("<div><b>Tax</b>") == 3
    sheet = kit("steps").partition("<h2>Counters</h2>")[2].partition("<h3>Markers")[0]
    assert sheet.count("<svg") == 2 + 2 + 3 + 1
