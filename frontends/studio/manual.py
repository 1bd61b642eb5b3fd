"""The manual's pages, in Markdown."""

from pathlib import Path

from scnc.frontends.studio.calls import Handler, Refusal
from scnc.runtime.records import Json
from scnc.scenarios import SCENARIOS

_MANUAL = SCENARIOS.with_name("docs")  # The two folders are neighbours both in a clone and in the wheel.


def pages() -> dict[str, Path]:
    return {path.relative_to(_MANUAL).as_posix(): path for path in sorted(_MANUAL.rglob("*.md"))}


def page(name: str) -> Json:
    path = pages().get(name)
    if path is None:
        raise Refusal("That page is not part of the manual")
    return {"markdown": path.read_text("utf-8")}


CALLS: dict[str, Handler] = {"page": lambda call: page(call.text("page"))}
