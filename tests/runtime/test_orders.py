"""Actions with several sets, one sealed order for each piece, and pieces that are activated in order."""

import itertools
import json
import random
from pathlib import Path

import pytest

from scnc.compiler.pipeline import build
from scnc.playtest.bots import make_bot
from scnc.runtime import Action, FormatError, Game
from scnc.runtime.inspection import fingerprint

LANGUAGE = Path(__file__).parent.parent / "language"
FRAME = """scn 1
players Red, Blue
board Map hex flat { fill Open 12 by 12 }
piece Unit { | kind |; | Foot | }
ending Night "Night": draw
"""
TWO_SETS = "action fight(a: set of Unit in Unit of actor, d: set of Unit in Unit of opponent(actor)"
IN_CONTACT = "all(all(distance(x, y) == 1 for y in d) for x in a)"


def program_of(name):
    return build(LANGUAGE / f"{name}.scn", analyse=False).require_program()


def compiled(declarations, play):
    return build(None, f"{FRAME}{declarations}\nplay {{ {play}; end Night }}\n", analyse=False)


def played(game, *moves):
    for move in moves:
        game.apply(*move.split(": "))
    return game


def spelled_out(game, player, begun=""):
    """Every text that following `choices` leads to."""
    words = game.choices(player, begun)
    if not words:
        return [begun]
    return [text for word in words for text in spelled_out(game, player, f"{begun} {word}")]


def assert_choices_lead_to_the_legal_actions(game, player):
    legal = list(game.legal_actions(player))
    assert len(legal) == len(set(legal))
    assert not any(game.why_not(player, action) for action in legal)
    spelled = [text for text in spelled_out(game, player) if text]
    assert not any(game.why_not(player, text) for text in spelled)
    assert {action.words for action in legal} <= {Action(text).words for text in spelled}
    return set(legal)


def subsets(names):
    return [f"[{' '.join(some)}]" for size in range(len(names) + 1) for some in itertools.combinations(names, size)]


@pytest.mark.parametrize(
    "rest",
    [
        f") {{ require any(d); limit {IN_CONTACT} }}",
        ") { require any(d); limit 2 * count(d) <= count(a) }",
        ") { require count(a) == 2; require count(d) > count(a) }",
        ") { require all(any(distance(x, y) == 1 for x in a) for y in d) and any(d) }",
        " where any(x in a where distance(x, d) == 1)) { require count(d) == 2 }",
        " where all(distance(x, d) == 1 for x in a)) { require any(d); require count(a) <= 2 }",
    ],
)
def test_the_search_of_two_sets_finds_just_what_is_allowed(rest):
    armies = """setup {
      for space in [B2, B2, D2] { place Foot for Red at space }
      for space in [C2, B1, E2] { place Foot for Blue at space }
    }"""
    game = Game(compiled(f"{TWO_SETS}{rest}\n{armies}", "make Red choose one of fight").require_program(), 1)
    pairs = itertools.product(subsets(["Foot1", "Foot2", "Foot3"]), subsets(["Foot4", "Foot5", "Foot6"]))
    allowed = {text for a, d in pairs if not game.why_not("Red", text := f"fight {a} {d}")}
    assert allowed
    assert assert_choices_lead_to_the_legal_actions(game, "Red") == allowed
    assert {text for text, _ in game.advised("Red", "fight [ Foot1")} == {text for text in allowed if "Foot1" in text}


@pytest.mark.parametrize("verb", ["limit", "require"])
def test_large_armies_are_not_tried_in_every_grouping(verb):
    armies = """setup {
      for space in Map where space.column <= 3 { place Foot for Red at space }
      for space in Map where space.column >= 10 { place Foot for Blue at space }
      place Foot as Scout for Blue at D1
    }"""
    fight = f"{TWO_SETS}) {{ require any(a) and any(d); {verb} {IN_CONTACT}; remove d }}"
    game = Game(compiled(f"{fight}\n{armies}", "allow Red to fight").require_program(), 1)
    attackers = game.choices("Red", "fight [")
    assert len(attackers) == 2
    assert game.choices("Red", f"fight [{' '.join(attackers)}] [") == ("Scout",)
    game.apply("Red", f"fight [{attackers[0]}] [Scout]")
    assert game.over


