"""Why a rule failed, and whose fault that is."""

import json
import pickle
import random

import pytest

from scnc.runtime import FaultCode, FormatError, Game, IllegalAction, InternalError, Limits, Program, RuleError
from scnc.runtime.engine import evaluator, saves
from scnc.runtime.engine.codegen.emitter import Emitter
from scnc.runtime.engine.machine import Machine
from scnc.runtime.engine.state import State
from scnc.runtime.seats import views
from scnc.runtime.stored.instructions import INSTRUCTIONS, Operand
from support import ROOT, program

SCENARIO = """
players Red, Blue
board Strip hex flat { fill Open 5 by 1 }
ending Over "Over": draw
var zero: number
piece Unit {
  | kind | counters |
  | Foot | 2        |
}
action go { EFFECT }
setup { place Foot for Red at A1 }
play { allow Red to go; end Over }
"""
PLACE = "place Foot for Red at C1"
BUGS = [NameError, AttributeError, TypeError, KeyError, IndexError, ValueError, ZeroDivisionError, AssertionError]


def compiled(effect):
    return program(SCENARIO.replace("EFFECT", effect), limits=Limits(steps=100_000))


def failure(rules):
    with pytest.raises(RuleError) as raised:
        Game(rules, seed=1).apply("Red", "go")
    return raised.value


def hand_made(*statements):
    data = json.loads(compiled(PLACE).dumps())
    data["procedures"][data["actions"][0]["effect"]]["blocks"][0] = [*statements, ["leave"]]
    return Program.loads(json.dumps(data))


@pytest.mark.parametrize(
    ("effect", "code", "details"),
    [
        ("set zero = 1 mod zero", FaultCode.ZERO_DIVISION, {}),
        (f"{PLACE}; place Foot for Red at D1", FaultCode.NO_COUNTER_LEFT, {"kind": "Foot"}),
        ("while zero == 0 { set zero = 0 }", FaultCode.OUT_OF_STEPS, {}),
    ],
)
def test_a_fault_has_its_code(effect, code, details):
    error = failure(compiled(effect))
    assert (error.code, error.details, error.message_number) == (code, details, None)


@pytest.mark.parametrize("kind", ["fault", "no-room"])
def test_a_failed_check_carries_its_message(kind):
    data = json.loads(hand_made().dumps())
    number = len(data["messages"])
    data["messages"].append({"kind": kind, "text": [0, " is stuck"], "fields": [["piece", "piece"]]})
    data["procedures"][data["actions"][0]["effect"]]["blocks"][0] = [["fail", number, ["list", 0]]]
    error = failure(Program.loads(json.dumps(data)))
    for copy in (error, pickle.loads(pickle.dumps(error))):
        assert copy.message == "Foot1 is stuck"
        assert (copy.code, copy.details, copy.message_number) == (kind, {"piece": "Foot1"}, number)


@pytest.mark.parametrize(
    "statement",
    [
        ["put", None, 1, None],
        ["put", 10**6, 1, None],
        ["remove", ["text", "x"], False],
        ["set", 0, ["neighbours", 10**6]],
        ["set", 0, ["position", 1, 2]],
        ["set", 0, ["min", ["list"]]],
        ["set", 0, ["sorted_by", ["list", 1]]],
        ["log", 0, None, ["list", 10**6, 1]],
        ["log", 0, 5, ["list", 0, ["text", "x"]]],
    ],
)
def test_a_hand_made_misuse_is_the_scenarios(statement):
    assert failure(hand_made(statement)).code == FaultCode.WRONG_TYPE


def test_a_wrong_value_that_was_stored_is_the_scenarios_when_it_is_shown():
    game = Game(hand_made(["set_field", 0, 0, 10**6]), seed=1)
    game.apply("Red", "go")
    with pytest.raises(RuleError, match="wrong type"):
        game.view("Red")


def operand_places(node):
    for place, (_, kind) in enumerate(INSTRUCTIONS[node[0]].places(len(node) - 1), 1):
        if kind is Operand.VALUE:
            yield node, place
            if isinstance(node[place], list):
                yield from operand_places(node[place])
        elif kind is Operand.CODE:
            for statement in node[place]:
                yield from operand_places(statement)


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_no_misuse_is_taken_for_a_bug():
    text, chance, codes = (ROOT / "tests/released/ambush.program.json").read_text("utf-8"), random.Random(1), set()
    misfits = [None, -1, 10**6, True, ["text", "x"], ["list"], ["list", None, ["list", 1]]]
    for _ in range(20):
        data = json.loads(text)
        bodies = [function["fast"] or function["code"] for function in data["functions"]]
        bodies += [block for procedure in data["procedures"] for block in procedure["blocks"]]
        for node, place in chance.sample([at for body in bodies for line in body for at in operand_places(line)], 3):
            node[place] = chance.choice(misfits)
        try:
            game = Game(Program.loads(json.dumps(data), limits=Limits(steps=50_000)), seed=1)
            while not game.over and len(game.history) < 8:
                seat = game.to_act[0]
                game.view(seat)
                game.apply(seat, next(game.legal_actions(seat), "nothing"))
        except RuleError as error:
            codes.add(error.code)
        except (FormatError, IllegalAction):
            continue
    assert FaultCode.WRONG_TYPE in codes


def plant(monkeypatch, owner, name, bug):
    def broken(*arguments, **named):
        raise bug("planted")

    monkeypatch.setattr(owner, name, broken)


@pytest.mark.parametrize("bug", BUGS)
@pytest.mark.parametrize(("owner", "name"), [(State, "put"), (State, "index"), (Machine, "resolve"), (Emitter, "fill")])
def test_a_bug_in_play_is_ours(monkeypatch, owner, name, bug):
    game = Game(compiled(PLACE), seed=1)
    before = game.save()
    with monkeypatch.context() as patch:
        plant(patch, owner, name, bug)
        with pytest.raises(InternalError, match="bug in scnc") as raised:
            game.apply("Red", "go")
    assert isinstance(raised.value.__cause__, bug)
    assert game.save() == before
    game.apply("Red", "go")
    assert len(game.view("Red")["pieces"]) == 2


@pytest.mark.parametrize("bug", BUGS)
def test_a_bug_in_a_view_or_in_restoring_is_ours(monkeypatch, bug):
    game = Game(compiled(PLACE), seed=1)
    plant(monkeypatch, views, "points", bug)
    plant(monkeypatch, saves, "chained", bug)
    for work in (lambda: game.view("Red"), lambda: Game.restore(game.save())):
        with pytest.raises(InternalError) as raised:
            work()
        assert isinstance(raised.value.__cause__, bug)


def test_a_name_that_generated_code_cannot_find_is_our_bug(monkeypatch):
    monkeypatch.setattr(evaluator, "_HELPERS", ())
    with pytest.raises(InternalError, match="NameError"):
        Game(compiled(PLACE), seed=1)


def test_an_attribute_that_generated_code_cannot_find_is_our_bug(monkeypatch):
    monkeypatch.delattr(State, "create")
    with pytest.raises(InternalError, match="AttributeError"):
        Game(compiled(PLACE), seed=1)
