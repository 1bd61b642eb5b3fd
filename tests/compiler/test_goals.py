import json

import pytest

from support import program

CHAINED = """
scenario "Chain"
players A, B
board Yard hex flat {{ fill Open 2 by 2 }}
var count: number
value link0: number = count
{links}
action go {{ set count = count + 1 }}
phase Move {{ allow active to go }}
play {{
  repeat 3 times {{ run Move for A }}
  end Dawn
}}
ending Away "Away" if link{length} > 100: A wins
ending Dawn "Dawn": B wins
"""


@pytest.mark.parametrize(("length", "has_heading"), [(3, True), (45, False)])
def test_a_chain_of_values_too_long_to_follow_only_loses_the_heading(length, has_heading):
    links = "\n".join(f"value link{number + 1}: number = link{number} + 1" for number in range(length))
    stored = json.loads(program(CHAINED.format(links=links, length=length)).dumps())
    assert (stored.get("heading") is not None) == has_heading
