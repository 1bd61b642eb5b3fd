"""In RAN, nothing that a player can ask gives away another's plots or orders, or the order in which they came."""

import itertools
import json
import random

import pytest

from scnc.playtest.bots import random_action
from support import answer, slow_except
from support.ran_play import decline, decline_until, mustered, walk

PROBES = ("protect", "bribe KeepTwo", "march Ogura Moor", "march Kurogane Ford", "ride Tango CastleThree", "done")
QUESTIONS = ("was_bribed(KeepTwo)", "was_bribed(Kurogane)", "siege_bonus(KeepOne)", "plotting[Tiro]", "doomed")


def knowledge(game, seat):
    """All that the API tells one player, or a spectator."""
    known = {"view": game.view(seat), "events": [event.to_json() for event in game.events(seat)]}
    known["answers"] = [answer(game, seat, question) for question in QUESTIONS]
    if seat is not None:
        known["decision"] = game.decision(seat)
        known["choices"] = [game.choices(seat, begun) for begun in ("", "march", "ride", "bribe")]
        known["actions"] = list(itertools.islice(game.legal_actions(seat), 100))
        known["refusals"] = [game.why_not(seat, action) for action in PROBES]
        known["undo"] = game.can_undo(seat)
        known["sample"] = state_of(game.sample(seat, 7))
    return known


def state_of(game):
    return json.JSONDecoder().raw_decode(game.save().partition(',"state":')[2])[0]


def assert_alike(twins, keeper):
    for seat in (*twins[0].players, None):
        if seat != keeper:
            assert knowledge(twins[0], seat) == knowledge(twins[1], seat), seat


def sealed_steps(seed, **settings):
    """A copy of a random game at the start of each round of sealed orders."""
    game, last = mustered(seed, **settings), None
    for seat, _ in walk(game, seed):
        decision = game.decision(seat)
        step = (decision.prompt, game.view(None)["variables"]["turn"])
        if decision.sealed and step != last:
            last = step
            yield game.clone()


def hand_in(game, seat, chance):
    """Random sealed orders for one seat, found without touching the game."""
    game, orders, prompt = game.clone(), [], game.decision(seat).prompt
    while len(game.to_act) > 1 and seat in game.to_act and game.decision(seat).prompt == prompt:
        orders.append(random_action(game, seat, chance))
        game.apply(seat, orders[-1])
    return orders


@pytest.mark.parametrize("seed", range(3))
def test_sealed_orders_cannot_be_seen_before_they_resolve(seed):
    chance, differed = random.Random(seed), 0
    for game in itertools.islice(sealed_steps(seed), 9):
        keeper, twins = chance.choice(game.to_act), (game.clone(), game.clone())
        for twin in twins:
            orders = hand_in(twin, keeper, chance)
            for order in orders[: chance.choice([0, 1, len(orders), len(orders)])]:
                twin.apply(keeper, order)
        differed += twins[0].view(keeper) != twins[1].view(keeper)
        assert_alike(twins, keeper)
    assert differed >= 3


def plot(game, keeper, own_plot, others_plots, die):
    for seat, action in {**others_plots, keeper: own_plot}.items():
        game.apply(seat, action)
    while game.to_act == ("chance",):
        game.apply("chance", f"roll {die}")


def quiet_plots(game, seat, die):
    """Plots whose result shows nothing if every die is a 1 (a bribe is taken) or a 4 (a failure, and an escape)."""
    plots = map(str, game.legal_actions(seat))
    return [text for text in plots if not text.startswith("assassinate") or (die == 4 and "Hidetora" not in text)]


