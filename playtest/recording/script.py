"""Writes a game's history as the steps of a test.

A test gives the dice, and a game rolls its own. So the game is played again with its seed and the host's dice, and is
given each roll that it would have made itself.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

import attrs

from scnc.compiler.tools.model import Model
from scnc.playtest.recording.expectations import Expectations
from scnc.playtest.rolling import face_of
from scnc.runtime import Event, Game, forms
from scnc.runtime.inspection import generator, roll_from_the_seed
from scnc.runtime.records import Reason, spoken, words_of

_DICE_IN_A_LINE = 24
_PLAIN_ACTION = re.compile(r"\w[\w .,\[\]-]*")  # Anything may have been typed, but only this can stand in a test.


@attrs.frozen
class Deed:
    seat: str
    action: str  # With its face-down pieces named.
    is_refused: bool = False


@attrs.frozen
class Line:
    text: str
    is_guess: bool = False  # It was worked out from a player's view, and the test can do without it.
    deed: Deed | None = None  # Of a `do` or a `refuse` line.


_FROM_THERE = (Line(""), Line("# From there"))


@attrs.frozen
class Attempt:
    """An action that was refused, when `after` others had been played."""

    after: int
    seat: str
    action: str


def script(game: Game, model: Model, since: int = 0, attempts: Sequence[Attempt] = ()) -> list[Line]:
    """The actions before number `since` only lead up to the position, and nothing is expected of them."""
    writer = _Writer(game, model, attempts)
    steps = list(writer.steps(since))
    seed = [f"seed {game.seed}  # For the shuffles"] if writer.has_shuffled else []
    options = [f"option {name} = {value}" for name, value in writer.changed_options().items()]
    return [*map(Line, (*options, *seed)), *steps]


class _Writer:
    def __init__(self, original: Game, model: Model, attempts: Sequence[Attempt]) -> None:
        self.attempts = list(dict.fromkeys(attempts))
        self.original, self.description = original, original.program.describe()
        self.expectations = Expectations(model, self.description)
        self.options = original.restarted().view(None)["options"]
        self.game = Game(original.program, original.seed, self.options, "host")
        self.has_shuffled = generator(self.game) != original.seed
        self.heard = 0
        self.removed: set[str] = set()

    def changed_options(self) -> dict[str, str]:
        defaults = {option["name"]: option["default"] for option in self.description["options"]}
        return {name: spoken(value) for name, value in self.options.items() if value != defaults[name]}

    def steps(self, since: int) -> Iterator[Line]:
        game = self.game
        yield from self._rolls()
        if since:
            yield Line("# Up to the position")
        for number, (seat, action) in enumerate(self.original.history):
            if number == since > 0:
                yield from _FROM_THERE
            before = game.view(seat)
            if number < since:
                yield from self._act(seat, action, before)
                continue
            yield from self._heading(is_first=number == since)
            yield from self._refusals(number)
            yield from self._act(seat, action, before)
            for condition in self.expectations.of_action(before, game.view(seat), words_of(action), self.removed):
                yield Line(f"expect {condition}", is_guess=True)
        played = len(self.original.history)
        if refusals := list(self._refusals(played)):
            if played == since > 0:
                yield from _FROM_THERE
            yield from (*self._heading(is_first=played == since), *refusals)
        yield from (Line(f"expect {condition}") for condition in self.expectations.of_the_end(game))

    def _heading(self, is_first: bool) -> Iterator[Line]:
        events = self.game.events(None, self.heard)
        self.heard += len(events)
        if phase := _last_phase(events):
            if not is_first:
                yield Line("")
            yield Line(f"# {phase}")

    def _refusals(self, after: int) -> Iterator[Line]:
        """The rules may have changed since, and may now allow some."""
        for attempt in self.attempts:
            seat, action = attempt.seat, attempt.action
            is_now = attempt.after == after and seat in self.game.to_act and _PLAIN_ACTION.fullmatch(action)
            if is_now and (reasons := self.game.why_not(seat, action)):
                remark, in_words = _unmasked(action, self.game.view(seat))
                words = re.sub(r'(["\\])', r"\\\1", min(reasons, key=_is_anothers).label.partition("\n")[0])
                deed = Deed(seat, in_words, is_refused=True)
                yield Line(f'refuse {seat}: {action} because "{words}"{remark}', is_guess=True, deed=deed)

    def _act(self, seat: str, action: str, before: forms.View) -> list[Line]:
        remark, in_words = _unmasked(action, before)
        self._apply(seat, action)
        return [*self._rolls(), Line(f"do {seat}: {action}{remark}", deed=Deed(seat, in_words))]

    def _apply(self, seat: str, action: str) -> None:
        before = generator(self.game)
        events = self.game.apply(seat, action)
        self.removed |= {event.data["piece"] for event in events if event.kind == "remove"}
        self.has_shuffled |= generator(self.game) != before

    def _rolls(self) -> list[Line]:
        """Rolls all that the game waits for. Where the host rolled, the rolls are among the actions already."""
        faces: list[str] = []
        while self.original.dice == "seed" and (wanted := self.game.decision("chance")):
            rolled = [face_of(wanted, side) for side in roll_from_the_seed(self.game)]
            self._apply("chance", " ".join(("roll", *rolled)))
            faces += rolled
        starts = range(0, len(faces), _DICE_IN_A_LINE)
        return [Line(" ".join(("dice", *faces[start : start + _DICE_IN_A_LINE]))) for start in starts]


def _unmasked(action: str, view: forms.View) -> tuple[str, str]:
    """The name of a card or a face-down piece tells nothing. This gives a remark, and the action with their kinds."""
    words = words_of(action)
    kinds = {
        piece["name"]: piece["kind"]
        for piece in view["pieces"]
        if piece["name"] in words and piece["kind"] and not piece["name"].startswith(piece["kind"])
    }
    remark = f"  # {', '.join(kinds[word] for word in words if word in kinds)}" if kinds else ""
    return remark, re.sub(r"\w+", lambda word: kinds.get(word[0], word[0]), action)


def _is_anothers(reason: Reason) -> bool:
    """Whether it comes from the engine or a shipped rule set. The designer's own rule is the likelier point."""
    return reason.file is None or reason.file.startswith("rules/")


def _last_phase(events: Iterable[Event]) -> str | None:
    begun = [event.data for event in events if event.kind == "phase"]
    if not begun:
        return None
    phase, player = begun[-1]["phase"], begun[-1]["player"]
    return str(phase) if player == "nobody" else f"{player}: {phase}"
