"""How the frozen tests in released/ reach scnc's insides. They can never be edited, and this can."""

import asyncio
import base64
import importlib
import io
import json
import shutil
import subprocess
import tempfile
import typing
from contextlib import contextmanager
from pathlib import Path

from released import surface as first

from scnc.compiler.check.functions import BUILT_IN
from scnc.compiler.check.labels import WAIVABLE
from scnc.compiler.explanations import explanations
from scnc.compiler.model import Box, Member, label_on
from scnc.compiler.pipeline import build
from scnc.compiler.tools import words
from scnc.dsl import syntax
from scnc.dsl.formatter import on_one_line
from scnc.dsl.tables import terminals
from scnc.frontends import javascript
from scnc.frontends.javascript import typescript
from scnc.frontends.playing.rpc.schema import schema
from scnc.frontends.playing.rpc.server import serve
from scnc.frontends.playing.sitting.seating import Seating
from scnc.frontends.studio import server as studio_server
from scnc.frontends.studio.folder import ASIDE, Folder
from scnc.frontends.studio.service import Service
from scnc.runtime import FaultCode, forms
from scnc.runtime.stored.judgement import TERMS
from scnc.scenarios import RULE_SETS
from support import assert_tests_pass, web
from support.browsers import Chromium, chromium_browser
from support.studio import Window, exported

HAS_CHROMIUM = web.CHROMIUM is not None


# Names. A set of them is a dict, so that `assert_kept` lets it grow.


def _each(names):
    return dict.fromkeys(sorted(names), True)


def python_names():
    found = first.python_names()
    del found["scnc.compiler.Diagnostic"]["mend"]  # For scnc's own editors.
    maps = importlib.import_module("scnc.frontends.maps")
    found["scnc.frontends.maps.Maps"] = first.members(maps.Maps) | {"__init__": first.signature(maps.Maps.__init__)}
    return found


def records():
    """The fields of each type that a host can import."""
    maps = importlib.import_module("scnc.frontends.maps")
    found = {f"{forms.__name__}.{name}": {} for name in ("Value", "Event", "Change")}
    for module, names in ((forms, vars(forms)), (maps, maps.__all__)):
        for name in names:
            if typing.is_typeddict(record := getattr(module, name)) and not name.startswith("_"):
                found[f"{module.__name__}.{name}"] = _each(record.__annotations__)
    return found


def language():
    return {
        "keywords": _each(filter(str.isalpha, terminals())),
        "functions": _each(BUILT_IN),
        "terms of advice": _each(term.name for term in TERMS),
        **{name.lower().replace("_", " "): _each(getattr(words, name)) for name in words.__all__},
    }


def codes():
    return {"diagnostics": _each(explanations()), "faults": {code.name: code.value for code in FaultCode}}


def protocol():
    return {name: _shape(shape) for name, shape in schema()["$defs"].items() if name not in ("Request", "Response")}


def _shape(shape):
    found = {word: shape[word] for word in ("type", "$ref", "const") if word in shape}
    if "enum" in shape:
        found["enum"] = _each(map(str, shape["enum"]))
    if "anyOf" in shape:
        found["any of"] = {json.dumps(one.get("$ref") or one.get("type")): _shape(one) for one in shape["anyOf"]}
    if isinstance(shape.get("items"), dict):
        found["items"] = _shape(shape["items"])
    if "properties" in shape:
        found["fields"] = {name: _shape(field) for name, field in shape["properties"].items()}
        if shape.get("additionalProperties") is False:  # Parameters, which can also be given in order.
            found |= {"required": shape["required"], "places": {name: n for n, name in enumerate(shape["properties"])}}
        else:
            found["always"] = _each(shape.get("required", ()))
    return found


def rule_sets():
    paths = sorted(path for path in RULE_SETS.glob("*.scn") if not path.name.endswith(".test.scn"))
    return {path.stem: _rule_set(build(path, runnable=False, analyse=False, optimise=False).model) for path in paths}


