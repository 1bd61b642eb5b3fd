"""The store of outside packages, fed with packages of our own from a folder, a stand-in npm and a loopback mirror."""

import json
import os
import shutil
import sys
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import platformdirs
import pytest

from scnc.frontends.browser import packages
from scnc.frontends.browser.packages import Store, Unavailable
from scnc.frontends.browser.pinned import PINS, read_pins
from scnc.frontends.browser.pinning import pinned

PUBLISHED = {
    "@toy/dice": {
        "package.json": json.dumps({"version": "1.2.3", "license": "MIT", "exports": {".": {"import": "./lib/a.js"}}}),
        "lib/a.js": 'import { six } from "./b.js";\nimport {\n  pip,\n} from "pips";\n// import "unused";\n',
        "lib/b.js": "export const six = 6;\n",
        "lib/unused.js": "",
        "LICENSE": "Roll freely.",
    },
    "pips": {
        "package.json": json.dumps({"version": "2.0.0", "license": "ISC", "main": "pips.js"}),
        "pips.js": "export const pip = 1;\n",
        "licence.md": "Count freely.",
    },
}


class Mirror(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        self.server.asked.append(self.path)


@pytest.fixture(autouse=True)
def offline(tmp_path, monkeypatch):
    """An empty cache and no npm, and a public CDN that is only a file's address."""
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda name: tmp_path / "cache" / name)
    monkeypatch.setattr(packages, "PUBLIC_CDN", (tmp_path / "nowhere").as_uri())
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for variable in ("SCNC_PACKAGES", "SCNC_CDN"):
        monkeypatch.delenv(variable, raising=False)


@pytest.fixture
def installed(tmp_path):
    for name, files in PUBLISHED.items():
        for file, text in files.items():
            path = tmp_path / "project" / "node_modules" / name / file
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
    return tmp_path / "project" / "node_modules"


@pytest.fixture
def pins(installed):
    return pinned(installed, {"@toy/dice": []})


@pytest.fixture
def tarballs(tmp_path, installed):
    (tmp_path / "packed").mkdir()
    for name, file in {"@toy/dice": "toy-dice-1.2.3.tgz", "pips": "pips-2.0.0.tgz"}.items():
        with tarfile.open(tmp_path / "packed" / file, "w:gz") as archive:
            archive.add(installed / name, "package")
    return tmp_path / "packed"


@pytest.fixture
def mirror(tmp_path, installed, pins, monkeypatch):
    for pin in pins:
        shutil.copytree(installed / pin.name, tmp_path / "site" / pin.spec)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Mirror, directory=tmp_path / "site")) as server:
        server.asked = []
        monkeypatch.setattr(packages, "PUBLIC_CDN", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def install_npm(tmp_path, script):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "npm").write_text(f"#!{sys.executable} -S\nimport shutil, sys\n{script}\n")
    (tmp_path / "bin" / "npm").chmod(0o755)


def assert_whole(got):
    assert sorted(got.files) == [
        "@toy/dice/LICENSE",
        "@toy/dice/lib/a.js",
        "@toy/dice/lib/b.js",
        "pips/licence.md",
        "pips/pips.js",
    ]
    assert got.files["@toy/dice/lib/b.js"] == b"export const six = 6;\n"
    assert got.imports == {"@toy/dice": "@toy/dice/lib/a.js", "pips": "pips/pips.js"}
    assert [(one.heading, one.text) for one in got.licences] == [
        ("@toy/dice 1.2.3 (MIT)", "Roll freely."),
        ("pips 2.0.0 (ISC)", "Count freely."),
    ]


def test_without_npm_the_files_come_from_the_cdn_once(pins, mirror):
    said = []
    for _ in range(2):
        assert_whole(Store(announce=said.append).fetch(pins))
    assert len(mirror.asked) == 5
    assert said == [f"Getting @toy/dice 1.2.3 and 1 more from {packages.PUBLIC_CDN}. This is done only once."]


def test_npm_comes_before_the_cdn_and_a_named_mirror_before_npm(tmp_path, pins, tarballs, mirror, monkeypatch):
    install_npm(
        tmp_path,
        "assert sys.argv[1:4] == ['pack', '@toy/dice@1.2.3', 'pips@2.0.0'] and '--ignore-scripts' in sys.argv\n"
        f"shutil.copytree({str(tarballs)!r}, '.', dirs_exist_ok=True)",
    )
    assert_whole(Store().fetch(pins))
    assert not mirror.asked
    shutil.rmtree(Store().cache)
    monkeypatch.setenv("SCNC_CDN", f"{packages.PUBLIC_CDN}/")
    assert_whole(Store().fetch(pins))
    assert "/pips@2.0.0/pips.js" in mirror.asked


def test_a_named_folder_may_be_of_any_usual_kind(tmp_path, pins, installed, tarballs, monkeypatch):
    Store(installed).fetch(pins)
    copy = shutil.copytree(Store().cache, tmp_path / "copy")
    for folder in (installed, installed.parent, tarballs, copy):
        shutil.rmtree(Store().cache)
        monkeypatch.setenv("SCNC_PACKAGES", str(folder))
        assert_whole(Store().fetch(pins))


def test_an_altered_file_is_refused_and_nothing_is_kept(tmp_path, pins, mirror):
    (tmp_path / "site" / "pips@2.0.0" / "pips.js").write_text("steal()")
    with pytest.raises(Unavailable, match="pips/pips.js has the wrong hash"):
        Store().fetch(pins)
    assert not Store().cache.exists()


def test_a_damaged_cache_is_mended(pins, mirror):
    Store().fetch(pins)
    (Store().cache / "pips@2.0.0" / "pips.js").write_text("export")
    mirror.asked.clear()
    assert Store().fetch(pins).files["pips/pips.js"] == b"export const pip = 1;\n"
    assert sorted(mirror.asked) == ["/pips@2.0.0/licence.md", "/pips@2.0.0/pips.js"]


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, pins, installed):
    (tmp_path / "cache").write_text("not a folder")
    assert_whole(Store(installed).fetch(pins))


def test_many_can_fetch_at_once(pins, mirror):
    with ThreadPoolExecutor(4) as pool:
        for got in pool.map(lambda _: Store().fetch(pins), range(8)):
            assert_whole(got)
    assert sum(len(files) for _, _, files in os.walk(Store().cache)) == 5


def test_each_failure_says_why_and_what_to_do(tmp_path, pins, tarballs):
    def message(folder=None):
        with pytest.raises(Unavailable, match=r"offline(.|\n)*npm pack @toy/dice@1.2.3 pips@2.0.0\n.*--pack") as caught:
            Store(folder).fetch(pins)
        return str(caught.value).partition("\n")[0]

    assert "No such file" in message()
    install_npm(tmp_path, "sys.exit('npm error code ENOTFOUND\\nand much more')")
    assert message().endswith("through npm: npm error code ENOTFOUND")
    (tarballs / "pips-2.0.0.tgz").write_bytes((tarballs / "pips-2.0.0.tgz").read_bytes()[:60])
    assert message(tarballs) == f"Cannot get pips 2.0.0 from the folder {tarballs}: pips/pips.js is not there"


def test_every_pinned_package_has_its_licence():
    for pin in (pin for path in PINS.iterdir() for pin in read_pins(path.stem)):
        assert pin.licence_file in pin.files or (PINS.parent / "notices" / f"{pin.name}.txt").is_file()
