"""`scnc serve`. Every message of these tests is validated against the schema that it prints."""

import base64
import functools
import io
import json
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from scnc.frontends.maps import Maps
from scnc.frontends.playing.rpc.handles import Handles
from scnc.frontends.playing.rpc.methods import METHODS
from scnc.frontends.playing.rpc.server import respond, serve
from scnc.runtime import Game
from support import PLAYABLE, ROOT, program, scnc, shipped, slow_except, source
from support.art import write_painted
from support.boxed_games import BOXED, boxed
from support.small_games import PLOTS, SKIRMISH


def closed(shape):
    """The schema with no room for fields that it does not name, so that it cannot fall behind."""
    if isinstance(shape, list):
        return list(map(closed, shape))
    if not isinstance(shape, dict):
        return shape
    strict = {"additionalProperties": False} if shape.get("type") == "object" and "properties" in shape else {}
    return strict | {key: closed(value) for key, value in shape.items()}


@functools.cache
def schema():
    return json.loads(scnc("serve", "--schema").output)


@functools.cache
def validator(name):
    return Draft202012Validator({"$defs": closed(schema()["$defs"]), "$ref": f"#/$defs/{name}"})


class Client:
    def __init__(self):
        self.table, self.used = Handles(), set()

    def send(self, message):
        line = message if isinstance(message, bytes) else json.dumps(message).encode()
        answer = json.loads(json.dumps(respond(self.table, line)))
        for response in answer if isinstance(answer, list) else filter(None, [answer]):
            validator("Response").validate(response)
        return answer

    def __call__(self, method, **params):
        request = {"jsonrpc": "2.0", "id": 7, "method": method, "params": params}
        validator("Request").validate(request)
        response = self.send(request)
        assert response["id"] == 7 and "result" in response, response
        validator(f"{method}.result").validate(response["result"])
        self.used.add(method)
        return response["result"]

    def error(self, method, **params):
        return self.send({"jsonrpc": "2.0", "id": 7, "method": method, "params": params})["error"]

    def start(self, built, **settings):
        return self("new_game", program=self.table.keep(built), seed=3, **settings)["game"]


def test_the_schema_is_valid_and_rejects_what_is_wrong():
    Draft202012Validator.check_schema(schema())
    whole = Draft202012Validator(schema())
    assert whole.is_valid([{"jsonrpc": "2.0", "id": 1, "method": "view", "params": ["game1", None]}])
    assert not whole.is_valid({"jsonrpc": "2.0", "id": 1, "method": "view", "params": {"game": 1}})
    assert not whole.is_valid({"jsonrpc": "2.0", "id": 1, "method": "view"})
    assert not whole.is_valid({"jsonrpc": "2.0", "id": 1, "error": {"code": 1, "message": "no reasons"}})
    assert not validator("Event").is_valid({"kind": "say", "text": "Hello"})


