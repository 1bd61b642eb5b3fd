"""The table of instructions, and what the runtime derives from it."""

import ast
import json
import runpy

import attrs
import pytest

from scnc.runtime import Game, IllegalAction, Program
from scnc.runtime.engine.codegen import bodies, expressions
from scnc.runtime.engine.codegen.templates import uses
from scnc.runtime.engine.evaluator import _helpers
from scnc.runtime.program import PROGRAM_FORMAT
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

# A format's list never changes once it has been released.
ADDED_BY_FORMAT = {
    1: """
    abs add all_spaces among and answer any ask at beyond call can cell change close_queue collect column conceal
    contents create direction directions distance distinct div easy_end elevation enqueue entry eq expose fail
    family field find finish first flatten for ge goto gt if in in_region item join journey kept kin larger last
    layer le leave len let line lines list local log lt marks max min mod mul named ne nearby neg neighbours not
    note numbers occupants occupants_of occupied open_queue or ordered otherwise position put quiet reach refuse
    region region_spaces region_terrain remembered remove return reveal reversed roll roster route route_cost row
    row_field run set set_entry set_field settle settled shuffle sides slice smaller some sorted_by steps sum supply
    terrain text turned variable volatile weighed when with within without witnesses
    """,
    2: "clear contested orders plays shortfall unaware",
}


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
        ("terrain", {"reveals": Secret.WHEREABOUTS, "traced": "_space"}, "operands .'piece'"),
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


def test_each_row_says_which_format_added_it():
    """A new row needs a new format: set its `since`, raise PROGRAM_FORMAT, and list it above."""
    listed = {name: number for number, names in ADDED_BY_FORMAT.items() for name in names.split()}
    assert {name: row.since for name, row in INSTRUCTIONS.items()} == listed
    assert max(ADDED_BY_FORMAT) <= PROGRAM_FORMAT


@pytest.mark.parametrize(("name", "number"), [("put", 3), ("return", 3), ("journey", 1)])
def test_a_program_has_the_format_of_its_newest_instruction(monkeypatch, name, number):
    monkeypatch.setitem(INSTRUCTIONS, name, attrs.evolve(INSTRUCTIONS[name], since=3))
    assert json.loads(program(SPIES).dumps())["format"] == number


def test_the_helpers_that_templates_call_exist():
    templates = [template for row in INSTRUCTIONS.values() for template in (row.python, row.traced) if template]
    calls = [node for template in templates for node in ast.walk(ast.parse(template)) if isinstance(node, ast.Call)]
    called = {call.func.id for call in calls if isinstance(call.func, ast.Name)}
    assert called - _helpers().keys() == {"TRACED"}  # That one is made for each Program.
