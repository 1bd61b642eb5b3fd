"""The language server on limits, steps, decks, dice, places, settings and waivers, asked without an editor."""

import re

import pytest

from scnc.compiler.check.attributes import DERIVED_ATTRIBUTES
from scnc.dsl.source import Source
from scnc.dsl.tokens import tokenize
from scnc.frontends.authoring.lsp import glossary, renaming
from scnc.frontends.authoring.lsp.completion import complete
from scnc.frontends.authoring.lsp.fixes import fixes
from scnc.frontends.authoring.lsp.hover import definition, hover
from scnc.frontends.authoring.lsp.outline import coloured_words, outline
from scnc.frontends.authoring.lsp.project import Project
from support import ROOT

EXAMPLES = sorted((ROOT / "tests" / "language").glob("*.scn"))
RULES = """scn 1
rules "House rules"
public rest
note "Nobody hurries here."
setting naps: number = 1 "Naps in a turn"
action rest(hours in 1..9) { require "Do not oversleep": hours <= naps }
"""
GAME = """scn 1
use house with naps = 3
players Red, Blue
board Map hex flat { fill Open 4 by 4 }
piece Unit {
  attack: number
  var tired: flag until phase ends
  show attack
  | unit          | side | attack   | starts |
  | "16th Army"   | Red  | 8 then 4 | A1     |
  | Guards "Life" | Blue | 3        | turn 2 |
}
deck Command {
  income: number = 1
  card Tax x3 "Raise taxes" with income = 2 { add card.income to gold }
  card "Forced march": "Move again"
}
bag Pool of Unit
die Battle: Hit, Hit, Miss
places Towns {
  worth: number
  | place       | worth |
  | B2 "Marlow" | 2     |
}
var gold: number in 0..20
track gold
waive "oversleep" if hours == 9
action strike(target in Towns, troops: set of Unit in Unit of actor) {
  only once per Turn for each unit in troops if unit.steps_left > 1
  roll Battle as face
  if face == Battle.Hit and "16th Army" is reduced { add target.worth to gold }
  if "Life" is gone or Guards.reduced or actor did strike this phase { deal 1 from Command to actor }
  discard Command.in_play
}
oblige strike for each target "Strike every town"
phase Turn { allow Red to strike, rest }
play { run Turn }
test "Hitting" { dice Hit; expect gold == 0 }
"""


class Desk:
    def __init__(self, folder):
        (folder / "house.scn").write_text(RULES, "utf-8")
        self.path, self.project = folder.resolve() / "game.scn", Project()
        self.project.open[self.path] = GAME
        self.analysis = self.project.analysis(self.path)
        assert self.analysis.is_sound, self.analysis.diagnostics()

    def at(self, marked):
        return GAME.index(marked.replace("‸", "")) + marked.index("‸")

    def mention(self, marked):
        return self.analysis.index.at(self.analysis.source, self.at(marked))

    def offers(self, old, marked):
        assert old in GAME
        text = GAME.replace(old, marked, 1)
        project, offset = Project(), text.index("‸")
        text = project.open[self.path] = text.replace("‸", "")
        return {offer.word: offer for offer in complete(project, self.path, Source(str(self.path), text), offset)}


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    return Desk(tmp_path_factory.mktemp("desk"))


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        ("use ho‸use", "Nobody hurries here"),
        ("with na‸ps", "Set to 3"),
        ('"16th‸ Army" is', "attack: **8 then 4**"),
        ("Gua‸rds.reduced", "side: **Blue**"),
        ("from Com‸mand", "Tax ×3, Forced march ×1"),
        ("bag Po‸ol", "bag Pool of Unit"),
        ("roll Bat‸tle", "Faces: Hit, Hit, Miss"),
        ("in Tow‸ns", "Places: Marlow"),
        ("target.wo‸rth", "worth: number"),
        ("unit.steps‸_left", "steps it has now"),
        ("is red‸uced", "lost a step"),
        ("Command.in‸_play", "kept in play"),
        ("add ca‸rd", "being played"),
        ("this ph‸ase", "innermost"),
        ("| sta‸rts", "anywhere in"),
        ("on‸ly once", "Limits an action"),
        ('"over‸sleep"', "hours <= naps"),
    ],
)
def test_hover(desk, marked, words):
    assert words in hover(desk.analysis, desk.at(marked))[1]


@pytest.mark.parametrize(
    ("marked", "line"),
    [
        ('"16th‸ Army" is', '| "16th Army"'),
        ('"Li‸fe" is', "| Guards"),
        ("Battle.H‸it", "die Battle"),
        ("dice H‸it", "die Battle"),
        ("target.wo‸rth", "worth: number"),
        ("each tar‸get", "action strike"),
        ("un‸it.steps_left", "only once"),
        ("with na‸ps", "setting naps"),
        ('"over‸sleep"', "action rest"),
        ("if ho‸urs", "action rest"),
        ("track go‸ld", "var gold"),
    ],
)
def test_go_to_definition(desk, marked, line):
    found = definition(desk.analysis, desk.at(marked))
    assert found.source.line(found.line).strip().startswith(line)


