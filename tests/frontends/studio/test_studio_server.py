"""The studio's guards and its command."""

import logging
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from scnc.frontends.studio.project import Project
from support import scnc
from support.browsers import PATIENCE
from support.studio import FORD, served


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / "ford.scn").write_text(FORD)
    with served(folder) as server:
        yield server


@pytest.fixture(scope="module")
def client(server):
    headers = {"Authorization": f"Bearer {server.key}"}
    with httpx.Client(
        base_url=f"http://127.0.0.1:{server.port}", headers=headers, trust_env=False, verify=False
    ) as client:
        yield client


def test_it_listens_on_loopback_and_answers_its_own_page(server, client):
    assert server.listener.getsockname()[0] == "127.0.0.1"
    answer = client.post("/api/files.read", json={"name": "ford.scn"}, headers={"Origin": str(client.base_url)})
    assert answer.json() == {"answer": {"text": FORD}}
    page = client.get("/")
    assert "default-src 'self'" in page.headers["content-security-policy"] and server.key not in page.text
    assert client.get("/main.js").headers["content-type"].startswith("text/javascript")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Authorization": b"Bearer \xe9"}, 401),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "other.example"}, 403),
    ],
)
def test_it_refuses_strangers(server, client, headers, status):
    answer = client.post("/api/files.save", json={"name": "ford.scn", "text": "", "over": [FORD]}, headers=headers)
    assert answer.status_code == status
    assert (server.service.folder.root / "ford.scn").read_text() == FORD


@pytest.mark.parametrize(
    "path", ["/ford.scn", "/.scnc-studio/link", "/%2e%2e/service.py", "/table/%2e%2e/%2e%2e/app.py"]
)
def test_it_serves_nothing_but_its_page(client, path):
    assert client.get(path).status_code == 404


@pytest.mark.parametrize(
    ("call", "content", "refusal"),
    [
        ("files.read", b"[" * 100_000, "must be a JSON object"),
        ("files.read", b"\xff", "must be a JSON object"),
        ("files.read", b'{"name": 1}', "'name' must be text"),
        ("files.read", b'{"name": "\\ud800.scn"}', "cannot spell"),
        ("files.list", b'{"texts": {"a.scn": 1}}', "'texts' must be texts"),
        ("files.create", b'{"name": "a.png", "data": "?"}', "Base64"),
        ("language.hover", b'{"file": "ford.scn", "line": true}', "whole number"),
        ("folder.write", b"{}", "no such call"),
        ("play.record", b"{}", "Open a scenario"),
    ],
    ids=range(9),
)
def test_a_malformed_call_is_told_why(client, call, content, refusal):
    assert refusal in client.post(f"/api/{call}", content=content).json()["refusal"]


def test_a_request_has_a_limit(client, monkeypatch):
    monkeypatch.setattr("scnc.frontends.studio.app.LARGEST_FILE", 1000)
    assert client.post("/api/files.list", content=b" " * 1001).status_code == 413


def test_the_link_stays_the_same_unless_others_could_have_read_it(tmp_path):
    with served(tmp_path) as first:
        assert (tmp_path / ".scnc-studio").stat().st_mode & 0o777 == 0o700
    with served(tmp_path, None) as second:
        assert second.link() == first.link()
    (tmp_path / ".scnc-studio").chmod(0o755)
    with served(tmp_path) as third:
        assert third.key != first.key


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["frod.scn"], "Did you mean ford.scn?"),
        (["two_towers.scn"], "take a copy from its gallery"),
        (["notes.txt"], "neither a .scn file nor a folder"),
        (["--export", "ford.scn"], "a name that ends in .html"),
        (["ford.scn", "--export", "a.html"], "Give --export alone"),
    ],
)
def test_wrong_usage_is_explained(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    for name in ("ford.scn", "notes.txt"):
        (tmp_path / name).write_text(FORD)
    result = (
        scnc("studio", "--no-open", "--port", "0", *arguments) if len(arguments) == 1 else scnc("studio", *arguments)
    )
    assert (result.exit_code, message in result.output) == (2, True), result.output
    assert (tmp_path / "ford.scn").read_text() == FORD


def test_a_port_that_is_taken_for_a_while_is_not_forgotten(tmp_path):
    with served(tmp_path) as first, served(tmp_path, None) as second:
        assert second.taken_port == first.port != second.port
    with served(tmp_path, None) as third:
        assert (third.link(), third.taken_port) == (first.link(), None)


def test_a_port_in_use_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = scnc("studio", str(tmp_path), "--no-open", "--port", str(taken.getsockname()[1]))
    assert result.exit_code == 1 and "already in use. Choose another --port" in result.output


def test_a_running_check_holds_up_neither_a_save_nor_the_stop(tmp_path, monkeypatch, caplog):
    begun, released = threading.Semaphore(0), threading.Event()
    compile = Project.compile

    def slowly(project, path, texts, fully):
        if fully or path.name == "other.scn":
            begun.release()
            released.wait()
        return compile(project, path, texts, fully)

    monkeypatch.setattr(Project, "compile", slowly)
    with ThreadPoolExecutor() as pool, httpx.Client(trust_env=False, verify=False, timeout=PATIENCE) as client:
        try:
            with served(tmp_path) as server:
                client.base_url = f"http://127.0.0.1:{server.port}/api/"
                client.headers["Authorization"] = f"Bearer {server.key}"
                checks = []
                for call, file in (("language.examine", "ford.scn"), ("language.check", "other.scn")):
                    checks.append(pool.submit(client.post, call, json={"file": file, "texts": {file: FORD}}))
                    assert begun.acquire(timeout=PATIENCE)
                client.post("files.save", json={"name": "ford.scn", "text": FORD, "over": []})
                assert (tmp_path / "ford.scn").read_text() == FORD
            assert all("has been stopped" in check.result().json()["error"] for check in checks)
        finally:
            released.set()
    assert [record for record in caplog.records if record.levelno >= logging.WARNING] == []
