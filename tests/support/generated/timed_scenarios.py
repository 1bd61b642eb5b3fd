"""Short games from a seed, whose clocks, scores, flags and cards are worded in many ways.

Each has watchers: triggers that only say when some test holds, so that a wrong proof of "never" is soon refuted.
"""

import random

GAME = """scn 1
players Red, Blue
terrain Wood
board Field hex flat {{ fill Open 9 by 2; terrain Wood at C1, C2, F1 }}
piece Unit {{
  var due: number
  var moved: flag until Move ends
  power: number
  | kind | power    |
  | Foot | 1        |
  | Hero | 3 then 2 |
}}
place Hero as King for Red at A1
place 2 Foot for Blue at [I1, I2]
setup {{ place Foot for Red with due = {due}; deal 1 from Plans to each player }}
deck Plans {{
  reshuffle when empty
  card Raid x2 {{ require "Not now": {card_test}; {card_effect} }}
  card Rest x2
}}
var turn: number
var gold: number = 2
var alarm: number = 0 in 0..3
var fame[player: Player]: number
var lit: flag
var paid: flag
var wet: flag until {period} ends
event omen
movement walk(unit: Unit) {{ allowance = 2; step_cost = if to has Wood then 2 else 1 }}
action march(unit: Unit in Unit of actor, space by walk(unit)) "March" {{
  {march_limit}
  move unit along route
}}
action shoot(target: Unit in Unit of opponent(actor)) "Shoot" {{ only {shoot_limit}; reduce target }}
action use_plan(card in Plans of actor) "Use a plan" {{ play card }}
action enter(unit: Unit in Unit of actor at reserve) "Enter" {{ require "Not yet": turn >= unit.due; place unit at E2 }}
procedure reckon {{ {procedure} }}
phase Move {{ allow active to march, shoot, enter; allow active to choose one of use_plan }}
phase Lull {{ {lull} }}
sequence Round {{ add 1 to turn; for player in players {{ run Move for player }}; run Lull }}
"""
DUSK = 'ending Dusk "Dusk": draw\n'
CLOCKS = (
    DUSK + "play {{ repeat {n} times {{ run Round }}; end Dusk }}",
    DUSK + "play {{ while turn < {n} {{ run Round; run reckon }}; end Dusk }}",
    DUSK + "play {{ repeat {{ run Round; if turn == {n} {{ end Dusk }} }} }}",
    DUSK + "once when Round ends if turn >= {n} {{ end Dusk }}\nplay {{ repeat {{ run Round }} }}",
    DUSK + "when a Unit is removed {{ end Dusk }}\nplay {{ repeat {n} times {{ run Round }}; end Dusk }}",
    'ending Dusk "Dusk" if turn > {n}: draw\nplay {{ repeat {{ run Round }} }}',
    'ending Dusk "Dusk" when Move ends if turn >= {n}: draw\nplay {{ repeat {{ run Round }} }}',
    'ending Dusk "Dusk" if turn >= {n} and not lit: draw\nplay {{ repeat 6 times {{ run Round }} }}',
)
TESTS = (
    *(
        "lit",
        "not lit",
        "not paid",
        "wet",
        "not wet",
        "turn == {n}",
        "turn > {n}",
        "gold >= {n}",
        "gold < {n}",
        "alarm == {n}",
    ),
    *("points[Red] >= {n}", "points[Blue] > {n}", "fame[Red] >= {n}", "active == Blue", "count(Unit) > {n}"),
    *("no(Foot of Blue)", "King is gone", "count(space in Space where space has Wood and any(Unit at space)) > 0"),
    *("sum(one.power for one in Unit of Red) > {n}", "count(Plans of Red) >= {n}", "any(Unit of Red at G1)"),
)
EFFECTS = (
    *("set lit = yes", "set lit = no", "set lit = not lit", "set wet = yes", "add {n} to gold", "take 1 from gold"),
    *("set gold = {n}", "add 1 to alarm", "award {n} to Red", "award 1 to active", "add 1 to fame[active]"),
    *(
        "for one in Unit of Blue {{ award 1 to Blue }}",
        "repeat {n} times {{ add 1 to gold }}",
        "place Foot for Blue at H1",
    ),
    *(
        "deal 1 from Plans to Red",
        "roll 1d3 as die; add die to fame[Red]",
        "for player in players {{ award 1 to player }}",
    ),
)
EFFECTS += ("if not paid {{ set paid = yes; award {n} to Red }}", "if not lit {{ add 2 to gold; set lit = yes }}")
SEQUELS = ("run reckon", "raise omen", "run Lull")  # Nothing that these lead to has one of them.
HAPPENINGS = (
    *("Round starts", "Round ends", "Move starts", "Move ends", "shoot is done", "march is done"),
    *("a Unit is removed", "a Hero is reduced", "a Unit enters Wood", "a Plans is played"),
)


def timed_scenario(seed):
    chance = random.Random(seed)

    def some(choices):
        return chance.choice(choices).format(n=chance.randint(1, 4))

    def block(effects=EFFECTS):
        first, second = some(effects), some(effects)
        if "die" in first and "die" in second:
            second = 'say "Nothing"'
        return chance.choice((first, f"{first}; {second}", f"if {some(TESTS)} {{ {first} }} else {{ {second} }}"))

    def rule():
        start = chance.choice(("when", "when", "once when"))
        condition = chance.choice(("", f" if {some(TESTS)}"))
        return f"{start} {some(HAPPENINGS)}{condition} {{ {block(EFFECTS + SEQUELS * 2)} }}"

    def watcher():
        return f'when {some((*HAPPENINGS, "omen", "Lull ends"))} if {some(TESTS)} {{ say "Seen" }}'

    parts = {"due": chance.randint(1, 4), "period": some(("phase", "Move", "Round"))}
    parts |= {"card_test": some(TESTS), "card_effect": block(), "procedure": block(), "lull": block()}
    parts["march_limit"] = some(
        ("only once per phase for each unit", 'require "Once": not unit.moved; set unit.moved = yes')
    )
    parts["shoot_limit"] = some(("once per phase", "once per Round", "twice per game"))
    extras = (
        f"when omen {{ {block()} }}",
        f'ending Won "Won" if {some(TESTS)} and turn > 1: Red wins',
        f"instead when {some(('a Hero is removed', 'Lull starts', 'shoot is done'))} if {some(TESTS)} {{ {block()} }}",
    )
    clock = chance.choice(CLOCKS).format(n=chance.randint(2, 4))
    lines = [clock, *(rule() for _ in range(4)), *chance.sample(extras, 2), *(watcher() for _ in range(14))]
    return GAME.format(**parts) + "\n".join(lines) + "\n"
