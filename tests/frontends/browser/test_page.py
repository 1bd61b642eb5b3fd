"""Packing a site, and Python, into one page."""

import base64
import gzip
import io
import json
import zipfile
from html.parser import HTMLParser

from scnc.frontends.browser import page, python
from scnc.frontends.browser.licences import Licence
from scnc.frontends.browser.modules import imported

HTML = """<head><meta charset="utf-8"><link rel="stylesheet" href="look.css">
<script type="importmap">{"imports": {"dice": "served/elsewhere.js"}}</script>
<script type="module" src="./app/main.js"></script></head><body><a href="#top">Top</a></body>"""
SITE = {
    "look.css": b"p::after { content: '</style>'; }",
    "app/main.js": b'import {\n  a,\n} from "../dom.js";\nimport "dice";\nawait import("./late.js"); // </script>',
    "app/late.js": b'export * from "./main.js";\nexport const from = "./main.js";',
    "dom.js": b"",
    "dice/index.js": b"",
}


class Elements(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found = []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.found.append({"tag": tag, "text": ""} | dict(attributes))

    def handle_data(self, data):
        self.found[-1]["text"] += data

    def only(self, **attributes):
        [element] = [element for element in self.found if attributes.items() <= element.items()]
        return element


def content(url):
    assert url.startswith("data:")
    return base64.b64decode(url.partition(",")[2])


def test_a_packed_page_holds_all_that_it_names():
    licence = Licence("dice", "1", "MIT", "</template><script>")
    packed = page.pack(HTML, SITE, imports={"dice": "dice/index.js"}, files={'"x': b"</script>"}, licences=[licence])
    elements = Elements(packed)
    assert content(elements.only(tag="link")["href"]) == SITE["look.css"]
    assert content(elements.only(type="module")["src"]) == b'import "app/main.js";'
    modules = json.loads(elements.only(type="importmap")["text"])["imports"]
    assert {name: imported(content(url).decode()) for name, url in modules.items()} == {
        "app/main.js": ["dom.js", "dice/index.js", "app/late.js"],
        "app/late.js": ["app/main.js"],
        "dom.js": [],
        "dice/index.js": [],
    }
    assert b'const from = "./main.js"' in content(modules["app/late.js"])
    assert gzip.decompress(base64.b64decode(elements.only(**{"data-file": '"x'})["text"])) == b"</script>"
    assert elements.only(tag="pre")["text"].strip() == licence.text
    policy = elements.only(**{"http-equiv": "Content-Security-Policy"})["content"]
    assert policy.startswith("default-src 'none'") and "'self'" not in policy and "http" not in policy


def test_an_archive_has_sources_and_data_with_their_parents_and_licences():
    archive = python.archive(["scnc.dsl.source", "scnc.grammar"], ["attrs"])
    names = set(zipfile.ZipFile(io.BytesIO(archive.zip)).namelist())
    assert {"scnc/dsl/__init__.py", "scnc/dsl/source.py", "scnc/grammar/scn.lark", "shapely/__init__.py"} <= names
    assert {"attr/_make.py", "attrs/__init__.py"} <= names
    assert not [name for name in names if name.endswith((".pyc", "dsl/parser.py")) or "dist-info" in name]
    [licence] = archive.licences
    assert (licence.name, licence.terms) == ("attrs", "MIT") and "Permission is hereby granted" in licence.text
