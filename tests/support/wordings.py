"""The small scenarios in tests/compiler/wordings/, each with the codes that it should get."""

import re
from typing import NamedTuple

from scnc.compiler.pipeline import build
from support import ROOT

FOLDER = ROOT / "tests" / "compiler" / "wordings"


class Wording(NamedTuple):
    title: str
    codes: list[str]
    text: str


def _read(path):
    for codes, title, lines in re.findall(
        r"^== ([^:]*): (.*)\n((?:(?!== ).*\n)*)", path.read_text("utf-8"), re.MULTILINE
    ):
        head = "scn 1\n" if lines.startswith("use ") else "scn 1\nuse raid\n"
        yield Wording(f"{path.stem}: {title}", codes.split(), head + lines)


WORDINGS = [wording for path in sorted(FOLDER.glob("*.txt")) for wording in _read(path)]


def checked(text, folder=FOLDER):
    return build(folder / "wording.scn", text, optimise=False)


def codes_of(compilation):
    return sorted(problem.code for problem in compilation.diagnostics)
