"""What the editor, the gallery and the shelf are told."""

import re

import pytest

from scnc.compiler.tools.building import build
from scnc.frontends.studio import gallery, manual
from scnc.frontends.studio.calls import Refusal
from support.studio import FORD, Caller, edited

SHELVED = """scn 1
scenario "Farms"
credit "Ours"

use hex_movement  # On foot.
use stacking with limit = 1, by_points

players West, East
board Map hex flat { fill Clear 4 by 4 }
"""


@pytest.fixture
def call(tmp_path):
    return Caller(tmp_path)


def at(text, words, name="a.scn"):
    """The fields of a call with the cursor just inside some words."""
    before = text[: text.index(words) + 1].split("\n")
    position = {"line": len(before) - 1, "character": len(before[-1].encode("utf-16-le")) // 2}
    return {"file": name, "texts": {name: text}} | position


def test_a_mistake_comes_with_its_place_and_its_fix(call):
    text = FORD.replace("has Wood", "has Wod")
    answer = call("language.check", file="a.scn", texts={"a.scn": text})
    [problem] = answer["problems"]
    assert (answer["sound"], answer["scenario"], problem["message"]) == (False, "a.scn", "Nothing is called Wod")
    assert edited(text, problem["fixes"][0]["edits"]) == FORD
    assert answer["colours"][:2] == [[0, 0, 0, 3, "keyword"], [0, 4, 0, 5, "number"]]
    assert "Valley" in [entry["name"] for entry in answer["outline"]]
    assert call("language.explain", code=problem["code"])["text"]


def test_places_are_counted_as_the_editor_counts(call):
    text = FORD.replace('"Entering a wood" if to has Wood', '"🌲 fore\u0302t" if to has Wod')
    [problem] = call("language.check", file="a.scn", texts={"a.scn": text})["problems"]
    assert problem["start"]["character"] + 1 == at(text, "Wod")["character"]


def test_the_slower_analyses_come_later(call):
    fields = {"file": "a.scn", "texts": {"a.scn": FORD + 'ending Rout "Nothing leads to this": draw\n'}}
    assert call("language.check", **fields)["problems"] == []
    assert [problem["severity"] for problem in call("language.examine", **fields)["problems"]] == ["warning"]


def test_a_mistake_in_the_tests_is_not_out_of_sight(call):
    texts = {"a.scn": FORD, "a.test.scn": 'scn 1\ntest "Gone" { expect Z9 has Wood }\n'}
    [problem] = call("language.check", file="a.scn", texts=texts)["problems"]
    assert problem["message"].startswith("In a.test.scn, line 2: ") and problem["related"][0]["file"] == "a.test.scn"


def test_help_at_the_cursor(call):
    assert "A step costs 1" in call("language.hover", **at(FORD, "cost(to)\n"))["markdown"]
    assert call("language.hover", **at(FORD, "\n\nplayers")) == {}
    assert "Wood" in [offer["word"] for offer in call("language.complete", **at(FORD, "Wood\n\nmov"))["offers"]]
    assert len(call("language.references", **at(FORD, "cost by"))["places"]) == 3
    assert call("language.format", **at(FORD.replace("scn 1", "scn   1"), "scn"))["text"].startswith("scn 1\n")
    with pytest.raises(Refusal, match="cannot be tidied"):
        call("language.format", **at(FORD + "}", "scn"))


def test_a_name_leads_into_a_shipped_file_which_can_be_read_but_not_renamed(call):
    place = call("language.definition", **at(SHELVED, "Clear"))
    lines = call("files.read", name=place["file"])["text"].split("\n")
    assert place["file"] == "shelf:rules/terrain.scn" and "Clear" in lines[place["start"]["line"]]
    assert call("language.check", file=place["file"])["scenario"] is None
    with pytest.raises(Refusal, match="shipped with scnc"):
        call("language.rename", **at(SHELVED, "Clear"))


def test_a_rename_reaches_files_that_are_not_open(call, tmp_path):
    tests = 'scn 1\ntest "A step" { expect cost(A2) == 1 }\n'
    (tmp_path / "a.scn").write_text(FORD)
    (tmp_path / "a.test.scn").write_text(tests)
    edits = call("language.rename", **at(FORD, "cost by"), to="toll")["edits"]
    assert edited(tests, [edit for edit in edits if edit["file"] == "a.test.scn"]) == tests.replace("cost", "toll")
    assert call("language.check", file="a.test.scn")["scenario"] == "a.scn"


@pytest.mark.parametrize(
    ("verb", "fields", "old", "new"),
    [
        ("add", {"name": "supply"}, "by_points\n", "by_points\nuse supply\n"),
        ("add", {"name": "stacking"}, "", ""),
        ("drop", {"name": "stacking"}, "use stacking with limit = 1, by_points\n", ""),
        ("set", {"name": "stacking", "setting": "limit", "value": "3"}, "limit = 1", "limit = 3"),
        ("set", {"name": "stacking", "setting": "limit", "value": "2"}, "limit = 1, ", ""),
        ("set", {"name": "stacking", "setting": "by_points", "value": "no"}, ", by_points", ""),
        (
            "set",
            {"name": "hex_movement", "setting": "minimum_move", "value": "yes"},
            "nt  #",
            "nt with minimum_move  #",
        ),
        ("set", {"name": "supply", "setting": "range", "value": "6"}, "ints\n", "ints\nuse supply with range = 6\n"),
    ],
)
def test_a_choice_from_the_shelf_is_a_small_edit(call, verb, fields, old, new):
    edits = call(f"shelf.{verb}", scenario="a.scn", texts={"a.scn": SHELVED}, **fields)["edits"]
    assert edited(SHELVED, edits) == SHELVED.replace(old, new)


def test_settings_keep_their_comments_and_the_width_of_the_page(call):
    def set_in(text, name, setting, value):
        fields = {"name": name, "setting": setting, "value": value}
        return edited(text, call("shelf.set", scenario="a.scn", texts={"a.scn": text}, **fields)["edits"])

    remarked = SHELVED.replace("limit = 1, by_points", "limit = 1,  # Narrow lanes.\n  by_points")
    for setting in ("limit", "by_points"):
        text = set_in(remarked, "stacking", setting, "")
        assert "# Narrow lanes." in text and setting not in text and build(None, text, runnable=False).diagnostics == ()
    text = 'scn 1\nscenario "Long"\n\nplayers West, East\n'
    flags = ["differential", "capped_first", "compulsory", "all_must_attack", "declared_first", "even_exchange"]
    for setting, value in [*((flag, "yes") for flag in flags), ("lowest_column", "-3"), ("highest_column", "9")]:
        text = set_in(text, "odds_combat", setting, value)
    assert '"Long"\n\nuse odds_combat with differential' in text and ",\n  lowest_column = -3" in text
    assert max(map(len, text.split("\n"))) <= 120
    for value in ("1, 2", "1 # two", "1\nuse supply", "["):
        with pytest.raises(Refusal, match="one value"):
            set_in(text, "exits", "exit_area", value)


@pytest.mark.slow
def test_the_shelf_shows_what_the_scenario_has(call):
    text = SHELVED.replace("use stacking with limit = 1, by_points", "use classic with stacking_limit = 3")
    fields = {"scenario": "a.scn", "texts": {"a.scn": text}}
    answer = call("shelf.used", **fields)
    stacking = answer["used"]["stacking"]
    assert (stacking["named"], stacking["broughtBy"], stacking["values"]["limit"]) == (False, ["classic"], "3")
    assert answer["players"] == ["West", "East"]
    # The default must now be written out, to overrule what classic says.
    edits = call("shelf.set", **fields, name="stacking", setting="limit", value="2")["edits"]
    assert "use stacking with limit = 2\n" in edited(text, edits)


@pytest.mark.parametrize(
    ("hook", "condition", "rule"),
    [
        ("may_step", "if to has Woods", 'forbid may_step "No \\"way\\""\n  if to has Woods'),
        ("march", "space == A1", 'forbid march "No \\"way\\""\n  if space == A1'),
        ("must_halt", " ", 'modify must_halt to yes "No \\"way\\""'),
        ("step_surcharge", "to == A1", 'modify step_surcharge by +2 "No \\"way\\""\n  if to == A1'),
    ],
)
def test_a_special_rule_is_written_in_its_section_or_before_the_tests(call, hook, condition, rule):
    fields = {"name": "hex_movement", "hook": hook, "words": 'No "way"', "condition": condition, "amount": "2"}
    for before, after in [
        (SHELVED + 'section "Special rules"  # Ours.\n', 'section "Notes"\nnote "Fog."\n'),
        (SHELVED, '# A test.\ntest "It begins" { expect yes }\n'),
    ]:
        edits = call("shelf.amend", scenario="a.scn", texts={"a.scn": before + after}, **fields)["edits"]
        assert edited(before + after, edits) == f"{before}\n{rule}\n{after}"


@pytest.mark.parametrize(("condition", "words"), [("to has Dark woods", "one word"), ("to has Wods", "Wods")])
def test_a_special_rule_is_refused_for_its_own_mistake_and_for_no_other(call, condition, words):
    fields = {"scenario": "a.scn", "name": "hex_movement", "hook": "may_step", "words": "No", "amount": "0"}
    for text in (SHELVED, SHELVED + "value ours: number = missing\n"):
        with pytest.raises(Refusal, match=words):
            call("shelf.amend", texts={"a.scn": text}, condition=condition, **fields)
        assert call("shelf.amend", texts={"a.scn": text}, condition="to has Woods", **fields)["edits"]


@pytest.mark.slow
def test_every_special_rule_on_offer_compiles(tmp_path, call):
    offered = {one["name"]: one["hooks"] for one in call("shelf.list")["ruleSets"]}
    assert "pull" not in [hook["name"] for hook in offered["hex_movement"]]  # It is advice for bots.
    text = SHELVED.replace("use hex_movement", "use odds_combat\nuse hex_movement")
    for name in call("shelf.used", scenario="a.scn", texts={"a.scn": text})["used"]:
        for hook in offered[name]:
            condition = " and ".join(f"{one} == {one}" for one in hook["names"])
            fields = {"name": name, "hook": hook["name"], "words": "Ours", "condition": condition, "amount": "-1"}
            text = edited(text, call("shelf.amend", scenario="a.scn", texts={"a.scn": text}, **fields)["edits"])
    found = build(tmp_path / "a.scn", text, analyse=False).diagnostics
    assert text.count('"Ours"') > 20 and [str(one) for one in found if one.severity == "error"] == []


def test_the_picker_offers_the_manuals_shelf(call):
    offered = call("shelf.list")["ruleSets"]
    assert [one["name"] for one in offered] == re.findall(r"^## (\w+)$", manual.pages()["shelf.md"], re.M)
    assert all(one["title"] and one["note"] and "{" not in one["note"] for one in offered)


def test_every_card_of_the_gallery_has_words_and_a_picture(call):
    listed = call("gallery.list")
    cards = [listed["tutorial"], *listed["starters"], *listed["games"]]
    assert [card["name"] for card in cards if not (card["title"] and card["summary"] and card["preview"])] == ["empty"]
    assert [card["name"] for card in cards if "[" in card["summary"] or " is by " in card["summary"]] == []


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=() if name in ("own", "empty") else pytest.mark.slow) for name in gallery.STARTERS],
)
def test_a_starter_checks_and_asks_for_no_terminal(call, tmp_path, name):
    made = call("gallery.start", name=name, title='L\'Été "1914"', columns=5, rows=4)["name"]
    assert made == "lété_1914.scn" and "scnc " not in (tmp_path / made).read_text("utf-8")
    assert call("language.check", file=made)["problems"] == []


def test_a_new_game_takes_no_other_files_name(call, tmp_path):
    assert call("gallery.start", name="empty", title="Victory")["name"] == "victory_game.scn"
    assert call("gallery.start", name="empty", title="../..")["name"] == "untitled.scn"
    (tmp_path / "two_towers.test.scn").write_text("mine")
    assert call("gallery.copy", name="two_towers")["name"] == "two_towers_2.scn"
    assert (tmp_path / "two_towers_2.test.scn").exists() and (tmp_path / "two_towers.test.scn").read_text() == "mine"
    with pytest.raises(Refusal, match="from 3 to 250"):
        call("gallery.start", name="own", title="Vast", columns=251, rows=3)
