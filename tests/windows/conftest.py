"""These tests drive the scnc that set_up.sh has installed under Wine. `make test-windows` runs both."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from scnc.frontends.browser.packages import Store
from support import source
from support.wine import DRIVE, ENVIRONMENT, RACE


@pytest.fixture(scope="session", autouse=True)
def wine_server():
    """Kept running, since each command would otherwise wait for Windows to start and to stop."""
    quiet = {
        "env": ENVIRONMENT,
        "stdin": subprocess.DEVNULL,
        "stdout": subprocess.DEVNULL,
        "stderr": subprocess.DEVNULL,
    }
    subprocess.run(["wineserver", "--kill"], **quiet)  # A run that was cut short leaves one, for this prefix only.
    subprocess.run(["wineserver", "--wait"], **quiet)
    subprocess.run(["wineserver", "--persistent"], check=True, **quiet)
    subprocess.run(["wine", "cmd", "/c", "exit"], check=True, **quiet)
    yield
    subprocess.run(["wineserver", "--kill"], **quiet)


@pytest.fixture(autouse=True)
def folder(monkeypatch):
    folder = Path(tempfile.mkdtemp(prefix="Zoë's games ", dir=DRIVE))
    (folder / "race.scn").write_text(source(RACE), "utf-8", newline="\r\n")
    monkeypatch.chdir(folder)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def packages():
    """This machine's cache of the browser's outside code, so that nothing is fetched under Wine."""
    store = Store()
    for name in ("pyodide", "codemirror"):
        store.get(name)
    return f"Z:{store.cache}"
