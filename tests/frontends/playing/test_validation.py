import pytest

from scnc.frontends.playing.campaigns.stored_form import RECORD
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


def test_a_value_too_deep_to_quote_is_refused():
    deep = []
    for _ in range(100_000):
        deep = [deep]
    text = Shape({"description": "text", "type": "string"})
    assert not text.fits(deep)
    assert text.problem(deep) == "it is nested too deeply"
