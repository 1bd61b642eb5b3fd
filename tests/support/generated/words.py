"""The words for a game's components and turn structure, each as a part that a generated scenario can take in.

They use the names of `scenarios.py`, and have the same holes as `forms.py`.
"""

from typing import NamedTuple


class Word(NamedTuple):
    """`phase` offers the actions, and `reading` is a number, of `unit` and `space`, that they change."""

    declarations: str
    phase: str
    reading: str
    uses: str = ""


_LIMITS = """
var shelled: set of Space until phase ends
var rations: number = 2 until Round ends
var din[space: Space]: number until Limits ends
action hop(unit in Unit of actor, space in neighbours(unit)) {
  only twice per Round for each space
  move unit to space
  add space to shelled
  add 1 to din[space]
}
action forage(unit in Unit of actor) {
  only (1 + abs(<number>) mod 2) times per phase
  only once per game for each unit if <flag>
  take 1 from rations
  <effect>
}
limit hop or forage to once per phase for each unit "A unit acts once"
"""

_STEPS = """
piece Regiment {
  power: number
  show power, vigour
  | unit         | side | power           | starts               |
  | "1st Guards" | Red  | 6 then 3        | B2                   |
  | "2nd Line"   | Blue | 5 then 4 then 2 | C2, reduced          |
  | "Militia"    | Blue | 2 then 1        | anywhere in D1..D2   |
  | "Latecomers" | Red  | 4 then 2        | turn 2, east edge    |
}
value vigour(regiment: Regiment): number = regiment.power + tally
when a Regiment is reduced if <flag> { <effect> }
when a Regiment is restored { add 1 to stock[Red] }
when a Regiment is flipped { set alarm = not alarm }
action batter(regiment in Regiment) { reduce regiment by (1 + abs(<number>) mod 2) }
action refit(regiment in Regiment) { if <flag> { restore regiment fully } else { restore regiment } }
action turn_over(regiment in Regiment where regiment.steps == 2) { flip regiment }
action arrive(regiment in Regiment at reserve where regiment.due > 0) { place regiment at regiment.entry }
"""

_CARDS = """
deck Command {
  worth: number = 1
  reshuffle when empty
  card Tax x3 "Raise taxes" with worth = 2 { award card.worth to actor }
  card "Forced march": "Move again"
  card Bribe x2 "Only at times" { require "Not now": <flag> or tally > 0; <effect> }
  card Blizzard "It snows" { keep card in play }
}
secret piece Block {
  | kind   | steps |
  | Edward | 4     |
  | Levy   | 2     |
}
bag Pool of Block
setup { deal 2 from Command to each player; place Edward, 3 Levy inside Pool }
when a Command is played if <flag> { <effect> }
action use_card(card in Command of actor) { play card; if any(Command.pile) { draw next from Command for actor } }
action swap(card in Command of actor) { discard card; deal 1 from Command to actor }
action bury(card in Command of actor) { shuffle card into Command; deal 1 from Command to actor }
action spy { reveal top 2 of Command to actor; discard Command.in_play }
action muster { require any(Pool); draw block from Pool for actor; place block at Camp }
action winter(block in Block of actor) { shuffle block into Pool }
"""

_DICE = """
die Battle: Soldier, Soldier, Tank, Star
die Average: 2, 3, 3, 4
var hits: number
action volley { roll (1 + abs(<number>) mod 3) dice of Battle as faces; set hits = count([Soldier, Star] in faces) }
action aim { roll Battle as face; roll Average as range; if face != Tank { set hits = range } else { <effect> } }
"""

_PLACES = """
places Towns {
  worth_holding: number
  held by the last Unit to enter
  | place     | worth_holding | holder |
  | B2 "Ford" | 2             | Blue   |
  | C2        | 1             |        |
}
places Heights {
  held by (first(other.controller for other in Unit at place) otherwise nobody)
  | place |
  | D1    |
}
action seize(unit in Unit of actor, space in [B2, C2, D1] where unit != space) { move unit to space }
"""

_BOUNDS = """
var gold[player: Player]: number in 0..6 = 3
var clock: number in 1..4
track gold
track clock "The clock" with 2..3 "Mud"
action buy(price in 1..4) { spend price from gold[actor] "You cannot afford it"; <effect> }
action earn { add <number> to gold[actor]; add <number> to clock }
"""

_DUTIES = """
action storm(target in distinct(foe.space for foe in Unit of opponent(actor)), party: set of Unit in Unit of actor) {
  require any(party)
  only once per phase for each target
  only once per phase for each unit in party
}
oblige storm for each target "Every enemy must be attacked" if <flag> or target.row > 1
oblige storm for each unit in party "Every gun must fire" if unit is Gun
"""

