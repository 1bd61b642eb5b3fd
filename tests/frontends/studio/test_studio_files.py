"""The studio keeps within its folder, and never writes over what it has not seen."""

import base64
import codecs
import io
import os
import zipfile

import pytest

from scnc.frontends.studio.calls import Refusal
from scnc.frontends.studio.folder import ASIDE
from support.studio import FORD, Caller

SECRET = 'scn 1\nrules "Elsewhere"\nvalue cost: number "The private word" = 1\nnonsense private_word\n'


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "project").mkdir()
    (tmp_path / "project" / "ford.scn").write_text(FORD)
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside" / "secret.scn").write_text(SECRET)
    return tmp_path / "project"


@pytest.fixture
def call(folder):
    return Caller(folder)


def encoded(content):
    return base64.b64encode(content.encode() if isinstance(content, str) else content).decode()


def given(name, content):
    return [{"name": name, "data": encoded(content)}]


def zipped(contents):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return stream.getvalue()


def is_untouched(folder):
    return {path.name: path.read_text() for path in (folder.parent / "outside").iterdir()} == {"secret.scn": SECRET}


@pytest.mark.parametrize(
    "name",
    [
        "../outside/secret.scn",
        "{outside}/secret.scn",
        "..\\outside\\secret.scn",
        "rules/../../outside/secret.scn",
        ".scnc-studio/../../outside/secret.scn",
        "linked.scn",
        "dangling.scn",
        "door/secret.scn",
        "door/new.scn",
        "door/deeper/new.scn",
        ".git/hooks.scn",
        "nul\0.scn",
        "shelf:../../outside/secret.scn",
    ],
)
def test_no_call_reaches_outside_the_folder(folder, call, name):
    outside = folder.parent / "outside"
    (folder / "linked.scn").symlink_to(outside / "secret.scn")
    (folder / "dangling.scn").symlink_to(outside / "new.scn")
    (folder / "door").symlink_to(outside)
    name = name.format(outside=outside)
    attempts = [
        ("files.read", {"name": name}),
        ("files.bytes", {"name": name}),
        ("files.save", {"name": name, "text": "x", "over": [SECRET]}),
        ("files.create", {"name": name, "data": ""}),
        ("files.rename", {"name": name, "to": "mine.scn"}),
        ("files.rename", {"name": "ford.scn", "to": name}),
        ("files.add", {"files": given("a.zip", zipped({name: "x"}))}),
        ("language.check", {"file": name}),
        ("language.check", {"file": "ford.scn", "texts": {name: ""}}),
        ("shelf.used", {"scenario": name}),
    ]
    for verb, fields in attempts:
        with pytest.raises(Refusal):
            call(verb, **fields)
    assert list(call("files.list")["stamps"]) == ["ford.scn"]
    assert is_untouched(folder)


def test_the_compiler_follows_no_link_out_of_the_folder(folder, call):
    for name in ("ford.test.scn", "linked.scn", "other.scn"):
        (folder / name).symlink_to(folder.parent / "outside" / "secret.scn")
    (folder / "other.test.scn").write_text("scn 1\n")
    using = FORD.replace("players Red", "use linked\nplayers Red")
    line = FORD.split("\n").index('value cost(to: Space): number "A step costs 1" = 1')
    answers = [
        call("language.check", file="ford.scn"),
        call("language.check", file="ford.scn", texts={"ford.scn": using}),
        call("language.check", file="other.test.scn"),
        call("language.complete", file="ford.scn", texts={"ford.scn": "scn 1\nuse "}, line=1, character=4),
        call("language.references", file="ford.scn", line=line, character=7),
    ]
    assert answers[0]["sound"] and [one["code"] for one in answers[1]["problems"]] == ["use-outside"]
    assert "private" not in str(answers) and "Elsewhere" not in str(answers)


def test_its_own_notes_do_not_follow_a_link_out(folder, call):
    (folder / ".scnc-studio").symlink_to(folder.parent / "outside")
    assert call("language.examine", file="ford.scn") == {"problems": []}
    assert call("files.list")["stamps"].keys() == {"ford.scn"}
    assert is_untouched(folder)


def test_a_link_within_the_folder_is_saved_through(folder, call):
    (folder / "alias.scn").symlink_to("ford.scn")
    call("files.save", name="alias.scn", text="new", over=[FORD])
    assert (folder / "alias.scn").is_symlink() and (folder / "ford.scn").read_text() == "new"


@pytest.mark.parametrize("name", ["notes.txt", "run.py", "shelf:rules/units.scn"])
def test_only_the_projects_own_kinds_of_file_are_written(call, name):
    with pytest.raises(Refusal, match="neither a .scn file nor a picture"):
        call("files.save", name=name, text="x", over=[])


def test_a_pipe_is_not_waited_for(folder, call):
    os.mkfifo(folder / "pipe.scn")
    with pytest.raises(Refusal, match="not an ordinary file"):
        call("files.read", name="pipe.scn")


