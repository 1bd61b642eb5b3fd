"""Small games of hidden information: each keeps its secret or is warned of, and its samples can be played."""

import random
from pathlib import Path

import pytest

from scnc.compiler.pipeline import build
from scnc.playtest.bots import make_bot, random_action
from scnc.runtime import Game, Program
from scnc.runtime.limits import Limits
from support.generated.observing import legal_actions
from support.generated.secrecy import check_secret_is_kept

GAMES = sorted((Path(__file__).parent / "secret_games").glob("*.scn"))
FRAME = """scn 1
players Red, Blue, Green
board Field hex flat { fill Open 4 by 2 }
piece Pawn { | kind |; | Walker | }
place Walker as Runner for Red at A1
var tally: number
action rest { say "Rest" }
ending Over "Over": most points wins
"""
CODE = "secret var code: number\naction pick(n in 1..2) { set code = n }\n"
HAND = "secret var hand[player: Player]: number\naction pick(n in 1..2) { set hand[actor] = n }\n"
SHOW = HAND + 'action show { require "No ace": hand[actor] == 2 }\n'
AGENTS = """
secret piece Agent { var steps: number; | kind | counters |; | Spy | 1 |; | Decoy | 1 | }
action pick(kind: Agent kind) { place hidden kind for Blue at A2 }
"""
CARTS = """
piece Wagon { | kind |; | Cart | }
piece Rider { secret when held; | kind |; | Guard |; | Groom | }
place Cart as Front for Blue at A2
place Cart as Rear for Blue
place Guard as Boss for Blue inside Front
place Groom as Page for Blue inside Front
action pick(n in 1..2) { if n == 1 { place Page inside Rear } else { place Boss inside Rear } }
"""
WORTH = 'table worth(kind: Agent kind): number "Worth" { | kind | result |; | Spy | 3 | ROWS }\n'
BOOM = "event boom\nwhen boom { add 1 to tally }\n"
NOD = "ask Red to nod { }"
GUESS = "ask Red to guess(n in 1..2) { if n == x { add 1 to tally } }"


def game_with(declarations, statements):
    """If there is a `pick`, Blue begins by taking it in secret."""
    start = "make Blue choose one of pick in secret; " if "action pick" in declarations else ""
    return f"{FRAME}{declarations}\nplay {{ {start}{statements}; make Red choose one of rest; end Over }}\n"


def probe(effects):
    return f"ask Red to probe(n in 1..2) {{ {effects} }}"