def test_every_method_answers_as_the_python_api_does(tmp_path):
    call, twin = Client(), Game(program(SKIRMISH, name="<text>"), seed=3, options={"goal": 1})
    assert call("version")["methods"] == list(METHODS)
    compiled = call("compile", text=source(SKIRMISH))["program"]
    (tmp_path / "built.json").write_text(call("dump", program=compiled), "utf-8")
    loaded = call("load", path=str(tmp_path / "built.json"))["program"]
    assert call("describe", program=loaded) == twin.program.describe()
    game = call("new_game", program=loaded, seed=3, options={"goal": 1})["game"]
    red = {"game": game, "player": "Red"}

    assert call("decision", **red) == twin.decision("Red").to_json()
    assert call("decision", game=game, player="Blue") is None
    assert call("choices", **red, begun="walk") == ["Knight1"]
    everything = [action.to_json() for action in twin.legal_actions("Red")]
    assert call("legal_actions", **red) == {"actions": everything, "more": False}
    assert call("legal_actions", **red, limit=2) == {"actions": everything[:2], "more": True}
    assert call("why_not", **red, action="walk Knight2 Top.D1")[0]["label"] == "That is not your unit"
    assert call("route", **red, action="walk Knight1 Top.A3") == ["Top.A2", "Top.A3"]
    assert call("value", game=game, question="need(Grendel)") == 3
    assert call("preview", **red, action="shoot Grendel") == [call("explain", **red, question="need(Grendel)")]
    assert call("outlook", **red, piece="Knight1") == twin.outlook("Red", "Knight1") != {}
    assert call("heading", **red) == twin.heading("Red")
    assert call("advice", **red) is None
    assert call("advised", **red, begun="tame")["actions"] == [{"action": "tame", "advice": None}]
    assert call("why_not", **red, action=call("bot", **red, seed=1)) == []

    assert call("menu", **red, begun="walk Knight1") == twin.menu("Red", "walk Knight1")
    assert call("news", **red) == twin.news("Red")
    assert call("pictures", program=game) == {}

    maps, view, seen = Maps(twin.program), twin.view("Red"), {"handle": game, "player": "Red"}
    assert call("layers", handle=game) == list(maps.layers)
    assert call("looks", handle=loaded) == maps.looks()
    assert call("board", **seen, layer="Top") == maps.board("Top", view) != call("board", handle=loaded, layer="Top")
    x, y = maps.board("Top", view)["stacks"][0]["centre"]
    assert call("hit", **seen, layer="Top", x=x, y=y) == maps.hit("Top", x, y, view)
    assert [call("svg", **seen), call("svg", **seen, layer="Top")] == [maps.svg(None, view), maps.svg("Top", view)]
    assert call("counter", **seen, piece="Knight1") == maps.counter(view["pieces"][0])

    call("apply", **red, action="tame")
    assert call("can_undo", **red) and call("undo", **red)["to_act"] == ["Red"]
    assert call("apply", **red, action="drain")["events"] == [event.to_json() for event in twin.apply("Red", "drain")]
    copies = [call("clone", game=game), call("sample", **red, seed=1), call("restore", text=call("save", game=game))]
    assert [call("view", game=copy["game"], player="Red") for copy in copies] == [twin.view("Red")] * 3
    assert call("history", game=call("restarted", game=game)["game"])["actions"] == []
    while not twin.over:
        twin.apply("Red", "shoot Grendel")
        call("apply", **red, action="shoot Grendel")
    assert call("status", game=game)["outcome"] == twin.outcome.to_json()
    assert call("events", game=game, since=2) == [event.to_json() for event in twin.events(None, 2)]
    assert not call("status", game=copies[0]["game"])["over"]
    call("close", handle=game)
    assert call.error("status", game=game)["code"] == -32602
    assert call.used == set(METHODS)


def test_the_protocol_has_all_of_game():
    gathered = {"players", "to_act", "over", "outcome", "dice", "seed", "fired", "program"}
    assert {name for name in dir(Game) if not name.startswith("_")} - gathered - set(METHODS) == set()


def test_the_protocol_has_all_of_maps():
    assert {name for name in dir(Maps) if not name.startswith("_")} <= set(METHODS)


def test_a_restored_game_gets_its_pictures_from_a_program_or_a_folder(tmp_path):
    call = Client()
    painted = call("compile", path=str(write_painted(tmp_path)))["program"]
    saved = call("save", game=call("new_game", program=painted)["game"])
    call.table.find("program", painted).keep_pictures(tmp_path / "kept")
    pictures = call("pictures", program=painted)
    assert (tmp_path / "field.png").read_bytes() in map(base64.b64decode, pictures.values())
    for source_of_pictures in ({"program": painted}, {"pictures": str(tmp_path / "kept")}):
        game = call("restore", text=saved, **source_of_pictures)["game"]
        assert call("pictures", program=game) == pictures
        assert call("board", handle=game, layer="Field")["picture"]["id"] in pictures
    assert call("pictures", program=call("restore", text=saved)["game"]) == {}


