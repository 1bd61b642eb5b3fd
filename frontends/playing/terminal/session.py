"""A game at the keyboard: asks each seat in turn, and lets bots answer for theirs."""

from scnc.frontends.playing.sitting.figures import tracks
from scnc.frontends.playing.sitting.guarding import guarding
from scnc.frontends.playing.sitting.names import Refusal, named
from scnc.frontends.playing.sitting.saving import SaveFile
from scnc.frontends.playing.sitting.seats import CHANCE, NO_BOT, OFFICIALS, bot_for
from scnc.frontends.playing.sitting.skips import Skips, headline
from scnc.frontends.playing.terminal import reports, tabletop
from scnc.frontends.playing.terminal.advisor import Advisor
from scnc.frontends.playing.terminal.commands import Command, Words, bare, split, suggestions
from scnc.frontends.playing.terminal.console import Console
from scnc.frontends.playing.terminal.keeper import Keeper
from scnc.frontends.playing.terminal.keyboard import Keyboard
from scnc.frontends.playing.terminal.scene import Scene
from scnc.frontends.playing.terminal.text import BOLD, FAINT, PROBLEM, definitions, flowed
from scnc.frontends.playing.terminal.viewer import Viewer
from scnc.runtime import Decision, IllegalAction, RuleError
from scnc.runtime.records import folded

BOTS_RUN = 20_000  # Bots that have decided this often with no person asked may never finish.
_BOTS_UNTOLD = 100
_ALIASES = {"?": "help", "exit": "quit", "q": "quit", "why_not": "why"}


class _Leaving(Exception):
    """The player has quit, or the input has ended."""


def _manner(decision: Decision) -> str:
    if decision.secret:
        return " (in secret)"
    return " (sealed until all are in)" if decision.sealed else ""


