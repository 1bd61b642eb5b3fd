"""What the specification asks of any language server, seen in the bytes of `scnc lsp`, with a client of few talents."""

import json
import os
import subprocess
import sys

import pytest

from scnc.frontends.authoring.shelf import shelf

TEXT = 'scn 1\nscenario "Ford"\nplayers Red\nvar gold: number "Coins *in* <hand>"\nvalue rich: flag = gold > 2\n'
GOLD = {"line": 4, "character": 20}


class Server:
    def __init__(self, folder):
        self.folder, self.log = folder, folder / "log"
        with self.log.open("wb") as log:
            command = [sys.executable, "-m", "scnc.cli", "lsp"]
            self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log)

    def start(self, **text_document):
        self.ask("initialize", {"capabilities": {"textDocument": text_document}, "rootUri": self.folder.as_uri()})
        self.tell("initialized", {})

    def tell(self, method, params=None, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self):
        headers = dict(line.split(b": ") for line in iter(self.process.stdout.readline, b"\r\n"))
        message = json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))
        json.dumps(message, ensure_ascii=False).encode()  # Fails at a lone surrogate, as a strict editor would.
        return message

    def ask(self, method, params=None):
        self.tell(method, params, id=1)
        return next(message for message in iter(self.receive, None) if "id" in message)

    def open(self, text=TEXT, name="ford.scn"):
        uri = (self.folder / name).as_uri()
        self.tell(
            "textDocument/didOpen", {"textDocument": {"uri": uri, "languageId": "scn", "version": 1, "text": text}}
        )
        return {"textDocument": {"uri": uri}}

    def exit(self):
        self.tell("exit")
        return self.process.wait(timeout=60)


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path)
    with server.process:
        yield server
        server.process.kill()


@pytest.mark.parametrize(("shut_down", "status"), [(True, 0), (False, 1)])
def test_exit_is_a_failure_without_shutdown(server, shut_down, status):
    server.start()
    if shut_down:
        server.ask("shutdown")
    assert server.exit() == status
    assert server.log.read_text() == ""


PLAIN = {"kind": "plaintext", "value": "variable gold: number\n\nCoins *in* <hand>\n\nford.scn, line 4"}
MARKDOWN = {
    "kind": "markdown",
    "value": "```scn\nvariable gold: number\n```\n\nCoins \\*in\\* \\<hand\\>\n\n*ford.scn, line 4*",
}


@pytest.mark.parametrize(
    ("on_hover", "on_completion", "hovered", "completed"),
    [(["plaintext", "markdown"], ["markdown"], PLAIN, MARKDOWN), (["markdown", "plaintext"], None, MARKDOWN, PLAIN)],
)
def test_words_come_in_the_format_that_the_editor_prefers(server, on_hover, on_completion, hovered, completed):
    server.start(
        hover={"contentFormat": on_hover}, completion={"completionItem": {"documentationFormat": on_completion}}
    )
    place = server.open() | {"position": GOLD}
    assert server.ask("textDocument/hover", place)["result"]["contents"] == hovered
    offers = server.ask("textDocument/completion", place)["result"]
    assert [offer["documentation"] for offer in offers if offer["label"] == "gold"] == [completed]


def test_quick_fixes_are_left_out_when_only_other_kinds_are_asked_for(server):
    server.start()
    place = server.open(TEXT.replace("= gold", "= golt")) | {"range": {"start": GOLD, "end": GOLD}}

    def titles(only):
        answer = server.ask("textDocument/codeAction", place | {"context": {"diagnostics": [], "only": only}})
        return [action["title"] for action in answer["result"]]

    for only in (None, ["quickfix"], ["refactor", "quickfix"], [""]):
        assert titles(only) == ["Change golt to gold"]
    for only in (["refactor"], ["source.fixAll"], ["quickfix.other"]):
        assert titles(only) == []


