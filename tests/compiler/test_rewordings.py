"""A mistake in the logic of a scenario is still found when its rules are reworded, and a sound rule is still silent.

Each file in mistakes/, and every third mistake in wordings/, gets one of the rewordings that fit it. REWORDINGS=all
gives every one all of them, and the sound rules too.
"""

import os
import zlib

import pytest

from scnc.compiler.pipeline import build
from scnc.runtime.limits import Limits
from support import ROOT
from support.rewording import REWORDINGS, edited
from support.wordings import FOLDER, WORDINGS

MISTAKES = ROOT / "tests" / "compiler" / "mistakes"
TRY_ALL = os.environ.get("REWORDINGS") == "all"
# A test that never holds is named by where it stands.
SAME = {"dead-trigger": "dead-condition"}
# A mistake in names or types leaves nothing to reword.
ANALYSES = "\n".join(path.read_text("utf-8") for path in (ROOT / "compiler" / "analysis").rglob("*.py"))


def cases():
    for wording in WORDINGS if TRY_ALL else [one for one in WORDINGS if one.codes][::3]:
        yield pytest.param(FOLDER / "wording.scn", wording.text, wording.codes, id=wording.title)
    for path in sorted(MISTAKES.glob("*.scn")):
        text = path.read_text("utf-8")
        codes = text.partition("\n")[0].partition("# expect:")[2].split()
        if codes and all(f'"{code}"' in ANALYSES for code in codes) and "scnc: ignore" not in text:
            yield pytest.param(path, text, codes, id=path.stem)


def alike(codes):
    return sorted(SAME.get(code, code) for code in codes)


@pytest.mark.slow
@pytest.mark.parametrize(("path", "text", "codes"), list(cases()))
def test_a_rewording_keeps_the_diagnostics(path, text, codes):
    typed = build(path, text, runnable=False, with_tests=True)
    fitting = [(reword, edits) for reword in REWORDINGS if (edits := list(reword(typed.model)))]
    if fitting and not TRY_ALL:
        fitting = [fitting[zlib.crc32(text.encode()) % len(fitting)]]
    for reword, edits in fitting:
        reworded = edited(typed.model.main.parsed.source.text, edits)
        found = build(path, reworded, with_tests=True, optimise=False, limits=Limits(steps=100_000)).diagnostics
        assert alike(problem.code for problem in found) == alike(codes), f"{reword.__name__}:\n{reworded}"
