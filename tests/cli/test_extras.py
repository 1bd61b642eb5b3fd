"""Without an extra, the message gives a command that works however scnc was installed."""

import importlib
import sys
import tomllib

import pytest

from scnc.frontends.extras import EXTRAS, needs_extra
from support import ROOT, scnc


def test_the_libraries_are_those_of_the_package():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    assert {name: tuple(declared[name]) for name in declared.keys() - {"all", "dev"}} == EXTRAS


@pytest.mark.parametrize(
    ("module", "extra", "arguments"),
    [
        ("starlette", "web", ["play", "two_towers.scn", "--web", "--no-open"]),
        ("uvicorn", "web", ["play", "two_towers.scn", "--web", "--no-open"]),
        ("pygls", "lsp", ["lsp"]),
        ("distributed", "cluster", ["simulate", "two_towers.scn", "--scheduler", "unused"]),
    ],
)
def test_a_command_names_what_it_lacks(module, extra, arguments, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, module, None)
    result = scnc(*arguments)
    assert result.exit_code == 2 and needs_extra("", extra) in result.output
    assert list(tmp_path.iterdir()) == []


def test_the_environment_names_what_it_lacks(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo.utils", None)
    monkeypatch.delitem(sys.modules, "scnc.frontends.pettingzoo", raising=False)
    with pytest.raises(ModuleNotFoundError, match="'pettingzoo>="):
        importlib.import_module("scnc.frontends.pettingzoo")


def test_the_command_suits_the_installer(monkeypatch, tmp_path):
    def command():
        return needs_extra("It", "lsp").partition("with: ")[2]

    (tmp_path / "scnc").mkdir()
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "scnc"))
    monkeypatch.setattr(sys, "executable", "/my tools/python")
    monkeypatch.setattr("importlib.util.find_spec", lambda name: object())
    assert command() == "'/my tools/python' -m pip install 'pygls>=2'"
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    assert command() == "uv pip install --python '/my tools/python' 'pygls>=2'"
    (tmp_path / "scnc" / "pipx_metadata.json").touch()
    assert command() == "pipx inject scnc 'pygls>=2'"
