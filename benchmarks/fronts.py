"""Writes scenarios of any size on two shipped rule sets: two armies along a front.

The map keeps its width and grows longer, so that the same share of the units is in contact at every size.
"""

import random

_WIDTH = 33
_UNITS_A_ROW = 3

_CLASSIC = """scn 1
scenario "A classic front"
use classic
players Red, Blue
board Front hex flat numbered {{
  legend {{ . Clear   T Woods   ^ Hills   # Town   ~ Lake }}
  map {{
{drawing}
  }}
{features}
}}
replace home "Each side's end of the roads" = if player == Red then [{west}] else [{east}]
extend Unit {{
  | kind     | attack | defence | movement | armoured |
  | Infantry | 3      | 4       | 3        |          |
  | Armour   | 6      | 3       | 5        | yes      |
}}
setup {{
{places}
}}
play {{
  repeat 10 times {{ run GameTurn }}
  end Nightfall
}}
ending Nightfall "Night falls": draw
ending Routed "An army is destroyed" for player in players if no(Unit of opponent(player)): player wins
"""
_TITAN = """scn 1
scenario "A Titan front"
use tactical_titan
players Red, Blue
board Front hex flat numbered {{
  legend {{ . Plain   * Bramble   : Sand   % Bog   T Tree }}
  map {{
{drawing}
  }}
{features}
}}
extend Creature {{
  | kind     | counters |
  | Centaur  | 9999     |
  | Gargoyle | 9999     |
  | Ogre     | 9999     |
  | Ranger   | 9999     |
}}
setup {{
{places}
set first_player = Red
}}
ending Slain "A Titan is slain" for titan in Titan if count(Titan) == 1: titan.owner wins
ending Both "Both Titans are slain" if no(Titan): draw
"""


class _Front:
    """Columns and rows count from 1. Roads keep to some of each, and their hexes are open."""

    def __init__(self, units, symbols, shape=None):
        self.columns, self.rows = shape or (_WIDTH, units // _UNITS_A_ROW)
        self.units, self.chance = units, random.Random(1)
        self.road_rows, self.road_columns = range(4, self.rows + 1, 8), range(3, self.columns + 1, 9)
        self.ground = {}
        for row in range(1, self.rows + 1):
            for column, symbol in enumerate(self.chance.choices(symbols, (72, 12, 8, 5, 3), k=self.columns), 1):
                on_a_road = row in self.road_rows or column in self.road_columns
                self.ground[column, row] = "." if on_a_road else symbol

    def label(self, column, row):
        digits = max(2, len(str(self.rows)))
        return f"{column:0{digits}}{row:0{digits}}"

    def drawing(self):
        columns = range(1, self.columns + 1)
        return "\n".join(" ".join(self.ground[column, row] for column in columns) for row in range(1, self.rows + 1))

    def places(self, kinds, leader):
        """Each army fills part of the five columns on its side of the middle. Its leader stands at the back."""
        lines, middle = [], self.columns // 2 + 1
        for player, columns, back in (("Red", range(middle - 5, middle), 3), ("Blue", range(middle, middle + 5), 30)):
            free = [cell for cell, symbol in self.ground.items() if cell[0] in columns and symbol == "."]
            lines.append(f"place {leader} for {player} at {self.label(back, 4)}")
            for number, cell in enumerate(self.chance.sample(free, self.units // 2 - 1)):
                lines.append(f"place {kinds[number % len(kinds)]} for {player} at {self.label(*cell)}")
        return "\n".join(lines)


def classic(units, shape=None):
    front = _Front(units, ".T^#~", shape)
    roads = [[(column, row) for column in range(1, front.columns + 1)] for row in front.road_rows]
    roads += [[(column, row) for row in range(1, front.rows + 1)] for column in front.road_columns]
    return _CLASSIC.format(
        drawing=front.drawing(),
        features="\n".join(f"side Road along {', '.join(front.label(*cell) for cell in road)}" for road in roads),
        west=", ".join(front.label(1, row) for row in front.road_rows),
        east=", ".join(front.label(front.columns, row) for row in front.road_rows),
        places=front.places(("Infantry", "Infantry", "Infantry", "Armour"), "Infantry"),
    )


def tactical_titan(units):
    front = _Front(units, ".*:%T")
    regions = []
    for top in range(1, front.rows + 1, 5):
        for left in range(1, front.columns + 1, 11):
            land = front.chance.choice(("Plains", "Brush", "Hills", "Marsh"))
            corners = f"{front.label(left, top)}..{front.label(left + 10, min(front.rows, top + 4))}"
            regions.append(f"region Land{len(regions)}: {land} = {corners}")
    return _TITAN.format(
        drawing=front.drawing(),
        features="\n".join(regions),
        places=front.places(("Ogre", "Centaur", "Gargoyle", "Ranger"), "Titan"),
    )


def with_a_table(rows):
    """A classic front on which so many hexes have a row of a table, which both a trigger and movement look up."""
    front = _Front(600, ".T^#~")
    cells = front.chance.sample(sorted(front.ground), rows)
    return "\n".join(
        [
            classic(600),
            'table worth(hex: Space): number "What a hex is worth" {\n| hex | points |',
            *(f"| {front.label(*cell)} | {1 + number % 5} |" for number, cell in enumerate(cells)),
            "| any | 1 |\n}",
            "var taken: set of Space",
            'when a Unit stops "A unit takes a hex" if worth(space) > 0 and space not in taken {',
            "  add space to taken; award worth(space) to unit.owner\n}",
            'modify step_cost by worth(to) / 4 "Crowds slow a unit"\n',
        ]
    )