def test_every_kind_of_event_that_the_compiler_names_has_a_type():
    typed = {kind for event in schema()["$defs"]["Event"]["anyOf"] for kind in event["properties"]["kind"]["enum"]}
    sources = "".join(path.read_text("utf-8") for path in (ROOT / "compiler").rglob("*.py"))
    logged = set(re.findall(r'(?:[mM]essage\(|worded\([\w.]+,)\s*"(\w+)"', sources))
    logged -= {"prompt", "figures", "preview"}  # These never reach a game's log.
    assert {"move", "say", "ending"} < logged <= typed


def test_the_manual_lists_every_method_with_its_parameters():
    page = (ROOT / "docs" / "protocol.md").read_text("utf-8")
    rows = {name: re.findall(r"\w+", params) for name, params in re.findall(r"^\| `(\w+)` \|([^|]*)\|", page, re.M)}
    assert {name: rows.get(name) for name in METHODS} == {name: list(m.parameters) for name, m in METHODS.items()}


@pytest.mark.parametrize("path", slow_except(PLAYABLE, "two_towers"), ids=lambda path: path.stem)
def test_shipped_scenarios_fit_the_schema(path):
    call, chance = Client(), random.Random(1)
    game = call.start(shipped(path.stem), dice="host")
    call("describe", program=game)
    state, cursor = call("status", game=game), None
    for turn in range(80):
        if state["over"]:
            break
        seat = {"game": game, "player": state["to_act"][0]}
        action = call("bot", **seat, seed=chance.randrange(1000))
        if turn % 20 == 0:
            call("view", **seat), call("decision", **seat), call("preview", **seat, action=action)
            call("menu", **seat, begun=action.rpartition(" ")[0])
            cursor = call("news", game=game, cursor=cursor)["cursor"]
        state = call("apply", **seat, action=action)


def test_secrets_stay_with_their_player():
    call = Client()
    game = call.start(program(PLOTS))
    call("apply", game=game, player="Ann", action="brew Arsenic")
    assert "Arsenic" not in str(call("apply", game=game, player="Bob", action="pass"))
    for player, knows in (("Ann", True), ("Bob", False), (None, False)):
        for method in ("view", "events", "news"):
            assert ("Arsenic" in str(call(method, game=game, player=player))) == knows


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (b"{", -32700),
        (b"\xff\xfe", -32700),
        (b"[" * 100_000, -32700),
        (b'{"jsonrpc":"2.0","id":NaN,"method":"version"}', -32700),
        (b'{"jsonrpc":"2.0","id":1e999,"method":"version"}', -32700),
        (b"[]", -32600),
        (b"null", -32600),
        (b'{"id":1,"method":"version"}', -32600),
        (b'{"jsonrpc":"2.0","method":1}', -32600),
        (b'{"jsonrpc":"2.0","id":true,"method":"version"}', -32600),
        (b'{"jsonrpc":"2.0","id":1,"method":"version","params":3}', -32600),
        (b'{"jsonrpc":"2.0","id":1,"method":"fly"}', -32601),
        (b'{"jsonrpc":"2.0","id":1,"method":"version","params":[1]}', -32602),
    ],
    ids=lambda value: str(value)[:50],
)
def test_bad_messages_get_the_standard_error(line, code):
    assert Client().send(line)["error"]["code"] == code