def test_a_refused_rename_is_an_answer_and_logs_nothing(server):
    server.start()
    document = server.open(TEXT + "action go { give Piece to actor }\n")
    renaming = server.ask("textDocument/rename", document | {"position": GOLD, "newName": "two words"})
    preparing = server.ask("textDocument/prepareRename", document | {"position": {"line": 5, "character": 28}})
    assert "cannot be a name" in renaming["error"]["message"]
    assert "part of the language" in preparing["error"]["message"]
    assert renaming["error"]["code"] == preparing["error"]["code"] == -32803
    server.exit()
    assert server.log.read_text() == ""


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems allow no such names")
def test_files_and_folders_whose_names_are_not_utf8(server):
    folder, first, second = map(os.fsdecode, (b"d\xe9p\xf4t", b"caf\xe9.scn", b"caf\xe8.scn"))
    (server.folder / folder).mkdir()
    (server.folder / folder / "house.scn").write_text('scn 1\nrules "House"\npublic tax\nvar tax: number\n')
    closed = server.folder / folder / os.fsdecode(b"\xff.scn")
    closed.write_text("scn 1\nuse house\nvalue due: number = tax\n")
    server.start()
    game = server.open(TEXT.replace("> 2", "> tax") + "use house\nuse ", f"{folder}/{first}")
    other = server.open("scn 1\nuse house\nuse zzz\n", f"{folder}/{second}")
    reports = [server.receive()["params"] for _ in range(2)]
    lines = {report["uri"]: [one["range"]["start"]["line"] for one in report["diagnostics"]] for report in reports}
    assert lines == {game["textDocument"]["uri"]: [6], other["textDocument"]["uri"]: [2]}

    hovered = server.ask("textDocument/hover", game | {"position": GOLD})["result"]
    assert hovered["contents"]["value"].endswith("caf\ufffd.scn, line 4")
    tax = game | {"position": {"line": 4, "character": 27}}
    places = server.ask("textDocument/references", tax | {"context": {"includeDeclaration": False}})["result"]
    assert closed.as_uri() in [place["uri"] for place in places]
    assert "caf\ufffd.scn" in server.ask("textDocument/rename", tax | {"newName": "gold"})["error"]["message"]
    offers = server.ask("textDocument/completion", game | {"position": {"line": 6, "character": 4}})["result"]
    assert "house" in [offer["label"] for offer in offers]
    server.exit()
    assert server.log.read_text() == ""


SHELVED = """scn 1
use stacking with limit = most
use retreats with hexes = 2, chosen_by = enemy
use victory with turns = 6
players Red, Blue
option most: number = 3 in 1..4 "The stacking limit"
setting depth: number = 2 "Twice the depth is {2 * depth}"
board Map hex flat { fill Clear 3 by 3 }
piece Spy { secret when face down }
warn "Nobody is here" if no(Unit)
"""


def at(server, marked):
    """Opens the scenario, and points into the line that starts so."""
    line = next(n for n, text in enumerate(SHELVED.splitlines()) if text.startswith(marked.split("‸")[0]))
    return server.open(SHELVED) | {"position": {"line": line, "character": marked.index("‸")}}


def offered(server, typed):
    lines = SHELVED.splitlines()
    document = server.open("\n".join([*lines[:2], *lines[3:], typed]))
    position = {"line": len(lines) - 1, "character": len(typed)}
    result = server.ask("textDocument/completion", document | {"position": position})["result"]
    return {item["label"]: item for item in (result["items"] if isinstance(result, dict) else result)}


def test_completion_finds_the_way_round_the_shelf(server):
    server.start()
    rule_sets = offered(server, "use ")
    assert {rules.name: rules.title for rules in shelf()}.items() <= {
        name: item.get("detail") for name, item in rule_sets.items()
    }.items()
    assert "at most 8 game turns" in str(rule_sets["victory"]["documentation"])
    assert not [name for name, item in rule_sets.items() if "{" in item.get("documentation", {}).get("value", "")]
    assert offered(server, "use retreats with ")["hexes"]["detail"] == "setting hexes: number = 1"
    assert offered(server, "use classic with ")["supply_range"]["detail"] == "option supply_range: number = 4"
    choosers = offered(server, "use retreats with chosen_by = ")
    assert {"owner", "enemy"} <= choosers.keys()
    assert not {"Red", "yes", "most"} & choosers.keys()
    assert "most" in offered(server, "use retreats with hexes = ")
    assert "yes" in offered(server, "use retreats with toward_home = ")
    assert 'A unit with only one strength also defends with it"' in offered(server, 'waive "')


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        ("use vic‸", "at most 6 game turns"),
        ("use retreats with he‸", "Set to 2"),
        ("use retreats with hexes = 2, chosen_by = en‸", "other player"),
        ("setting de‸", "Twice the depth is 4"),
        ("se‸", "fixed by `use"),
        ("piece Spy { sec‸", "face-down piece"),
        ("wa‸", "own check"),
    ],
)
def test_hover_explains_the_shelf_with_its_figures_filled_in(server, marked, words):
    server.start(hover={"contentFormat": ["markdown"]})
    place = at(server, marked)
    next(message for message in iter(server.receive, None) if "diagnostics" in message.get("params", {}))
    assert words in server.ask("textDocument/hover", place)["result"]["contents"]["value"]
