"""Runs a scenario's `test` blocks."""

import functools
from collections.abc import Callable, Iterator

import attrs

from scnc.compiler.tools.building import TEST_OPTION, Compilation
from scnc.compiler.tools.model import Test, TestStep
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Mistake
from scnc.dsl.reading import sides_of, whole_number
from scnc.dsl.source import Span
from scnc.playtest.bots.base import DECLINING
from scnc.playtest.campaigns.testing import run_campaign_test
from scnc.playtest.rolling import face_of
from scnc.runtime import Decision, Game, IllegalAction, Program, RuleError
from scnc.runtime.engine import dice
from scnc.runtime.errors import FaultCode
from scnc.runtime.inspection import peek, roll_from_the_seed
from scnc.runtime.records import folded, spoken, words_of

_MOST_ROLLS = 20_000
_SKIPPED_PAST = (
    "The `skip to` may never have come to its phase. Triggers do not run while it skips, so for a phase that a trigger"
    " runs, write `run` in its place."
)


@attrs.frozen
class TestResult:
    name: str
    failure: Diagnostic | None = None

    @property
    def passed(self) -> bool:
        return self.failure is None


def run_tests(compilation: Compilation, matching: str = "") -> Iterator[TestResult]:
    """Run the tests whose names hold `matching`. The compilation must have been made `with_tests`."""
    program = compilation.require_program()
    assert compilation.model is not None
    model, campaign = compilation.model, compilation.campaign
    runs: list[tuple[str, Callable[[], None]]]
    if campaign:
        blocks = [
            node
            for module in model.modules[model.modules.index(model.main) :]
            for node in module.declarations(syntax.Test)
        ]
        runs = [(block.title.text, functools.partial(run_campaign_test, campaign, block)) for block in blocks]
    else:
        runs = [(test.name, _Run(program, number, test).play) for number, test in enumerate(model.tests, 1)]
    for name, run in runs:
        if matching.casefold() in name.casefold():
            try:
                run()
                yield TestResult(name)
            except Mistake as failure:
                yield TestResult(name, failure.diagnostic)


def failure_of(program: Program, number: int, test: Test) -> Diagnostic | None:
    """Run one test, which has this number among those that the Program holds."""
    try:
        _Run(program, number, test).play()
    except Mistake as failure:
        return failure.diagnostic
    return None


