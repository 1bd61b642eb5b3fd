"""The Masterboard rules on the published board and battlelands, in random games, and as a keeper of secrets."""

import functools
import itertools
import json
import random
from collections import Counter

import pytest

from scnc.playtest.bots import make_bot, random_action
from scnc.runtime import Game
from support import ROOT, SHARED, answer, needs_shared, program, shipped, slow_except

SIGNS = {"block": "Block", "arch": "Arch", "arrow": "Arrow", "triple_arrow": "TripleArrow"}
SIX = ("Red", "Blue", "Green", "Gold", "Black", "Brown")
ENTRY_HEXES = (
    "value entry_hexes(land: Terrain, side: Approach, turns: number): list of Space = "
    "edge((battleland(land) otherwise Master), side, turns)"
)
GIVING_UP = ("concede", "flee", "parley")


@functools.cache
def reference(name):
    return json.loads((SHARED / "titan" / f"{name}.json").read_text("utf-8"))


def label(place):
    """Our rows count down from the top, where the published labels count up from the foot of a column."""
    return f"{'ABCDEF'[place['q']]}{place['r'] + (place['q'] + 1) // 2 - 1}"


def battleland_text(name, battleland):
    hexes = {label(place): place for place in battleland["hexes"].values()}
    terrains = sorted({place["terrain"] for place in hexes.values()})

    def grid(cell):
        rows = ([f"{column}{row}" for column in "ABCDEF"] for row in range(1, 7))
        return "\n".join(" ".join(str(cell(hexes[at])) if at in hexes else "_" for at in row) for row in rows)

    legend = "  ".join(f"{number} {terrain.title()}" for number, terrain in enumerate(terrains))
    lines = [f"board {name}Field hex flat odd {{", f"legend {{ {legend} }}"]
    lines += ["map {", grid(lambda place: terrains.index(place["terrain"])), "}"]
    lines += ["elevation {", grid(lambda place: place["elevation"]), "}"]
    for side in battleland["sides"]:
        atop, below = (label(battleland["hexes"][side[end]]) for end in ("atop", "below"))
        lines.append(f"side {side['kind'].title()} between {atop} and {below}")
    return "\n".join([*lines, "}"])


def published_text():
    lands, battlelands = reference("masterboard"), reference("battlelands")
    lines = ['scenario "The published board"', "use masterboard", "use masterboard_advice", f"players {', '.join(SIX)}"]
    lines += ["board Master boxes {", *(f"box Land{land['number']}: {land['terrain']}" for land in lands)]
    lines += [
        f"link {SIGNS[way['sign']]}: Land{land['number']} -> Land{way['to']}" for land in lands for way in land["exits"]
    ]
    lines += ["}", 'replace lands "The published board" = Master']
    lines += [
        ENTRY_HEXES,
        "extend battleland {",
        "| terrain | board |",
        *(f"| {name} | {name}Field |" for name in battlelands),
        "}",
    ]
    return "\n".join([*lines, *itertools.starmap(battleland_text, battlelands.items()), ""])


@functools.cache
def published(extra=""):
    return program(published_text() + extra)


def walk(game, seed, decisions):
    """Random play that seldom gives up, so that it gets as far as battles. Yields each action before it is taken."""
    chance = random.Random(seed)
    for _ in range(decisions):
        if game.over:
            return
        seat = game.to_act[0]
        action = random_action(game, seat, chance)
        for _ in range(3):
            if action.startswith(GIVING_UP) or (action == "done" and "move" in game.choices(seat)):
                action = random_action(game, seat, chance)
        yield seat, action
        game.apply(seat, action)


def staged(rules, *actions):
    """A game with the host's dice, after these actions. Any die on the way is a 1."""
    game = Game(rules, dice="host")
    for action in actions:
        while game.to_act == ("chance",):
            game.apply("chance", "roll 1")
        game.apply(game.to_act[0], action)
    return game


# The published board

PROBE = """
play {
  remove Creature
  remove Legion
  ask Red to start(land in lands) "Where?" {
    place Banner as Probe for Red at land
    place Angel for Red inside Probe
  }
  ask Red to obstruct(enemies: set of Space in lands) "Where?" { for land in enemies { place Banner for Blue at land } }
  run Movement for Red
}
"""