@pytest.mark.parametrize(
    ("old", "marked", "wanted"),
    [
        ("with naps = 3", "with ‸", "naps"),
        ("per Turn for", "per ‸", "phase game Turn"),
        ("until phase ends", "until ‸", "phase Turn"),
        ("each unit in troops", "each ‸", "target troops"),
        ("each target", "each ‸", "target"),
        ("did strike", "did ‸", "strike rest"),
        ("this phase", "this ‸", "game Turn"),
        ("unit.steps_left", "unit.‸", "attack steps_left reduced spent due entry came_from"),
        ("target.worth", "target.‸", "worth holder"),
        ("Command.in_play", "Command.‸", "pile discards in_play"),
        ("Battle.Hit", "Battle.‸", "Hit Miss"),
        ("roll Battle", "roll ‸", "Battle"),
        ("dice Hit", "dice ‸", "Hit Miss"),
        ("from Command", "from ‸", "Command Pool"),
        ("add card.income", "add ‸", "card actor"),
        ("card.income", "card.‸", "income playable"),
        ("with income", "with ‸", "income"),
        ("Pool of Unit", "Pool of ‸", "Unit"),
        ("track gold", "track ‸", "gold points"),
        ("show attack", "show ‸", "attack steps_left"),
        ("| starts |", "| ‸", "starts steps attack"),
        ("| worth |", "| ‸", "worth holder"),
        ("| turn 2 |", "| ‸", "anywhere turn reduced Pool"),
        ("discard Command.in_play", "keep ‸", "troops"),
    ],
)
def test_completion(desk, old, marked, wanted):
    offers = desk.offers(old, marked)
    assert set(wanted.split()) <= set(offers)
    assert not [word for word in offers if "#" in word]


def test_use_offers_each_rule_set_with_its_title_and_first_note(desk):
    offers = desk.offers("use house with naps = 3", "use ‸")
    assert offers["house"].detail == "House rules"
    assert "Nobody hurries here" in offers["house"].documentation
    assert offers["stacking"].detail == "Stacking"


@pytest.mark.parametrize("marked", ['"Do n‸', '"Do‸ nothing"'])
def test_a_label_to_waive_takes_the_place_of_all_that_was_typed(desk, marked):
    offer = desk.offers('"oversleep" if hours == 9', marked)['Do not oversleep"']
    start, end = offer.replaces
    assert end - start == len(marked) - len('"‸')


@pytest.mark.parametrize(
    ("marked", "count"), [("Battle.H‸it", 4), ("target.wo‸rth", 3), ("Gua‸rds.reduced", 2), ("deck Com‸mand", 3)]
)
def test_rename(desk, marked, count):
    places = renaming.rename(desk.project, desk.analysis, desk.mention(marked), "Other")
    assert len(places[desk.path]) == count


def test_a_title_is_a_reference_but_is_not_renamed(desk):
    found = renaming.references(desk.project, desk.analysis, desk.mention("Gua‸rds.reduced"))
    assert [span.text for span in found[desk.path]] == ["Guards", '"Life"', "Guards"]
    for marked in ('"16th‸ Army" is', '"Li‸fe" is', '"Forced‸ march"'):
        with pytest.raises(renaming.Refusal, match="title"):
            renaming.rename(desk.project, desk.analysis, desk.mention(marked), "Other")


def test_outline_and_colours(desk):
    entries = {entry.name: [child.name for child in entry.children] for entry in outline(desk.analysis)}
    assert entries["Command"] == ["income", "Tax", "Forced march"]
    assert entries["Battle"] == ["Hit", "Miss"]
    assert "16th Army" in entries["Unit"]
    assert {"Pool", "Towns", "track gold", "waive oversleep", "oblige strike"} <= set(entries)
    colours = {span.start: noun for span, noun in coloured_words(desk.analysis)}
    marked = ("‸card Tax", "add ‸card", "this ‸phase", "unit.‸steps_left", "as ‸face")
    assert [colours[desk.at(one)] for one in marked] == ["keyword", "local", "keyword", "attribute", "local"]


def test_a_misspelt_label_has_a_quick_fix(desk):
    analysis = desk.project.trial(desk.path, {desk.path: GAME.replace('"oversleep"', '"Do not overslep"')})
    offered = [fix for problem in analysis.diagnostics() for fix in fixes(problem)]
    assert [edit.text for fix in offered for edit in fix.edits] == ['"Do not oversleep"']


def test_every_attribute_that_the_language_derives_is_explained():
    assert set(DERIVED_ATTRIBUTES) <= set(glossary.ATTRIBUTES)


@pytest.mark.slow
@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_hover_and_definition_answer_at_every_place(path):
    analysis = Project().analysis(path)
    assert outline(analysis) and list(coloured_words(analysis))
    # Within a word, one place is as good as another.
    for offset in (edge.start() for edge in re.finditer(r"\b|\W", analysis.text)):
        if found := hover(analysis, offset):
            assert found[0].start <= offset <= found[0].end
            assert not re.search(r"\w\\#\d", found[1])
        if home := definition(analysis, offset):
            assert home.end <= len(home.source.text)


@pytest.mark.slow
def test_completion_answers_after_every_sort_of_word():
    """Each request compiles the file, so a place is skipped if another has had the same word before it."""
    seen, answered = set(), 0
    for path in EXAMPLES:
        project, source = Project(), Source(str(path), path.read_text("utf-8"))
        analysis = project.analysis(path)
        nouns = {span.start: noun for span, noun in coloured_words(analysis)}
        code = tokenize(source).code
        for before, token in zip(code, code[1:], strict=False):
            noun = nouns.get(before.start, before.kind)
            context = before.text if noun in ("keyword", "symbol") else noun
            if context not in seen:
                seen.add(context)
                answered += bool(complete(project, path, source, token.start))
    assert answered > len(seen) / 2
