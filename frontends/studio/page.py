"""The studio's one page and all that it loads, as a server gives them and as an export packs them."""

import json
from pathlib import Path

import attrs

from scnc.frontends.browser.licences import Licence
from scnc.frontends.browser.packages import Store
from scnc.frontends.browser.page import Site, site

_STATIC = Path(__file__).with_name("static")
_TABLE = Path(__file__).parent.parent / "playing" / "web" / "static"
_STYLESHEETS = "<!-- The stylesheets -->"


@attrs.frozen
class Page:
    """`files` has the table's under table/. `imports` has the file that each bare name means."""

    files: Site
    imports: dict[str, str]
    licences: list[Licence]

    @property
    def import_map(self) -> str:
        return json.dumps({"imports": {name: f"./{path}" for name, path in self.imports.items()}})

    @property
    def html(self) -> str:
        sheets = [name for name in self.files if name.endswith(".css") and not name.startswith("table/")]
        sheets.sort(key=lambda name: name != "studio.css")  # The others refine it.
        head = [f'<link rel="stylesheet" href="{name}">' for name in sheets]
        head.append(f'<script type="importmap">{self.import_map}</script>')
        return self.files["index.html"].decode().replace(_STYLESHEETS, "\n".join(head))


def page(store: Store, backend: str) -> Page:
    """`backend` is the module through which the page reaches its service. Raises Unavailable."""
    outside = store.get("codemirror")
    files = site(_STATIC) | site(_TABLE, "table") | {f"outside/{name}": code for name, code in outside.files.items()}
    imports = {name: f"outside/{path}" for name, path in outside.imports.items()}
    return Page(files, imports | {"backend": backend}, outside.licences)
