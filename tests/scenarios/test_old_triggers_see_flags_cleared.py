"""Release 1.0's rule sets cleared a phase's flags before the triggers on its end, and scenarios lean on that."""

from scnc.compiler.pipeline import build
from support import assert_tests_pass

SCENARIO = """scn 1
use classic
players Red, Blue
board Map hex flat numbered { fill Clear 4 by 4 }
extend Unit {
  | kind | attack | defence | movement |
  | Foot | 4      | 4       | 3        |
}
replace home "Anywhere" = Map
setup { place Foot for Red at 0101; place Foot for Blue at 0404 }
play { repeat 2 times { run GameTurn }; end Dusk }
ending Dusk "Night falls": draw

var still_marked: flag
when Movement ends if active == Red {
  set still_marked = any(unit.moved for unit in Unit)
  for unit in Unit of Blue { set unit.moved = yes }
}

test "The trigger finds them cleared, and what it sets lasts into the next phase" {
  do Red: march Foot1 0102
  expect not still_marked and turn == 2 and Foot2 == 0404
  expect waiting for Red
}
"""


def test_a_trigger_on_the_end_of_a_phase_finds_its_flags_cleared():
    assert assert_tests_pass(build(None, SCENARIO, with_tests=True)) == 1
