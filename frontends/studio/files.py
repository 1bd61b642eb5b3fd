"""Opens and saves the designer's files, and never writes over a version that the page has not seen."""

import codecs
import re

from scnc.dsl.source import decode, encoding_of, unfit, well_formed
from scnc.frontends.studio import archives
from scnc.frontends.studio.calls import Call, Handler, Refusal, encoded
from scnc.frontends.studio.folder import ASIDE, flaw_in, is_for_a_project, numbered
from scnc.frontends.studio.project import SHELF
from scnc.runtime.limits import DEFAULT_LIMITS
from scnc.runtime.records import Json
from scnc.scenarios import RULE_SETS


def _name(call: Call, field: str = "name") -> str:
    name = call.text(field)
    if not is_for_a_project(name) or name.startswith(SHELF):
        raise Refusal(f"{name} is neither a .scn file nor a picture of this project")
    return name


def _content(call: Call, name: str) -> bytes:
    content = call.folder.read(name)
    if content is None:
        raise Refusal(f"There is no file {name}")
    return content


def _as_edited(content: bytes) -> str:
    return re.sub("\r\n?", "\n", decode(content).removeprefix("\ufeff"))


def _as_stored(text: str, earlier: bytes) -> bytes:
    """In UTF-8, with the line ends and the mark that the file had."""
    if "\r\n" in decode(earlier):
        text = text.replace("\n", "\r\n")
    mark = codecs.BOM_UTF8 if earlier.startswith(codecs.BOM_UTF8) else b""
    return mark + well_formed(text).encode()


def _check_is_text(name: str, content: bytes) -> None:
    if len(content) > DEFAULT_LIMITS.source_bytes:
        raise Refusal(f"{name} is larger than the limit of {DEFAULT_LIMITS.source_bytes:,} bytes")
    if cause := unfit(content) or _unreadable(content):
        raise Refusal(f"{name}: {cause}. Open it in a text editor, and save it as plain text, in UTF-8")


def _unreadable(content: bytes) -> str | None:
    """The compiler reads past such bytes, but saving would lose them."""
    try:
        content.decode(encoding_of(content))
    except UnicodeDecodeError:
        return "This file is damaged, or is in an encoding that the studio cannot read"
    return None


def _folder(call: Call) -> Json:
    return {"folder": well_formed(str(call.folder.root))}


def _list(call: Call) -> Json:
    return {"stamps": call.folder.stamps(with_aside=True)}


def _read(call: Call) -> Json:
    """The text is null if the file has gone."""
    name = call.text("name")
    if name.startswith(SHELF):
        return {"text": call.host.project.text_of(call.host.project.path(name))}
    content = call.folder.read(_name(call))
    if content is None:
        return {"text": None}
    _check_is_text(name, content)
    return {"text": _as_edited(content)}


def _bytes(call: Call) -> Json:
    return {"data": encoded(_content(call, _name(call)))}


def _save(call: Call) -> Json:
    """`over` lists the texts that the page knows. If the file holds another, that is returned as `theirs`."""
    folder, name, text, over = call.folder, _name(call), call.text("text"), call.fields.get("over")
    if not isinstance(over, list):
        raise Refusal("The request's 'over' must be a list")
    earlier = folder.read(name)
    theirs = None if earlier is None else _as_edited(earlier)
    if theirs not in (None, text, *over):
        _check_is_text(name, earlier or b"")
        return {"theirs": theirs}
    if theirs != text:
        content = _as_stored(text, earlier or b"")
        _check_would_open(name, content)
        if earlier and encoding_of(earlier) != "utf-8":  # The encoding was a guess, and may have been wrong.
            _keep_aside(call, name, earlier)
        folder.write(name, content)
    return {"theirs": None}


def _check_would_open(name: str, content: bytes) -> None:
    if len(content) > DEFAULT_LIMITS.source_bytes:
        raise Refusal(f"{name} would be larger than the limit of {DEFAULT_LIMITS.source_bytes:,} bytes")
    if unfit(content) or encoding_of(content) != "utf-8":
        raise Refusal(f"{name} begins like another kind of file, and would not open again. Change its first line")


def _keep_aside(call: Call, name: str, content: bytes) -> None:
    if call.folder.read(ASIDE + name) != content:
        call.folder.create(ASIDE + name, content)


def _vet(call: Call) -> Json:
    """Refuses a name that the designer should not give to a file."""
    name = call.text("name")
    if flaw := flaw_in(name):
        raise Refusal(flaw)
    base = name.rpartition("/")[2]
    if base.lower() in {path.name for path in RULE_SETS.glob("*.scn")}:
        raise Refusal(f"The shelf has a {base}, and this file would be used in its place. Choose another name")
    return {}


def _create(call: Call) -> Json:
    return {"name": call.folder.create(_name(call), call.data("data"))}


