import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scnc.dsl.parser import parse
from scnc.dsl.source import Source
from scnc.dsl.tables import terminals
from scnc.dsl.tokens import tokenize
from scnc.runtime import FormatError, Game, Program
from support import fuzzing


@pytest.fixture(scope="module", autouse=True)
def _compile_once():
    """The compiler raises the recursion limit, which Hypothesis objects to in the middle of a test."""
    fuzzing.stored("program")


@given(st.text(st.one_of(st.characters(), st.sampled_from('{}"“”\n\t #|.map0d1'))))
def test_tokens_lie_in_order_within_any_text(text):
    source = Source("", text)
    tokens = tokenize(source).code
    places = [place for token in tokens for place in (token.start, token.end)]
    assert places == sorted(places) and all(place <= len(source.text) for place in places)


@given(st.lists(st.sampled_from([*sorted(terminals()), "Red", "C4", "2d6", "7", '"words"', "\n", "\n  "]), min_size=1))
def test_any_words_give_declarations_or_messages(words):
    parsed = parse(Source("", " ".join(words)))
    assert parsed.declarations or all(map(str, parsed.diagnostics))
    assert parsed.declarations or parsed.diagnostics or not "".join(words).strip()


@pytest.mark.slow
@pytest.mark.parametrize("target", fuzzing.TARGETS)
@settings(max_examples=40)
@given(data=st.binary(min_size=7, max_size=17))
def test_damage_gives_a_result_or_a_refusal(target, data):
    fuzzing.TARGETS[target](data)


@given(st.binary())
def test_loaders_refuse_any_bytes(data):
    for load in (Program.loads, Game.restore):
        with contextlib.suppress(FormatError):
            pytest.fail(f"accepted as {load(data)}")
