"""Optimised and plain code agree on generated scenarios, which between them use the whole instruction set."""

import functools
import re

import pytest

from scnc.runtime.stored.code import names_used
from scnc.runtime.stored.instructions import INSTRUCTIONS
from support import slow_except
from support.generated.agreement import check_optimised_and_plain_agree
from support.generated.observing import built
from support.generated.scenarios import ROUND, scenario
from support.generated.word_scenarios import WORD_ROUND, word_scenario, words_of
from support.generated.words import WORDS

QUICK = range(ROUND)


@pytest.mark.parametrize("seed", QUICK)
def test_optimised_and_plain_code_agree(seed):
    played = check_optimised_and_plain_agree(scenario(seed))
    assert len({action.split()[0] for action in played}) > 5


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(ROUND, 6 * ROUND))
def test_they_agree_on_more_scenarios_and_longer_games(seed):
    assert check_optimised_and_plain_agree(scenario(seed), decisions=60)


@pytest.mark.parametrize("seed", slow_except(range(5 * WORD_ROUND), *range(WORD_ROUND)))
def test_they_agree_on_the_words_for_components_and_turns(seed):
    played = check_optimised_and_plain_agree(word_scenario(seed), games=1, decisions=36)
    assert len({action.split()[0] for action in played}) > 2


def test_one_round_of_seeds_has_every_word():
    assert {name for seed in range(WORD_ROUND) for name in words_of(seed)} == WORDS.keys()


@functools.cache
def tables_of(seed):
    return built(scenario(seed), with_tests=True, analyse=False).require_program()._tables


def test_the_generated_scenarios_use_every_instruction():
    """If this fails for a new instruction, give it a form in support/generated/forms.py."""
    used = names_used(body for seed in QUICK for body in tables_of(seed).bodies())
    for seed in range(WORD_ROUND):
        used |= names_used(built(word_scenario(seed), analyse=False).require_program()._tables.bodies())
    assert INSTRUCTIONS.keys() - used == set()


def instructions_in_readings(tables):
    functions = [tables.functions[value.function] for value in tables.values if value.name.startswith("costly_")]
    return names_used(body for function in functions for body in (function.code, function.fast) if body)


def test_an_expression_that_is_handed_the_state_has_a_reading():
    """Only a Reading shows a wrong `reads`. So this goes by the row's Python, and not by what the row declares."""
    only_spend_steps = {"numbers", "weighed", "without", "lines"}
    not_for_designers = {"answer", "easy_end", "named", "quiet", "row", "unaware", "witnesses"}
    not_for_designers |= {"contested", "orders", "plays", "shortfall"}  # Only an action's legality holds these.
    untried = {"distance"}  # Only links between boxes change it, and generated scenarios change none.
    expressions = [row for row in INSTRUCTIONS.values() if row.result and row.python]
    handed_it = {row.name for row in expressions if re.search(r"(?<!charged\()\bs\b", row.python)}
    in_readings = set().union(*(instructions_in_readings(tables_of(seed)) for seed in QUICK))
    assert handed_it - in_readings - only_spend_steps - not_for_designers - untried == set()


def test_a_seed_always_gives_the_same_scenario():
    assert scenario(3) == scenario(3) != scenario(4).replace("Generated 4", "Generated 3")
