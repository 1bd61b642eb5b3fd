"""The forms that generated expressions and statements take, by type. `writer.py` says how their holes are filled.

A new word of the language gets a form here. If it reads something that play changes, it also gets a `Reading`.
"""

from typing import NamedTuple

# Each type's forms without holes.
CONSTANTS = {
    "number": ["0", "1", "2", "3", "5", "handicap"],
    "flag": ["yes", "no"],
    "space": ["A1", "B2", "C1", "C3", "D2"],
    "player": ["Red", "Blue"],
    "unit": ["Chief", "Rival"],
    "kind": ["Foot", "Horse", "Gun"],
    "ground": ["Plain", "Wood", "Marsh"],
    "mood": ["Calm", "Grim", "Wild"],
    "numbers": ["[1, 2, 3]", "[4, 0, 4]"],
    "spaces": ["[A2, B1, C2]", "[B3, D1]"],
    "units": ["[Chief, Rival]"],
}

# These read no more than the map and the pieces that they are given, so the optimiser may remember their results.
STEADY = {
    "number": [
        "(<number> + <number>)",
        "(<number> - <number>)",
        "(<number> * <number> mod 7)",
        "(<number> / (2 + handicap))",
        "(-<number>)",
        "abs(<number>)",
        "min(<number>, <number>)",
        "max(<number>, <number>)",
        "(if <flag> then <number> else <number>)",
        "(min(<numbers>) otherwise <number>)",
        "(max(<numbers>) otherwise 0)",
        "(last(<numbers>) otherwise 1)",
        "(first(<numbers>) otherwise 2)",
        "sum(<numbers>)",
        "count(<spaces>)",
        "position(<number>, <numbers>)",
        "min(9, distance(<space>, <space>))",
        "min(9, steps(<space>, <space>))",
        "count(lines(<space>, <space>))",
        "sum(count(between($spaces)) for $spaces in lines(<space>, <space>))",
        "count(directions(<space>))",
        "<space>.elevation",
        "<space>.column",
        "<unit>.attack",
        "<unit>.wear",
        "<kind>.speed",
        "odds(<number>, <mood>)",
        "sum(<number$> for $space in <spaces> where <flag$>)",
    ],
    "flag": [
        "(<number> < <number>)",
        "(<number> <= <number>)",
        "(<number> > <number>)",
        "(<number> >= <number>)",
        "(<number> == <number>)",
        "(<space> != <space>)",
        "(<flag> and <flag>)",
        "(<flag> or <flag>)",
        "(not <flag>)",
        "(<number> in <numbers>)",
        "(<space> in <spaces>)",
        "(<space> in Heartland)",
        "(<space> has <ground>)",
        "(<space> has Well)",
        "(<space>.layer == Field)",
        "(<space>.region.terrain == Wood)",
        "(<space>.terrain in <unit>.likes)",
        "(<unit>.kind == <kind>)",
        "(direction(<space>, <space>) is none)",
        "<unit>.tired",
        "adjacent(<space>, <space>)",
        "crosses(<space>, <space>, River)",
        "climbs(<space>, <space>, Bank)",
        "any($space in <spaces> where <flag$>)",
        "all(<flag$> for $number in <numbers>)",
    ],
    "space": [
        "(if <flag> then <space> else <space>)",
        "(first(<spaces>) otherwise <space>)",
        "(first($space in <spaces> where <flag$>) otherwise B2)",
        "(first($space in [beyond(B2, turned(B2, NE, <number>))] where $space != nowhere) otherwise A1)",
    ],
    "player": ["<unit>.controller", "<unit>.owner", "opponent(<player>)"],
    "kind": ["<unit>.kind"],
    "mood": ["(if <flag> then <mood> else <mood>)"],
    "numbers": [
        "[<number>, <number>]",
        "(1..min(4, <number>))",
        "(<numbers> + <numbers>)",
        "(<numbers> - <numbers>)",
        "distinct(<numbers>)",
        "reversed(<numbers>)",
        "first(2, <numbers>)",
        "(<number$> for $space in <spaces>)",
        "($number + <number> for $space in <spaces> for $number in [1, $space.row])",
    ],
    "spaces": [
        "neighbours(<space>)",
        "within(1, <space>)",
        "[<space>, <space>]",
        "($space in Heartland where <flag$>)",
        "($space in <spaces> sorted by <number$>)",
        "first(3, ($space in Space where <flag$>))",
    ],
}

