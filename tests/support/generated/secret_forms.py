"""The ways in which a generated scenario makes a secret, passes it on, and consults it.

Blue keeps the secret, which is 1 or 2, and Red probes for it. In these forms SECRET stands for an expression that
gives it, and REST for the statements that come next.
"""

import attrs


@attrs.frozen
class Holding:
    """Statements that make a secret or pass it on, and the expression that gives it in their REST."""

    statements: str
    secret: str
    declarations: str = ""
    is_local: bool = False  # Whether the expression uses a name that only the REST can see.


@attrs.frozen
class Consultation:
    statements: str
    declarations: str = ""  # If they use SECRET, it cannot be a local.


def _stored(declarations, effects, secret):
    """Blue takes a secret action, whose effects put `n` somewhere."""
    action = f"action choose_secret(n: number in 1..2) {{ {effects} }}"
    return Holding("make Blue choose one of choose_secret in secret; REST", secret, f"{declarations}\n{action}")


_AGENTS = """
secret piece Agent {
  rank: number
  | kind  | rank | counters |
  | Spy   | 1    | 2        |
  | Decoy | 2    | 2        |
}"""
_RIDERS = """
piece Wagon {
  | kind |
  | Cart |
}
piece Rider {
  secret when held
  | kind  |
  | Guard |
  | Groom |
}
place Cart as Front for Blue at A2
place Cart as Rear for Blue at B2
place Guard as Boss for Blue at C2
place Groom as Page for Blue at C2
setup { place Boss inside Front; place Page inside Front }"""
# Red's order resolves first, and asks a question while Blue's waits its turn.
_ORDERS = """
action lead { require "Red leads": actor == Red; ask Red to halt "Go on?" { say "Red goes on" } }
action order(n: number in 1..2) { require "Blue orders": actor == Blue; REST }"""
_CHEST = """
piece Box {
  secret var code: number
  | kind   |
  | Casket |
}
place Casket as Chest for Blue at A2"""
_DECK = """
deck Plot {
  worth: number
  reshuffle when empty
  card Coup "One" with worth = 1
  card Riot "Two" with worth = 2
  card Lull x2 "None"
}"""
_BLOCKS = """
secret piece Block {
  rank: number
  | kind | steps | rank |
  | King | 3     | 1    |
  | Levy | 3     | 2    |
}"""
_BAG = f"{_BLOCKS}\nbag Pool of Block\nsetup {{ place King, Levy inside Pool }}"


def _hidden_kind(secret):
    effects = "if n == 1 { place hidden Spy for Blue at A2 } else { place hidden Decoy for Blue at A2 }"
    return _stored(_AGENTS, effects, secret)


def _holder(secret):
    return _stored(_RIDERS, "if n == 1 { place Page inside Rear } else { place Boss inside Rear }", secret)


def _local(statements, declarations="", secret="n"):
    return Holding(statements, secret, declarations, is_local=True)


