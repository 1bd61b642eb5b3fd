"""Talks to `scnc lsp` as an editor does. The text holds accents written as two characters, and a letter outside the
Basic Multilingual Plane, so that a position counted in any unit but the agreed one goes astray."""

import asyncio
import re
import sys
import unicodedata

import pytest
import pytest_asyncio
import pytest_lsp
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path

from scnc.frontends.authoring.lsp.nouns import TOKEN_TYPES

pytestmark = pytest.mark.asyncio(loop_scope="module")

HOUSE_RULES = """scn 1
rules "House rules"
use titan
public fury
value fury(unit: Creature): number "How angry it is" = unit.hits
"""
SCENARIO = unicodedata.normalize(
    "NFD",
    """scn 1
scenario "𝔉orêt"
use house
players Rød, Blå

section "Carte"
board Vallée hex flat {
  legend { . Plain   𝔗 Tree   é Bog }
  map {
    𝔗 é . .
    . 𝔗 é .
  }
  region Forêt "La <forêt>" = C1, C2
  side Wall between C2 and D2
}

section "Règles" # \u2028 is no line end
extend Creature {
  | kind  | power | skill | native |
  | Géant | 7     | 2     | Bog    |
}
modify fury by +2 "𝔉or*êt* enrages" if unit in Forêt and unit is a Géant
action rugir(bête: Creature in Creature of actor) "Roar" {
  require as calme "𝔒nly the angry roar": fury(bête) > 0
  let force = bête.power + count(autre in Creature where autre != bête)
  say "𝔖o {bête} roars at {force}, {bête} does"
}
setup { place Géant for Rød at C1 }
play { allow Rød to rugir }
test "𝔯oaring" {
  do Rød: rugir Géant1
}
""",
)
UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Editor:
    def __init__(self, client, folder, encoding):
        self.client, self.folder, self.texts, self.version = client, folder, {}, 0
        self.codec, self.unit = UNITS[encoding]

    def uri(self, name):
        return name if ":" in name else (self.folder / name).as_uri()

    def document(self, name="scène.scn"):
        return lsp.TextDocumentIdentifier(self.uri(name))

    async def type(self, text, name="scène.scn"):
        """Set a document's text, and return its diagnostics."""
        uri, self.version = self.uri(name), self.version + 1
        if uri in self.texts:
            change = lsp.TextDocumentContentChangeWholeDocument(text)
            document = lsp.VersionedTextDocumentIdentifier(self.version, uri)
            self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))
        else:
            item = lsp.TextDocumentItem(uri, "scn", self.version, text)
            self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        self.texts[uri] = text
        return await self.diagnostics(name)

    async def diagnostics(self, name="scène.scn"):
        self.client.diagnostics.pop(self.uri(name), None)
        async with asyncio.timeout(60):
            while self.uri(name) not in self.client.diagnostics:
                await asyncio.sleep(0.01)
        return [one for one in self.client.diagnostics[self.uri(name)] if one.severity == lsp.DiagnosticSeverity.Error]

    def at(self, marked, name="scène.scn"):
        """The document and position of the ‸ in a piece of its text."""
        text, marked = self.texts[self.uri(name)], unicodedata.normalize("NFD", marked)
        *above, line = re.split("\r\n|\n", text[: text.index(marked.replace("‸", "")) + marked.index("‸")])
        position = lsp.Position(len(above), len(line.encode(self.codec)) // self.unit)
        return {"text_document": self.document(name), "position": position}

    def text(self, uri):
        if uri in self.texts:
            return self.texts[uri]
        with open(to_fs_path(uri), encoding="utf-8") as stream:
            return stream.read()

    def offset(self, text, position):
        lines = re.findall("[^\n]*\n?", text)
        start = lines[position.line].encode(self.codec)[: position.character * self.unit].decode(self.codec)
        return sum(map(len, lines[: position.line])) + len(start)

    def words(self, place, uri=None):
        text = self.text(uri or self.uri("scène.scn"))
        return unicodedata.normalize("NFC", text[self.offset(text, place.start) : self.offset(text, place.end)])

    def edited(self, uri, edits):
        text = self.text(uri)
        spans = [(self.offset(text, one.range.start), self.offset(text, one.range.end), one.new_text) for one in edits]
        for start, end, new in sorted(spans, reverse=True):
            text = text[:start] + new + text[end:]
        return text

    async def hover(self, marked):
        answer = await self.client.text_document_hover_async(lsp.HoverParams(**self.at(marked)))
        return answer and answer.contents.value

    async def offers(self, old, marked):
        """What is offered at the ‸, with `marked` typed in place of `old`."""
        old, new = (unicodedata.normalize("NFD", text) for text in (old, marked.replace("‸", "")))
        assert old in SCENARIO
        await self.type(SCENARIO.replace(old, new))
        return [
            one.label
            for one in await self.client.text_document_completion_async(lsp.CompletionParams(**self.at(marked)))
        ]

    async def rename(self, marked, name):
        edit = await self.client.text_document_rename_async(lsp.RenameParams(new_name=name, **self.at(marked)))
        return {uri: self.edited(uri, edits) for uri, edits in edit.changes.items()}


async def started(folder, encoding):
    (folder / "house.scn").write_text(HOUSE_RULES, "utf-8")
    (folder / "other.scn").write_text('scn 1\nuse house\nmodify fury(unit) by unit.power "Big"\n', "utf-8")
    client = await pytest_lsp.ClientServerConfig(server_command=[sys.executable, "-m", "scnc.cli", "lsp"]).start()
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    capabilities.general.position_encodings = [encoding]
    await client.initialize_session(lsp.InitializeParams(capabilities, root_uri=folder.as_uri()))
    return Editor(client, folder, encoding)


async def stopped(editor):
    await editor.client.shutdown_session()
    await editor.client.stop()


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def session(tmp_path_factory):
    editor = await started(tmp_path_factory.mktemp("dépôt de"), "utf-16")
    yield editor
    await stopped(editor)


@pytest_asyncio.fixture(loop_scope="module")
async def editor(session):
    assert await session.type(SCENARIO) == []
    return session


@pytest.mark.parametrize("encoding", UNITS)
async def test_a_mistake_is_marked_and_mended_in_any_encoding(tmp_path, encoding):
    editor = await started(tmp_path, encoding)
    right = "\ufeff" + SCENARIO.replace("\n", "\r\n")
    (problem,) = await editor.type(right.replace("and unit is", "and unti is"))
    assert (editor.words(problem.range), problem.code) == ("unti", "unknown-name")
    assert "Did you mean unit?" in problem.message
    request = lsp.CodeActionParams(editor.document(), problem.range, lsp.CodeActionContext([problem]))
    (fix,) = await editor.client.text_document_code_action_async(request)
    ((uri, edits),) = fix.edit.changes.items()
    assert (fix.title, editor.edited(uri, edits)) == ("Change unti to unit", right)
    assert await editor.type(right) == []
    assert "**B1**" in await editor.hover("𝔗 ‸é . .")
    await stopped(editor)


async def test_a_file_that_does_not_parse_is_still_checked_and_understood(editor):
    problems = await editor.type(SCENARIO.replace("by +2", "by +").replace("at C1", "at C9"))
    assert [(problem.code, problem.range.start.line) for problem in problems] == [("syntax", 21), ("off-map", 27)]
    assert "How angry it is" in await editor.hover("‸fury(bête)")


async def test_an_edit_to_a_rule_set_reaches_the_files_that_use_it(editor):
    await editor.type(HOUSE_RULES.replace("unit.hits", "unit.hitz"), "house.scn")
    (problem,) = await editor.type(SCENARIO + "\n")
    assert (editor.words(problem.range), problem.message[:20]) == ("use house", "In house.scn, line 5")
    editor.client.text_document_did_close(lsp.DidCloseTextDocumentParams(editor.document("house.scn")))
    del editor.texts[editor.uri("house.scn")]
    assert await editor.diagnostics() == []


async def test_the_slower_analyses_follow_and_a_warning_can_be_silenced(editor):
    async def warnings():
        await editor.diagnostics()
        return {one.code: one for one in editor.client.diagnostics[editor.uri("scène.scn")]}

    await editor.type(SCENARIO + 'var gate: flag\nending Opened "The gate opens" if gate: draw\n')
    assert len(editor.client.diagnostics[editor.uri("scène.scn")]) == 0
    found = await warnings()
    problem = next(
        one for one in found.values() if "gate" in one.message and one.severity > lsp.DiagnosticSeverity.Error
    )
    request = lsp.CodeActionParams(editor.document(), problem.range, lsp.CodeActionContext([problem]))
    fixes = await editor.client.text_document_code_action_async(request)
    ((uri, edits),) = next(fix for fix in fixes if "hide this warning" in fix.title).edit.changes.items()
    await editor.type(editor.edited(uri, edits) + 'var unlit: flag\nforbid rugir "Dark" if unlit\n')
    messages = [one.message for one in (await warnings()).values()]
    assert problem.message not in messages
    assert any("unlit" in message for message in messages)


async def test_unsaved_documents_and_companion_files(editor):
    (problem,) = await editor.type("scn 1\nuse titan\nvalue a: number = Ogre.powr\n", "untitled:Untitled-1")
    assert "Did you mean power?" in problem.message
    (problem,) = await editor.type("scn 1\nvalue b(unit: Creature): flag = fury(unit)\n", "house.test.scn")
    assert problem.code == "wrong-type"
    for name in ("untitled:Untitled-1", "house.test.scn"):
        editor.client.text_document_did_close(lsp.DidCloseTextDocumentParams(editor.document(name)))
        del editor.texts[editor.uri(name)]


async def test_hover(editor):
    for marked, says in {
        "‸fury(bête)": ["fury(unit: Creature): number", "How angry it is", r"**by +2** 𝔉or\*êt\* enrages", "house.scn"],
        "to ru‸gir": ["Roar", "**require** 𝔒nly the angry roar"],
        "as ‸calme": ["𝔒nly the angry roar"],
        "is a Géant‸": ["power: **7**", "skill: **2**", "native: **Bog**", "flies: **no**", "rank: **Common**"],
        "in ‸Forêt": [r"La \<forêt\>", "2 spaces: C1, C2"],
        "bête.‸power": ["Its dice"],
        "!= ‸bête": ["bête: Creature"],
        "‸count(": ["How many"],
        ". 𝔗 ‸é .": ["**C2** on Vallée", "Terrain: Bog", "Region: Forêt", "Wall to D2"],
        "‸𝔗 é . .": ["**A1**", "Terrain: Tree", "Region: none"],
        "at ‸C1": ["**C1**", "Region: Forêt"],
    }.items():
        answer = await editor.hover(marked)
        assert [words for words in says if words not in answer] == [], answer
    assert await editor.hover("# ‸\u2028") is None


async def test_definition(editor):
    for marked, (file, line, words) in {
        "‸fury(bête)": ("house.scn", "value fury", "fury"),
        "if ‸unit in": ("house.scn", "value fury", "unit"),
        "bête.‸power": ("titan.scn", "power: number", "power"),
        "é ‸Bog": ("titan.scn", "terrain Bog", "Bog"),
        "use ‸house": ("house.scn", "scn 1", ""),
        "{‸force}": ("ne.scn", "let force", "force"),
        "rugir ‸Géant1": ("ne.scn", "| Ge", "Géant"),
    }.items():
        place = await editor.client.text_document_definition_async(lsp.DefinitionParams(**editor.at(marked)))
        assert (place.uri[-len(file) :], editor.words(place.range, place.uri)) == (file, words)
        assert line in editor.text(place.uri).split("\n")[place.range.start.line]


async def test_references_reach_files_that_are_not_open(editor):
    for include, count in ((True, 5), (False, 4)):
        request = lsp.ReferenceParams(lsp.ReferenceContext(include), **editor.at("‸fury(bête)"))
        places = await editor.client.text_document_references_async(request)
        assert [editor.words(place.range, place.uri) for place in places] == ["fury"] * count
        assert editor.uri("other.scn") in [place.uri for place in places]


@pytest.mark.parametrize(
    ("marked", "old"),
    [("‸bête.power", "bête"), ("| ‸Géant", "Géant"), ("to ‸rugir", "rugir"), ("‸Rød, ", "Rød"), ("‸autre !=", "autre")],
)
async def test_rename_within_a_file(editor, marked, old):
    old = unicodedata.normalize("NFD", old)
    assert await editor.rename(marked, "नया") == {editor.uri("scène.scn"): SCENARIO.replace(old, "नया")}


async def test_rename_of_a_parameter_follows_it_into_amendments(editor):
    assert await editor.rename("if ‸unit in", "beast") == {
        uri: editor.text(uri).replace("unit", "beast")
        for uri in map(editor.uri, ("scène.scn", "house.scn", "other.scn"))
    }


@pytest.mark.parametrize(
    ("marked", "name", "says"),
    [
        ("bête.‸power", "might", "shipped with scnc"),
        ("of ‸actor", "me", "part of the language"),
        ("‸Rød, ", "two words", "cannot be a name"),
        ("‸Rød, ", "Blå", "declared twice"),
        ("let ‸force", "bête", "already means something else"),
    ],
)
async def test_a_rename_that_would_do_harm_is_refused(editor, marked, name, says):
    with pytest.raises(JsonRpcException, match=says):
        await editor.rename(marked, name)


async def test_a_rename_waits_for_a_mistake_that_may_hide_a_use(editor):
    await editor.type(SCENARIO.replace("by +2", "by +"))
    with pytest.raises(JsonRpcException, match="First mend line 22"):
        await editor.rename("| ‸Géant", "Troll2")


@pytest.mark.parametrize(
    ("old", "marked", "offered", "absent"),
    [
        ("use house", "use ti‸", "titan house", "Ogre value"),
        ("setup {", "mod‸\nsetup {", "modify when board", "Ogre let"),
        ("  let force", "  le‸\n  let force", "let roll place", "board Ogre"),
        ("bête.power + count(autre in Creature where autre != bête)", "bête.‸", "power owner region fury", "Ogre if"),
        ("autre != bête)", "autre.sk‸", "skill engaged", "bête"),
        ("fury(bête) > 0", "strike_dice(bête.‸", "power", "Ogre"),
        ("bête.power + count(autre in Creature where autre != bête)", "1 + ‸", "bête actor Géant fury count", "force"),
        ('by +2 "𝔉or*êt* enrages" if unit in Forêt and unit is a Géant', 'by 1 "𝔉" if ‸', "unit Forêt", "bête"),
        ("autre in Creature where autre != bête)", "autre in Creature at bête.‸", "space", "Ogre"),
        ("allow Rød to rugir }", "repeat ‸", "score", "rugir"),
        ("bête: Creature in Creature of actor)", "bête: Creature, hex by ‸", "maneuver", "fury"),
        ("Rød: rugir Géant1", "‸Rø: rugir", "Rød", "Ogre"),
        ("setup {", "modify ‸\nsetup {", "fury strike_dice", "rugir Ogre"),
        ("setup {", "waive ‸\nsetup {", "calme must_strike", "fury"),
        ("setup {", "var x: ‸\nsetup {", "number Creature list", "Ogre"),
        ("setup {", "value ‸\nsetup {", "", "Ogre fury"),
        ("allow Rød to rugir }", "run ‸", "Combat Maneuver", "rugir"),
        ("Rød: rugir Géant1", "Rød: ‸", "rugir done", "Ogre"),
        ("é Bog }", "é ‸ }", "Bog Sand", "Wall"),
        ("| skill | native |", "| ‸", "skill counters", "Ogre"),
        ('"Roar"', '"Ro‸ar"', "", "Ogre if"),
        ("is no line end", "is no ‸", "", "Ogre if"),
    ],
)
async def test_completion(session, old, marked, offered, absent):
    labels = await session.offers(old, marked)
    assert set(offered.split()) <= set(labels)
    assert not set(absent.split()) & set(labels)


async def test_outline(editor):
    symbols = await editor.client.text_document_document_symbol_async(lsp.DocumentSymbolParams(editor.document()))

    def shape(entries):
        return [(entry.name, shape(entry.children)) if entry.children else entry.name for entry in entries]

    rules = [("extend Creature", ["Géant"]), "modify fury", "rugir", "setup", "play", "test 𝔯oaring"]
    assert shape(symbols) == ["Rød", "Blå", ("Carte", [("Vallée", ["Forêt"])]), ("Règles", rules)]
    assert editor.words(symbols[2].children[0].selection_range) == "Vallée"


async def test_formatting(editor):
    request = lsp.DocumentFormattingParams(editor.document(), lsp.FormattingOptions(4, True))
    await editor.type("scn  1\r\nplayers 𝔄 ,B # 𝔅")
    edits = await editor.client.text_document_formatting_async(request)
    assert editor.edited(editor.uri("scène.scn"), edits) == "scn 1\r\nplayers 𝔄, B  # 𝔅\r\n"
    await editor.type("scn  1\nplayers ,")
    assert not await editor.client.text_document_formatting_async(request)


async def test_a_keyword_used_as_a_name_is_not_coloured_as_one(editor):
    await editor.type("scn 1\nvalue 𝔣(move: number): number = move\nplay { move Piece[1] to nowhere }")
    data = (
        await editor.client.text_document_semantic_tokens_full_async(lsp.SemanticTokensParams(editor.document()))
    ).data
    line = column = 0
    moves = []
    for down, across, length, kind, _ in zip(*[iter(data)] * 5, strict=True):
        line, column = line + down, across if down else column + across
        if editor.words(lsp.Range(lsp.Position(line, column), lsp.Position(line, column + length))) == "move":
            moves.append(TOKEN_TYPES[kind])
    assert moves == ["parameter", "parameter", "keyword"]
