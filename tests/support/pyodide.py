"""Runs Python under Pyodide in Node, with the same packages that a page would have."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from scnc.frontends.browser.packages import Store
from scnc.frontends.browser.python import interpreter

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="there is no node on PATH")


def under_pyodide(archive, script, given, folder):
    """What the async function `main` of a Python file returns for `given`. Both are JSON."""
    for name, content in interpreter(Store(), archive).files.items():
        (folder / Path(name).name.replace(".esm.js", ".mjs")).write_bytes(content)
    (folder / "given.json").write_text(json.dumps(given))
    runner = Path(__file__).with_name("pyodide.mjs")
    ran = subprocess.run(["node", runner, folder, script], capture_output=True, text=True, timeout=900)
    assert ran.returncode == 0, ran.stdout[-3000:] + ran.stderr[-1500:]
    return json.loads((folder / "result.json").read_text())