MAKINGS = {
    "card in a hand": _stored(
        _DECK, "deal (if n == 1 then Coup else Riot) from Plot to Blue", "sum(card.worth for card in Plot of Blue)"
    ),
    "block from a bag": _stored(
        _BAG,
        "deal (if n == 1 then King else Levy) from Pool to Blue;"
        " place (block in Block at reserve where block.controller == Blue) at A2",
        "sum(block.rank for block in Block)",
    ),
    "block's steps": _stored(
        f"{_BLOCKS}\nsetup {{ place hidden Levy for Blue at A2 }}",
        "reduce Block by n",
        "(3 - sum(block.steps_left for block in Block))",
    ),
    "bounded number": _stored(
        "secret var purse[player: Player]: number in 0..3 = 3", "spend n from purse[actor]", "(3 - purse[Blue])"
    ),
    "variable": _stored("secret var code: number", "set code = n", "code"),
    "entry": _stored("secret var code[player: Player]: number", "set code[Blue] = n", "code[Blue]"),
    "attribute": _stored(_CHEST, "set Chest.code = n", "Chest.code"),
    "hidden kind": _hidden_kind("(if any(agent in Agent where agent is Spy) then 1 else 2)"),
    "hidden kind's column": _hidden_kind("sum(agent.rank for agent in Agent)"),
    "hidden kind's roster": _hidden_kind("(2 - count(Spy))"),
    "hidden kind's supply": _hidden_kind("supply(Spy)"),
    "holder": _holder("(if Boss.holder == Front then 1 else 2)"),
    "holder's contents": _holder("(if Front has Guard then 1 else 2)"),
    "held piece's space": _holder("(if Boss.space == A2 then 1 else 2)"),
    "held piece's distance": _holder("(1 + distance(Boss, A2))"),
    "held piece's status": _stored(
        _RIDERS, "if n == 1 { remove Page } else { remove Boss }", "(if Boss.in_play then 1 else 2)"
    ),
    "pieces made in secret": _stored(
        _AGENTS, "repeat n times { place hidden Spy for Blue }", "count(Agent at reserve)"
    ),
    "count of a secret action": Holding(
        "make Blue choose one of scout in secret; REST",
        "(if A1 did scout this game then 1 else 2)",
        "action scout(space in [A1, B1]) { only once per game for each space }",
    ),
    "sealed order": _local("allow each player to choose one of lead, order", _ORDERS),
    "secret sealed order": _local("allow each player to choose one of lead, order in secret", _ORDERS),
    "secret action's argument": _local(
        "make Blue choose one of bury in secret", "action bury(n: number in 1..2) { REST }"
    ),
    "choice of secret action": _local(
        "make Blue choose one of go_left, go_right in secret",
        "action go_left { run go(1) }\naction go_right { run go(2) }\nprocedure go(n: number) { REST }",
    ),
    "secret question's answer": _local('ask Blue to pick(n: number in 1..2) "Which?" in secret { REST }'),
    "roll seen by one": _local("roll 1d2 as n seen by Blue; REST"),
    "dice seen by one": _local("roll 1 dice of 2 as faces seen by Blue; REST", secret="sum(faces)"),
    "draw seen by one": _local("draw n from [1, 2] seen by Blue; REST"),
    "secret action's roll": _local("make Blue choose one of gamble in secret", "action gamble { roll 1d2 as n; REST }"),
}

RELAYS = {
    "let": _local("let copy = SECRET; REST", secret="copy"),
    "list": _local("let copies = [0, SECRET]; REST", secret="sum(copies)"),
    "branch": _local("let copy = 1; if SECRET == 2 { set copy = 2 }; REST", secret="copy"),
    "loop": _local("for copy in [SECRET] { REST }", secret="copy"),
    "procedure": _local("run carry(SECRET)", "procedure carry(copy: number) { REST }", "copy"),
    "event": _local("raise carried(SECRET)", "event carried(copy: number) { REST }", "copy"),
    "trigger": _local("raise carried(SECRET)", "event carried(copy: number)\nwhen carried { REST }", "copy"),
    "secret variable": Holding("set kept = SECRET; REST", "kept", "secret var kept: number"),
}


def _probe(effects):
    return f'ask Red to probe(guess: number in 1..2) "Which is it?" {{ {effects} }}'


_IDLE_PROBE = _probe('say "Red guesses {guess}"')
_HAND = "secret var hand[player: Player]: number\n"
_RESPOND = _HAND + 'action respond { require "No card": hand[actor] == 1; say "A card" }\n'
_MINE = 'forbid may_stand(unit, space) "A mine" if unit == Runner and space == B1 and SECRET == 1'
_CHART = """
table chart(key: number): number "A chart" {
  | key | result |
  | 1   | 3      |
  | 2   | 5      |
}"""

