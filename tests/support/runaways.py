"""Rules that never end, or end only in theory, to be run in games of any size."""

ARMY = """scn 1
scenario "Runaway"
players Red, Blue
terrain Wood
board Field hex flat {{ fill Open {side} by {side} }}
piece Unit {{
  var tired: flag
  | kind  |
  | Foot  |
  | Smoke |
}}
movement walk(unit: Unit) {{ allowance = 4 }}
movement roam(unit: Unit) {{ allowance = 1000 }}
movement creep(unit: Unit) {{
  allowance = 1000
  step_cost = 1 + count(Unit at to)
}}
var n: number
var notes[page: number]: number
var trail: list of number
event echo(times: number)
value slow(seed: number): number = sum((seed + i) mod 7 for i in 1..2000)
place Foot as Scout for Red at Field.A1
place {pieces} Foot for Blue at Field
action wait {{ require "Never": n < 0 }}
action fall {{ {statements} }}
play {{ repeat {{ make Red choose one of fall }} }}
ending Over "Over" if n < 0: draw
{declarations}
"""

RUNAWAYS = {
    "doing nothing": ("", "while n == 0 { set n = 0 }"),
    "counting": ("", "repeat { add 1 to n }"),
    "talking": ("", 'repeat { say "Again {n}" }'),
    "a turn with nothing to do": ("phase Idle { allow active to wait }", "repeat { run Idle for Red }"),
    "growing a list": ("", "repeat { add 1 to n; set trail = trail + [n] }"),
    "growing a table": ("", "repeat { add 1 to n; set notes[n] = 1 }"),
    "an echo": ("when echo { raise echo(times + 1) }", "raise echo(0)"),
    "growing the queue": ("when echo { raise echo(times + 1); raise echo(times + 2) }", "raise echo(0)"),
    "making and recycling": ("", "repeat { place Smoke at Field.B2; recycle Smoke }"),
    "going through the pieces": ("", "repeat { for unit in Unit { set unit.tired = not unit.tired } }"),
    "going through the spaces": ("", "repeat { set n = count(hex in Field where any(Unit at neighbours(hex))) }"),
    "a short search for each piece": ("", "repeat { for unit in Unit { set n = count(reach(walk(unit))) } }"),
    "searching the map": ("", "repeat { set n = count(reach(roam(Scout))) }"),
    "searching among pieces": ("", "repeat { set n = count(reach(creep(Scout))) }"),
    "a remembered value": ("", "repeat { set n = slow(1) }"),
    "a value that is always new": ("", "repeat { add 1 to n; set notes[1] = slow(n) }"),
    "a remembered journey": ("", "repeat { set n = journey(walk(Scout), Scout, Field.C3) }"),
    "a journey on a changing map": (
        "",
        "repeat { put Wood at Field.B2; set n = journey(walk(Scout), Scout, Field.C3) }",
    ),
    "counting steps on a changing map": ("", "repeat { put Wood at Field.B2; set n = steps(Scout, Field.C3) }"),
    "all triples of spaces": (
        "",
        "set n = sum(distance(a, b) + distance(b, c) for a in Field for b in Field for c in Field)",
    ),
    "nested ranges": ("", "for a in 1..5000 { for b in 1..5000 { for c in 1..5000 { set n = a + b + c } } }"),
    "a huge range": ("", "set n = count(1..1000000000)"),
    "a long list for each piece": (
        "var kept[unit: Unit]: list of number",
        "repeat { for unit in Unit { set kept[unit] = 1..90000 } }",
    ),
}


def runaway(name, side, pieces):
    """A game on a square map in which the action `fall` runs away."""
    declarations, statements = RUNAWAYS[name]
    return ARMY.format(side=side, pieces=pieces, declarations=declarations, statements=statements)
