"""The manual's pages, in Markdown."""

from scnc.frontends.studio.calls import Handler
from scnc.scenarios import SCENARIOS

_MANUAL = SCENARIOS.with_name("docs")  # The two folders are neighbours both in a clone and in the wheel.


def pages() -> dict[str, str]:
    return {path.relative_to(_MANUAL).as_posix(): path.read_text("utf-8") for path in sorted(_MANUAL.rglob("*.md"))}


CALLS: dict[str, Handler] = {"pages": lambda _: dict(pages())}