CONSULTATIONS = {
    "later": Consultation(f"{_IDLE_PROBE}; {_IDLE_PROBE}; award SECRET to Blue"),
    "effect": Consultation(_probe('if guess == SECRET { award 1 to Red } else { say "No" }')),
    "open variable": Consultation(_probe("set tally = SECRET")),
    "words": Consultation(_probe('tell Red "It is {SECRET}"')),
    "secret variable": Consultation(_probe("set hand[Blue] = SECRET + guess"), _HAND),
    "loop": Consultation(_probe("repeat SECRET times { add 1 to tally }")),
    "action": Consultation(
        "run Search", "phase Search { make Red choose one of search }\naction search { set tally = SECRET }"
    ),
    "value": Consultation(_probe("set tally = doubled"), "value doubled: number = 2 * SECRET"),
    "value's argument": Consultation(_probe("set tally = twice(SECRET)"), "value twice(x: number): number = 2 * x"),
    "modifier": Consultation(
        _probe("set tally = bonus"), 'value bonus: number = 1\nmodify bonus by 1 "Luck" if SECRET == 1'
    ),
    "table": Consultation(_probe("set tally = chart(SECRET)"), _CHART),
    "trigger's condition": Consultation(
        _probe("raise probed(guess)"), "event probed(x: number)\nwhen probed if x == SECRET { add 1 to tally }"
    ),
    "step's trigger": Consultation(
        _probe("move Runner along [B1, C1]"), "when a Pawn enters B1 if SECRET == 1 { stop moving }"
    ),
    "step's trigger, for a stack": Consultation(
        _probe("move [Runner] along [B1, C1]"), "when a Pawn enters B1 if SECRET == 1 { stop moving }"
    ),
    "step that ends a move": Consultation(
        _probe("set tally = count(reach(running(Runner)))"),
        "movement running(pawn: Pawn) { allowance = 2; must_stop = from.column == SECRET }",
    ),
    "exact distance": Consultation(
        _probe("set tally = count(reach(running(Runner)))"), "movement running(pawn: Pawn) { exactly = SECRET }"
    ),
    "ending": Consultation(
        _probe("set tally = guess"), 'ending Found "Found" if tally > 0 and tally == SECRET: Red wins'
    ),
    "movement": Consultation(
        _probe("set tally = count(reach(running(Runner)))"), "movement running(pawn: Pawn) { allowance = SECRET }"
    ),
    "may_stand, asked": Consultation(_probe("if may_stand(Runner, B1) { add 1 to tally }"), _MINE),
    "may_stand, choosing a space": Consultation(_probe("place Runner at [B1, C1]"), _MINE),
    "can": Consultation("set hand[Blue] = SECRET; " + _probe("if Blue can respond { add 1 to tally }"), _RESPOND),
    "skipped seat": Consultation(
        f"set hand[Blue] = SECRET; {_IDLE_PROBE}; run Reply",
        _RESPOND + "phase Reply { allow Blue to choose one of respond }",
    ),
    "seat that is always asked": Consultation(
        f"set hand[Blue] = SECRET; {_IDLE_PROBE}; run Reply",
        _RESPOND + "phase Reply { always allow Blue to choose one of respond }",
    ),
    "piece's name": Consultation(
        _probe("place hidden Token for Red at C1") + "; award SECRET to Blue",
        "secret piece Marker {\n| kind |\n| Token |\n}",
    ),
    "one question from both branches": Consultation(
        "if SECRET == 1 { run question; award 1 to Red } else { run question }",
        f"procedure question {{ {_IDLE_PROBE} }}",
    ),
    "like questions in both branches": Consultation(
        f"if SECRET == 1 {{ {_probe('award guess to Red')} }} else {{ {_probe('award guess to Blue')} }}"
    ),
    "spending": Consultation(_probe("if gold >= SECRET { spend SECRET from gold }"), "var gold: number in 0..9 = 9"),
    "bound": Consultation(_probe("add SECRET to gold"), "var gold: number in 0..9"),
    "dice with faces": Consultation(
        _probe('if SECRET == 1 { set tally = 1 }; roll Omen as face; say "{face}"'), "die Omen: Sun, Moon"
    ),
    "steps": Consultation(
        _probe("at once { reduce Squad by SECRET }"),
        "piece Squad {\n| kind | figures |\n| Rifles | 4 |\n}\nplace Rifles for Red at C1",
    ),
    "cards dealt": Consultation(
        _probe("deal SECRET from Omens to Red"), 'deck Omens { when empty { }; card Comet "A comet" }'
    ),
    "order of acting": Consultation(
        _probe("for place in [1, 2] sorted by last where place == SECRET then place { set tally = place }")
    ),
    "place's holder": Consultation(
        _probe("if SECRET == 1 { move Runner to B1 }"),
        "places Towns {\nheld by the last Pawn to enter\n| place |\n| B1 |\n}",
    ),
    "area": Consultation(_probe("set tally = count(within(SECRET, A1)) + count((within 1 of A1) except [B1])")),
    # These fail for one secret and not for the other.
    "may_stand, refusing a move": Consultation(_probe("if guess == 1 { move Runner to B1 }"), _MINE),
    "spending what may be lacking": Consultation(
        _probe("if guess == 1 { spend SECRET from gold }"), "var gold: number in 0..9 = 1"
    ),
    "dealing what may be lacking": Consultation(
        _probe("deal SECRET from Omens to Red"), 'deck Omens { card Comet "A comet" }'
    ),
    "division": Consultation(_probe("set tally = 6 / (SECRET - guess)")),
    "index": Consultation(_probe("set tally = [4, 5][SECRET + guess - 1]")),
}
