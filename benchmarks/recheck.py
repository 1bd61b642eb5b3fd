"""Prints what the language server spends on colossus.scn after an edit, as ratios to C in calibration.py.

python benchmarks/recheck.py
"""

import itertools

from calibration import ratio
from targets import Figure, report

from scnc.frontends.authoring.lsp.garbage import collect_seldom
from scnc.frontends.authoring.lsp.project import Project
from scnc.scenarios import SCENARIOS

TARGET, EDITS = 2000, 3
PATH = (SCENARIOS / "colossus.scn").resolve()
_numbers = itertools.count()


def editing(line, has_errors, fully=False):
    """Each edit makes a text that the server has not seen. The rule sets and the companion file are unchanged."""
    project, text = Project(), PATH.read_text("utf-8")

    def work():
        for _ in range(EDITS):
            project.open[PATH] = f"{text}\n{line.format(next(_numbers))}\n"
            problems = (
                project.compile(PATH, project.open, fully=True).diagnostics
                if fully
                else project.analysis(PATH).diagnostics()
            )
            assert any(problem.severity == "error" for problem in problems) == has_errors, problems
        return EDITS

    return work


def rechecks():
    collect_seldom()  # As the server does.
    sound = 'modify strike_dice by +1 "Edit {}" if striker is an Ogre'
    costs = {
        "Re-check after a sound edit": ratio(editing(sound, False)),
        "Re-check after a misspelt name": ratio(editing(sound + "e", True)),
        "Re-check of a line that does not parse": ratio(editing(sound + " and", True)),
    }
    for name, cost in costs.items():
        yield Figure(name, f"{cost:,.0f} C", f"{TARGET:,} C", cost <= TARGET)
    yield Figure("The full check, once typing has paused", f"{ratio(editing(sound, False, fully=True)):,.0f} C")


if __name__ == "__main__":
    report(rechecks)
