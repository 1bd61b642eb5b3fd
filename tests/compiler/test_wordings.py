"""Each mistake in wordings/ gets its codes, each sound rule there gets none, and a quick fix leaves a clean file."""

import pytest

from scnc.frontends.authoring.lsp.fixes import fixes
from support.rewording import edited
from support.wordings import WORDINGS, checked, codes_of


def cures(problem):
    return [fix for fix in fixes(problem) if fix.mends]


@pytest.mark.parametrize("wording", WORDINGS, ids=lambda wording: wording.title)
def test_a_wording_gets_its_codes_and_its_fix_cures_it(wording):
    compilation = checked(wording.text)
    assert codes_of(compilation) == wording.codes
    for problem in compilation.diagnostics:
        assert problem.severity == "warning" or (problem.severity == "note" and "?" in problem.message)
        for fix in cures(problem):
            mended = edited(wording.text, fix.edits)
            assert codes_of(checked(mended)) == [code for code in wording.codes if code != problem.code], mended
