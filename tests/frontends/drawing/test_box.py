"""Steps, cards, bags, places and tracks, as they are drawn."""

from xml.etree import ElementTree

import pytest

from scnc.frontends.drawing.sheet import Drawing
from scnc.runtime import Game
from support import program, scnc
from support.demos import FOLDER, demo


def parts(root, name):
    return [element for element in root.iter() if element.get("class") == name]


def texts(root, tag="text"):
    return [element.text for element in root.iter() if element.tag.rpartition("}")[2] == tag]


def sheet(game, seat=None):
    return ElementTree.fromstring(Drawing(game.program.describe()).map(view=game.view(seat)))


def counter(game, name):
    piece = next(piece for piece in game.view(None)["pieces"] if piece["name"] == name)
    return ElementTree.fromstring(Drawing(game.program.describe()).counters.face(piece))


def pips(face):
    return "".join("○" if dot.get("fill") == "none" else "●" for dot in parts(face, "pips")[0])


def test_a_counter_shows_the_side_that_is_up():
    game = demo("salient")
    full, reduced = counter(game, "20thArmy"), counter(game, "16thArmy")
    assert (texts(full), pips(full), parts(full, "reduced")) == (["20th Army", "8", "4"], "●●", [])
    assert (texts(reduced), pips(reduced), len(parts(reduced, "reduced"))) == (["16th Army", "4", "4"], "●○", 1)


def test_a_counter_shows_its_title_its_figures_and_a_value():
    game = demo("hedgerows", "command GeneralAdvance", "fire Rifles1 Panzer12_1", "roll Soldier Star Star", dice="host")
    tanks = counter(game, "Panzer12_1")
    assert (texts(tanks), pips(tanks), parts(tanks, "spent")) == (["Panzer troop", "1", "3", "2"], "●●○", [])
    assert len(parts(counter(game, "Rifles1"), "spent")) == 1


def test_a_counter_from_the_box_has_its_title_and_its_full_side():
    face = ElementTree.fromstring(Drawing(demo("salient").program.describe()).counter("Grossland", "West"))
    assert (texts(face), pips(face)) == (["Grossland", "9", "4"], "●●●")


def test_pieces_with_different_steps_are_not_one_stack():
    scenario = """
        scenario "Stacks"
        players Red
        board Field hex flat { fill Open 2 by 2 }
        piece Unit { | kind | steps |; | Foot | 12 | }
        setup { place 2 Foot for Red at A1; place Foot for Red at A1 with steps_left = 10 }
        action wait { }
        play { allow Red to wait }
    """
    assert [texts(marks) for marks in parts(sheet(Game(program(scenario))), "pips")] == [["12"], ["10"]]


def test_places_show_their_titles_values_and_holders():
    game = demo("salient", "deploy 3rdArmoured 0104", "march Grossland 0804")
    (places,) = parts(sheet(game), "places")
    assert set(texts(places)) == {"Vyazma", "Orel", "1", "2", "5"}
    assert texts(places, "title") == ["Held by East", "Held by West", "Held by West"]
    assert "Victory towns: points" in texts(sheet(game))
    assert "Edinburgh · castle 3" in texts(sheet(demo("marches")))


def test_those_who_left_are_apart_from_those_who_wait():
    game = demo("salient", "deploy 3rdArmoured 0103", "leave 3rdArmoured")
    trays = Drawing(game.program.describe()).counters.trays(game.view(None))
    assert [(tray.title, [(names, caption) for names, _, caption in tray.piles]) for tray in trays] == [
        ("Off the map", [(("1stShockArmy",), "turn 2")]),
        ("Left the map, and not lost", [(("3rdArmoured",), "")]),
    ]


def test_a_hand_is_drawn_only_for_its_player():
    game = demo("marches", "use_card Truce")
    own, public = sheet(game, "English"), sheet(game)
    assert [texts(card)[0] for card in parts(own, "card")] == ["Truce", "Tax", "Ransom", "Muster"]
    assert " ".join(texts(parts(own, "card")[1])) == "Tax Raise two gold from the shires that you hold moves 2"
    assert [texts(card)[0] for card in parts(public, "card")] == ["Truce"]
    assert "Off the map" not in texts(own)
    assert {"The levy pool", "Hand of English", "Hand of Scots"} <= set(texts(public))


def test_a_track_has_its_boxes_titles_and_markers():
    (track,) = parts(sheet(demo("salient")), "track")
    assert texts(track) == ["Game turn", "Mud", *"1234567"]
    (track,) = parts(sheet(demo("marches")), "track")
    assert texts(track, "title") == ["English 4", "Scots 4"]


@pytest.mark.parametrize(("bounds", "numbers"), [("0..500", 6), ("0..3", 4)])
def test_a_marker_says_its_number_where_no_box_does(bounds, numbers):
    scenario = f"""
        scenario "Far"
        players Red
        board Field hex flat {{ fill Open 2 by 2 }}
        track points in {bounds} "<b>"
        setup {{ award 77 to Red }}
        action wait {{ }}
        play {{ allow Red to wait }}
    """
    (track,) = parts(sheet(Game(program(scenario))), "track")
    title, *marks, marker = texts(track)
    assert (title, len(marks), marker) == ("<b>", numbers, "77")


def test_render_without_pieces_keeps_what_is_printed(tmp_path):
    assert scnc("render", FOLDER / "marches.scn", "-o", tmp_path / "map.svg", "--no-pieces").exit_code == 0
    root = ElementTree.parse(tmp_path / "map.svg").getroot()
    assert {"Treasury", "St Andrews · castle 2"} <= set(texts(root))
    assert parts(root, "marker") == parts(root, "holder") == []
    assert "Draw pile" not in texts(root)