class _Run:
    def __init__(self, program: Program, number: int, test: Test) -> None:
        self.program, self.test = program, test
        self.options: dict[str, object] = {TEST_OPTION: number}
        self.seed: int | None = None
        self.started: Game | None = None
        self.faces: list[tuple[str, Span]] = []
        self.always: str | None = None
        self.random: int | None = None
        self.span = test.span
        self.heard_up_to: Game | None = None

    def fail(self, message: str, help: str | None = None) -> Mistake:
        return Mistake("test-failed", message, self.span, help)

    def play(self) -> None:
        for step in self.test.steps:
            self.span = step.node.span
            try:
                self.step(step)
            except IllegalAction as refusal:
                help: str | None = self.situation()
                if self._declines_out_of_turn(step):
                    help = f"{help} A player with nothing left to do is skipped, so leave this line out."
                raise self.fail(f"This was refused: {refusal}", help) from None
            except RuleError as error:
                help = _SKIPPED_PAST if error.code == FaultCode.NO_ENDING and self.test.skips else None
                raise self.fail(f"A rule failed: {error}", help) from None
            except ValueError as error:
                raise self.fail(str(error)) from None
        if self.faces:
            self.span = self.faces[0][1]
            raise self.fail(f"{len(self.faces)} of the dice were never rolled, starting with this one")

    def _declines_out_of_turn(self, step: TestStep) -> bool:
        node, game = step.node, self.game
        if not isinstance(node, syntax.Do) or node.action not in DECLINING:
            return False
        return not game.over and folded(node.player.text) not in map(folded, game.to_act)

    @property
    def game(self) -> Game:
        if self.started is None:
            seed = 1 if self.seed is None else self.seed
            self.started = Game(self.program, seed, options=self.options, dice="host")
        return self.started

    def roll(self, insist: bool) -> Game:
        """Give the game the dice that it waits for. An expectation may be about the moment before a roll."""
        game = self.game
        for _ in range(_MOST_ROLLS):
            wanted = game.decision("chance")
            if wanted is None:
                return game
            count = wanted.actions[0]["dice"]
            if len(self.faces) < count and self.always is None and self.random is None:
                if not insist and not self.faces:
                    return game
                raise self.fail(
                    f"The test has {len(self.faces)} dice left, but the game wants more. {wanted.prompt}",
                    "Add a `dice` line before this one.",
                )
            if self.seed is not None:
                roll_from_the_seed(game)  # So that the next shuffle is the one that real play would have.
            game.apply("chance", "roll " + " ".join(self.face(wanted) for _ in range(count)))
        raise self.fail("The game goes on rolling dice without ever asking a player")

    def face(self, wanted: Decision) -> str:
        sides = wanted.actions[0]["sides"]
        if self.faces:
            return self.faces.pop(0)[0]
        if self.random is not None:
            self.random, side = dice.roll_die(self.random, sides)
            return face_of(wanted, side)
        assert self.always is not None
        if not self.always.isdigit() or self.always in wanted.actions[0].get("faces", ()):
            return self.always
        return face_of(wanted, min(int(self.always) or 1, sides))

    def spelt(self, game: Game, action: str) -> str:
        """A hidden piece has no name that tells of it, so the test's own name for it is replaced."""
        verb, *words = words_of(action) or [""]
        named = self.test.pieces
        return " ".join([verb, *(str(peek(game, named[word])) if word in named else word for word in words)])

    def situation(self) -> str:
        game = self.game
        if game.outcome:
            return f"The game is over: {game.outcome.ending}."
        asked = (f"{seat} ({game.decision(seat)}: {', '.join(game.choices(seat))})" for seat in game.to_act)
        return f"The game waits for {'; '.join(asked)}."

    def step(self, step: TestStep) -> None:
        match step.node:
            case syntax.SetOption() as node:
                self.options[node.name.text] = node.value
            case syntax.SetSeed() as node:
                self.seed = whole_number(node.number)
            case syntax.FixedDice() as node:
                faces = [str(whole_number(one)) if isinstance(one, syntax.Number) else one.text for one in node.faces]
                if node.mode is None:
                    self.faces += zip(faces, (face.span for face in node.faces), strict=True)
                elif node.mode == "always":
                    self.always, self.random = faces[0], None
                else:
                    self.always, self.random = None, sum(map(int, faces))
            case syntax.Do() as node:
                game = self.game if node.player.text == "chance" else self.roll(insist=True)
                self.heard_up_to = game.clone()
                game.apply(node.player.text, self.spelt(game, node.action))
                self.roll(insist=False)
            case syntax.Refuse() as node:
                game = self.roll(insist=True)
                reasons = game.why_not(node.player.text, self.spelt(game, node.action))
                if not reasons:
                    raise self.fail("This should have been refused, but it is allowed")
                if not any(node.because.text.casefold() in reason.label.casefold() for reason in reasons):
                    raise self.fail(
                        f"This is refused for another reason: {'; '.join(map(str, reasons))}", self.situation()
                    )
            case syntax.Reload():
                self.started = Game.restore(self.roll(insist=False).save())
            case syntax.Expect() as node:
                self.expect(node, *self.values(step))
            case syntax.ExpectNames() as node:
                self.expect_names(node, self.roll(insist=False))
            case syntax.ExpectHeard() as node:
                [player] = self.values(step)
                self.expect_heard(node, str(player))

    def values(self, step: TestStep) -> list[object]:
        game = self.roll(insist=False)
        return [peek(game, name) for name in step.values]

    def expect(self, node: syntax.Expect, *values: object) -> None:
        holds, *sides = values
        if not holds:
            facts = [
                f"{side.span.text} is {spoken(value)}."
                for side, value in zip(sides_of(node.condition), sides, strict=True)
                if side.span.text != spoken(value)
            ]
            raise self.fail("This does not hold", " ".join([*facts, self.situation()]))

    def expect_names(self, node: syntax.ExpectNames, game: Game) -> None:
        outcome, wanted = game.outcome, [name.text for name in node.names]
        held = tuple(outcome.endings) if outcome else ()
        facts = (
            {"ending": tuple(wanted) if set(wanted) <= set(held) else held, "winners": outcome.winners}
            if outcome
            else {}
        )
        found = game.to_act if node.what == "waiting for" else facts.get(node.what, ())
        if set(found) != set(wanted) - {"nobody", "none"} or (node.what == "winners" and not outcome):
            message = f"Expected {node.what} {', '.join(wanted)}, but found {', '.join(found) or 'none'}"
            raise self.fail(message, self.situation())

    def expect_heard(self, node: syntax.ExpectHeard, player: str) -> None:
        listener = None if player == "nobody" else player
        # `hears` is about the last action; `never hears` is about the whole game.
        since = len(self.heard_up_to.events(listener)) if self.heard_up_to and node.verb == "hears" else 0
        heard = [event.text for event in self.game.events(listener, since)]
        matching = [text for text in heard if node.words.text.casefold() in text.casefold()]
        if bool(matching) != (node.verb == "hears"):
            raise self.fail("This does not hold", "\n".join([f"{player} heard:", *(matching or heard)[-12:]]))
