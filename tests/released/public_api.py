"""A host written against the first release. It uses every public name, and runs in an empty folder."""

import json
from pathlib import Path

import pytest

from scnc.compiler import CompileError, Diagnostic, compile_file, compile_text
from scnc.frontends.campaigns import CampaignError, CampaignRecord
from scnc.frontends.pettingzoo import env
from scnc.playtest.bots import Bot, BotError, make_bot
from scnc.runtime import (
    Action,
    Decision,
    Event,
    Explanation,
    FormatError,
    Game,
    IllegalAction,
    Limits,
    Outcome,
    Program,
    Reason,
    RuleError,
)
from scnc.scenarios import RULE_SETS, SCENARIOS

AMBUSH = Path(__file__).with_name("ambush.scn")

# Compiling, and Programs

limits = Limits(source_bytes=10**6, spaces=999, pieces=99, players=9, nesting=50, stored_bytes=10**7, steps=10**6)
compile_file(AMBUSH, paths=[RULE_SETS], limits=limits).save("ambush.json")
program = Program.loads(Program.load("ambush.json", limits=limits).dumps(), limits=limits)
assert (program.title, program.players) == ("Ambush", ("Red", "Blue"))
assert [ending["name"] for ending in program.describe()["endings"]] == ["Across", "Nightfall"]

with pytest.raises(CompileError) as broken:
    compile_text("scn 1\nplay { end Nowhere }\n", "broken.scn", paths=(), limits=limits)
[problem] = broken.value.diagnostics
assert isinstance(problem, Diagnostic)
assert (problem.severity, problem.code) == ("error", "unknown-name")
assert (problem.file, problem.line, problem.column) == ("broken.scn", 2, 12)
assert "Nowhere" in problem.message
assert problem.to_json()["help"] == problem.help
with pytest.raises(FormatError):
    Program.loads("{}")

# Sealed orders, and what each seat sees

game = Game(program, seed=7, options={"pace": 4}, dice="seed")
assert (game.program, game.players, game.seed, game.dice) == (program, ("Red", "Blue"), 7, "seed")
assert (game.to_act, game.over, game.outcome) == (("Red", "Blue"), False, None)
decision = game.decision("Red")
assert isinstance(decision, Decision)
assert (decision.player, decision.sealed, decision.secret) == ("Red", True, True)
assert [action["name"] for action in decision.actions] == ["whisper", "pass"]
assert decision.to_json()["prompt"] == decision.prompt

action = next(iter(game.legal_actions("Red")))
assert isinstance(action, Action)
assert (str(action), action.text, action.name, action.words) == ("whisper 1", "whisper 1", "whisper", ("whisper", "1"))
assert action.to_json()["words"] == ["whisper", "1"]
[event] = game.apply("Red", action)
assert isinstance(event, Event)
assert (event.kind, event.text, event.data["player"]) == ("action", "Red: whisper 1", "Red")
assert event.to_json()["kind"] == "action"
assert (game.view("Red")["orders"], game.view("Blue")["orders"], game.view(None)["orders"]) == (["whisper 1"], [], [])
assert game.sample("Blue", 1).view("Blue") == game.view("Blue")
game.apply("Blue", "pass")
assert event in game.events("Red", since=0)

# Asking before acting

assert game.choices("Red", begun="run") == ("Fox", "Hare")
assert game.route("Red", "run Fox D1") == ("B1", "C1", "D1")
assert game.outlook("Red", "Fox")["run"]["B1"] == {"speed": 4}
assert dict(game.advised("Red", begun="run Fox"))["run Fox D1"] == 3
assert (game.advice("Red"), game.heading("Red")) == (0, None)

explanation = game.explain("Red", "speed(Fox)")
assert isinstance(explanation, Explanation)
assert game.preview("Red", "run Fox D1") == (explanation,)
assert (explanation.question, explanation.value, game.value("Red", "speed(Fox)")) == ("speed(Fox)", 4, 4)
step = explanation.steps[0]
assert (step.effect, step.amount, step.reason.label, step.parts) == ("base", 4, "The pace of the march", ())
assert json.loads(json.dumps(explanation.to_json()))["value"] == 4