def ends_by_the_rules(exits, path, steps, enemies):
    if len(path) > 1 and (steps == 0 or path[-1] in enemies):
        return {path[-1]}
    ways = exits[path[-1]]
    if len(path) == 1:
        ahead = [way["to"] for way in ways if way["sign"] == "block"] or [way["to"] for way in ways]
    else:
        ahead = [way["to"] for way in ways if "arrow" in way["sign"] and way["to"] != path[-2]]
    return {end for land in ahead for end in ends_by_the_rules(exits, [*path, land], steps - 1, enemies)}


def probed(land, enemies, die):
    others = " ".join(f"Land{enemy}" for enemy in enemies)
    game = staged(published(PROBE), f"start Land{land}", f"obstruct [{others}]")
    game.apply("chance", f"roll {die}")
    return game


def destinations(game, verb):
    return {int(name.removeprefix("Land")) for name in game.choices("Red", f"{verb} Probe")}


@pytest.mark.slow
@needs_shared
def test_every_roll_from_every_published_land_ends_where_a_plain_search_does():
    exits, chance = {land["number"]: land["exits"] for land in reference("masterboard")}, random.Random(0)
    for land, die in itertools.product(exits, range(1, 7)):
        enemies = chance.sample(sorted(set(exits) - {land}), chance.choice([0, 15]))
        assert destinations(probed(land, enemies, die), "march") == ends_by_the_rules(exits, [land], die, enemies)


@needs_shared
def test_a_teleport_from_a_published_tower_ignores_the_signs():
    lands = reference("masterboard")
    roads = [{land["number"], way["to"]} for land in lands for way in land["exits"]]
    towers = {land["number"] for land in lands if land["terrain"] == "Tower"}
    for tower in towers:
        near = {tower}
        for _ in range(6):
            near = near.union(*(road for road in roads if road & near))
        assert destinations(probed(tower, [1000], 6), "teleport") == (near | towers) - {tower, 1000}


@needs_shared
@pytest.mark.parametrize(
    ("side", "attackers", "defenders"),
    [
        ("SouthWest", "A1 B1 C1 D1", "D6 E5 F4"),
        ("East", "F1 F2 F3 F4", "A1 A2 A3"),
        ("NorthWest", "A3 B4 C5 D6", "D1 E1 F1"),
    ],
)
def test_the_edges_of_the_published_battlelands(side, attackers, defenders):
    game = Game(published(), seed=1)
    for name, battleland in reference("battlelands").items():
        for turns, labels in ((0, attackers), (3, defenders)):
            expected = {f"{name}Field.{label(battleland['hexes'][each])}" for each in labels.split()}
            assert set(game.explain("Red", f"entry_hexes({name}, {side}, {turns})").value) == expected


BATTLE = """
play {
  remove Creature
  remove Legion
  ask Red to start(land in lands, side in Approach) "Where?" {
    place Banner as Host for Red at land with entry = side
    place Ogre, Ranger, Dragon, Lion, Gorgon, Giant for Red inside Host
    place Banner as Guard for Blue at land
    place 2 Troll, 2 Centaur, Minotaur, Cyclops for Blue inside Guard
  }
  run Engagements for Red
  ask Red to rest "The battle is over" { }
}
"""


@pytest.mark.slow
@needs_shared
def test_a_battle_is_fought_out_on_every_published_battleland():
    lands = {land["terrain"]: land["number"] for land in reference("masterboard")}
    assert set(lands) == set(reference("battlelands"))
    for (terrain, land), side in zip(lands.items(), itertools.cycle(("SouthWest", "East", "NorthWest"))):
        game = staged(published(BATTLE), f"start Land{land} {side}", "pass", "pass")
        bot, chance = make_bot("greedy", land), random.Random(land)
        while game.choices("Red") != ("rest",):
            seat = game.to_act[0]
            game.apply(seat, random_action(game, seat, chance) if seat == "chance" else bot.choose(game, seat))
        actions = [action.words for _, action in game.history]
        assert {words[2].split(".")[0] for words in actions if words[0] == "move"} == {f"{terrain}Field"}
        assert any(words[0] == "strike" for words in actions)
        assert len({"Host", "Guard"} & {piece["name"] for piece in game.view(None)["pieces"]}) < 2


@needs_shared
def test_six_players_play_at_random_on_the_published_board():
    verbs = {action.split()[0] for seed in range(3) for _, action in walk(Game(published(), seed=seed), seed, 400)}
    assert {"divide", "split", "march", "teleport", "muster", "move", "strike"} <= verbs


# The Relics