def test_each_failure_has_its_code_and_changes_nothing(tmp_path, monkeypatch):
    call = Client()
    game = call.start(program(SKIRMISH))
    red, before = {"game": game, "player": "Red"}, call("save", game=game)
    refusal = call.error("apply", **red, action="walk Knight2 Top.D1")
    assert (refusal["code"], refusal["data"]["kind"]) == (1, "refused")
    assert call.error("apply", **red, action="divide 0")["code"] == 2
    assert call.error("compile", text="scn 1\nplayers")["data"]["diagnostics"][0]["line"] == 2
    assert call.error("restore", text=before[:-9])["code"] == call.error("load", text="{}")["code"] == 4
    wrong = [
        call.error("apply", **red),
        call.error("view", **red, colour="red"),
        call.error("view", game="program1"),
        call.error("events", **red, since=-1),
        call.error("new_game", program=game, seed=True),
        call.error("new_game", program=game, options={"goal": 0}),
        call.error("compile"),
        call.error("compile", path=str(tmp_path)),
        call.error("bot", **red, name="random:Random"),
        call.error("bot", game=game, player="Blue"),
        call.error("new_game", program=call("compile", text='scn 1\nrules "No play"\n')["program"]),
        call.error("restarted", game=call("sample", **red, seed=1)["game"]),
        call.error("board", handle=game, layer="Atlantis"),
        *(call.error("compile", text="scn 1\nuse units\n", paths=[name]) for name in ("a\0b", "\ud800")),
    ]
    assert [error["code"] for error in wrong] == [-32602] * len(wrong)
    for our_fault in (lambda *_: [][0], lambda *_: int("one")):
        monkeypatch.setattr(Game, "view", our_fault)
        assert call.error("view", **red)["code"] == -32603
    assert call("save", game=game) == before


def test_batches_and_notifications():
    call = Client()
    game = call.start(program(SKIRMISH))
    quiet = {"jsonrpc": "2.0", "method": "apply", "params": [game, "Red", "tame"]}
    assert call.send(quiet) is None and call.send([quiet, {"jsonrpc": "2.0", "method": "fly"}]) is None
    answers = call.send([quiet, 5, {"jsonrpc": "2.0", "id": "a", "method": "history", "params": [game]}])
    assert [answer["id"] for answer in answers] == [None, "a"] and len(answers[1]["result"]["actions"]) == 3


def test_the_server_outlives_bad_lines():
    version = b'{"jsonrpc":"2.0","id":"\\ud800","method":"version"}'
    responses = io.BytesIO()
    serve(io.BytesIO(b"x" * 500 + b"\n\n{\r\n\xef\xbb\xbf" + version + b"\r\n" + version), responses, longest_line=99)
    answers = [json.loads(line) for line in responses.getvalue().splitlines()]
    assert [answer.get("error", {}).get("code") for answer in answers] == [-32600, -32700, None, None]
    assert json.loads(scnc("serve", input=version).stdout)["result"]["protocol"] == 1


@functools.cache
def skirmish():
    return program(SKIRMISH)


WORDS = st.sampled_from(
    ["game2", "program1", "Red", "chance", "walk Knight1", "need(", "done", "[", "", "\0", "\ud800"]
)
VALUES = WORDS | st.recursive(
    st.none() | st.booleans() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS | st.just("goal"), inner, max_size=2),
    max_leaves=3,
)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(sorted(METHODS)), st.data())
def test_no_parameters_cause_an_internal_error(method, data):
    call = Client()
    usual = {"game": call.start(skirmish()), "program": "program1", "player": "Red"}
    usual |= {"handle": "game2", "layer": "Top", "x": 30, "y": 30.5}
    odd = {name: data.draw(VALUES) for name in METHODS[method].parameters if data.draw(st.booleans())}
    params = {name: value for name, value in usual.items() if name in METHODS[method].parameters} | odd
    answer = call.send({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
    assert answer.get("error", {}).get("code") != -32603


@pytest.mark.parametrize("path", BOXED, ids=lambda path: path.stem)
def test_cards_steps_faces_places_and_tracks_fit_the_schema(path):
    call = Client()
    game = call.start(boxed(path), dice="host")
    call("describe", program=game)
    state, cursor = call("status", game=game), None
    call("board", handle=game, layer=call("layers", handle=game)[0])
    for turn in range(25):
        if state["over"]:
            break
        seat = {"game": game, "player": state["to_act"][0]}
        call("decision", **seat)
        if turn % 5 == 0:
            call("view", **seat), call("menu", **seat)
            cursor = call("news", game=game, cursor=cursor)["cursor"]
        state = call("apply", **seat, action=call("bot", **seat, seed=turn))
