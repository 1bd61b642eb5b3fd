"""Plays a saved game again from its set-up."""

from scnc.frontends.playing.sitting.names import Refusal, named
from scnc.frontends.playing.terminal import reports
from scnc.frontends.playing.terminal.commands import Words, bare, split, suggestions
from scnc.frontends.playing.terminal.console import Console
from scnc.frontends.playing.terminal.text import BOLD, FAINT, PROBLEM, definitions
from scnc.frontends.playing.terminal.viewer import Viewer
from scnc.runtime import FormatError, Game, IllegalAction
from scnc.runtime.records import folded

_STEPS = {
    "next": "The next action. So does Enter alone",
    "back": "The action before",
    "phase": "On to the next phase",
    "go N": "To just after action N. 0 is the set-up",
    "end": "To the last action",
    "quit": "Leave",
}


class Replay:
    """Raises FormatError if the save's actions do not lead to the position that it holds."""

    def __init__(self, saved: Game, console: Console, seat: str | None) -> None:
        if saved.seed is None:
            raise FormatError("this save was made from a sample, and has no set-up to replay from")
        game = saved.restarted()
        self._positions = [game.clone()]
        for number, (actor, action) in enumerate(saved.history, 1):
            try:
                game.apply(actor, action)
            except IllegalAction as refusal:
                raise FormatError(
                    f"this save is damaged: action {number} ({actor}: {action}) is refused: {refusal}"
                ) from None
            self._positions.append(game.clone())
        if any(game.view(player) != saved.view(player) for player in (None, *saved.players)):
            raise FormatError("this save is damaged: its actions do not lead to the position that it holds")
        self.last = len(self._positions) - 1
        self.console, self.viewer = console, Viewer(game, console, seat)
        self._at = self._told = 0
        console.say(game.program.title, BOLD)

    def print_to(self, number: int) -> None:
        """The whole log as far as an action, then the position."""
        self.viewer.game = game = self._positions[min(number, self.last)]
        self.viewer.tell(game.events(self.viewer.seat))
        self.viewer.refresh()
        self.viewer.refresh_hand()
        self._verdict()

    def _verdict(self) -> None:
        view = self.viewer.game.view(self.viewer.seat)
        if view["outcome"]:
            self.console.show(reports.ending(view["outcome"], self.console.width))
        else:
            waiting = f" It waits for {', '.join(view['waiting_for'])}." if view["waiting_for"] else ""
            self.console.say(f"The game is not over.{waiting}", BOLD)

    def _go(self, number: int) -> None:
        number = max(0, min(number, self.last))
        self.viewer.game = game = self._positions[number]
        before = len(self._positions[number - 1].events(self.viewer.seat)) if number else 0
        self.viewer.refresh()
        self.viewer.tell(game.events(self.viewer.seat, self._told if self._at < number else before))
        self.viewer.refresh_hand()
        self._at, self._told = number, len(game.events(self.viewer.seat))
        if number == self.last:
            self._verdict()

    def _next_phase(self) -> int:
        def phase(number: int) -> tuple[str | None, str | None]:
            view = self._positions[number].view(None)
            return view["phase"], view["active"]

        now = phase(self._at)
        return next((number for number in range(self._at, self.last) if phase(number) != now), self.last)

    def step_from(self, number: int) -> None:
        self.console.say("Enter shows the next action. Type `help` for more.", FAINT)
        self._at = number
        self._go(number)
        while True:
            line = self.console.ask(f"{self._at}/{self.last}> ", None, lambda text: suggestions(text, self._next_words))
            if line is None or folded(line) in ("quit", "q", "exit"):
                return
            try:
                self._obey(*split(line or "next"))
            except (Refusal, IllegalAction) as refusal:
                self.console.say(str(refusal), PROBLEM)

    def _obey(self, word: str, rest: str) -> None:
        commands = {command.name: command for command in self.viewer.commands}
        name = named(word, ["help", *(usage.split()[0] for usage in _STEPS), *commands], "command")
        if name in commands:
            commands[name].run(rest)
        elif name == "help":
            rows = [*_STEPS.items(), *((command.usage, command.summary) for command in commands.values())]
            self.console.show(definitions(rows, self.console.width))
        elif name == "go":
            if not (rest.isdecimal() and len(rest) < 10):
                raise Refusal(f"Write `go` and a number from 0 to {self.last}")
            self._go(int(rest))
        elif name == "phase":
            self._go(self._next_phase())
        else:
            self._go({"next": self._at + 1, "back": self._at - 1, "end": self.last}.get(name, self._at))

    def _next_words(self, begun: str) -> Words:
        word, rest = split(begun)
        commands = {command.name: command for command in self.viewer.commands}
        if not word:
            return bare([*(usage.split()[0] for usage in _STEPS), *commands, "help"])
        return commands[word].follow(rest) if word in commands else []