# These read the rest of the position.
CHANGING = {
    "number": [
        "tally",
        "stock[<player>]",
        "trail[<space>, <mood>]",
        "points[<player>]",
        "supply(<kind>)",
        "count(<units>)",
        "count(Item of <unit>)",
        "sum(<number$> for $unit in <units>)",
        "sum($unit.attack + $unit.wear * $unit.speed for $unit in Unit where <flag$>)",
    ],
    "flag": [
        "alarm",
        "during(Orders)",
        "(<unit> did march this phase)",
        "(<player> did not strike this Turn)",
        "(<unit> is spent)",
        "(<space> in visited)",
        "(<unit> in <units>)",
        "(<unit> has Crate)",
        "<unit>.in_play",
        "any(Piece at <space>)",
        "any($unit in <units> where <flag$>)",
    ],
    "space": ["(first($space in Field where $space == <unit>.space) otherwise A1)"],
    "player": ["(if active is a player then active else Red)"],
    "unit": ["(first(<units>) otherwise <unit>)", "(last($unit in <units> sorted by <number$>) otherwise Rival)"],
    "mood": ["weather"],
    "spaces": ["visited", "($unit.space for $unit in <units>)"],
    "units": [
        "(Unit of <player>)",
        "(Unit at <space>)",
        "(Unit at <spaces>)",
        "(Unit at Heartland)",
        "($unit in Unit where $unit.kind == <kind>)",
        "($unit in <units> where <flag$>)",
    ],
}

# These fail in some positions. Both kinds of code must then fail alike.
FALLIBLE = {"number": ["(6 / (<number> + 1))", "(7 mod (<number> + 2))", "[3, 1, 4, 1, 5][1 + abs(<number>)]"]}

# Statements that cannot wait for a player. Those that could fail are guarded, so that games go on.
EFFECTS = [
    "set tally = <number> mod 5",
    "set alarm = <flag>",
    "set weather = <mood>",
    "set stock[<player>] = <number> mod 4",
    "add 1 to trail[<space>, <mood>]",
    "set visited = first(3, [<space>] + visited)",
    "let $unit = <unit>; set $unit.wear = <number$> mod 3",
    "let $unit = <unit>; set $unit.tired = not $unit.tired",
    "let $unit = <unit>; if $unit.in_play { give $unit to opponent($unit.controller) }",
    "let $space = <space>; if supply(Foot) > 0 and no(Unit at $space) { place Foot for <player> at $space }",
    "let $unit = <unit>; if $unit.in_play and supply(Crate) > 0 { place Crate inside $unit }",
    "for $unit in first(1, <units>) where $unit not in [Chief, Rival] { recycle $unit }",
    "for $unit in first(1, (Unit at <space>)) where $unit not in [Chief, Rival] { remove $unit }",
    "put <ground> at <space>",
    "let $space = <space>; if $space has Well { clear Well at $space } else { put Well at $space }",
    'award <number> mod 3 to <player> "Well done"',
    'say "The count is {<number>}"',
    'tell <player> "It is {<flag>} at {<space>}"',
    "if <flag> { <effect> } else { <effect> }",
    "for $space in first(2, <spaces>) { <effect$> }",
    "let $number = <number>; repeat 2 times { <effect$>; if <flag> { stop repeating } }",
    "let $number = 0; while $number < 2 { add 1 to $number; <effect> }",
]

STATEMENTS = [
    "<effect>",
    "<effect>; <statement>",
    "raise struck(<unit>, <number>)",
    "roll 1d6 as $number; if $number > 2 { <effect$> }",
    'roll 2 dice as $numbers "For luck"; if sum($numbers) > 4 { <effect$> }',
    "draw $space from [A1, <space>]; if $space != A1 { <effect$> }",
    "shuffle <numbers> as $numbers; <effect$>",
    'offer <player> to pick($space in <spaces>) "Where?" { <effect$> } otherwise { <effect> }',
    'ask <player> to bid($number in 0..2) "How much?" { require "Too much": $number == 0 or <flag$>; <effect$> }',
    "if <flag> { <statement> } else { <statement> }",
    "run regroup(<unit>)",
]


