"""The language server on outlines and pictures."""

import pytest

from scnc.dsl.source import Source
from scnc.frontends.authoring.lsp.completion import complete
from scnc.frontends.authoring.lsp.hover import hover
from scnc.frontends.authoring.lsp.project import Project

GAME = """scn 1
passage Border
board Land boxes {
  legend { a Alsace  b Baden }
  map { a b }
  picture "land.png"
  box Alsace
  box Baden
  link Border across borders
}
deck Orders { card Ambush with picture = "ambush.png" }
"""


def opened(folder, text):
    project, path = Project(), folder.resolve() / "game.scn"
    project.open[path] = text
    return project, path


@pytest.mark.parametrize(
    ("marked", "wanted"),
    [
        ("b ‸Baden }", "Baden"),
        ("‸picture", "outlines"),
        ("link ‸Border", "Border"),
        ("Border ‸across", "across"),
        ("with ‸picture", "picture"),
    ],
)
def test_completion(marked, wanted, tmp_path):
    project, path = opened(tmp_path, GAME)
    offset = GAME.index(marked.replace("‸", "")) + marked.index("‸")
    assert wanted in {offer.word for offer in complete(project, path, Source(str(path), GAME), offset)}


@pytest.mark.parametrize(("word", "said"), [("picture", "Lays the board over"), ("link", "share a border")])
def test_hover(word, said, tmp_path):
    project, path = opened(tmp_path, GAME)
    assert said in str(hover(project.analysis(path), GAME.index(word) + 1))


def test_a_name_in_the_legend_is_a_mention_of_its_box(tmp_path):
    project, path = opened(tmp_path, GAME)
    analysis = project.analysis(path)
    assert "box Alsace" in str(hover(analysis, GAME.index("Alsace") + 1))