KEPT = {
    "a table with every row": (
        AGENTS + WORTH.replace("ROWS", "; | Decoy | 1 |"),
        probe("for agent in Agent { set tally = worth(agent.kind) }"),
    ),
    "counters that are counted first": (AGENTS, probe("if supply(Spy) > 0 { place Spy at B1 }")),
    "a procedure that a secret runs on a fixed number": (
        CODE + "procedure share(n: number) { set tally = 6 / n }",
        probe("if code == n { run share(2) }"),
    ),
    "an otherwise": (HAND, NOD + '; ask Blue to show { require "No ace": hand[actor] == 2 } otherwise { }'),
    "sealed secret orders": (SHOW, NOD + "; allow [Blue, Green] to choose one of show in secret"),
    "a queued secret": (
        CODE + "event paid(x: number)\nwhen paid { add x to tally }\naction go { raise paid(code); " + NOD + " }",
        "make Red choose one of go",
    ),
    "stop repeating": (CODE, "let x = 0; for i in 1..2 { add 1 to x; if i == code { stop repeating } }; " + GUESS),
    "while": (CODE, "let x = 0; while x < code { add 1 to x }; " + GUESS),
    "while, on a roll": ("", "roll 1d2 as x seen by Blue; while x >= 0 { take 1 from x; " + NOD + " }"),
    "a count of rounds": ("", "roll 1d2 as x seen by Blue; repeat x + 1 times { " + NOD + " }"),
    "finish": (
        "procedure p(x: number) { " + NOD + "; if x == 1 { finish }; add 1 to tally }",
        "roll 1d2 as die seen by Blue; run p(die)",
    ),
    "an ending's arguments": (
        CODE + 'ending Won(n: number) "Won": Red wins scoring n',
        probe("if n == 1 { end Won(code) }"),
    ),
    "who else was shown": (
        "secret var code: number\naction pick(who in [Blue, Green]) { reveal code to who; reveal code to Red }",
        NOD,
    ),
    "an attribute of a piece that was turned over": (
        "secret piece Block { var steps: number; | kind |; | Earl | }\nplace Earl as Mar for Blue at A2\n"
        "setup { hide Mar }\naction pick(n in 1..2) { set Mar.steps = n }",
        probe("set tally = Mar.steps"),
    ),
    "whether a once trigger has fired": (
        "secret var code: number\nevent rang\nonce when rang { add 1 to code }\n"
        "action pick(n in 1..2) { if n == 1 { raise rang } }",
        probe("raise rang"),
    ),
    "a third player's question": (HAND, "ask Green to wave { let x = hand[Blue]; " + GUESS + " }"),
}
WARNED = {
    "a table that lacks a kind": (
        "secret-failure",
        AGENTS + WORTH.replace("ROWS", ""),
        probe("for agent in Agent { set tally = worth(agent.kind) }"),
    ),
    "the last counter": ("secret-failure", AGENTS, probe("place Spy at B1")),
    "no answer": ("secret-failure", HAND, 'ask Blue to show { require "No ace": hand[actor] == 2 }'),
    "a procedure that a secret runs": (
        "secret-failure",
        CODE + "procedure share(n: number) { set tally = 6 / (n - 1) }",
        probe("if code == 1 { run share(n) }"),
    ),
    "make": ("secret-skip", SHOW, "make Blue choose one of show"),
    "a holder in reserve": ("secret-count", CARTS, NOD),
    "a queued event": (
        "secret-branch",
        CODE + BOOM + "action go { if code == 1 { raise boom }; " + NOD + " }",
        "make Red choose one of go",
    ),
    "stop moving": (
        "secret-branch",
        CODE + "when a Pawn enters B1 { if code == 1 { stop moving }; " + NOD + " }",
        "move Runner along [B1, C1]",
    ),
    "who is asked in secret": (
        "secret-branch",
        "action pick(who in [Blue, Green]) { ask who to wave in secret { } }",
        NOD,
    ),
    "which secret question": (
        "secret-branch",
        CODE,
        "if code == 1 { ask Blue to wave in secret { } } else { ask Green to shake in secret { } }",
    ),
}


def secret_codes(text):
    return {problem.code for problem in build(None, text).diagnostics if problem.code.startswith("secret-")}


def started(declarations, statements, *actions, **settings):
    game = Game(build(None, game_with(declarations, statements), analyse=False, **settings).require_program(), seed=1)
    for action in actions:
        game.apply(game.to_act[0], action)
    return game


@pytest.mark.parametrize("dice", ["host", "seed"])
@pytest.mark.parametrize("name", KEPT)
def test_a_secret_is_kept_with_no_warning(name, dice):
    assert not check_secret_is_kept(game_with(*KEPT[name]), dice)


@pytest.mark.parametrize("name", WARNED)
def test_what_gets_through_is_warned_of(name):
    code, declarations, statements = WARNED[name]
    assert secret_codes(game_with(declarations, statements)) == {code}


def test_an_event_that_all_saw_raised_may_wait_through_a_question():
    action = 'action go { if code == 1 { say "Bang"; raise boom }; ' + NOD + " }"
    assert not secret_codes(game_with(CODE + BOOM + action, "make Red choose one of go"))


