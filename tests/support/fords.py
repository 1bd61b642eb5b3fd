"""Small games in which a newcomer could stumble."""

import functools

from scnc.compiler.pipeline import build
from support import source

FORD = """
    scenario "Ford"
    use odds_combat {settings}
    use hex_movement
    players Red, Blue
    board Field hex flat {{
      fill Clear 5 by 3
      terrain Woods at C2
    }}
    extend Unit {{
      | kind  | attack | defence | movement |
      | Guard | 7      | 4       | 1        |
    }}
    setup {{
      place 2 Guard for Red at [A2, B2]
      place Guard for Blue at C2
    }}
    play {{ repeat 3 times {{ run GameTurn }}; end Dusk }}
    ending Dusk "Night falls": draw
"""


@functools.cache
def ford(settings="", more=""):
    """A compilation. After `march Guard1 B1` and `done`, Red can attack C2 with 14 against 4, in woods."""
    text = FORD.format(settings=f"with {settings}" if settings else "") + f"    {more}\n"
    return build(None, source(text), analyse=False)


BRAWL = """
    scenario "Brawl"
    players Red, Blue
    board Yard hex flat { fill Open 3 by 1 }
    board Cellar hex flat { fill Open 3 by 1 }
    piece Man { | kind |; | Thug | }
    var round: number shown during Fight
    place Thug for Red at Yard.A1
    action punch "Punch" { only once per phase "One punch is all" }
    action wait "Wait" { }
    phase Strike { allow active to punch }
    phase Strikeback { allow opponent(active) to punch }
    phase Rest { allow active to wait }
    sequence Fight { set round = 30; run Strike for Red; run Strikeback for Red }
    play { run Fight; run Rest for Red; allow each player to choose one of wait; end Over }
    ending Over "It is over": draw
"""
