"""One call from the page, as its handler sees it. The calls are no public interface."""

import base64
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

import attrs

from scnc.compiler.tools.building import Compilation
from scnc.frontends.playing.sitting.names import Refusal
from scnc.frontends.studio.folder import Folder
from scnc.frontends.studio.project import Project
from scnc.runtime.records import Json

__all__ = ["Call", "Handler", "Host", "Refusal", "encoded", "our_fault"]

T = TypeVar("T")


@attrs.define
class Host:
    """What lasts from one call to the next. `tell` is given only in a browser, where there are no threads."""

    project: Project
    tell: Callable[[Json], None] | None = None
    packages: Path | None = None  # The folder of `--packages`.
    states: dict[type, object] = attrs.Factory(dict)
    on_renaming: dict[Path, Callable[[], None]] = attrs.Factory(dict)  # Lets go of what is held for a scenario.


class Call:
    """Each call brings the editor's `texts`, so any service on the same files can answer it."""

    def __init__(self, host: Host, fields: Json) -> None:
        self.host, self.fields = host, fields
        texts = self._field("texts", dict, "an object") if "texts" in fields else {}
        if not all(isinstance(text, str) for text in texts.values()):
            raise Refusal("The request's 'texts' must be texts")
        self._texts = {host.project.path(name): text for name, text in texts.items()}

    def _field(self, name: str, kind: type[T], described: str) -> T:
        value = self.fields.get(name)
        if type(value) is not kind:
            raise Refusal(f"The request's '{name}' must be {described}")
        return value

    def text(self, name: str) -> str:
        return self._field(name, str, "text")

    def number(self, name: str) -> int:
        return self._field(name, int, "a whole number")

    def flag(self, name: str) -> bool:
        return name in self.fields and self._field(name, bool, "true or false")

    def data(self, name: str) -> bytes:
        try:
            return base64.b64decode(self.text(name), validate=True)
        except ValueError:
            raise Refusal(f"The request's '{name}' must be Base64") from None

    @property
    def folder(self) -> Folder:
        return self.host.project.folder

    @property
    def project(self) -> Project:
        """With this call's texts, even if another call has been answered while this one waited."""
        self.host.project.hold(self._texts)
        return self.host.project

    @property
    def scenario(self) -> Path:
        if self.fields.get("scenario") is None:
            raise Refusal("Open a scenario first")
        return self.project.path(self.text("scenario"))

    def compiled(self) -> Compilation:
        return self.project.compiled(self.scenario)

    def last_good(self) -> Compilation | None:
        return self.project.last_good(self.scenario)

    def state(self, kind: type[T]) -> T:
        """The service's one instance of a class."""
        known = self.host.states.get(kind)
        if not isinstance(known, kind):
            known = self.host.states[kind] = kind()
        return known

    @property
    def in_browser(self) -> bool:
        return self.host.tell is not None

    def tell(self, news: Json) -> None:
        """In a browser, this reaches the page at once. Over HTTP the page must ask."""
        if self.host.tell:
            self.host.tell(news)


Handler = Callable[[Call], Json | Awaitable[Json]]


def encoded(data: bytes) -> str:
    """Bytes, as they travel in JSON."""
    return base64.b64encode(data).decode()


def our_fault(error: Exception) -> str:
    """What the designer is told of an exception that no handler expected."""
    return f"That failed through a fault in scnc, not in your files: {error!r}"
