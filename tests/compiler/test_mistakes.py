"""Each file in mistakes/ names the codes that it should get, and the .txt beside it holds the messages.

After a deliberate change, run with UPDATE_SNAPSHOTS=1 and read the diff.
"""

import os
from pathlib import Path

import pytest

from scnc.compiler.pipeline import build
from scnc.runtime.limits import Limits

FOLDER = Path(__file__).parent / "mistakes"
FILES = sorted(FOLDER.glob("*.scn"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_messages(path, monkeypatch):
    monkeypatch.chdir(FOLDER)
    found = build(path.name, with_tests=True, optimise=False, limits=Limits(steps=100_000)).diagnostics
    rendered = "\n\n".join(map(str, found)).replace("rules\\", "rules/") + "\n"
    snapshot = path.with_suffix(".txt")
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(rendered, "utf-8")
    expected = path.read_text("utf-8").split("\n")[0].partition("# expect:")[2].split()
    assert sorted(problem.code for problem in found) == expected
    assert rendered == snapshot.read_text("utf-8")


def test_a_short_row_is_mended_with_blank_cells():
    text = "scn 1\npiece Gun {\n  size: number = 1\n  | kind | size | symbol |\n  | Mortar |  # Light.\n}\n"
    [problem] = build(FOLDER / "short.scn", text).diagnostics
    [edit] = problem.mend.edits
    mended = text[: edit.span.start] + edit.text + text[edit.span.end :]
    assert "| Mortar | | |  # Light." in mended and build(FOLDER / "short.scn", mended).program


def test_no_snapshot_is_left_without_its_file():
    assert [path.stem for path in sorted(FOLDER.glob("*.txt"))] == [path.stem for path in FILES]


def test_the_game_that_the_files_build_on_is_sound():
    assert build(FOLDER / "sound.scn", 'scn 1\nscenario "Sound"\nuse duel\n').diagnostics == ()