def _rename(call: Call) -> Json:
    call.folder.rename(_name(call), _name(call, "to"))
    return {}


def _renamed(call: Call) -> Json:
    """A scenario's games and last good text follow it. This is apart from `rename`, which a browser does itself."""
    project = call.project
    old, new = (project.folder.root / _name(call, field) for field in ("name", "to"))
    for path in (old, new):
        if let_go := call.host.on_renaming.pop(path, None):
            let_go()
    old_games, new_games = (project.folder.note("games", project.name(path)) for path in (old, new))
    if old_games != new_games and not new.is_symlink():  # A link has the notes of the file that it leads to.
        if games := project.folder.read(old_games):
            project.folder.move_note(old_games, new_games, games)
        project.move_last_good(old, new)
    return {}


def _add(call: Call) -> Json:
    """Take in `files` from elsewhere, each with its `name` and `data`. A .zip stands for what it holds."""
    given = call.fields.get("files")
    if not isinstance(given, list) or not all(isinstance(one, dict) for one in given):
        raise Refusal("The request's 'files' must be a list of objects")
    contents: dict[str, bytes] = {}
    for one in (Call(call.host, fields) for fields in given):
        name, content = one.text("name"), one.data("data")
        contents |= archives.unpacked(name, content) if name.lower().endswith(".zip") else {name: content}
    # Notepad and TextEdit add .txt to a name unless they are stopped.
    contents = {re.sub(r"(?i)\.scn(\.txt)?$", ".scn", name): content for name, content in contents.items()}
    aside = {name: content for name, content in contents.items() if _was_put_aside(name)}
    wanted = {name: content for name, content in contents.items() if _is_wanted(name)}
    left_out = [name for name in contents if name not in wanted and not _is_litter(name)]
    if not wanted and not aside:
        flaws = (f"{name}: {flaw_in(name)}" for name in left_out if is_for_a_project(name))
        raise Refusal(next(flaws, "There is no .scn file or picture among those"))
    for name in wanted:
        if name.endswith(".scn"):
            _check_is_text(name, wanted[name])
            wanted[name] = _as_edited(wanted[name]).encode()
    for name, content in aside.items():
        _keep_aside(call, name.removeprefix(ASIDE), content)
    return {"names": _add_together(call, wanted), "leftOut": left_out}


def _is_wanted(name: str) -> bool:
    return is_for_a_project(name) and not _is_litter(name) and not flaw_in(name)


def _was_put_aside(name: str) -> bool:
    return name.startswith(ASIDE) and _is_wanted(name.removeprefix(ASIDE))


def _is_litter(name: str) -> bool:
    """What systems and tools leave in a folder."""
    return any(re.fullmatch(r"\.[^.].*|__MACOSX|Thumbs\.db", part) for part in name.split("/"))


def _clashes(call: Call, name: str, content: bytes) -> bool:
    """Whether the project holds something else under this name. A text's encoding and line ends do not count."""
    held = call.folder.read(name)
    if held is None or held == content:
        return False
    return not name.endswith(".scn") or _as_edited(held) != _as_edited(content)


def _add_together(call: Call, contents: dict[str, bytes]) -> list[str]:
    """Files that name one another must keep their names. So if any is taken, they all go in a new folder."""
    folder = call.folder
    prefix = ""
    if any(_clashes(call, name, content) for name, content in contents.items()):
        first = next((name for name in contents if name.endswith(".scn")), next(iter(contents)))
        if len(contents) == 1:
            return [folder.create(first, contents[first])]
        stem = first.rpartition("/")[2].partition(".")[0]
        prefix = next(one for one in numbered(stem) if not folder.path(one).exists()) + "/"
    for name, content in contents.items():
        if folder.read(prefix + name) is None:
            folder.create(prefix + name, content)
    return [prefix + name for name in contents]


def _pack(call: Call) -> Json:
    """The whole project as a .zip, with the editor's texts and what was put aside."""
    project = call.project
    contents = {name: _content(call, name) for name in project.folder.stamps(with_aside=True)}
    for path, text in project.open.items():
        if project.folder.holds(path):
            name = project.name(path)
            if name not in contents or _as_edited(contents[name]) != text:
                contents[name] = _as_stored(text, contents.get(name, b""))
    return {"data": encoded(archives.packed(contents)), "isWhole": project.folder.is_listed_whole()}


CALLS: dict[str, Handler] = {
    "folder": _folder,
    "list": _list,
    "read": _read,
    "bytes": _bytes,
    "save": _save,
    "create": _create,
    "vet": _vet,
    "rename": _rename,
    "renamed": _renamed,
    "add": _add,
    "pack": _pack,
}
# These never touch `call.project`, so one thread can answer them while another compiles.
STORING = frozenset(f"files.{verb}" for verb in ("folder", "list", "read", "bytes", "save", "create", "rename"))
