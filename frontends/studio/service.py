"""Answers the page's calls, whatever carries them."""

import importlib
import inspect
import json
import logging
from collections.abc import Callable
from pathlib import Path

from scnc.frontends.authoring.lsp.garbage import collect_seldom
from scnc.frontends.studio.calls import Call, Handler, Host, Refusal, our_fault
from scnc.frontends.studio.folder import Folder
from scnc.frontends.studio.project import Project
from scnc.runtime.records import Json

# The call "files.read" is CALLS["read"] in the module for "files", which is imported when it is first needed.
_MODULES = {
    "files": "files",
    "gallery": "gallery",
    "jobs": "jobs.calls",
    "language": "language",
    "manual": "manual",
    "paint": "painting",
    "play": "playing.calls",
    "shelf": "shelf",
}


class Service:
    def __init__(self, root: Path, tell: Callable[[Json], None] | None = None) -> None:
        collect_seldom()
        self.folder = Folder(root)
        self.host = Host(Project(self.folder), tell)

    async def call(self, name: str, fields: Json) -> Json:
        """Raises Refusal."""
        answer = _handler(name)(Call(self.host, fields))
        return await answer if inspect.isawaitable(answer) else answer

    async def answer(self, name: str, request: str | bytes) -> str:
        """JSON for JSON: an object that holds either the `answer` or a `refusal`."""
        try:
            return json.dumps({"answer": await self.call(name, _fields(request))}, separators=(",", ":"))
        except Refusal as refusal:
            return json.dumps({"refusal": str(refusal)})
        except Exception as error:
            logging.getLogger(__name__).exception("The call %s failed", name)
            return json.dumps({"refusal": our_fault(error)})


def _handler(name: str) -> Handler:
    group, _, verb = name.partition(".")
    calls: dict[str, Handler] = {}
    if group in _MODULES:
        calls = importlib.import_module(f"{__package__}.{_MODULES[group]}").CALLS
    if verb not in calls:
        raise Refusal("There is no such call")
    return calls[verb]


def _fields(request: str | bytes) -> Json:
    try:
        fields = json.loads(request)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise Refusal("The request must be a JSON object")
    return fields
