"""Each mistake in wordings/ gets its codes, each sound rule there gets none, and a quick fix leaves a clean file."""

import functools

import pytest

from scnc.frontends.authoring.lsp.fixes import fixes
from support.rewording import edited
from support.wordings import WORDINGS, checked, codes_of


@functools.cache
def problems_in(text):
    return checked(text).diagnostics


def cures(problem):
    return [fix for fix in fixes(problem) if fix.mends]


@pytest.mark.parametrize("wording", WORDINGS, ids=lambda wording: wording.title)
def test_a_wording_gets_its_codes_and_a_doubt_is_a_question(wording):
    problems = problems_in(wording.text)
    assert sorted(problem.code for problem in problems) == wording.codes
    for problem in problems:
        assert problem.severity == "warning" or (problem.severity == "note" and "?" in problem.message)


@pytest.mark.slow
@pytest.mark.parametrize(
    "code",
    [
        "absent-piece",
        "broken-deck",
        "broken-limit",
        "broken-steps",
        "counts-twice",
        "crossed-unseen",
        "farmed-points",
        "fires-again",
        "never-set",
        "no-limit",
        "once-wasted",
        "overdraft",
        "state-as-event",
        "trigger-cycle",
        "unpaid-price",
        "wrong-side",
    ],
)
def test_a_quick_fix_cures_its_mistake_and_makes_no_other(code):
    wordings = [wording for wording in WORDINGS if wording.codes == [code]]
    mended = [edited(one.text, fix.edits) for one in wordings for fix in cures(*problems_in(one.text))]
    assert mended
    for text in mended:
        assert codes_of(checked(text)) == [], text


def test_a_limit_kept_by_hand_gives_way_to_its_declaration():
    (wording,) = [one for one in WORDINGS if one.title == "limits: a count that is never cleared"]
    (problem,) = problems_in(wording.text)
    (fix,) = cures(problem)
    assert problem.help.endswith("\nonly twice per phase")
    assert edited(wording.text, fix.edits).splitlines()[2:6] == [
        "action levy {",
        '  only twice per phase "Only two levies each turn"',
        "  place Knight for actor",
        "}",
    ]
