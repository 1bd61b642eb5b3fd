"""A wrong entry in the table of instructions fails the property that rests on it."""

import contextlib

import pytest

from scnc.runtime.stored.instructions import INSTRUCTIONS, Part, Secret
from support.generated.agreement import check_optimised_and_plain_agree
from support.generated.scenarios import ROUND, scenario
from support.generated.secrecy import check_secret_is_kept
from support.generated.secret_scenarios import Ways, secret_scenario


@contextlib.contextmanager
def misdeclared(name, fact, wrong):
    row = INSTRUCTIONS[name]
    right = getattr(row, fact)
    object.__setattr__(row, fact, wrong)
    try:
        yield
    finally:
        object.__setattr__(row, fact, right)


SLOWLY = ("contents", "can", "roster", "kin", "ordered", "entry", "occupants", "reach", "variable", "field")


@pytest.mark.parametrize("name", ["supply", *(pytest.param(name, marks=pytest.mark.slow) for name in SLOWLY)])
def test_an_instruction_that_hides_what_it_reads_makes_optimised_code_disagree(name):
    with misdeclared(name, "reads", Part.NOTHING), pytest.raises(AssertionError, match="differ"):
        for seed in range(ROUND):
            check_optimised_and_plain_agree(scenario(seed))


@pytest.mark.parametrize(
    ("name", "making"),
    [
        ("variable", "variable"),
        ("entry", "entry"),
        ("field", "attribute"),
        ("field", "held piece's space"),
        ("supply", "hidden kind's supply"),
        ("contents", "holder's contents"),
        ("answer", "roll seen by one"),
    ],
)
def test_an_instruction_that_hides_what_it_reveals_lets_a_secret_out(name, making):
    text = secret_scenario(Ways(making, "effect"))
    assert not check_secret_is_kept(text)
    with misdeclared(name, "reveals", Secret.NOTHING), pytest.raises(AssertionError, match="differ"):
        check_secret_is_kept(text)
