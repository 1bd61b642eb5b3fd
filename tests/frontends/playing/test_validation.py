import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from scnc.frontends.playing.campaigns.stored_form import RECORD
from scnc.frontends.playing.rpc.methods import METHODS
from scnc.frontends.playing.validation import Shape

RESULT = {"chapter": "One", "ending": "Won", "winners": ["Red"], "points": {"Red": 3}, "carried": {"gate": True}}
PURCHASE = {"player": "Red", "advantage": "Scouts", "cost": 2}
NUMBER = "a whole number of at most"


def record(*entries, **fields):
    return {"source": "war.scn", "shipped": False, "entries": list(entries)} | fields


def test_a_whole_record_has_no_problem():
    assert RECORD.problem(record(RESULT, PURCHASE)) is None


@pytest.mark.parametrize(
    ("stored", "problem"),
    [
        ([], "it should be an object"),
        ({"source": "war.scn"}, "shipped is missing"),
        (record(source="war.scn\n"), "source should be the name of a .scn file"),
        (record(shipped=1), "shipped should be true or false"),
        (record(entries={}), "entries should be a list"),
        (record(7), "entries[0] should be an object"),
        (record(RESULT, {"advantage": "Scouts"}), "entries[1].player is missing"),
        (record(PURCHASE | {"cost": 2.0}), f"entries[0].cost should be {NUMBER}"),
        (record(PURCHASE | {"cost": True}), f"entries[0].cost should be {NUMBER}"),
        (record(RESULT | {"points": {"Red": 10**30}}), f"entries[0].points.Red should be {NUMBER}"),
        (record(RESULT | {"points": {"\ud800": 1}}), "entries[0].points should be valid text"),
        (record(RESULT | {"winners": ["Red", None]}), "entries[0].winners[1] should be valid text"),
        (record(RESULT | {"carried": {"gate": []}}), "entries[0].carried.gate should be text, a whole number"),
    ],
)
def test_damage_to_a_record_is_named_with_its_place(stored, problem):
    assert RECORD.problem(stored).startswith(problem)


def test_a_deeply_nested_value_is_refused():
    deep = []
    for _ in range(100_000):
        deep = [deep]
    text = Shape({"description": "text", "type": "string"})
    assert not text.fits(deep)
    assert text.problem(deep) == "it should be text"


def test_a_keyword_that_would_be_passed_over_is_refused():
    with pytest.raises(NotImplementedError, match="uniqueItems"):
        Shape({"properties": {"names": {"anyOf": [{"uniqueItems": True}]}}})


TEXTS = st.sampled_from(["", "seed", "war.scn", "\ud800", "advantage", *RESULT, *PURCHASE])
VALUES = st.recursive(
    st.sampled_from([None, True, False, 0, 1, -1, 2.5, 100_001, 2**53]) | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=2),
    max_leaves=3,
)
SHAPES = {repr(shape.schema): shape for method in METHODS.values() for shape in method.parameters.values()}
PAIR = Shape({"type": ["array", "null"], "minItems": 2, "maxItems": 2, "items": {"type": "number"}})


@settings(max_examples=150)
@given(VALUES, TEXTS)
def test_the_answers_are_those_of_jsonschema(value, field):
    records = [record(RESULT | {field: value}), record(PURCHASE | {field: value}), record(value), record(source=value)]
    cases = [(shape, value) for shape in (*SHAPES.values(), PAIR)] + [(RECORD, stored) for stored in records]
    for shape, case in cases:
        assert shape.fits(case) == Draft202012Validator(shape.schema).is_valid(case), shape.schema
