"""A wrong entry in the table of instructions, or a fault in keeping a secret, fails the property that rests on it."""

import contextlib

import pytest

from scnc.runtime.engine import telling
from scnc.runtime.seats import box, sampling, unknown_kinds
from scnc.runtime.stored.instructions import INSTRUCTIONS, Part, Secret
from scnc.runtime.stored.values import CONTROLLER
from support.generated import dealt
from support.generated.agreement import check_optimised_and_plain_agree
from support.generated.samples import check_samples_are_alike
from support.generated.scenarios import ROUND, scenario
from support.generated.secrecy import check_secret_is_kept
from support.generated.secret_scenarios import Ways, secret_scenario
from support.generated.word_scenarios import WORD_ROUND, word_scenario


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


@pytest.mark.slow
def test_the_words_for_components_show_a_wrong_entry_too():
    with misdeclared("field", "reads", Part.NOTHING), pytest.raises(AssertionError, match="differ"):
        for seed in range(WORD_ROUND):
            check_optimised_and_plain_agree(word_scenario(seed), games=1, decisions=36)


def test_a_view_that_orders_a_hand_by_kind_is_caught(monkeypatch):
    def in_order_of_kind(view, pieces):
        return sorted(pieces, key=view.state.pieces.__getitem__)

    monkeypatch.setattr(box.BoxView, "_heap", in_order_of_kind)
    with pytest.raises(AssertionError, match="differ in view"):
        check_samples_are_alike(dealt.program_of("hands"), seed=0, decisions=6)


def test_a_log_that_counts_the_steps_of_an_unknown_block_is_caught(monkeypatch):
    monkeypatch.setattr(telling, "_OF_STEPS", ())
    with pytest.raises(AssertionError, match="steps"):
        dealt.check_steps_are_not_told()


def test_a_sample_that_keeps_the_cards_of_an_earlier_shuffle_is_caught(monkeypatch):
    def keeping_them(state):
        return [piece for piece, fields in enumerate(state.pieces) if fields[CONTROLLER] != state.rules.chance]

    monkeypatch.setattr(sampling, "blank_the_remade", keeping_them)
    with pytest.raises(AssertionError, match="differ in sample"):
        dealt.check_deals_are_alike("hands", "pass", "pass", "bury", "bury")


def test_a_sample_that_forgets_what_went_into_a_bag_is_caught(monkeypatch):
    monkeypatch.setattr(unknown_kinds, "_stock", lambda tables: [])
    with pytest.raises(AssertionError):
        dealt.check_samples_have_the_right_pieces("blocks")


def test_a_sample_that_keeps_whose_block_is_next_in_a_bag_is_caught(monkeypatch):
    monkeypatch.setattr(unknown_kinds, "_mix_owners", lambda state, unknown: None)
    with pytest.raises(AssertionError, match="differ in sample"):
        dealt.check_deals_are_alike("two sides in a bag")