def test_a_version_that_the_page_has_not_seen_is_not_overwritten(folder, call):
    assert call("files.save", name="ford.scn", text="mine", over=["older"]) == {"theirs": FORD}
    assert (folder / "ford.scn").read_text() == FORD
    assert call("files.save", name="ford.scn", text="mine", over=["older", FORD]) == {"theirs": None}
    assert call("files.save", name="ford.scn", text="mine", over=[FORD]) == {"theirs": None}  # The answer was lost.
    assert call("files.create", name="ford.scn", data=encoded("new")) == {"name": "ford_2.scn"}
    with pytest.raises(Refusal, match="already a file"):
        call("files.rename", name="ford_2.scn", to="ford.scn")
    assert (folder / "ford.scn").read_text() == "mine"


@pytest.mark.parametrize(
    ("stored", "after"),
    [
        (b"caf\xc3\xa9\r\n", b"caf\xc3\xa9\r\nx\r\n"),
        (codecs.BOM_UTF8 + b"caf\xc3\xa9\n", codecs.BOM_UTF8 + b"caf\xc3\xa9\nx\n"),
        (b"caf\xe9\r\n", b"caf\xc3\xa9\r\nx\r\n"),
        ("café\n".encode("utf-16"), b"caf\xc3\xa9\nx\n"),
    ],
)
def test_a_file_opens_however_it_was_saved_and_keeps_its_line_ends(folder, call, stored, after):
    (folder / "a.scn").write_bytes(stored)
    assert call("files.read", name="a.scn") == {"text": "café\n"}
    call("files.save", name="a.scn", text="café\nx\n", over=["café\n"])
    assert (folder / "a.scn").read_bytes() == after


@pytest.mark.parametrize(
    "stored", ["# Łódź, Győr\n".encode("cp1250"), "# Курск\n".encode("cp1251"), "é".encode("utf-16")]
)
def test_the_original_is_put_aside_before_its_encoding_changes(folder, call, stored):
    (folder / "a.scn").write_bytes(stored)
    text = call("files.read", name="a.scn")["text"]
    packed = base64.b64decode(call("files.pack", texts={"a.scn": text})["data"])
    assert zipfile.ZipFile(io.BytesIO(packed)).read("a.scn") == stored
    call("files.save", name="a.scn", text=text + "x", over=[text])
    call("files.save", name="a.scn", text=text + "xy", over=[text + "x"])
    assert [path.read_bytes() for path in (folder / ASIDE).iterdir()] == [stored]


@pytest.mark.parametrize(
    "stored", ["# 関ヶ原、\n".encode("shift_jis"), "# Ťava\n".encode("cp1250"), "ab".encode("utf-16")[:-1]]
)
def test_a_file_that_would_lose_bytes_is_refused(folder, call, stored):
    (folder / "a.scn").write_bytes(stored)
    for verb, fields in [("read", {}), ("save", {"text": "", "over": []}), ("add", {"files": given("b.scn", stored)})]:
        with pytest.raises(Refusal, match="encoding"):
            call(f"files.{verb}", name="a.scn", **fields)
    assert (folder / "a.scn").read_bytes() == stored


@pytest.mark.parametrize("text", [r"{\rtf1", "<html>", "%PDF-1.4", "a\0b\0"])
def test_a_text_that_would_not_open_again_is_not_saved(folder, call, text):
    with pytest.raises(Refusal, match="would not open again"):
        call("files.save", name="ford.scn", text=text, over=[FORD])
    assert call("files.read", name="ford.scn") == {"text": FORD}


def test_a_text_that_the_page_knows_can_always_be_replaced(folder, call):
    (folder / "a.scn").write_text("<html>")
    call("files.save", name="a.scn", text="scn 1", over=["<html>"])
    assert (folder / "a.scn").read_text() == "scn 1"


@pytest.mark.parametrize("name", ["shelf:x.scn", "a:b.scn", "CON.scn", "aux.test.scn", ".scn", "Units.scn"])
def test_a_name_that_would_bring_trouble_is_refused(call, name):
    assert call("files.vet", name="console.scn") == {}
    with pytest.raises(Refusal, match="name"):
        call("files.vet", name=name)


def test_every_file_that_is_not_taken_in_is_named(call):
    odd = ["../b.scn", "/c.scn", "shelf:d.scn", "nul.scn"]
    added = call("files.add", files=given("a.zip", zipped(dict.fromkeys(["a.scn", *odd], ""))))
    assert added == {"names": ["a.scn"], "leftOut": odd}


def test_the_same_file_is_not_taken_in_twice(folder, call):
    (folder / "w.scn").write_bytes(b"scn 1\r\n")
    assert call("files.add", files=given("w.scn", b"scn 1\r\n"))["names"] == ["w.scn"]


