"""Runs the examples in the README and docs/.

An `scn` block that does not start with `scn 1` adds to the one before, or to the file that its `<!-- file: NAME -->`
comment names. A page's `python` blocks run in order, in an empty folder. So do the `scnc` lines of its `sh` blocks,
after the scenarios above them have been saved under the names that such comments give.
"""

import re
import shlex

import pytest

from scnc.compiler.pipeline import build
from support import ROOT, assert_tests_pass, scnc

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n)?```(\w+)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def pages_with_examples():
    for page in PAGES:
        if re.search("```(scn|python|sh)\n", page.read_text("utf-8")):
            plays_whole_games = page.name in ("README.md", "campaigns.md")
            yield pytest.param(page, id=page.name, marks=pytest.mark.slow if plays_whole_games else ())


@pytest.mark.parametrize("page", list(pages_with_examples()))
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names, scenario = {}, None
    for number, (name, language, text) in enumerate(BLOCK.findall(page.read_text("utf-8"))):
        if language == "scn":
            if text.startswith("scn 1"):
                scenario = tmp_path / (name or f"example{number}.scn")
                scenario.write_text("", "utf-8")
            elif name:
                scenario = tmp_path / name
            scenario.write_text(scenario.read_text("utf-8") + text + "\n", "utf-8")
        elif name:
            (tmp_path / name).write_text(text, "utf-8")
        elif language == "python":
            exec(compile(text, page.name, "exec"), names)
        elif language == "sh":
            for line in re.findall("^scnc (.*)", text, re.MULTILINE):
                result = scnc(*shlex.split(line, comments=True), input="")
                assert result.exit_code == 0, f"scnc {line}\n{result.output}"
    for path in tmp_path.glob("*.scn"):
        assert_tests_pass(build(path, with_tests=True))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", prose):
        headings = re.findall("^#+ (.*)", (page.parent / (target or page.name)).read_text("utf-8"), re.MULTILINE)
        assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