def test_random_games_meet_no_fault_and_keep_legions_lawful():
    verbs = Counter()
    for seed in range(4):
        game = Game(shipped("relics"), seed=seed)
        for seat, action in walk(game, seed, 400):
            verbs[action.split()[0]] += 1
            if action.startswith("march"):
                assert_lawful(game, seat)
    assert {"split", "teleport", "muster", "flee", "concede", "move", "strike"} <= set(verbs)


def assert_lawful(game, seat):
    """Between engagements, creatures are whole and in legions of one to seven, and every relic is held."""
    pieces = game.view(seat)["pieces"]
    relics = [piece["holder"] for piece in pieces if piece["family"] == "Relic"]
    assert len(relics) == 4
    assert all(relics)
    for piece in pieces:
        if piece["family"] == "Legion":
            assert 1 <= piece["holds"] - relics.count(piece["name"]) <= 7
        elif piece["family"] == "Creature":
            assert (piece["controller"], piece["hidden"], piece["attributes"]["hits"]) == (seat, True, 0)


def test_greedy_bots_capture_relics_and_finish_a_game():
    game = Game(shipped("relics"), seed=1)
    bots = {seat: make_bot("greedy", 1) for seat in game.players}
    while not game.over and len(game.history) < 3000:
        game.apply(game.to_act[0], bots[game.to_act[0]].choose(game, game.to_act[0]))
    assert game.outcome.winners
    assert any("finding" in event.text for event in game.events(None))


def test_a_player_is_warned_while_done_would_slay_creatures_that_have_not_entered():
    game = Game(shipped("relics"), seed=1)
    bot = make_bot("greedy", 1)
    warned = Counter()
    while warned[False] < 5:
        player = game.to_act[0]
        if "move" in game.choices(player):
            stopped = game.clone()
            stopped.apply(player, "done")
            waiting = [one for one in game.view(player)["pieces"] if one["space"] in ("AttackingSide", "DefendingSide")]
            doomed = [one["name"] for one in waiting if one["controller"] == player]
            assert ("if you say done now they are slain" in game.decision(player).prompt) == bool(doomed)
            assert all(any(f"{name} is slain" in event.text for event in stopped.events(None)) for name in doomed)
            warned[bool(doomed)] += 1
        game.apply(player, bot.choose(game, player))
    assert warned[True] >= 5


# Secrets

PROBES = (
    *(f"{verb} {unit} PlainsField.D1" for verb in ("move", "deploy") for unit in ("Titan1", "Angel1", "Ogre1")),
    *(f"{verb} Ogre3 {unit}" for verb in ("strike", "rangestrike") for unit in ("Titan1", "Angel1", "Ogre1")),
    *("split Banner1 [Ogre1 Ogre2]", "split Banner2 [Titan1 Ogre1]", "summon Banner1 Angel1", "propose [Titan1]"),
    *("muster Banner1 Warlock", "muster Banner4 Troll", "teleport Banner1 Tower4", "flee", "done"),
)
QUESTIONS = ("troops(Banner1)", "might(Banner1)", "teleports(Banner4)", "engaged(Titan1)", "survivors", "size(Banner1)")
DIVISIONS = [
    f"divide Banner1 [{lord} {' '.join(others)}]"
    for lord in ("Titan1", "Angel1")
    for others in itertools.combinations(("Centaur1", "Centaur2", "Gargoyle1", "Gargoyle2", "Ogre1", "Ogre2"), 3)
]


def knowledge(game, seat):
    """All that the API tells one player, or a spectator."""
    known = {"view": game.view(seat), "events": [event.to_json() for event in game.events(seat)]}
    known["answers"] = [answer(game, seat, question) for question in QUESTIONS]
    if seat is not None:
        known["decision"] = game.decision(seat)
        known["choices"] = game.choices(seat)
        known["actions"] = list(itertools.islice(game.legal_actions(seat), 60))
        known["refusals"] = [game.why_not(seat, action) for action in PROBES]
        known["undo"] = game.can_undo(seat)
        sample = game.sample(seat, 7)
        known["sample"] = [sample.view(other)["pieces"] for other in game.players]
    return known


def divided(seed, divisions):
    twins = [Game(shipped("relics"), seed=seed) for _ in divisions]
    for twin, division in zip(twins, divisions, strict=True):
        twin.apply("Red", division)
    return twins


def red_is_shown(game):
    return any(piece["family"] == "Creature" and piece["owner"] == "Red" for piece in game.view(None)["pieces"])


