from hypothesis import given
from hypothesis import strategies as st

from scnc.frontends.authoring.lsp.markdown import as_plain_text, code_block, escaped

WORDS = st.lists(st.sampled_from(["`", "```", "```scn\n", "*", "\\", "\n", "_", "<", "a", " "])).map("".join)


@given(WORDS, WORDS)
def test_plain_text_loses_our_markup_and_none_of_the_designers_words(code, words):
    markdown = f"{code_block(code)}\n\n**{escaped(words)}** `none`"
    assert as_plain_text(markdown) == f"{code}\n\n{words} none"
