"""Optimised and plain code agree on generated scenarios, which between them use the whole instruction set."""

import json

import pytest

from scnc.compiler.pipeline import build
from scnc.runtime.stored.instructions import INSTRUCTIONS
from support.generated.agreement import check_optimised_and_plain_agree
from support.generated.scenarios import ROUND, scenario

QUICK = range(ROUND)


@pytest.mark.parametrize("seed", QUICK)
def test_optimised_and_plain_code_agree(seed):
    played = check_optimised_and_plain_agree(scenario(seed))
    assert len({action.split()[0] for action in played}) > 5


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(ROUND, 6 * ROUND))
def test_they_agree_on_more_scenarios_and_longer_games(seed):
    assert check_optimised_and_plain_agree(scenario(seed), decisions=60)


def instructions_in(code):
    if isinstance(code, list) and code:
        if isinstance(code[0], str):
            yield code[0]
        for part in code:
            yield from instructions_in(part)


def test_the_generated_scenarios_use_every_instruction():
    """If this fails for a new instruction, give it a form in support/generated/forms.py."""
    unused = set(INSTRUCTIONS)
    for seed in QUICK:
        stored = json.loads(build(None, scenario(seed), with_tests=True, analyse=False).require_program().dumps())
        for function in stored["functions"]:
            unused -= set(instructions_in([function["code"], function["fast"]]))
        for procedure in stored["procedures"]:
            unused -= set(instructions_in(procedure["blocks"]))
    assert not unused


def test_a_seed_always_gives_the_same_scenario():
    assert scenario(3) == scenario(3) != scenario(4).replace("Generated 4", "Generated 3")
