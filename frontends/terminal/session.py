"""A game at the keyboard: asks each seat in turn, and lets bots answer for theirs."""

import contextlib
import os
import random
import shlex
import signal
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from scnc.frontends.terminal import reports
from scnc.frontends.terminal.commands import Command, Refusal, Words, bare, folded, named, suggestions
from scnc.frontends.terminal.console import Console
from scnc.frontends.terminal.keyboard import Keyboard
from scnc.frontends.terminal.saving import SaveFile
from scnc.frontends.terminal.text import BOLD, FAINT, PROBLEM, definitions, flowed
from scnc.frontends.terminal.viewer import Viewer
from scnc.playtest.bots import make_bot, random_action
from scnc.runtime import Decision, Game, IllegalAction, Reason, RuleError
from scnc.runtime.records import Json, words_of

CHANCE, REFEREE = "chance", "referee"
DEFAULT_BOT, HELPING_BOT = "random", "greedy"
BOTS_RUN = 20_000  # Bots that have decided this often with no person asked may never finish.
_MOST_LISTED = 150
_ALIASES = {"?": "help", "exit": "quit", "q": "quit", "why_not": "why"}


class _Leaving(Exception):
    """The player has quit, or the input has ended."""


def _usage(action: Json) -> str:
    parts = [f"[{part['name'].upper()} ...]" if part["set"] else part["name"].upper() for part in action["parameters"]]
    return " ".join([action["name"], *parts])


def seat_bots(game: Game, requests: Iterable[str]) -> dict[str, str | None]:
    """Reads each `SEAT` or `SEAT=NAME`."""
    bots: dict[str, str | None] = {}
    for request in requests:
        word, _, name = request.partition("=")
        seats = [*game.players, REFEREE, CHANCE]
        try:
            seat = named(word, [*seats, "all"], "seat")
        except Refusal as refusal:
            raise Refusal(f"{refusal} (the players are {', '.join(game.players)})") from None
        bots |= dict.fromkeys([seat] if seat in seats else [*game.players, REFEREE], name or None)
    return bots