reason = game.why_not("Red", "run Hare F1")[-1]
assert isinstance(reason, Reason)
assert (reason.label, reason.file, reason.ruling) == ("Hare fears the bank", "ambush.scn", False)
assert (reason.to_json()["line"], reason.column) == (reason.line, 1)
with pytest.raises(IllegalAction) as refusal:
    game.apply("Red", "run Hare F1")
assert (refusal.value.kind, refusal.value.reasons[-1]) == ("refused", reason)

# Undo, clones, saves and replays

game.apply("Red", "run Hare B2")
assert game.can_undo("Red")
game.undo("Red")
game.apply("Red", "run Fox D1")
twin, restored, again = game.clone(), Game.restore(game.save(), limits=limits), game.restarted()
for seat, done in game.history:
    again.apply(seat, done)
assert twin.view("Red") == restored.view("Red") == again.view("Red") == game.view("Red")
assert (game.to_act, game.fired) == (("Blue",), {0})

# Bots, real dice, and the end

bot: Bot = make_bot("greedy", seed=1)
game = Game(program, dice="host")
while not game.over:
    seat = game.to_act[0]
    game.apply(seat, "roll 1" if seat == "chance" else bot.choose(game, seat))
outcome = game.outcome
assert isinstance(outcome, Outcome)
assert (outcome.ending, outcome.label, outcome.result) == ("Across", "A scout gets across", "victory")
assert (outcome.winners, outcome.points, outcome.to_json()["winners"]) == (("Red",), {"Red": 2, "Blue": 0}, ["Red"])
with pytest.raises(BotError):
    make_bot("nobody's", 1)

faulty = """scn 1
scenario "Faulty"
players Red
var n: number
action share(among in 0..1) { set n = 1 / among }
play { make Red choose one of share; end Over }
ending Over "Over": draw
"""
with pytest.raises(RuleError) as fault:
    Game(compile_text(faulty, name="faulty.scn")).apply("Red", "share 0")
assert (fault.value.file, fault.value.line) == ("faulty.scn", 5)
assert fault.value.message and fault.value.column > 0

# A campaign

war = 'scn 1\ncampaign "War"\nplayers Red, Blue\nchapter First plays ambush { }\nchapter Second plays two_towers { }\n'
Path("war.scn").write_text(war, "utf-8")
CampaignRecord.start("war.scn", "war.json", paths=[AMBUSH.parent])
record = CampaignRecord("war.json", source="war.scn", paths=[AMBUSH.parent])
game = record.game("First", seed=1)
assert record.game_path("First").exists() and record.path.name == "war.json"
while not game.over:
    game.apply(game.to_act[0], bot.choose(game, game.to_act[0]))
record.finish("First", game)
assert (record.progress.open, list(record.progress.leaders)) == (("Second",), ["Red"])
with pytest.raises(CampaignError):
    record.finish("First", game)

record = CampaignRecord.start(SCENARIOS / "cloak_and_crown.scn", "club.json")
record.record("Towers", "TitanSlain", winners=["Red"], points={"Red": 2}, variables={})
record.buy("Red", "Veterans")
assert (record.progress.earned["Red"], record.progress.unspent["Red"]) == (2, 0)
assert record.progress.carried["champion"] == "Red"

# PettingZoo

sizes = {"max_decisions": 9, "max_pieces": 4, "max_facts": 8, "max_number": 9}
table = env(program, options={"pace": 2}, render_mode="ansi", **sizes)
table.reset(seed=1)
observation, *_ = table.last()
inner = table.unwrapped
assert set(inner.offered.values()) == {"whisper", "pass"} == {inner.encoding.tokens[token] for token in inner.offered}
assert inner.encoding.parts(observation["observation"])["pieces"].shape == (4, len(inner.encoding.piece_columns))
table.step(min(inner.offered))
assert inner.game.players == ("Red", "Blue")
assert "Fox" in table.render()