def test_a_failure_in_a_rule_set_is_reported_at_the_scenarios_secret(tmp_path):
    rules = 'scn 1\nrules "Hops"\npublic hop\naction hop(piece: Piece, space: Space) { move piece to space }\n'
    (tmp_path / "hops.scn").write_text(rules, "utf-8")
    mines = 'use hops\nsecret var mined[space: Space]: flag\nforbid may_stand "Mined" if mined[space]'
    problems = build(tmp_path / "mines.scn", game_with(mines, "allow Red to hop")).diagnostics
    assert [problem.span.text for problem in problems if problem.code == "secret-failure"] == ["mined"]


def assert_looks_the_same(sample, game, seat):
    assert sample.view(seat) == game.view(seat)
    assert sample.decision(seat) == game.decision(seat)
    assert legal_actions(sample, seat) == legal_actions(game, seat)


@pytest.mark.parametrize("asking", ["make Blue choose one of show", "allow [Blue, Green] to show in secret"])
def test_a_sample_gives_a_player_who_is_deciding_the_number_that_they_need(asking):
    game = started(SHOW, asking, "pick 2")
    assert_looks_the_same(game.sample("Red", 1), game, "Red")


def test_a_sample_puts_a_hiding_place_on_the_board():
    lair = "secret var lair[player: Player]: Space\naction pick(space in [B1, C1]) { set lair[actor] = space }"
    game = started(lair, probe("move Runner to lair[Blue]"), "pick B1")
    found = set()
    for seed in range(60):
        sample = game.sample("Red", seed)
        sample.apply("Red", "probe 1")
        found.add(sample.view("Red")["pieces"][0]["space"])
    assert len(found) == 8


def test_a_sample_keeps_in_play_the_held_pieces_that_are():
    shoot = 'action shoot { require "Not here": Boss.in_play }'
    game = started(CARTS + shoot, "allow Red to shoot, rest", "pick 1")
    for seed in range(8):
        assert_looks_the_same(game.sample("Red", seed), game, "Red")


def test_a_value_made_of_hundreds_of_secrets_compiles():
    names = [f"x{number}" for number in range(600)]
    lets = "".join(f"let {name} = die; " for name in names)
    statements = f"roll 1d1 as die seen by Blue; {lets}let all = sum([{', '.join(names)}]); {NOD}; set tally = all"
    game = started("", statements, "nod")
    assert Program.loads(game.program.dumps()) and game.view("Red")["variables"]["tally"] == 600


def test_to_find_who_knows_a_local_takes_none_of_the_rules_steps():
    statements = f"let x = 0; repeat 1000 times {{ set x = hand[Blue] }}; {NOD}; set tally = x"
    game = started(HAND, statements, "pick 2", "nod", limits=Limits(steps=20_000))
    assert game.view("Red")["variables"]["tally"] == 2


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_an_ordinary_game_has_no_warning_and_its_samples_can_be_played(path):
    compilation = build(path, path.read_text("utf-8"))
    assert not compilation.diagnostics
    game, chance, bot = Game(compilation.program, seed=2), random.Random(1), make_bot("greedy", 1)
    while not game.over:
        seat = chance.choice(game.players)
        sample = Game.restore(game.sample(seat, 1).save()).sample(seat, 2)
        assert_looks_the_same(sample, game, seat)
        while not sample.over:
            sample.apply(sample.to_act[0], random_action(sample, sample.to_act[0], chance))
        game.apply(game.to_act[0], bot.choose(game, game.to_act[0]))


def test_two_activations_of_face_down_pieces_are_not_warned_of():
    blocks = "secret piece Block { speed: number; | kind | speed |; | Earl | 1 |; | Levy | 2 | }\n"
    blocks += "setup { place hidden Earl, Levy for Blue at A2 }"
    activation = "activate block in Block sorted by block.speed { reveal block }"
    assert not secret_codes(game_with(blocks, f"{activation}; hide Block; {activation}"))


def test_a_rule_about_ones_own_sealed_orders_cannot_show_who_is_passed_over():
    hold = 'action hold(pawn in Pawn of actor) { require "One order": not actor ordered hold(pawn) }'
    assert not secret_codes(game_with(hold, "allow each player to hold"))