def test_a_question_with_two_sets_reads_what_is_around_it():
    ask = """let most = 1; let spare = first(Unit of Blue)
ask Red to split(a: set of Unit in Unit, b: set of Unit in Unit) {
        require any(a); require any(b) and spare is none; limit count(a) + count(b) <= most + 1
      }"""
    game = Game(compiled("place 2 Foot for Red at A1", ask).require_program(), 1)
    assert len(assert_choices_lead_to_the_legal_actions(game, "Red")) == 4


def test_a_scenarios_own_route_keeps_its_meaning():
    rules = """place Foot for Red at A1
value route: number = 7
movement walk(unit: Unit) { allowance = 1 }
action go(unit in Unit, space by walk(unit)) { require route == 7 }
forbid go "Never" if route > 7"""
    assert Game(compiled(rules, "allow Red to go").require_program(), 1).choices("Red") == ("go", "done")


def test_advice_reads_the_route():
    scores = dict(Game(program_of("routes"), 1).advised("Red", "march"))
    assert (scores["march Runner B1"], scores["march Runner C1"]) == (-1, -2)


@pytest.mark.parametrize(
    ("name", "format"), [("several_sets", 2), ("routes", 2), ("one_order_each", 2), ("turn_order", 1), ("sorting", 1)]
)
def test_a_program_has_the_oldest_format_that_holds_it(name, format):
    assert json.loads(program_of(name).dumps())["format"] == format


@pytest.mark.parametrize("bot", ["random", "greedy"])
@pytest.mark.parametrize("name", ["several_sets", "routes", "one_order_each", "turn_order"])
def test_bots_play_legally_and_saves_keep_the_game(name, bot):
    game, player = Game(program_of(name), 3), make_bot(bot, 3)
    for _ in range(100):
        if game.over:
            break
        seat = game.to_act[0]
        game.apply(seat, player.choose(game, seat))
    assert fingerprint(Game.restore(game.save())) == fingerprint(game)
    assert game.over or name in ("several_sets", "routes")  # Nothing there limits how often a unit marches.


@pytest.mark.parametrize("bot", ["random", "greedy"])
def test_bots_finish_orders_in_which_many_pieces_have_duties(bot):
    rules = """place 12 Foot for Red at A1
place 12 Foot for Red at B2
action march(unit in Unit of actor, space in neighbours(unit)) { move unit to space }
action hold(unit in Unit of actor) { }
oblige hold "The rear holds" if unit.space == A1
oblige march "Some can do either" if unit.space == A1 and unit == first(Unit)
advice march by 1"""
    play = "allow each player to march, hold with one sealed order for each unit"
    game, player = Game(compiled(rules, play).require_program(), 1), make_bot(bot, 1)
    for _ in range(400):
        if not game.over:
            game.apply("Red", player.choose(game, "Red"))
    assert game.over


def test_each_choice_of_sealed_orders_can_be_completed():
    chance, game = random.Random(5), Game(program_of("one_order_each"), 1)
    for _ in range(25):
        assert_choices_lead_to_the_legal_actions(game, "Red")
        game.apply("Red", chance.choice(list(game.legal_actions("Red"))))
        pieces = [order.split()[1] for order in game.view("Red")["orders"]]
        assert len(pieces) == len(set(pieces))


def test_a_piece_that_has_an_order_is_offered_another_when_the_rest_are_not():
    game = played(Game(program_of("one_order_each"), 1), "Red: march Foot1 B1", "Red: march Foot2 B2")
    assert game.choices("Red", "march") == game.choices("Red", "cancel") == ("Foot1", "Foot2")
    assert "B1" in game.choices("Red", "march Foot1")


