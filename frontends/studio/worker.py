"""The service in an exported page's Worker. Its folder is in memory, and the page keeps that in step with its own."""

import functools
import json
from contextlib import suppress
from pathlib import Path

from scnc.frontends.browser.bridge import tell
from scnc.frontends.studio.calls import Refusal, encoded
from scnc.frontends.studio.service import Service

_ROOT = Path("/project")


@functools.cache
def _service() -> Service:
    _ROOT.mkdir(exist_ok=True)
    return Service(_ROOT, lambda news: tell(json.dumps(news)))


def mirror(name: str, content: bytes | None) -> str:
    """Take a file as the browser has it. With no content, it has gone."""
    with suppress(Refusal, OSError):  # One impossible name must not stop every call.
        path = _service().folder.path(name)
        if content is None:
            path.unlink()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    return name


async def answer(name: str, request: str) -> tuple[str, str]:
    """The reply, and all that has been written since the last one, for the browser to keep."""
    reply = await _service().answer(name, request)
    folder = _service().folder
    contents = {file: folder.read(file) for file in folder.written}
    folder.written.clear()
    return reply, json.dumps({file: None if data is None else encoded(data) for file, data in contents.items()})