class Session:
    """Without `hiding`, the screen is never cleared between players."""

    def __init__(self, saves: SaveFile, console: Console, hiding: bool) -> None:
        game = saves.game
        self.game, self.console, self.saves = game, console, saves
        bots = {seat: name for seat, name in saves.seating.bots.items() if seat in (*game.players, *OFFICIALS)}
        self._bots = {seat: bot_for(game, seat, name) for seat, name in bots.items()}
        self._helpers = {seat: bot_for(game, seat) for seat in (*game.players, *OFFICIALS)}
        self._people = [player for player in game.players if player not in bots]
        self._only_person = self._people[0] if len(self._people) == 1 else None
        self.viewer = Viewer(game, console, self._only_person)
        self.keyboard = Keyboard(self.viewer, hiding)
        self.advisor = Advisor(self.viewer, self._only_person or "", self._people)
        self._skips = Skips()
        self.keeper = Keeper(saves, console)
        self._asked: Decision | None = None
        self._moved = False  # Whether the game has changed since the question was put.
        self._last_to_act: tuple[str, int] | None = None  # With how often the screen had been cleared by then.
        self._revising: str | None = None  # Whoever has come back to sealed orders that were already in.
        self._failed = False
        commands = [
            Command("help", "This page", self._help),
            *self.advisor.commands,
            Command("undo", "Take back an action, as far as the last roll or reveal", self._undo),
            Command("hint", "What a bot would do", self._hint),
            Command("auto", "Let a bot make this decision, or roll these dice", self._auto),
            *self.viewer.commands,
            Command("seat PLAYER", "Let another waiting player go first", self._sit, lambda _: bare(self._may_sit())),
            Command("save [FILE]", "The game is saved after every action. With a name, save a copy", self.keeper.save),
            Command("quit", "Leave, keeping the game", self._quit),
        ]
        self._commands = {command.name: command for command in commands}

    @property
    def _seat(self) -> str:
        """Who is typing. It differs from the viewer's seat for the dice, which have no view of their own."""
        return self.advisor.seat

    def run(self) -> bool:
        """Play until the game or the input ends. False if a rule of the scenario failed."""
        self.saves.begin()
        with guarding(self.saves):
            self.console.say(self.game.program.title, BOLD)
            advice = "Type `help` for help."
            if self.console.interactive:
                advice += " Tab completes each word."
            self.console.say(advice, FAINT)
            if self._bots and self.game.history:
                seats = ", ".join(self._bots)
                self.console.say(f"Bots play {seats}. `--bot SEAT={NO_BOT}` gives a seat to a person.", FAINT)
            try:
                self._play()
            except (_Leaving, KeyboardInterrupt):
                if len(self._people) > 1:
                    self.keyboard.cover_up()
            except RuleError as error:
                self._rule_failed(error)
            self.keeper.leave()
        return not self._failed

    def _play(self) -> None:
        unattended = 0
        while not self.game.over:
            seat = next(filter(self._is_automatic, self.game.to_act), None)
            if seat is None:
                unattended = 0
                self._ask_a_person()
                continue
            if unattended == BOTS_RUN:
                self.keyboard.tell()
                self.console.say(f"The bots have made {BOTS_RUN:,} decisions in a row without finishing.")
                return
            unattended += 1
            self._apply(seat, self._chosen_for(seat))
            if unattended % _BOTS_UNTOLD == 0:
                self.keyboard.tell()
        if self._only_person is None and self.viewer.seat is not None:
            self.keyboard.pass_to(None)
        self.viewer.refresh()
        self.keyboard.tell()
        if outcome := self.game.view(None)["outcome"]:
            self.console.show(reports.ending(outcome, self.console.width))

    def _is_automatic(self, seat: str) -> bool:
        if seat != CHANCE or seat in self._bots:
            return seat in self._bots
        # Asking for a secret roll would give it away, so the program makes it.
        roll = self.game.decision(seat)
        return self.keyboard.hiding and roll is not None and roll.secret

    def _chosen_for(self, seat: str) -> str:
        return self._bots.get(seat, self._helpers[seat]).choose(self.game, seat)

    def _waiting(self) -> list[str]:
        return [seat for seat in self.game.to_act if seat not in self._bots]

    def _may_sit(self) -> list[str]:
        """Those who are waited for, and those who can still change their orders."""
        return list(dict.fromkeys([*self._waiting(), *filter(self.game.decision, self._people)]))

    def _ask_a_person(self) -> None:
        waiting = self._waiting()
        if self._revising and (self._revising in waiting or self._revising not in self._may_sit()):
            self._revising = None
        seat = self._revising or (self._seat if self._seat in waiting else waiting[0])
        eyes = self._only_person if seat == CHANCE else seat
        line = self.keyboard.pass_to(eyes) if eyes != self.viewer.seat else ""
        if line == "":
            self.advisor.seat = seat
            self._present()
            line = self.console.ask(f"{seat}> ", seat, lambda text: suggestions(text, self._next_words))
        elif line is not None:
            # Until the keyboard has changed hands, only a few commands make sense.
            word = folded(split(line)[0]).lstrip("/")
            line = f"/{line.lstrip('/')}" if word in ("undo", "seat", "save", "quit") else ""
        if line is None:
            raise _Leaving
        try:
            self._obey(line)
        except Refusal as refusal:
            self.console.say(str(refusal), PROBLEM)
        except IllegalAction as refusal:
            self.advisor.refuse(refusal.reasons)
            if refusal.kind == "unreadable" and " " not in line:
                self.console.say("Type `help` for the commands.", FAINT)
        except RuleError as error:
            self._rule_failed(error)

    def _present(self) -> None:
        decision, before = self.game.decision(self._seat), self._asked
        assert decision is not None
        fresh = before is None or (before.player, before.prompt) != (decision.player, decision.prompt)
        if self._seat != CHANCE and (fresh or self.console.interactive):
            self.viewer.refresh()
        self.keyboard.tell()
        if self._seat != CHANCE:
            self.viewer.refresh_hand()
        self.keyboard.holds_secrets |= decision.sealed or decision.secret
        if fresh or self._moved:
            scene = self.viewer.scene()
            self._say_skips(scene)
            if fresh:
                self._say_standing(scene)
            if decision.sealed:
                self.console.show(tabletop.orders(scene, self.console.width))
            self.console.say(f"{self._seat}{_manner(decision)}: {decision.prompt or 'Your move'}", BOLD)
            actions = ([(FAINT, f"  {self.advisor.offered(action)}")] for action in decision.actions)
            self.console.show(flowed(actions, self.console.width, indent=0))
            if self._revising:
                self.console.say("Your orders are in. Change them, and type `done` to hand back.", FAINT)
            elif self._moved and any(action.get("withdraws") for action in decision.actions):
                self.console.say("A new order for a piece replaces its old one.", FAINT)
        self._asked, self._moved = decision, False

    def _say_skips(self, scene: Scene) -> None:
        for idle in self._skips.told_to(self.game, self.viewer.seat, self._people):
            because = "; ".join(scene.retitled(reason.label) for reason in idle.reasons)
            words = headline(idle, self.viewer.seat)
            self.console.say(f"{words}: {because}" if because else words, FAINT)

    def _say_standing(self, scene: Scene) -> None:
        """The scenario's tracks, and the numbers that it keeps on none."""
        drawn = {track["name"] for track in scene.view["tracks"]}
        numbers = tracks(self.game, scene.view, scene.atlas.description)
        parts = [f"{label}: {markers}" for label, markers in tabletop.track_rows(scene)]
        parts.append(", ".join(f"{name} {number}" for name, number in numbers.items() if name not in drawn))
        if any(parts):
            self.console.say("; ".join(filter(None, parts)), FAINT)

    def _command(self, word: str) -> Command | None:
        """The scenario's actions come first, but a word after a slash is always a command."""
        actions = self._asked.actions if self._asked else ()
        if any(folded(word) == folded(action["name"]) for action in actions):
            return None
        name = folded(word).removeprefix("/")
        return self._commands.get(_ALIASES.get(name, name))

    def _obey(self, line: str) -> None:
        if not line or line.startswith("#"):
            return
        word, rest = split(line)
        if command := self._command(word):
            if command in self.viewer.commands or command in self.advisor.commands or command.name == "hint":
                self.keyboard.holds_secrets |= self.keyboard.knows_secrets(self.viewer.seat)
            command.run(rest)
        elif self._revising == self._seat and self._seat not in self.game.to_act and folded(line) == "done":
            self._revising = None
        else:
            self._act(self.advisor.read(line))

    def _act(self, action: str) -> None:
        if self._seat != CHANCE and self.game.choices(self._seat, action):
            self.advisor.choices(action)
        else:
            self._apply(self._seat, self.advisor.bracketed(action))

    def _apply(self, seat: str, action: str) -> None:
        before = self.game.clone()
        self.game.apply(seat, action)
        self._last_to_act = None if seat in self._bots else (seat, self.keyboard.clearings)
        self._moved = True
        self.keeper.changed()
        self._skips.played(before, self.game, seat, action, self._people)

    def _rule_failed(self, error: RuleError) -> None:
        self._failed = True
        self.console.say(f"A rule of the scenario failed at {error}", PROBLEM)
        self.console.say("The game is as it was before the failure.")
        self.keeper.rescue()

    def _help(self, _: str) -> None:
        self.advisor.actions()
        self.console.say("Commands (write /map if the scenario has an action called map)", BOLD)
        rows = ((command.usage, command.summary) for command in self._commands.values())
        self.console.show(definitions(rows, self.console.width))

    def _undo(self, _: str) -> None:
        # The last player may think again after the turn has passed, but not once their screen has been cleared.
        seat, clearings = self._last_to_act or (self._seat, -1)
        if clearings != self.keyboard.clearings:
            if self.viewer.seat != self._seat and self._seat != CHANCE:
                raise Refusal("The screen has been cleared, so it is too late to undo")
            seat = self._seat
        last = self.game.history[-1:]
        self.game.undo(seat)
        self.keyboard.rewind()
        self._skips.clear()
        self.advisor.seat, self._moved = seat, True
        self.keeper.changed()
        undone = self.viewer.scene().retitled_action(last[0][1])
        self.console.say(f"Undone: {undone}" if seat == self.viewer.seat else f"Undone: {seat}'s last action")

    def _hint(self, _: str) -> None:
        self.console.say(f"A bot would play: {self.viewer.scene().retitled_action(self._chosen_for(self._seat))}")

    def _auto(self, _: str) -> None:
        self._apply(self._seat, self._chosen_for(self._seat))

    def _sit(self, name: str) -> None:
        self.advisor.seat = self._revising = named(name, self._may_sit(), "waiting player")

    def _quit(self, _: str) -> None:
        raise _Leaving

    def _next_words(self, begun: str) -> Words:
        word, rest = split(begun)
        try:
            if not word:
                commands = [(name, each.summary) for name, each in self._commands.items()]
                actions = self.advisor.next_words("")
                return actions + [(f"/{name}" if name in dict(actions) else name, text) for name, text in commands]
            command = self._command(word)
            return command.follow(rest) if command else self.advisor.next_words(begun)
        except (Refusal, RuleError):
            return []  # It is reported when the line is entered.
