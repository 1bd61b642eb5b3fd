"""A small game to export, with a picture, a secret and hostile words."""

from support import source
from support.art import raster

HOSTILE = "</script><img id=intruder src=x onerror=alert(1)><!--"
RACE = f"""
    scenario "Race </title>{HOSTILE}"
    players Red, Blue
    board Field hex flat {{
      picture "field.png" with A1 at 50, 40 and E4 at 290, 250
      fill Open 5 by 4
    }}
    secret piece Runner {{
      | kind  |
      | Scout |
    }}
    var paces[player: Player]: number
    option stride: number = 1 "How far a step goes"
    setup {{
      place hidden Scout for Red at A1
      place Scout for Blue at E4
    }}
    action step "Step {HOSTILE}" {{ set paces[actor] = paces[actor] + stride }}
    action dash "Dash" {{
      roll 1d6 as die
      set paces[actor] = paces[actor] + die
    }}
    play {{
      repeat 3 times {{
        allow Red to step "Red's turn"
        allow Blue to choose one of dash "Blue's turn"
      }}
      end Home
    }}
    ending Home "The race is run": draw
"""


def write_race(folder, text=RACE):
    (folder / "field.png").write_bytes(raster())
    (folder / "race.scn").write_text(source(text), "utf-8")
    return folder / "race.scn"
