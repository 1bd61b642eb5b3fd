"""What the package's Worker calls. It runs under Pyodide."""

import importlib
import json
import shutil

from scnc.frontends.playing.rpc.handles import Handles
from scnc.frontends.playing.rpc.server import respond

_handles = Handles()


def answer(request: str) -> str:
    return json.dumps(respond(_handles, request.encode()))


def notice_new_modules() -> None:
    importlib.invalidate_caches()


def remove_folder(path: str) -> None:
    shutil.rmtree(path, ignore_errors=True)
