"""Any save opens in a fresh process, though it was played with warm caches and no steps to spare."""

import pytest

from support import PLAYABLE, shipped, slow_except
from support.generated.observing import built
from support.generated.restoring import found_in_a_fresh_process, tight_cases
from support.generated.scenarios import scenario
from support.generated.word_scenarios import WORD_ROUND, word_scenario


def assert_all_open(program, seed, decisions, every, spare=0):
    cases, expected = zip(*tight_cases(program.dumps(), seed, decisions, every, spare), strict=True)
    assert len(cases) > 1
    for number, found in enumerate(found_in_a_fresh_process(cases)):
        assert found == expected[number], f"save {number}, with {cases[number].steps:,} steps: {str(found)[:200]}"


@pytest.mark.parametrize("seed", slow_except(range(12), 0, 1))
def test_saves_of_generated_scenarios_open(seed):
    assert_all_open(built(scenario(seed), analyse=False).require_program(), seed, decisions=24, every=6)


@pytest.mark.parametrize("seed", slow_except(range(2 * WORD_ROUND), 1, 2))
def test_saves_open_with_the_words_for_components_and_turns(seed):
    """These games need so few steps that a roster counts: a restored game is lent nothing to list its pieces again."""
    program = built(word_scenario(seed), analyse=False).require_program()
    assert_all_open(program, seed, decisions=24, every=5, spare=40)


@pytest.mark.parametrize("path", slow_except(PLAYABLE, "two_towers"), ids=lambda path: path.stem)
def test_saves_of_shipped_scenarios_open(path):
    assert_all_open(shipped(path.with_suffix("")), seed=1, decisions=80, every=16)