def _rule_set(model):
    module = model.main
    settings = {node.name.text: node for node in module.declarations(syntax.Option)}
    shared = [one for name, one in module.own.items() if name in (module.public or ()) or isinstance(one, Member | Box)]
    rules = [node for top in module.parsed.declarations for node in syntax.walk(top) if isinstance(node, WAIVABLE)]
    labels = {label_on(node).text for node in rules}
    return {
        "brings": _each(Path(used.stored_name).stem for used in module.uses),
        "names": {symbol.name: first.typed(symbol) for symbol in shared},
        "attributes": {
            f"{family.name}.{attribute.name}": first.typed(attribute)
            for family in model.families
            for attribute in family.attributes
            if attribute.written_in is module and not attribute.name.endswith("#")
        },
        "settings": {name: _setting(node, module.own[name]) for name, node in settings.items()},
        "labels": _each(label for label in labels if label and not label.startswith("A bot ")),
    }


def _setting(node, variable):
    return {"type": node.type.span.text, "default": on_one_line(node.default), "least and most": variable.range}


_LIST_EXPORTS = """
const found = {};
const methods = (type) => Object.getOwnPropertyNames(type.prototype ?? {}).map((name) => [name, true]);
for (const file of ["index.js", "node.js", "api.js"]) {
  const exported = Object.entries(await import(`./${file}`));
  found[file] = Object.fromEntries(exported.map(([name, thing]) => [name, Object.fromEntries(methods(thing))]));
}
console.log(JSON.stringify({ browser: found["index.js"], node: found["node.js"], Scnc: found["api.js"].Scnc }));
"""


