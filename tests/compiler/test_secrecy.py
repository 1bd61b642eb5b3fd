"""What the checker says of secrets that play cannot keep, and where it stays silent."""

import pytest

from scnc.compiler.pipeline import build
from support import source

TABLE = """
players Red, Blue
board Field hex flat { fill Open 4 by 1 }
secret piece Block {
  homes: list of Space
  | kind  | homes |
  | Earl  | A1    |
  | Bruce | B1    |
}
piece Wagon { | kind |; | Cart | }
piece Rider { secret when held; | kind |; | Guard |; | Thief | }
place Cart as Front for Red at C1
secret var mine: number
secret var mined[space: Space]: flag
"""
GO_HOME = "to go_home(area in block.homes) { move block to area }"
IN_SECRET = "\nphase P { make Red choose one of a in secret }"
MINES = 'forbid may_stand "Mined" if mined[space]\n'


def codes(rules):
    return [problem.code for problem in build(None, source(TABLE + rules)).diagnostics]


@pytest.mark.parametrize(
    "rules",
    [
        f"procedure p {{ for player in players {{ for block in Block of player {{ ask player {GO_HOME} }} }} }}",
        f"procedure p {{ for block in Block {{ ask block.controller {GO_HOME} }} }}",
        f"procedure p {{ for block in Block {{ let lord = block.controller; ask lord {GO_HOME} }} }}",
        f"procedure p {{ for block in Block {{ if block.controller == Red {{ ask Red {GO_HOME} }} }} }}",
        f"procedure p {{ for block in Block {{ if block is not hidden {{ ask Red {GO_HOME} }} }} }}",
        f"phase P {{ let blocks = Block of active; for block in blocks {{ ask active {GO_HOME} }} }}",
        f"procedure q(lord: Player, block: Block) {{ ask lord {GO_HOME} }}\n"
        "procedure p { for player in players { for block in Block of player { run q(player, block) } } }",
        'action a { require "x": Front.kind == Front.kind }',
        'action a(cart: Wagon) { require "x": count(Rider of cart) > 1; say "Ho" }',
    ],
)
def test_a_question_may_read_what_its_player_knows(rules):
    assert codes(rules) == []


@pytest.mark.parametrize(
    "rules",
    [
        f"procedure p {{ for block in Block of Blue {{ ask Red {GO_HOME} }} }}",
        f"procedure p {{ let lord = Red; for block in Block of lord {{ set lord = Blue; ask lord {GO_HOME} }} }}",
        f"procedure p {{ for block in Block {{ if block.controller == Red {{ }} else {{ ask Red {GO_HOME} }} }} }}",
        f"procedure q(lord: Player, block: Block) {{ ask lord {GO_HOME} }}\n"
        "procedure p { for block in Block of Red { run q(Red, block); run q(Blue, block) } }",
        'action a(cart: Wagon) { require "x": count(Thief of cart) > 1 }',
    ],
)
def test_a_question_may_not_read_another_players_block(rules):
    assert codes(rules) == ["secret-leak"]


@pytest.mark.parametrize(
    ("rules", "code"),
    [
        (MINES + "action a(to: Space) { move Front to to }", "secret-failure"),
        (MINES + "action a(to: Space) { place Cart at to }", "secret-failure"),
        (MINES + "action a { place Cart at Field }", "secret-failure"),
        ("action a(n in 1..3) { award 6 / (mine - n) to actor }", "secret-failure"),
        ("value share: number = 6 / mine\naction a { award share to actor }", "secret-failure"),
        ("action a { award [1, 2][mine] to actor }", "secret-failure"),
        ("action a(n in 0..1) { if mine > 2 { award 6 / n to actor } }", "secret-failure"),
        ("action a { draw block from Bruce of Blue }", "secret-failure"),
        (
            "procedure p { roll 1d6 as die seen by Blue; ask Red to g(n in 1..6) { award 1 / (n - die) to Red } }",
            "secret-failure",
        ),
        ("action a(n in 1..3) { repeat n times { place hidden Earl } }" + IN_SECRET, "secret-count"),
        ("procedure p { if mine > 0 { place hidden Earl } }", "secret-count"),
        ("action a(kind: Rider kind) { place kind inside Front }" + IN_SECRET, "secret-count"),
        ("action a(rider: Rider in Rider of actor) { remove rider }" + IN_SECRET, "secret-count"),
        (
            'action a(block: Block in Block of actor) { require "x": block is a Bruce; say "Ho" }\n'
            "phase P { allow Red to a }",
            "secret-skip",
        ),
        ("procedure q { ask Red to nod { } }\nprocedure p { if mine > 0 { run q }; run q }", "secret-branch"),
    ],
)
def test_what_play_cannot_keep_secret_gets_a_warning_and_still_compiles(rules, code):
    compilation = build(None, source(TABLE + rules))
    assert [(problem.severity, problem.code) for problem in compilation.diagnostics] == [("warning", code)]
    assert compilation.program is not None


@pytest.mark.parametrize(
    "rules",
    [
        MINES + "action a(to: Space) { if may_stand(Front, to) { move Front to to } }",
        MINES + "setup { place Cart at A1 }",
        'forbid may_stand "Not there" if unit is a Bruce and space == A1\n'
        "action a(block: Block in Block of actor) { move block to B1 }",
        "action a { award mine / 2 to actor }",
        "action a { award (if mine > 0 then 6 / mine else 0) to actor }",
        "action a { if any(Bruce of Blue) { draw block from Bruce of Blue } }",
        "action a(n in 1..2) { award [3, 4][n] to actor }" + IN_SECRET,
        "procedure p { shuffle [1, 2] + [3] as deck; for n in 1..count(deck) { award deck[n] to Red } }",
        "action a(n in 1..3) { repeat n times { place hidden Earl at A1 } }" + IN_SECRET,
        'action a(block: Block in Block of actor) { say "Ho" }\nphase P { allow Red to a }',
        "procedure p { if mine > 0 { ask Red to nod { } } else { ask Red to shake { } } }",
    ],
)
def test_what_is_safe_gets_no_warning(rules):
    assert codes(rules) == []


def test_a_warning_can_be_silenced():
    assert codes("action a { award 6 / mine to actor }  # scnc: ignore secret-failure") == []
