import re

import pytest

from scnc.dsl import syntax
from scnc.dsl.parser import parse
from scnc.dsl.source import Source
from scnc.dsl.tables import parser


def parsed(text):
    return parse(Source("test.scn", text))


def test_every_rule_that_builds_a_node_has_its_class():
    built = {rule.alias or rule.origin.name for rule in parser().rules if rule.alias or not rule.options.expand1}
    classes = {name.title().replace("_", "") for name in built if not re.match("_|kw_|name_|seq_", name)}
    assert len(classes) > 100
    assert classes - vars(syntax).keys() == set()


def test_a_keyword_is_a_name_wherever_it_cannot_be_the_keyword():
    (main,) = parsed("play { move move to to }").declarations
    (move,) = main.body
    assert (type(move), move.piece.text, move.where.text) == (syntax.Move, "move", "to")


def test_a_span_takes_in_the_brackets_of_its_parts_but_not_its_own():
    (value,) = parsed("value a: number = ((1 + 2) * (3))").declarations
    assert (value.base.span.text, value.base.first.span.text) == ("(1 + 2) * (3)", "1 + 2")


def test_brackets_alone_may_nest_deeper_than_the_tree_may():
    (value,) = parsed("value a: number = " + "(" * 590 + "1" + ")" * 590).declarations
    assert value.base.text == "1"


@pytest.mark.parametrize(
    "deep",
    ["(" * 5000, "[" * 5000, "not " * 5000 + "a", "- " * 5000 + "a", "a" + ".b" * 5000],
    ids=lambda deep: deep[:3],
)
def test_what_nests_too_deep_gets_one_report_and_the_next_declaration_is_read(deep):
    result = parsed(f"value a: flag = {deep}\nvar b: flag")
    assert [problem.code for problem in result.diagnostics] == ["too-deep"]
    assert [node.name.text for node in result.declarations] == ["b"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("play { move u in Unit where u.fast to A1 }", "needs round brackets"),
        ("play { give u in Unit where u.fast to Red }", "needs round brackets"),
        ("play { reduce u in Unit where u.fast }", "needs round brackets"),
        ("play { place u in Unit where u.fast at A1 }", "needs round brackets"),
        ("play { reveal Unit where fast }", "needs round brackets"),
        ("play { move unit 0304 }", "Expected 'along', 'off' or 'to' here, but found '0304'"),
        ("play { move unit off map }", "move unit off the map"),
        ("play { reveal top 3 Command }", "Expected 'of' here"),
        ("play { deal 5 to each player }", "deal 5 from Command to each player"),
        ("play { spend 3 gold }", "Expected 'from' here"),
        ("play { pay 3 from gold }", "The word for that is `spend`"),
        ("play { deck Command { } }", "Move it out of the block"),
        ("action go { only once a phase }", "only once per phase for each unit"),
        ("only once per phase", "Put it at the top of an action"),
        ("limit march to once a phase", "limit march to once per phase"),
        ('card Probe "Order two units"', "Put it inside a `deck`"),
        ("shuffle Command", "Put it inside a block"),
        ("use stacking with limit 1", "use stacking with limit = 1"),
        ("die Battle Soldier, Tank", "die Battle: Soldier"),
        ('waive "A rule" since "Why"', 'because "Guards may be forced on"'),
        ("bag Pool", "bag Pool of Block"),
    ],
)
def test_a_slip_is_told_how_to_mend_it(text, said):
    (problem,) = parsed(text).diagnostics
    assert said in f"{problem.message} {problem.help}"