def javascript_names():
    """As Node finds them, in the package without its Python."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(Path(javascript.__file__).with_name("static"), folder, dirs_exist_ok=True)
        files = {
            "package.json": '{"type": "module"}',
            "methods.js": typescript.table(schema()),
            "list.js": _LIST_EXPORTS,
        }
        for name, text in files.items():
            Path(folder, name).write_text(text, "utf-8")
        return json.loads(subprocess.run(["node", "list.js"], cwd=folder, capture_output=True, check=True).stdout)


PARTS = {
    "python": python_names,
    "records": records,
    "commands": first.commands,
    "language": language,
    "codes": codes,
    "protocol": protocol,
    "javascript": javascript_names,
    "rule sets": rule_sets,
}


# Running things


def compiled(path):
    """Its Program, once its test blocks have passed. The analyses are left out for speed."""
    compilation = build(path, with_tests=True, analyse=False)
    program = compilation.require_program()
    assert_tests_pass(compilation)
    return program


def answers(requests):
    """What `scnc serve` says to them."""
    said = io.BytesIO()
    serve(io.BytesIO("".join(json.dumps(request) + "\n" for request in requests).encode()), said)
    return [json.loads(line) for line in said.getvalue().splitlines()]


def seats_of_link(save, key, players):
    """For whom the holder of a link plays, when that save is next at the browser table, and its bots."""
    seating = Seating.read(save)
    guest = seating.guest(key, players)
    return guest and list(guest.seats), seating.bots


def studio_link(folder):
    """The port and the key that `scnc studio` would take there."""
    return studio_server._kept_link(Folder(folder))


class Studio:
    """What a page does with one scenario of a project."""

    def __init__(self, folder, scenario, runner):
        self._service, self._scenario, self._runner = Service(folder), scenario, runner

    def _call(self, call, /, **fields):
        return self._runner.run(self._service.call(call, {"scenario": self._scenario, "texts": {}} | fields))

    def _table(self, name, **fields):
        body = base64.b64encode(json.dumps(fields).encode()).decode()
        return json.loads(self._call("play.table", name=name, body=body)["text"])

    def view(self):
        """Of the game on the table, for a spectator."""
        assert self._call("play.follow")["cause"] is None
        return self._table("state")["view"]

    def begin(self, seed):
        self.view()
        self._call("play.resume", game={"seed": str(seed)})

    def act(self, seat, action):
        self._table("act", seat=seat, stamp=self._table("state", seat=seat)["stamp"], action=action)

    def earlier_games(self):
        return [[action for _, action in game["steps"]] for game in self._call("play.earlier")["games"]]

    def put_aside(self, name):
        self._call("files.rename", name=name, to=ASIDE + name)

    def files(self):
        """Those in the project, and those that were put aside."""
        names = Folder(self._service.folder.root).stamps(with_aside=True)
        aside = sorted(name.removeprefix(ASIDE) for name in names if name.startswith(ASIDE))
        return [sorted(name for name in names if not name.startswith(ASIDE)), aside]

    def download(self):
        return base64.b64decode(self._call("files.pack")["data"])

    def take_in(self, name, content):
        self._call("files.add", files=[{"name": name, "data": base64.b64encode(content).decode()}])


@contextmanager
def studio(folder, scenario):
    with asyncio.Runner() as runner:
        yield Studio(folder, scenario, runner)


# In a browser. Every page on a disk shares one store there.

_RESULT = (
    "const result = (r) => new Promise((yes, no) => Object.assign(r, {onsuccess: () => yes(r.result), onerror: no}));"
)
_READ_STORAGE = (
    _RESULT
    + """
    const plain = (value) => (value instanceof Uint8Array ? { bytes: btoa(String.fromCharCode(...value)) } : { value });
    const databases = {};
    for (const { name, version } of await indexedDB.databases()) {
      const database = await result(indexedDB.open(name));
      databases[name] = { version, stores: {} };
      for (const table of database.objectStoreNames) {
        const store = database.transaction(table).objectStore(table);
        const indexes = Object.fromEntries([...store.indexNames].map((one) => [one, store.index(one).keyPath]));
        const [keys, values] = await Promise.all([result(store.getAllKeys()), result(store.getAll())]);
        const rows = keys.map((key, place) => ({ key, ...plain(values[place]) }));
        databases[name].stores[table] = { keyPath: store.keyPath, indexes, rows };
      }
      database.close();
    }
    return JSON.stringify({ databases, local: { ...localStorage } });"""
)
_WRITE_STORAGE = (
    _RESULT
    + """
    const { databases, local } = JSON.parse(given[0]);
    Object.assign(localStorage, local);
    for (const [name, { version, stores }] of Object.entries(databases)) {
      const request = indexedDB.open(name, version);
      request.onupgradeneeded = () => {
        for (const [table, { keyPath, indexes, rows }] of Object.entries(stores)) {
          const store = request.result.createObjectStore(table, { keyPath });
          for (const index of Object.entries(indexes)) store.createIndex(...index);
          for (const { key, bytes, value } of rows) {
            const stored = bytes === undefined ? value : Uint8Array.from(atob(bytes), (one) => one.charCodeAt(0));
            store.put(stored, keyPath ? undefined : key);
          }
        }
      };
      (await result(request)).close();
    }"""
)


class Browser:
    """One profile, for pages in one folder. What it has stored is JSON text, in which that folder is `FOLDER`."""

    def __init__(self, browser, folder):
        self._tab, self._folder = Chromium(browser), folder
        self._address = folder.as_uri().removeprefix("file://")
        (folder / "blank.html").write_text("<!doctype html>")

    def _on_a_blank_page(self, code, *arguments):
        self._tab.open(self._folder / "blank.html")
        return self._tab.run(code, *arguments)

    def read_storage(self):
        return self._on_a_blank_page(_READ_STORAGE).replace(self._address, "FOLDER")

    def write_storage(self, stored):
        self._on_a_blank_page(_WRITE_STORAGE, stored.replace("FOLDER", self._address))

    def game(self, page, save=None):
        """Opens an exported game, and loads a save there if one is given. Returns what **Save** then downloads."""
        self._tab.open(page)
        self._tab.ready()
        if save:
            self._tab.upload("#file", save)
            self._tab.sees("#toast", "A saved game was loaded")
        return self._tab.download("#save", self._folder).read_text("utf-8")

    def write_in_the_studio(self, files, unsaved):
        """Opens files in the exported studio. The tab is closed before what is then typed can be saved."""
        with Window(self._tab.context, exported(self._folder)) as window:
            with window.page.expect_file_chooser() as chooser:
                window.press("Open a file or a project…")
            chooser.value.set_files(files)
            window.checked()
            window.hold_back_saving()
            window.type_at_the_end(unsaved)

    def studio(self):
        """The names of the exported studio's files, and the text that it opens with."""
        self._tab.context.add_init_script("window.Worker = class { postMessage() {} }")  # This needs no Python.
        with Window(self._tab.context, exported(self._folder)) as window:
            return sorted(window.page.evaluate("studio.fileNames()")), window.text()


@contextmanager
def browser(folder):
    with chromium_browser() as chromium:
        yield Browser(chromium, folder)