_ORDER = """
action shout { require "Hoarse": tally < 3; add 1 to tally }
action whisper { only once per phase; <effect> }
procedure skirmish {
  activate one in Unit sorted by one.attack then last where one.controller == Red {
    set one.wear = (one.wear + tally) mod 3
  }
  at once { for one in first(1, Foot at Heartland) where one != Chief { remove one }; set alarm = any(Foot at B2) }
}
"""

_SEALED = """
action advance(unit in Unit of actor, space in [B2, C2] where unit != space) {
  require "One to a hex": not actor ordered advance(_, space)
  if unit.in_play and unit != space { move unit to space }
}
action stand(unit in Unit of actor) { set unit.wear = (unit.wear + 1) mod 3 }
oblige stand "A worn unit stands" if unit.wear == 2
"""

_MOVES = """
movement fording(unit: Unit) { allowance = 2; must_stop "A river ends a move" = crosses(from, to, River) }
movement leaping(unit: Unit) { exactly = 2; may_enter = <flag> or no(Unit at space) }
movement filing(stack: list of Unit) { allowance = 1 }
action ford(unit in Unit of actor, space by fording(unit)) {
  require "Not that way": count(route) < 2 or <space> not in route
  move unit along route
}
action leap(unit in Unit of actor, space by leaping(unit)) { move unit along route }
action file(origin in distinct(one.space for one in Unit of actor), space by filing(Unit at origin)) {
  move Unit at origin along route
}
action leave(unit in Unit of actor where unit not in [Chief, Rival]) { move unit off the map }
when a Unit exits { add 1 to tally }
"""

_SETS = """
action assault(ours: set of Unit in Unit of actor, theirs: set of Unit in first(2, Unit of opponent(actor))) {
  require "Both sides fight": any(ours) and any(theirs)
  limit "Too many": sum(one.attack for one in ours) <= 3 + abs(<number>)
  for one in theirs { set one.wear = (one.wear + count(ours)) mod 3 }
}
"""

_SETTINGS = """
waive "The ferry sails only twice" because "At need" if <flag>
note "A crossing costs {fare}."
"""

_AREAS = """
piece Flag { }
setup { place 2 Flag at A1..A2, C1 }
action plant { place Flag at (within 1 of B2) except Heartland }
action retire(one in first(2, Flag)) { if <flag> { place one at east edge of Field } else { place one at Heartland } }
"""


def _twice(actions):
    return f"repeat 2 times {{ allow active to choose one of {actions} }}"


WORDS = {
    "Limits": Word(
        _LIMITS,
        "allow active to hop, forage",
        "rations + din[space] + count(shelled) + (if unit did hop this phase or unit is spent then 1 else 0)",
    ),
    "Steps": Word(  # And named units.
        _STEPS,
        _twice("batter, refit, turn_over, arrive"),
        '"2nd Line".power + sum(one.steps_left for one in Regiment) + (if "1st Guards" is reduced then 1 else 0)',
    ),
    "Cards": Word(
        _CARDS,
        "repeat 2 times { always allow active to choose one of use_card, swap, bury, spy, muster, winter }",
        "count(Command of Red) + 2 * count(Command.discards) + count(Pool) + (if Blizzard is in_play then 1 else 0)",
    ),
    "Dice": Word(_DICE, _twice("volley, aim"), "hits"),
    "Places": Word(
        _PLACES, _twice("seize"), "sum(town.worth_holding for town in Towns of Red) + count(Heights of Blue)"
    ),
    "Bounds": Word(_BOUNDS, _twice("buy, earn"), "gold[Red] + clock"),
    "Duties": Word(_DUTIES, "allow active to storm", "(if space did storm this phase then 1 else 0)"),
    "Order": Word(
        _ORDER,
        "allow each player to choose one of shout, whisper in turn until all pass in a row; run skirmish",
        "unit.wear",
    ),
    "Sealed": Word(_SEALED, "allow each player to advance, stand with one sealed order for each unit", "unit.wear"),
    "Moves": Word(
        _MOVES, _twice("ford, leap, file, leave"), "count(Unit at off_map) + (if unit.came_from == space then 1 else 0)"
    ),
    "Sets": Word(_SETS, "allow active to choose one of assault", "Rival.wear"),
    "Settings": Word(_SETTINGS, _twice("ferry"), "fares_paid", "use ferries with fare = 2"),  # And figures in words.
    "Areas": Word(_AREAS, _twice("plant, retire"), "count(Flag at within 1 of space)"),
}