@pytest.mark.parametrize("seed", slow_except(range(6), 0))
def test_others_cannot_tell_which_legion_holds_which_creature_until_one_fights(seed):
    chance = random.Random(seed)
    twins = divided(seed, chance.sample(DIVISIONS, 2))
    assert twins[0].view("Red") != twins[1].view("Red")
    for number in range(50):
        if twins[0].over or red_is_shown(twins[0]):
            break
        assert_alike(twins)
        advance(twins, chance, peaceful=number < 25)
    assert len(twins[0].history) > 15


def assert_alike(twins):
    for seat in ("Blue", "Green", None):
        assert knowledge(twins[0], seat) == knowledge(twins[1], seat), (seat, twins[0].history[-1])


def advance(twins, chance, peaceful=False):
    seat = twins[0].to_act[0]
    for twin, action in zip(twins, like_actions(twins, seat, chance, peaceful), strict=True):
        twin.apply(seat, action)


def like_actions(twins, seat, chance, peaceful):
    """Red does the same in both games, as far as both allow it, but splits each legion in its own way."""
    taken = {piece["space"] for piece in twins[0].view(None)["pieces"]}
    for attempt in range(500):
        action = random_action(twins[0], seat, chance)
        if peaceful and attempt < 20 and (action.split()[-1] in taken or action.startswith(GIVING_UP)):
            continue
        if seat == "Red" and action.startswith("split"):
            begun = " ".join(action.split()[:2])
            size = len(action.replace("[", " ").replace("]", " ").split()) - 2
            return action, f"{begun} [{' '.join(chance.sample(twins[1].choices(seat, f'{begun} ['), size))}]"
        if not twins[1].why_not(seat, action):
            return action, action
    raise AssertionError("the two games have no action in common")


def test_a_player_who_cannot_muster_is_not_given_away_by_being_skipped():
    """In Woods only the legion that was given the Centaurs can muster."""
    divisions = ("[Titan1 Centaur1 Centaur2 Ogre1]", "[Titan1 Gargoyle1 Gargoyle2 Ogre1]")
    others = ("divide Banner2 [Titan2 Ogre3 Ogre4 Centaur3]", "divide Banner3 [Titan3 Ogre5 Ogre6 Centaur5]")
    twins = [staged(shipped("relics"), f"divide Banner1 {division}", *others) for division in divisions]
    for twin in twins:
        for seat, action in (("chance", "roll 3"), ("Red", "march Banner4 Woods39"), ("Red", "done")):
            twin.apply(seat, action)
    assert [twin.choices("Red") for twin in twins] == [("muster", "done"), ("done",)]
    assert_alike(twins)


ELSEWHERE = """
scenario "A battle, with other legions elsewhere"
use relics
play {
  place Banner as Host for Red at Plains47
  place Warlock, Lion, Ranger for Red inside Host
  place Banner as Guard for Blue at Plains47
  place 2 Ranger, Gargoyle for Blue inside Guard
  place Banner as Besieger for Red at Marsh46
  place Banner as Besieged for Green at Marsh46
  place Troll for Green inside Besieged
  ask Red to send(lord in Creature of Red where lord.rank == Lord) "Who leads the siege?" in secret {
    place lord inside Besieger
  }
  run Engagements for Red
}
"""


def test_a_battle_shows_nothing_of_the_other_legions():
    """Only in one game does Red have an Angel that is free to be summoned."""
    rules, chance = program(ELSEWHERE, paths=[ROOT / "scenarios"]), random.Random(0)
    bot = make_bot("greedy", 0)
    opening = ("engage Host", "pass", "pass", "move Ranger2 PlainsField.D2", "done")
    twins = [staged(rules, f"send {lord}", *opening) for lord in ("Titan1", "Angel1")]
    assert [twin.choices("Red") for twin in twins] == [("summon", "pass"), ("pass",)]
    while twins[0].view(None)["variables"]["round"]:
        assert_alike(twins)
        seat = twins[0].to_act[0]
        action = random_action(twins[0], seat, chance) if seat == "chance" else bot.choose(twins[1], seat)
        for twin in twins:
            twin.apply(seat, action)
    assert any(action.words[0].endswith("strike") for _, action in twins[0].history)


def test_the_comparison_notices_a_legion_that_fights():
    twins, chance = divided(0, (DIVISIONS[0], DIVISIONS[-1])), random.Random(0)
    while not red_is_shown(twins[0]):
        advance(twins, chance)
    assert twins[0].view("Blue") != twins[1].view("Blue")