def test_others_learn_nothing_of_orders_or_of_second_thoughts():
    quiet = Game(program_of("one_order_each"), 1)
    busy = played(quiet.clone(), "Red: march Foot1 B1", "Red: done", "Red: cancel Foot1", "Red: hold Foot2")
    assert busy.view("Red")["orders"] == ["hold Foot2"]
    assert [action["name"] for action in busy.decision("Red").actions] == ["march", "hold", "support", "cancel"]
    for seat in ("Blue", None):
        assert (busy.view(seat), busy.events(seat)) == (quiet.view(seat), quiet.events(seat))
    assert busy.decision("Blue") == quiet.decision("Blue")
    assert busy.sample("Blue", 1).save() == quiet.sample("Blue", 1).save()


def test_orders_resolve_alike_in_any_order_of_arrival():
    start, ends = Game(program_of("one_order_each"), 1), set()
    for moves in itertools.permutations(["Red: hold Foot3", "Red: hold Foot1", "Red: done", "Blue: hold Foot5"]):
        ends.add(fingerprint(played(start.clone(), *moves, "Blue: done")))
    assert len(ends) == 1


def test_plain_sealed_orders_cannot_be_changed():
    rules = "place Foot for Red at A1\nplace Foot for Blue at A2\naction hold(unit in Unit of actor) { }"
    game = played(Game(compiled(rules, "allow each player to hold").require_program(), 1), "Red: hold Foot1")
    assert game.choices("Red") == ("hold", "done")
    assert played(game, "Red: done").decision("Red") is None


def test_a_program_that_orders_no_piece_is_damaged():
    saved = json.loads(Game(program_of("several_sets"), 1).save())
    saved["program"]["offers"][0]["one_order_each"] = True
    with pytest.raises(FormatError, match="one order to each piece"):
        Game.restore(json.dumps(saved))


def test_face_down_pieces_do_not_show_whether_they_are_equals():
    def battle(army):
        rules = f"""secret piece Block {{ speed: number; | kind | speed |; | Fast | 1 |; | Slow | 2 | }}
        setup {{ for kind in {army} {{ place hidden kind for Red at A1 }} }}"""
        play = "activate block in Block sorted by block.speed { ask Blue to nod { } }"
        return Game(compiled(rules, play).require_program(), 1)

    alike, unlike = battle("[Fast, Fast]"), battle("[Fast, Slow]")
    assert [len(game.choices("Red", "activate")) for game in (alike, unlike)] == [2, 1]
    for _ in range(2):
        assert (alike.view("Blue"), alike.events("Blue")) == (unlike.view("Blue"), unlike.events("Blue"))
        assert (
            alike.sample("Blue", 1).save().partition('"program"')[0]
            == (unlike.sample("Blue", 1).save().partition('"program"')[0])
        )
        for game in (alike, unlike):
            game.apply(game.to_act[0], next(game.legal_actions(game.to_act[0])))


@pytest.mark.parametrize(
    ("play", "words"),
    [
        ("allow each player to hold, wait with one sealed order for each unit", "wait must begin with one piece"),
        ("allow each player to hold with one sealed order for each block", "hold must begin with one piece"),
        ("allow each player to hold, cancel with one sealed order for each unit", "take an order back"),
        ("allow each player to choose one of hold with one sealed order for each unit", "one order in all"),
        ("allow each player to hold in turn until all pass in a row", "each choose one action"),
        ("make each player choose one of hold in turn until all pass in a row", "each choose one action"),
        ("activate n in 1..3 { }", "Only pieces are activated"),
        ("activate Unit { }", "Expected a new name"),
        ("for unit in Unit sorted by 1 then unit.space { }", "a member of an enumeration"),
        ("for unit in Unit sorted by unit.in_play { }", "whether yes comes first or last"),
    ],
)
def test_a_mistake_is_put_in_a_designers_words(play, words):
    actions = "action hold(unit in Unit) { }\naction cancel(unit in Unit) { }\naction wait { }"
    [problem] = compiled(actions, play).diagnostics
    assert words in problem.message
