"""What `Game.news` says, and what becomes of a cursor."""

import pytest

from scnc.runtime import Game, patched
from support import program
from support.small_games import LEDGER, PLOTS


@pytest.fixture(scope="module")
def ledger():
    return program(LEDGER)


def after(game, *actions, seat="Red"):
    cursor = game.news(seat)["cursor"]
    for action in actions:
        game.apply(game.to_act[0], action)
    return game.news(seat, cursor)


def test_a_change_names_what_changed_and_is_a_json_patch(ledger):
    changes = {change["kind"]: change for change in after(Game(ledger), "hurt Guard1")["changes"]}
    hits = {"piece": "Guard1", "name": "hits", "op": "replace", "path": "/pieces/0/attributes/hits"}
    assert changes["attribute"] == {"kind": "attribute", **hits, "value": 1, "was": 0}
    assert (changes["variable"]["name"], changes["variable"]["value"]) == ("tally", 1)
    assert (changes["points"]["player"], changes["points"]["value"]) == ("Red", 1)


def test_a_feature_says_whether_it_appears_or_vanishes(ledger):
    game = Game(ledger)

    def added(action):
        features = [change["value"] for change in after(game, action)["changes"] if change["op"] == "add"]
        return {feature["terrain"]: feature["present"] for feature in features}

    assert added("build") == dict.fromkeys(["Wood", "Flag", "Fence", "Road"], True)
    assert added("raze") == {"Flag": False, "Road": False}


def test_a_cursor_survives_undo_even_if_as_many_events_have_come_since(ledger):
    game = Game(ledger)
    first = game.news("Blue")
    moved = after(game, "walk Guard1 A2", seat="Blue")
    game.undo("Red")
    game.apply("Red", "hurt Guard1")
    news = game.news("Blue", moved["cursor"])
    assert (news["continues"], news["undone"]) == (True, len(moved["events"]))
    assert news["events"][0]["text"] == "Red: hurt Guard1"
    assert patched(None, first["changes"] + moved["changes"] + news["changes"]) == game.view("Blue")


def test_a_cursor_can_be_used_again_and_finds_nothing_new_at_once(ledger):
    game = Game(ledger)
    cursor = game.news("Red")["cursor"]
    game.apply("Red", "recruit")
    news = game.news("Red", cursor)
    news["changes"][0]["value"]["name"] = "Spoilt by the host"
    assert game.news("Red", cursor)["changes"][0]["value"]["name"] == "Guard3"
    nothing = {"cursor": news["cursor"], "continues": True, "undone": 0, "events": [], "changes": []}
    assert game.news("Red", news["cursor"]) == nothing


def test_a_cursor_goes_on_in_a_restored_save_which_has_not_grown(ledger):
    game, unread = Game(ledger, seed=1), Game(ledger, seed=1)
    cursor = after(game, "recruit")["cursor"]
    unread.apply("Red", "recruit")
    assert game.save() == unread.save()
    restored = Game.restore(game.save())
    assert restored.news("Red", cursor)["changes"] == []
    told = restored.apply("Red", "hurt Guard1")
    news = restored.clone().news("Red", cursor)
    assert (news["continues"], news["events"]) == (True, [event.to_json() for event in told])
    assert [change["kind"] for change in news["changes"]] == ["view"]


@pytest.mark.parametrize("cursor", ["", "-", "nonsense", "\ud800-0", None])
def test_a_cursor_that_is_lost_says_so_and_starts_again(ledger, cursor):
    game = Game(ledger)
    if cursor is None:
        cursor = after(game.clone(), "build")["cursor"]
    game.apply("Red", "recruit")
    news = game.news("Red", cursor)
    assert (news["continues"], news["events"]) == (False, [event.to_json() for event in game.events("Red")])
    assert patched(None, news["changes"]) == game.view("Red")


def test_changes_need_their_view(ledger):
    for changes in ([], after(Game(ledger), "recruit")["changes"]):
        with pytest.raises(ValueError, match="view"):
            patched(None, changes)


def test_a_secret_action_does_not_move_the_cursor_of_another():
    game = Game(program(PLOTS), seed=1)
    cursors = {seat: game.news(seat)["cursor"] for seat in ("Ann", "Bob", None)}
    game.apply("Ann", "brew Arsenic")
    assert [seat for seat, cursor in cursors.items() if game.news(seat)["cursor"] != cursor] == ["Ann"]