class Reading(NamedTuple):
    """A number that reads one kind of changing state and nothing else, and a statement that changes that state.

    Both know `unit` and `space`. With a second kind of state in it, a result would be forgotten for that one's sake,
    and a mistake about the first would not show.
    """

    number: str
    change: str


_SHIFT = "if unit == space or not may_stand(unit, space) { move unit to Camp } else { move unit to space }"
_MUSTER = "if supply(Horse) > 0 { place Horse for Red at Camp } else { recycle first(1, Horse) }"
_TOLL = "set toll[Red] = 1 - toll[Red]"

READINGS = {
    "supply": Reading("supply(Horse)", _MUSTER),
    "roster": Reading("count(Unit of Red)", _MUSTER),
    "kin": Reading("count(Horse)", _MUSTER),
    "occupants": Reading("count(Piece at space)", _SHIFT),
    "occupied": Reading("(if any(Piece at space) then 1 else 0)", _SHIFT),
    "nearby": Reading("count(Piece at neighbours(space))", _SHIFT),
    "occupants_of": Reading("count(Piece at [space, B2])", _SHIFT),
    "contents": Reading(
        "count(Piece of unit)", "if supply(Crate) > 0 { place Crate inside unit } else { recycle Crate }"
    ),
    "variable": Reading("tally", "set tally = (tally + 1) mod 5"),
    "list_variable": Reading("position(space, visited)", "set visited = first(3, [space] + visited)"),
    "entry": Reading("trail[space, Calm]", "add 1 to trail[space, Calm]"),
    "points": Reading("points[Red]", "award 1 to Red"),
    "own_field": Reading("unit.wear", "set unit.wear = (unit.wear + 1) mod 3"),
    "other_field": Reading("Rival.wear", "set Rival.wear = (Rival.wear + 1) mod 3"),
    "every_field": Reading("sum(other.wear for other in Unit)", "set unit.wear = (unit.wear + 1) mod 3"),
    "whereabouts": Reading("unit.column + unit.row", _SHIFT),
    "trail": Reading("unit.came_from.column + unit.entered_from.row", "move (Unit of actor at unit) along [A1, space]"),
    "off_map": Reading(
        "count(Unit at off_map)",
        "if any(Unit at off_map) { place (Unit at off_map) at Camp } else { move first(1, Horse) off the map }",
    ),
    "controller": Reading("(if unit.controller == Red then 1 else 0)", "give unit to opponent(unit.controller)"),
    "reach": Reading("count(reach(wading(unit)))", _TOLL),
    "route": Reading("count(path(wading(unit), space))", _TOLL),
    "route_cost": Reading("(path_cost(wading(unit), space) otherwise 0)", _TOLL),
    "journey": Reading("min(9, journey(wading(unit), space, A1))", _TOLL),
    "can": Reading("(if Red can pay then 1 else 0)", _TOLL),
    "can_move": Reading("(if Red can wade(_, space) then 1 else 0)", _TOLL),
    "ordered": Reading("(if unit.controller ordered dig_in then 1 else 0)", "run Orders"),
    "terrain": Reading(
        "(if space has Wood then 1 else 0)", "if space has Wood { put Plain at space } else { put Wood at space }"
    ),
    "marks": Reading(
        "(if space has Well then 1 else 0)", "if space has Well { clear Well at space } else { put Well at space }"
    ),
    "sides": Reading(
        "(if crosses(B1, B2, River) then 1 else 0)",
        "if crosses(B1, B2, River) { clear River between B1 and B2 } else { put River between B1 and B2 }",
    ),
    "links": Reading(
        "count(neighbours(A1)) + 2 * steps(A1, D3)",
        "if adjacent(A1, D3) { clear Track between A1 and D3 } else { put Track between A1 and D3 }",
    ),
}