@contextlib.contextmanager
def _signals_as_exits() -> Iterator[None]:
    """Let a closed window or a polite kill unwind the stack, so that the game gets saved."""
    numbers = [getattr(signal, name) for name in ("SIGHUP", "SIGTERM") if hasattr(signal, name)]
    if threading.current_thread() is not threading.main_thread():
        numbers = []
    before = {number: signal.signal(number, lambda caught, _: sys.exit(128 + caught)) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


class Session:
    """`bots` maps seats to the names of bots. With `autosave`, the game is written after every action."""

    def __init__(
        self,
        game: Game,
        console: Console,
        saves: SaveFile,
        bots: Mapping[str, str | None],
        autosave: bool = False,
        hiding: bool = True,
    ) -> None:
        self.game, self.console, self.saves, self.autosave = game, console, saves, autosave
        self._bot_names = bots
        seed = (game.seed or 0) + len(game.history)
        self._bots = {
            seat: make_bot(name or DEFAULT_BOT, seed + index) for index, (seat, name) in enumerate(bots.items())
        }
        self._helper, self._dice = make_bot(HELPING_BOT, seed), random.Random()
        people = [player for player in game.players if player not in bots]
        self._only_person = people[0] if len(people) == 1 else None
        self.viewer = Viewer(game, console, self._only_person)
        self.keyboard = Keyboard(self.viewer, hiding)
        self._seat = self._only_person or ""  # Who is typing. The dice have no secrets, and so no view of their own.
        self._asked: tuple[str, Decision | None] | None = None
        self._failed = False
        commands = [
            Command("help", "This page", self._help),
            Command("choices [ACTION ...]", "What can come next. An unfinished action shows the same", self._choices, self._action_words),
            Command("why not ACTION ...", "Why an action would be refused", self._why, self._why_words),
            Command("preview ACTION ...", "The route and the numbers that an action would use", self._preview, self._action_words),
            Command("undo", "Take back the last action, unless a roll, a reveal or another player followed", self._undo),
            Command("hint", "What a bot would do", self._hint),
            Command("auto", "Let a bot make this one decision, or roll these dice", self._auto),
            *self.viewer.commands,
            Command("seat PLAYER", "Let another player who is being waited for go first", self._change_seat, lambda _: bare(self._people_waiting())),
            Command("save [FILE]", "Save the game", self._save),
            Command("quit", "Leave, keeping the game", self._quit),
        ]  # fmt: skip
        self._commands = {command.name: command for command in commands}

    def run(self) -> bool:
        """Play until the game or the input ends. False if a rule of the scenario failed."""
        try:
            with _signals_as_exits():
                if self.autosave:
                    self.saves.write(self.saves.usual())
                self.console.say(self.game.program.title, BOLD)
                self.console.say(
                    "Type `help` for help." + " Tab completes each word." * self.console.interactive, FAINT
                )
                try:
                    self._play()
                except (_Leaving, KeyboardInterrupt):
                    pass
                except RuleError as error:
                    self._rule_failed(error)
                self._leave()
        except BaseException:
            if self.saves.behind:
                with contextlib.suppress(OSError, Refusal):
                    print(f"The game is saved in {self.saves.rescue()}", file=sys.stderr)
            raise
        return not self._failed

    def _play(self) -> None:
        unattended = 0
        while not self.game.over:
            bot = next((seat for seat in self.game.to_act if seat in self._bots), None)
            if bot is None:
                unattended = 0
                self._ask_a_person()
                continue
            if unattended == BOTS_RUN:
                self.console.say(f"The bots have made {BOTS_RUN:,} decisions in a row without finishing.")
                return
            unattended += 1
            self._apply(bot, self._chosen_for(bot))
            if self._bots.keys() >= set(self.game.players) and unattended % 50 == 0:
                self.keyboard.tell()
        if self._only_person is None and self.viewer.seat is not None:
            self.keyboard.pass_to(None)
        self.viewer.refresh()
        self.keyboard.tell()
        self.console.show(reports.ending(self.game.view(None)["outcome"], self.console.width))

    def _chosen_for(self, seat: str) -> str:
        if seat == CHANCE:
            return random_action(self.game, seat, self._dice)
        return str(self._bots.get(seat, self._helper).choose(self.game, seat))

    def _people_waiting(self) -> list[str]:
        return [seat for seat in self.game.to_act if seat not in self._bots]

    def _ask_a_person(self) -> None:
        waiting = self._people_waiting()
        seat = self._seat if self._seat in waiting else waiting[0]
        eyes = self._only_person if seat == CHANCE else seat
        line: str | None = ""
        if eyes != self.viewer.seat:
            line = self.keyboard.pass_to(eyes)
            # Until the keyboard has changed hands, only what needs no seat can be typed.
            if line and folded(line).lstrip("/").split()[:1] not in (["undo"], ["save"], ["quit"]):
                return
        if line == "":
            self._seat = seat
            self._present()
            line = self.console.ask(f"{seat}> ", seat, lambda text: suggestions(text, self._next_words))
        if line is None:
            raise _Leaving
        try:
            self._obey(line)
        except Refusal as refusal:
            self.console.say(str(refusal), PROBLEM)
        except IllegalAction as refusal:
            self._refuse(refusal.reasons)
        except RuleError as error:
            self._rule_failed(error)

    def _present(self) -> None:
        decision = self.game.decision(self._seat)
        assert decision is not None
        fresh = self._asked is None or self._asked[0] != self._seat or str(self._asked[1]) != decision.prompt
        if self._seat != CHANCE and (fresh or self.console.interactive):
            self.viewer.refresh()
        self.keyboard.tell()
        self.keyboard.holds_secrets |= decision.sealed or decision.secret
        if (self._seat, decision) != self._asked:
            manner = " (in secret)" if decision.secret else " (sealed until all are in)" * decision.sealed
            self.console.say(f"{self._seat}: {decision.prompt or 'Your move'}{manner}", BOLD)
            self.console.show(
                flowed(([(FAINT, f"  {_usage(action)}")] for action in decision.actions), self.console.width, " ", 0)
            )
        self._asked = self._seat, decision

    def _command(self, word: str) -> Command | None:
        """The scenario's actions come first, but a word after a slash is always a command."""
        name = folded(word).removeprefix("/")
        command = self._commands.get(_ALIASES.get(name, name))
        shadowed = (
            command and self.viewer.seat == self._seat and folded(word) in map(folded, self.game.choices(self._seat))
        )
        return None if shadowed else command

    def _obey(self, line: str) -> None:
        if not line or line.startswith("#"):
            return
        word, *rest = line.split(maxsplit=1)
        if command := self._command(word):
            if command in self.viewer.commands and self.keyboard.knows_secrets(self.viewer.seat):
                self.keyboard.holds_secrets = True
            command.run("".join(rest))
        elif self._seat == CHANCE and word[0].isdigit():
            self._apply(self._seat, f"roll {line}")
        elif self._seat != CHANCE and self.game.choices(self._seat, line):
            self._choices(line)
        else:
            try:
                self._apply(self._seat, line)
            except IllegalAction as refusal:
                self._refuse(refusal.reasons)
                if refusal.kind == "unreadable" and not rest:
                    self.console.say("Type `help` for the commands.", FAINT)

    def _apply(self, seat: str, action: str) -> None:
        self.game.apply(seat, action)
        self._changed()

    def _changed(self) -> None:
        if self._asked:
            self._asked = self._asked[0], self._asked[1] and Decision("", self._asked[1].prompt, ())
        if self.autosave:
            try:
                self.saves.write(self.saves.usual())
            except Refusal as refusal:
                self.console.say(str(refusal), PROBLEM)

    def _refuse(self, reasons: tuple[Reason, ...]) -> None:
        for reason in reasons:
            self.console.say(f"No: {reason}", PROBLEM)

    def _rule_failed(self, error: RuleError) -> None:
        self._failed = True
        self.console.say(f"A rule of the scenario failed at {error}", PROBLEM)
        self.console.say("The game is as it was before that action.")
        self._keep()

    def _help(self, _: str) -> None:
        decision, width = self.game.decision(self._seat), self.console.width
        assert decision is not None
        self.console.say(f"Actions ({self._seat}: {decision.prompt or 'Your move'})", BOLD)
        self.console.show(definitions(((_usage(action), action["label"] or "") for action in decision.actions), width))
        if any(part["route"] for action in decision.actions for part in action["parameters"]):
            self.console.say("  To choose a route, end a move with `via` and the spaces on the way.")
        self.console.say("Commands (write /map if the scenario has an action called map)", BOLD)
        self.console.show(definitions(((each.usage, each.summary) for each in self._commands.values()), width))

    def _choices(self, begun: str) -> None:
        words = self.game.choices(self._seat, begun)
        if not words:
            self._why(begun)
            return
        spaces = [word for word in words if word in self.viewer.atlas.spaces]
        if spaces:
            self.viewer.highlight(spaces)
        more = [f"and {len(words) - _MOST_LISTED:,} more"] * (len(words) > _MOST_LISTED)
        self.console.say(" ".join([f"After `{begun}`:" if begun else "Begin with:", *words[:_MOST_LISTED], *more]))

    def _why(self, text: str) -> None:
        first, *rest = text.split(maxsplit=1) or [""]
        action = "".join(rest) if folded(first) == "not" else text
        action = action.rstrip("? ")
        if not action:
            raise Refusal("Write `why not` and an action")
        if self.game.choices(self._seat, action):
            self.console.say("Nothing forbids that so far, but it is not finished.")
            self._choices(action)
        elif reasons := self.game.why_not(self._seat, action):
            self._refuse(reasons)
        else:
            self.console.say("That is allowed.")

    def _preview(self, action: str) -> None:
        route = self.game.route(self._seat, action)
        lines = [f"Route: {' '.join(route)}"] * bool(route)
        lines += [line for number in self.game.preview(self._seat, action) for line in str(number).split("\n")]
        for line in lines or ["That is allowed, and uses no numbers."]:
            self.console.say(line)

    def _undo(self, _: str) -> None:
        # The last player may think again after the turn has passed, unless there are secrets between the two.
        seats = [seat for seat in (*self.game.players, REFEREE) if seat not in self._bots and self.game.can_undo(seat)]
        seat = self._seat
        if seats and not any(map(self.keyboard.has_secrets, (self.viewer.seat, seats[0]))):
            seat = seats[0]
        if self.viewer.seat not in (seat, self._seat) and self.keyboard.has_secrets(seat):
            raise Refusal("The screen has been cleared, so it is too late to undo")
        action = self.game.history[-1:]
        self.game.undo(seat)
        self.keyboard.rewind()
        self._changed()
        self.console.say(f"Undone: {action[0][1]}" if seat == self.viewer.seat else f"Undone: {seat}'s last action")
        self._seat = seat

    def _hint(self, _: str) -> None:
        self.keyboard.holds_secrets |= self.keyboard.knows_secrets(self.viewer.seat)
        self.console.say(f"A bot would play: {self._chosen_for(self._seat)}")

    def _auto(self, _: str) -> None:
        self._apply(self._seat, self._chosen_for(self._seat))

    def _change_seat(self, name: str) -> None:
        self._seat = named(name, self._people_waiting(), "waiting player")

    def _save(self, name: str) -> None:
        path = Path(os.path.expanduser(name.strip("\"'"))) if name else self.saves.usual()
        taken = os.path.isfile(path) and not self.saves.is_ours(path)
        if (
            taken
            and self.console.interactive
            and folded(self.console.ask(f"Replace {path}? [y/N] ") or "") not in ("y", "yes")
        ):
            raise Refusal("Not saved")
        self._saved(self.saves.write(path))

    def _saved(self, path: Path) -> None:
        bots = [
            word for seat, name in self._bot_names.items() for word in ("--bot", f"{seat}={name}" if name else seat)
        ]
        again = ["replay", str(path)] if self.game.over else ["play", str(path), *bots]
        self.console.show(
            [[("", f"Saved. To {'see it again' if self.game.over else 'go on'}: scnc {shlex.join(again)}")]]
        )

    def _keep(self) -> None:
        try:
            self._saved(self.saves.rescue())
        except Refusal as refusal:
            self.console.say(str(refusal), PROBLEM)

    def _quit(self, _: str) -> None:
        raise _Leaving

    def _leave(self) -> None:
        if (
            self.console.interactive
            and self.keyboard.hiding
            and self.keyboard.holds_secrets
            and not self._only_person
            and not self._failed
        ):
            self.keyboard.hide()
        if self.autosave and not self.saves.behind:
            self._saved(self.saves.usual())
        while self.saves.behind:
            answer = None
            if self.console.interactive:
                answer = self.console.ask(f"Save to {self.saves.usual()}? [Y/n/another name] ")
            if answer is None:
                self._keep()
                return
            if folded(answer) in ("n", "no"):
                return
            try:
                self._save("" if folded(answer) in ("y", "yes") else answer)
            except Refusal as refusal:
                self.console.say(str(refusal), PROBLEM)

    def _next_words(self, begun: str) -> Words:
        word, *rest = begun.split(maxsplit=1) or [""]
        try:
            if not word:
                return self._action_words("") + [(name, each.summary) for name, each in self._commands.items()]
            command = self._command(word)
            return command.follow("".join(rest)) if command else self._action_words(begun)
        except RuleError:
            return []  # It is reported when the line is entered.

    def _action_words(self, begun: str) -> Words:
        decision = self.game.decision(self._seat)
        if decision and not words_of(begun):
            return [(action["name"], action["label"] or "") for action in decision.actions]
        return self.viewer.remarked(self.game.choices(self._seat, begun))

    def _why_words(self, begun: str) -> Words:
        return self._action_words(begun.removeprefix("not")) if begun else [("not", "")]
