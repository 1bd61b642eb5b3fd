"""Writes the table, its Python and a game as one page."""

import json
from html import escape
from pathlib import Path

from scnc.frontends.browser import page, python
from scnc.frontends.browser.packages import Store
from scnc.frontends.playing.web.exported.keeper import album_of
from scnc.frontends.playing.web.exported.opening import Opening
from scnc.runtime import Limits

_HERE = Path(__file__).parent
_MODULES = (
    "scnc.dsl.diagnostics",
    "scnc.dsl.source",
    "scnc.frontends.drawing",
    "scnc.frontends.playing.sitting",
    "scnc.frontends.playing.stored",
    "scnc.frontends.playing.validation",
    "scnc.frontends.playing.web",
    "scnc.playtest.bots",
    "scnc.runtime",
)


def table_python() -> python.Archive:
    return python.archive(_MODULES, ["attrs", "wcwidth"])


def export(opening: Opening, store: Store) -> str:
    """The page's HTML. Raises Unavailable."""
    return game_page(opening, python.interpreter(store, table_python()))


def game_page(opening: Opening, interpreter: python.Interpreter) -> str:
    site = page.site(_HERE.parent / "static") | page.site(_HERE / "static", "exported") | interpreter.site
    program = opening.program
    facts = {
        "title": program.title,
        "name": opening.name,
        "edition": opening.edition,
        "album": album_of(program),
        "largestSave": Limits().stored_bytes,
    }
    files = {"facts.json": json.dumps(facts).encode(), "opening.json": opening.dumps().encode(), **interpreter.files}
    return page.pack(_html(site, program.title), site, files=files, licences=interpreter.licences)


def _html(site: page.Site, title: str) -> str:
    """The table's own page, which begins with another script, behind a cover."""
    style = '<link rel="stylesheet" href="exported/exported.css">'
    cover = site["exported/cover.html"].decode().replace("{title}", escape(title))
    return (
        site["index.html"]
        .decode()
        .replace('src="main.js"', 'src="exported/start.js"')
        .replace("</head>", f"{style}\n</head>")
        .replace("<title>scnc</title>", f"<title>{escape(title)}</title>")
        .replace("<body>", f"<body>\n{cover}")
    )
