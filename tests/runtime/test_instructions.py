"""The table of instructions, and what the runtime derives from it."""

import json
import runpy

import attrs
import pytest

from scnc.runtime import Game, IllegalAction, Program
from scnc.runtime.engine.codegen import bodies, expressions
from scnc.runtime.engine.codegen.templates import uses
from scnc.runtime.stored.instructions import INSTRUCTIONS, Failure, Instruction, Part, Secret, Usage
from support import program

SPIES = """
players Red, Blue
board Strip hex flat { fill Open 5 by 1 }
ending Over "Over": draw
secret piece Spy {
  | kind |
  | Real |
}
value looks(spy: Spy): number = 1
action wait { }
setup { place hidden Real for Red at A1 }
play { allow Red to wait; end Over }
"""


@pytest.mark.parametrize("fact", ["usage", "operands", "result", "reads", "writes", "reveals", "fails"])
def test_a_row_with_a_missing_fact_does_not_load(fact):
    facts = attrs.asdict(INSTRUCTIONS["put"], recurse=False)
    del facts[fact]
    with pytest.raises(TypeError, match=fact):
        Instruction(**facts)


@pytest.mark.parametrize(
    ("name", "change", "words"),
    [
        ("terrain", {"writes": Part.MAP}, "write nothing"),
        ("terrain", {"result": None}, "have a result"),
        ("put", {"result": "number"}, "have a result"),
        ("supply", {"traced": None}, "say how it is traced"),
        ("supply", {"reveals": Secret.NEWS}, "be a statement"),
        ("div", {"fails_on": ()}, "which operands make it fail"),
        ("div", {"fails": Failure.NEVER}, "which operands make it fail"),
        ("call", {"calls": "callee"}, "only its own operands"),
        ("sum", {"repeats": ("body",)}, "only its own operands"),
    ],
)
def test_a_row_that_contradicts_itself_does_not_load(name, change, words):
    with pytest.raises(TypeError, match=words):
        attrs.evolve(INSTRUCTIONS[name], **change)


@pytest.mark.parametrize(("like", "module"), [("terrain", expressions), ("put", bodies)])
def test_a_row_that_nothing_can_build_stops_the_import(monkeypatch, like, module):
    monkeypatch.setitem(INSTRUCTIONS, "novel", attrs.evolve(INSTRUCTIONS[like], name="novel", python=None))
    with pytest.raises(ValueError, match="novel"):
        runpy.run_path(module.__file__)


def test_templates_use_all_their_operands_and_no_others():
    for row in INSTRUCTIONS.values():
        for template in filter(None, (row.python, row.traced)):
            holes = set(uses(template))
            if row.usage is Usage.JUMP and "frame" in holes:
                holes = holes - {"frame"} | {next(iter(row.operands))}
            assert holes == set(row.operands), row.name


@pytest.mark.parametrize(("reveals", "can_undo"), [(Secret.NOTHING, True), (Secret.NEWS, False)])
def test_the_table_decides_what_ends_undo(monkeypatch, reveals, can_undo):
    monkeypatch.setitem(INSTRUCTIONS, "log", attrs.evolve(INSTRUCTIONS["log"], reveals=reveals))
    game = Game(program(SPIES.replace("action wait { }", 'action wait { say "Waiting" }')), seed=1)
    game.apply("Red", "wait")
    assert game.can_undo("Red") is can_undo


def test_a_whole_row_is_explained_only_to_who_knows_all_of_it():
    data = json.loads(program(SPIES).dumps())
    function = data["functions"][next(value["function"] for value in data["values"] if value["name"] == "looks")]
    function["code"] = [["return", ["len", ["row", ["local", function["parameters"][0]]]]]]
    game = Game(Program.loads(json.dumps(data)), seed=1)
    assert game.explain("Red", "looks(Hidden1)").value == 9
    with pytest.raises(IllegalAction, match="cannot see"):
        game.explain("Blue", "looks(Hidden1)")