@pytest.mark.parametrize("limit", ["_MOST_FILES", "_MOST_FOLDERS"])
def test_a_download_says_if_it_is_not_complete(folder, call, monkeypatch, limit):
    monkeypatch.setattr(f"scnc.frontends.studio.folder.{limit}", 1)
    assert call("files.pack")["isWhole"]
    call("files.create", name="rules/more.scn", data="")
    assert not call("files.pack")["isWhole"]


def test_the_last_good_version_follows_a_renamed_scenario(folder, call):
    project = call.service.host.project
    assert project.last_good(folder / "ford.scn")
    (folder / "ford.scn").write_text("scn 1 {")
    for verb in ("rename", "renamed"):
        call(f"files.{verb}", name="ford.scn", to="bridge.scn")
    (folder / "ford.scn").write_text("scn 1 {")
    assert project.last_good(folder / "ford.scn") is None
    assert project.last_good(folder / "bridge.scn").program.title == "The Ford"


def test_rich_text_is_refused_with_its_cause(folder, call):
    (folder / "a.scn").write_bytes(rb"{\rtf1 scn 1}")
    for verb, fields in [
        ("read", {}),
        ("save", {"text": "", "over": []}),
        ("add", {"files": given("b.scn", r"{\rtf1}")}),
    ]:
        with pytest.raises(Refusal, match="saved as rich text"):
            call(f"files.{verb}", name="a.scn", **fields)


def test_a_project_goes_out_and_comes_back_whole(folder, call, tmp_path):
    (folder / "rules").mkdir()
    (folder / "rules" / "forêt.scn").write_text("scn 1\n")
    (folder / "map.png").write_bytes(b"\x89PNG\xff")
    call("files.create", name=".scnc-studio/put-aside/old.scn", data="")
    packed = base64.b64decode(call("files.pack", texts={"ford.scn": "unsaved"})["data"])
    (tmp_path / "new").mkdir()
    other = Caller(tmp_path / "new")
    names = other("files.add", files=given("ford.zip", packed))["names"]
    assert {name: (tmp_path / "new" / name).read_bytes() for name in names} == {
        "ford.scn": b"unsaved",
        "map.png": b"\x89PNG\xff",
        "rules/forêt.scn": b"scn 1\n",
    }
    assert other("files.add", files=given("ford.zip", packed))["names"] == names
    assert os.listdir(tmp_path / "new" / ASIDE) == ["old.scn"]
    # Here one name is taken, so that the files can keep theirs only in a folder of their own.
    assert call("files.add", files=given("ford.zip", packed))["names"] == [f"ford/{name}" for name in names]
    assert (folder / "ford.scn").read_text() == FORD


def test_what_systems_add_to_a_project_is_left_out(call):
    contents = {"g/a.scn.txt": "a\r\n", "__MACOSX/g/._a.scn": "", "g/.DS_Store": "", "g\\B.SCN": "b", "g/notes.doc": ""}
    added = call("files.add", files=given("G.ZIP", zipped(contents)))
    assert added == {"names": ["g/a.scn", "g/B.scn"], "leftOut": ["g/notes.doc"]}
    assert call("files.read", name="g/a.scn") == {"text": "a\n"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.zip", zipped({"a.scn": FORD})[:-30], "damaged"),
        ("a.zip", zipped({f"{number}.scn": "" for number in range(2001)}), "more than the limit"),
        ("a.docx", b"", "no .scn file or picture"),
    ],
    ids=["cut", "crowded", "foreign"],
)
def test_what_cannot_be_taken_in_is_refused(call, name, content, cause):
    with pytest.raises(Refusal, match=cause):
        call("files.add", files=given(name, content))


def test_the_last_good_version_outlives_the_service(folder, call):
    def last_good(caller, text):
        project = caller.service.host.project
        project.hold({folder / "ford.scn": text})
        return project.last_good(folder / "ford.scn")

    assert last_good(call, "scn 1 {") is None
    good = last_good(call, FORD)
    assert last_good(call, FORD) is good and last_good(call, "scn 1 {") is good
    (folder / "ford.scn").write_text("scn 1 {")
    assert last_good(Caller(folder), "scn 1 {").program.title == "The Ford"
    next((folder / ".scnc-studio" / "last-good").iterdir()).write_text("[[")
    assert last_good(Caller(folder), "scn 1 {") is None


def test_saving_does_not_compile_again_but_a_change_on_disk_does(folder, call):
    text, project = FORD.replace("players Red", "use extra\nplayers Red"), call.service.host.project
    project.hold({folder / "ford.scn": text})
    assert project.compiled(folder / "ford.scn").program is None
    (folder / "extra.scn").write_text('scn 1\nrules "Extra"\n')
    compiled = project.compiled(folder / "ford.scn")
    project.folder.write("ford.scn", text.encode())
    assert compiled.program and project.compiled(folder / "ford.scn") is compiled
