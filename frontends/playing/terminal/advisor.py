"""Answers a player's questions about what they may do."""

from scnc.frontends.playing.sitting.names import Refusal
from scnc.frontends.playing.terminal.commands import Command, Words, split
from scnc.frontends.playing.terminal.text import BOLD, PROBLEM, definitions
from scnc.frontends.playing.terminal.viewer import Viewer
from scnc.runtime import Action, Reason
from scnc.runtime.records import Json, folded

_MOST_LISTED = 150


def usage(action: Json) -> str:
    parts = [f"[{part['name'].upper()} ...]" if part["set"] else part["name"].upper() for part in action["parameters"]]
    return " ".join([action["name"], *parts])


class Advisor:
    def __init__(self, viewer: Viewer, seat: str) -> None:
        self.viewer, self.game, self.console = viewer, viewer.game, viewer.console
        self.seat = seat
        self.commands = [
            Command("choices [ACTION ...]", "What can come next in an action", self.choices, self.next_words),
            Command("why not ACTION ...", "Why an action would be refused", self._why, self._why_words),
            Command("preview ACTION ...", "The route and numbers that it would use", self._preview, self.next_words),
        ]

    def actions(self) -> None:
        decision = self.game.decision(self.seat)
        assert decision is not None
        self.console.say(f"Actions open to {self.seat}", BOLD)
        rows = ((usage(action), action["label"] or "") for action in decision.actions)
        self.console.show(definitions(rows, self.console.width))
        self.console.say("  Enter part of an action to see how it can go on.")
        if any(part["route"] for action in decision.actions for part in action["parameters"]):
            self.console.say("  To choose a route, end a move with `via` and the spaces on the way.")

    def refuse(self, reasons: tuple[Reason, ...]) -> None:
        for reason in reasons:
            self.console.say(f"No: {reason}", PROBLEM)

    def bracketed(self, line: str) -> str:
        """A set that ends an action has one meaning without its brackets, so they may be left out."""
        decision, words = self.game.decision(self.seat), Action(line).words
        if decision is None or not words or "[" in words or "]" in words:
            return line
        for action in decision.actions:
            sets = [part["set"] for part in action["parameters"]]
            ends_in_its_only_set = sets[-1:] == [True] and sets.count(True) == 1
            if folded(action["name"]) == folded(words[0]) and ends_in_its_only_set and len(words) > len(sets):
                return f"{' '.join(words[: len(sets)])} [{' '.join(words[len(sets) :])}]"
        return line

    def choices(self, begun: str) -> None:
        begun = self.bracketed(begun)
        words = self.game.choices(self.seat, begun)
        if words == ("[",):
            begun += " ["
            words = self.game.choices(self.seat, begun)
        if not words:
            self._judge(begun)
            return
        self.viewer.highlight([word for word in words if word in self.viewer.atlas.spaces])
        listed = list(words[:_MOST_LISTED])
        if len(words) > _MOST_LISTED:
            listed.append(f"and {len(words) - _MOST_LISTED:,} more")
        lead = f"After `{begun}`:" if begun else "Begin with:"
        self.console.say(" ".join([lead, *listed]))

    def _why(self, text: str) -> None:
        first, rest = split(text)
        action = self.bracketed((rest if folded(first) == "not" else text).rstrip("? "))
        if not action:
            raise Refusal("Write `why not` and an action")
        if self.game.choices(self.seat, action):
            self.console.say("Nothing forbids that so far, but it is not finished.")
        self.choices(action)

    def _judge(self, action: str) -> None:
        if reasons := self.game.why_not(self.seat, action):
            self.refuse(reasons)
        else:
            self.console.say("That is allowed.")

    def _preview(self, action: str) -> None:
        action = self.bracketed(action)
        route = self.game.route(self.seat, action)
        lines = [f"Route: {' '.join(route)}"] if route else []
        lines += [line for number in self.game.preview(self.seat, action) for line in str(number).split("\n")]
        for line in lines or ["That is allowed, and uses no numbers."]:
            self.console.say(line)

    def next_words(self, begun: str) -> Words:
        decision = self.game.decision(self.seat)
        if decision and not Action(begun).words:
            return [(action["name"], action["label"] or "") for action in decision.actions]
        return self.viewer.remarked(self.game.choices(self.seat, begun))

    def _why_words(self, begun: str) -> Words:
        return self.next_words(begun.removeprefix("not")) if begun else [("not", "")]
