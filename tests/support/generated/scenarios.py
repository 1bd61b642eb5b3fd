"""Whole scenarios from a seed. All have the same names for things, and differ in their maps, forces and rules."""

import random
import textwrap

from support.generated import forms
from support.generated.writer import Writer

READINGS_EACH = 4
# This many seeds in a row try every Reading.
ROUND = -(-len(forms.READINGS) // READINGS_EACH)

_MODIFIERS = ["to <number>", "times 3/2", "times 1/2", "by <number>", "at least <number>", "at most <number>"]
# How a movement can heed a number, with what that part calls the space.
_HEEDING = [
    ("step_cost = 1 + ({}) mod 2", "to"),
    ("may_cross = ({} + from.row) mod 2 == 0", "to"),
    ("may_enter = ({} + space.row) mod 2 == 0", "space"),
    ("must_stop = ({}) mod 2 == 0", "space"),
    ("must_stop = ({} + from.row) mod 2 == 0", "to"),
    ("exactly = 1 + ({}) mod 2", "B2"),
    ("may_end = ({}) mod 2 == 0", "space"),
    ("end_cost = 2 * (({}) mod 2)", "space"),
]
_MOMENTS = [
    "a Unit enters Wood",
    "a Unit leaves Heartland",
    "a Unit stops",
    "a Unit is placed",
    "a Unit is removed",
    "a Unit is struck",
    "march is done",
]


def scenario(seed):
    chance = random.Random(seed)
    steady = Writer(chance).using(forms.STEADY)
    readings = _readings_of(seed)
    # With secrets in a scenario, `Game.value` runs the plain code. So most have none.
    has_secrets = "ordered" in readings or chance.random() < 0.15
    values, calls = _values(steady)
    rules = steady.using(forms.CHANGING).using(calls)
    effects = rules.using(forms.FALLIBLE).using({"effect": forms.EFFECTS, "statement": forms.STATEMENTS})
    parts = [
        f'scn 1\nscenario "Generated {seed}"\nplayers Red, Blue',
        board(chance),
        pieces(chance),
        variables(chance, has_secrets),
        *values,
        *(_gauge(steady, name) for name in readings),
        _movements(rules, readings),
        _actions(rules, effects, has_secrets),
        *_triggers(rules, effects),
        _play(rules, readings, has_secrets),
    ]
    if "ordered" in readings:  # Orders can be read only while they are being given.
        parts.insert(-1, 'forbid dig_in(unit) "One order is enough" if gauge_ordered(unit, B2) mod 2 == 1')
    return "\n\n".join(textwrap.dedent(part).strip() for part in parts) + "\n"


def _readings_of(seed):
    names = list(forms.READINGS)
    return [names[(seed + place * ROUND) % len(names)] for place in range(READINGS_EACH)]


def board(chance):
    columns, rows = chance.randint(4, 5), chance.randint(3, 4)

    def grid(cells):
        lines = (" ".join(chance.choices(cells, k=columns)) for _ in range(rows))
        return "\n            ".join(lines)

    return f"""
        terrain Plain, Wood, Marsh
        hexside River, Bank sloping
        passage Track
        mark Well

        board Field hex {chance.choice(["flat", "pointy"])} {chance.choice(["odd", "even"])} {{
          legend {{ . Plain   T Wood   M Marsh }}
          map {{
            {grid("..TM")}
          }}
          elevation {{
            {grid("..12")}
          }}
          region Heartland: Wood = B2..C3
          mark Well at {chance.choice(["A2", "B2", "C1"])}
          side River between B1..B3 and C1..C3
          side Bank around Heartland
        }}

        board Rear boxes {{
          box Camp at 0, 0
          link Track: Camp {chance.choice(["->", "<->"])} A2
        }}
    """


def pieces(chance):
    def figure():
        return chance.randint(1, 3)

    first, second, third, fourth = chance.sample(["A1", "A3", "B1", "B2", "C2", "C3", "D1", "D3"], 4)
    return f"""
        piece Unit {{
          attack: number
          speed: number = 2
          likes: list of Terrain
          var wear: number
          var tired: flag

          | kind  | attack | speed | likes       | counters |
          | Foot  | {figure()}      |       | Wood, Marsh | {3 + figure()}        |
          | Horse | {figure()}      | 3     | Plain       | {figure()}        |
          | Gun   | {figure()}      | {figure()}     |             | 2        |
        }}

        piece Item {{
          | kind  | counters |
          | Crate | {figure()}        |
        }}

        place Foot as Chief for Red at {first}
        place Gun as Rival for Blue at {second}

        setup {{
          place Gun for Red at {third}
          place Foot for Blue at {fourth}
          place Foot for {chance.choice(["Red", "Blue"])} at Heartland
        }}
    """


def variables(chance, has_secrets):
    low, middle, high = (" | ".join(str(chance.randint(0, 4)) for _ in range(2)) for _ in range(3))
    plan = "var plan[player: Player]: number"
    if has_secrets:
        plan = f"secret {plan}"
    return f"""
        enum Mood: Calm, Grim, Wild
        option handicap: number = {chance.randint(0, 3)} in 0..3 "A head start"
        var tally: number
        var alarm: flag
        var weather: Mood
        var visited: list of Space
        var stock[player: Player]: number
        var toll[player: Player]: number
        var trail[space: Space, mood: Mood]: number
        {plan}

        table odds(score: number, mood: Mood): number "The odds" {{
          | score     | Calm | any |
          | 0 or less | {low} |
          | 1..2      | {middle} |
          | 3 or more | {high} |
        }}
    """


def _values(steady):
    """Declarations of values, each of which may use the earlier ones, and the forms that call them."""
    chance, declarations, calls = steady.chance, [], {"number": [], "flag": [], "spaces": []}
    for place in range(4):
        writer = steady if place < 2 else steady.using(forms.CHANGING)
        writer = writer.using({"number": calls["number"]}).knowing(unit="unit", space="space")
        name = f"rating{place}"
        lines = [f'value {name}(unit: Unit, space: Space): number "A rating" = <number> + <number>']
        for serial, modifier in enumerate(chance.sample(_MODIFIERS, 2)):
            lines.append(f'modify {name} {modifier} as {name}_rule{serial} "Rule {serial}" if <flag>')
        if chance.random() < 0.3:
            lines.append(f'waive {name}_rule0 "An exception" if <flag>')
        declarations.append(writer.fill("\n".join(lines)))
        calls["number"] += 2 * [f"{name}(<unit>, <space>)"]
    others = """
        value fit(unit: Unit, space: Space): flag = <flag> or <flag>
        forbid fit "Not fit" if <flag> unless <flag>
        value choice_of(spaces: list of Space, space: Space, unit: Unit): list of Space =
          $space in spaces where <flag$> or <flag$>
        modify choice_of by [<space>] "One more" if <flag>
    """
    declarations.append(steady.knowing(unit="unit", space="space").fill(others))
    calls["flag"] += 2 * ["fit(<unit>, <space>)"]
    calls["spaces"].append("choice_of(<spaces>, <space>, <unit>)")
    return declarations, calls


def _gauge(steady, name):
    """A Reading in a value that is worth remembering and in a movement, and an action that changes what it reads."""
    reading = forms.READINGS[name]
    part, space = steady.chance.choice(_HEEDING)
    heeded = steady.chance.choice([reading.number, f"costly_{name}(unit, space)"])
    rule = part.format(heeded.replace("space", space))
    report = f'say "{{(gauge_{name}(unit, other) for other in Field)}} and {{range_{name}(unit)}}"'
    # The loops are there for their cost. They read only the map, so that the Reading alone can outdate the result.
    return steady.knowing(space="space").fill(f"""
        value costly_{name}(unit: Unit, space: Space): number = {reading.number}
          + 2 * sum($space.elevation + $space.row for $space in within(1, space) where $space has <ground>)
          + 2 * count($space in neighbours(space) where $space.column > {steady.chance.randint(0, 3)})
        value gauge_{name}(unit: Unit, space: Space): number = costly_{name}(unit, space)

        movement heeding_{name}(unit: Unit) {{
          allowance = 2
          {rule}
        }}
        value range_{name}(unit: Unit): list of Space = reach(heeding_{name}(unit))

        action change_{name}(unit: Unit in Unit of actor, space: Space in [B2, C2, D1]) {{
          require "The gauge is against it": (gauge_{name}(unit, space) + space.column) mod 4 != 0 or unit is Gun
          {report}
          {reading.change}
          {report}
        }}
    """)


def _movements(rules, readings):
    chance = rules.chance
    stepping, standing = rules.knowing(unit="unit", space="from to"), rules.knowing(unit="unit", space="space")
    parts = [
        stepping.fill(chance.choice(["step_cost = abs(<number>) mod 3", "step_cost = if <flag> then 1/2 else 1"])),
        stepping.fill("may_cross = <flag> or not crosses(from, to, River)"),
        standing.fill('must_stop "Held up" = <flag>'),
        standing.fill("may_end = <flag> or <flag>"),
        f"end_cost = gauge_{chance.choice(readings)}(unit, space) mod 2",
    ]
    chosen = "\n          ".join(chance.sample(parts, 3))
    return f"""
        forbid may_stand(unit, space) "Two units to a hex"
          if unit is a Unit and space != Camp and count(other in Unit at space where other != unit) > 1

        movement wading(unit: Unit) {{
          allowance = 2
          start = B2
          step_cost = 1 + toll[Red]
          may_enter = not (space has Marsh)
        }}

        movement marching(unit: Unit) {{
          allowance = unit.speed
          may_enter = may_stand(unit, space)
          {chosen}
        }}
    """


def _actions(rules, effects, has_secrets):
    moving = {"unit": "unit", "space": "space", "player": "actor"}
    asked, done = rules.knowing(**moving), effects.knowing(**moving)
    disclosure = "reveal plan[actor]" if has_secrets else 'say "{plan[actor]}"'
    grouped = effects.knowing(units="group", player="actor")
    return f"""
        action march(unit: Unit in Unit of actor "Not yours", space by marching(unit)) "March" {{
          require as fresh "Too tired": not unit.tired
          move unit along route
          {done.fill("<statement>")}
        }}
        {asked.fill('forbid march(unit, space) "Not there" if <flag> and <flag>')}
        waive fresh "Guns never tire" if unit is Gun
        oblige march(unit, space) "Leave the camp" if unit == Camp so that space.layer == Field

        action strike(unit: Unit in Unit of actor, target: Unit in Unit at neighbours(unit)) "Strike" {{
          require "Not an enemy": target.controller != actor
          only twice per Turn for each target
          {rules.knowing(unit="unit target").fill('require "No chance": <flag> or <flag>')}
          roll 1d6 as die
          {effects.knowing(unit="unit target", number="die").fill("raise struck(target, die + <number>); <statement>")}
        }}

        action rally(group: set of Unit in Unit of actor) "Rally" {{
          limit "Too many": sum(member.attack for member in group) <= {rules.chance.randint(2, 5)}
          require "Too few": any(group)
          for member in group {{ set member.tired = no }}
          {grouped.fill("<statement>")}
        }}

        limit strike or rally to 3 times per game for each unit in group
        oblige strike for each unit "Guns must fire" if unit is Gun

        action pay "Pay the toll" {{
          require "It is paid": toll[Red] == 0
          set toll[Red] = 1
        }}

        action wade(unit: Unit in [Chief], space by wading(unit)) "Sound the ford" {{
          say "The way is {{route}}"
        }}

        action scheme(size: number in 1..2) "Scheme" {{
          set plan[actor] = size
          if size == 1 {{ {disclosure} }}
        }}

        action dig_in(unit: Unit in Unit of actor) "Dig in" {{
          require "Already ordered": not (actor ordered dig_in(unit))
          only twice per phase
          {effects.knowing(unit="unit").fill("<effect>")}
        }}
    """


def _triggers(rules, effects):
    asked, done = rules.knowing(unit="unit"), effects.knowing(unit="unit")
    yield done.knowing(number="force").fill('event struck(unit: Unit, force: number) "A blow" { <effect> }')
    yield done.fill("procedure regroup(unit: Unit) { if <flag> { finish }; <effect> }")
    yield asked.fill('once instead when a Gun is struck "A miss" if <flag> { say "{unit} is unharmed" }')
    for moment in rules.chance.sample(_MOMENTS, 2):
        opening = rules.chance.choice(["when", "once when"])
        yield asked.fill(f'{opening} {moment} "A trigger" if <flag> ') + done.fill("{ <effect> }")
    yield asked.fill('when a Unit enters Marsh "Bogged down" if <flag> { stop moving }')


def _play(rules, readings, has_secrets):
    changes = ", ".join(f"change_{name}" for name in readings)
    orders = "allow each player to dig_in" if has_secrets else "allow Blue to choose one of dig_in"
    # Random play may pass an action over, so each game opens with every change in turn.
    drill = "; ".join(f"make Red choose one of change_{name}" for name in readings)
    return rules.fill(f"""
        phase Manoeuvre "Manoeuvre" {{
          allow active to march, {changes}
        }}

        phase Battle "Fight" {{
          allow active to choose one of strike, rally, pay, wade, scheme
        }}

        phase Orders "Give orders" {{
          let hunch = plan[Blue]
          {orders}
          tell Blue "Your plan was {{hunch}}"
        }}

        sequence Turn {{
          run Manoeuvre
          run Battle
        }}

        play {{
          {drill}
          repeat 6 times {{
            for player in players {{ run Turn for player }}
            run Orders
          }}
          end Nightfall
        }}

        ending Rout "A rout" for player in players where points[player] > 8 + abs(<number>): player wins scoring 1
        ending Raid "A raid" if tally == 4 and alarm and Rival in Heartland: Blue wins
        ending Nightfall "Night falls": most points wins

        advice march by <number> "A hunch"

        test "The second gun is Red's" {{
          expect Gun1.owner == Red
        }}
    """)
