"""Writes the studio as one page, which needs no Python and no network."""

import json

from scnc.frontends.browser import python
from scnc.frontends.browser.packages import Store
from scnc.frontends.browser.page import pack
from scnc.frontends.studio import gallery, manual, shelf
from scnc.frontends.studio.jobs.exporting import carried
from scnc.frontends.studio.page import page

_OURS = [
    "scnc.compiler",
    "scnc.dsl",
    "scnc.frontends",
    "scnc.grammar",
    "scnc.playtest",
    "scnc.runtime",
    "scnc.scenarios",
]
_LIBRARIES = [
    "attrs",
    "et_xmlfile",
    "filetype",
    "imagesize",
    "lark",
    "networkx",
    "openpyxl",
    "platformdirs",
    "svgelements",
    "wcwidth",
]


def exported(store: Store) -> str:
    """Raises Unavailable."""
    studio = page(store, "packed.js")
    interpreter = python.interpreter(store, python.archive(_OURS, _LIBRARIES))
    return pack(
        studio.html,
        studio.files | interpreter.site,
        imports=studio.imports,
        files={"known.json": _known_answers()} | interpreter.files | carried(store),
        licences=[*studio.licences, *interpreter.licences],
    )


def _known_answers() -> bytes:
    """Those that are the same for every project, by their call. They need not wait for Python."""
    known = {"gallery.list": gallery.listing(), "shelf.list": shelf.listing(), "manual.pages": manual.pages()}
    return json.dumps(known).encode()