@pytest.mark.parametrize("seed", slow_except(range(8), 0, 3))
def test_a_plot_stays_secret_until_its_result_shows(seed):
    """The dice are the host's, since a plot that uses a seeded die would change every later roll."""
    chance, die = random.Random(seed), (1, 4)[seed % 2]
    games = (game for game in sealed_steps(seed, dice="host", battles="table") if game.view(None)["phase"] == "Plot")
    game = list(itertools.islice(games, 1 + seed // 2))[-1]
    keeper, twins = chance.choice(game.to_act), (game.clone(), game.clone())
    others = {seat: chance.choice(quiet_plots(game, seat, die)) for seat in game.to_act if seat != keeper}
    plots = chance.sample([text for text in quiet_plots(game, keeper, die) if text != "pass"], 2)
    for twin, own_plot in zip(twins, ("pass", plots[1]) if seed % 4 < 2 else plots, strict=True):
        plot(twin, keeper, own_plot, others, die)
    assert twins[0].events(keeper) != twins[1].events(keeper)

    # A march can show a bribe, so the games are compared until the marching orders resolve.
    compared = 0
    while all(twin.view(None)["phase"] == "Move" and twin.to_act != ("chance",) for twin in twins):
        seat = next((seat for seat in twins[0].to_act if seat != keeper), None)
        marching = any("march" in twins[0].choices(other) for other in twins[0].to_act)
        if marching and len(set(twins[0].to_act) - {keeper}) < 2:
            break
        assert_alike(twins, keeper)
        compared += 1
        mover = seat or keeper
        action = random_action(twins[0], mover, chance) if seat and chance.random() < 0.6 else decline(twins[0], mover)
        for twin in twins:
            twin.apply(mover, action)
    assert compared >= 5


def test_a_plot_that_never_shows_leaves_no_trace():
    twins = (mustered(dice="host"), mustered(dice="host"))
    others = dict.fromkeys(twins[0].players, "pass")
    for twin, own_plot in zip(twins, ("pass", "bribe Kurogane"), strict=True):
        plot(twin, "Tiro", own_plot, others, 1)
        while twin.view(None)["phase"] != "Plot":
            twin.apply(twin.to_act[0], decline(twin, twin.to_act[0]))
    assert_alike(twins, "Tiro")


def test_a_player_whose_only_leader_is_plotting_is_not_given_away_by_having_no_orders_to_write():
    game = mustered(dice="host")
    plot(game, "Jiro", "assassinate LordTiro", dict.fromkeys(game.players, "pass"), 1)
    while game.view(None)["phase"] != "Plot":
        game.apply(game.to_act[0], decline(game, game.to_act[0]))
    twins = (game.clone(), game.clone())
    for twin, own_plot in zip(twins, ("pass", "protect"), strict=True):
        plot(twin, "Tiro", own_plot, dict.fromkeys(game.players, "pass"), 1)
        while "march" not in twin.choices("Jiro"):
            twin.apply(twin.to_act[0], decline(twin, twin.to_act[0]))
    assert_alike(twins, "Tiro")


def test_a_siege_that_fails_does_not_give_away_a_bribe():
    game = mustered(dice="host")
    decline_until(game, "march")
    game.apply("Tiro", "march LordTiro Moor")
    decline_until(game, "bribe")
    twins = (game.clone(), game.clone())
    for twin, own_plot in zip(twins, ("pass", "bribe KeepTwo"), strict=True):
        plot(twin, "Tiro", own_plot, dict.fromkeys(twin.players, "pass"), 1)
        twin.apply("Tiro", "defy Jiro")
        decline_until(twin, "march")
        twin.apply("Tiro", "march LordTiro CastleTwo")
        decline_until(twin, "roll")
    prompts = {twin.decision("chance").prompt for twin in twins}
    assert len(prompts) == 1
    assert "the siege of CastleTwo" in prompts.pop()
    for twin in twins:
        twin.apply("chance", "roll 3")
    assert_alike(twins, "Tiro")


def test_the_comparison_notices_a_plot_that_is_found_out():
    twins = (mustered(dice="host"), mustered(dice="host"))
    for twin, own_plot in zip(twins, ("bribe KeepTwo", "bribe Kurogane"), strict=True):
        plot(twin, "Tiro", own_plot, dict.fromkeys(twin.players, "pass"), 6)
    assert knowledge(twins[0], "Ayabe") != knowledge(twins[1], "Ayabe")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_the_order_in_which_sealed_orders_arrive_changes_nothing(seed):
    chance, rounds = random.Random(seed), 0
    for game in sealed_steps(seed):
        if len(game.to_act) < 2:
            continue
        orders = {seat: hand_in(game, seat, chance) for seat in game.to_act}
        turns, results = [seat for seat in orders for _ in orders[seat]], []
        for _ in range(2):
            twin, left = game.clone(), {seat: iter(texts) for seat, texts in orders.items()}
            for seat in chance.sample(turns, len(turns)):
                twin.apply(seat, next(left[seat]))
            results.append(
                (state_of(twin), [twin.events(seat, len(game.events(seat))) for seat in (*game.players, None)])
            )
        assert results[0] == results[1]
        rounds += 1
    assert rounds > 12
