"""Answers a player's questions about what they may do."""

from collections.abc import Collection

import attrs

from scnc.frontends.playing.sitting import foresight
from scnc.frontends.playing.sitting.names import Refusal
from scnc.frontends.playing.sitting.seats import CHANCE
from scnc.frontends.playing.terminal.commands import Command, Words, split
from scnc.frontends.playing.terminal.text import BOLD, PROBLEM, definitions
from scnc.frontends.playing.terminal.viewer import Viewer
from scnc.runtime import Action, Decision, Reason, guidance
from scnc.runtime.forms import Usage
from scnc.runtime.records import folded

_MOST_LISTED = 150


def usage(action: Usage) -> str:
    parts = [f"[{part['name'].upper()} ...]" if part["set"] else part["name"].upper() for part in action["parameters"]]
    return " ".join([action["name"], *parts])


def _faces(roll: Decision) -> list[str]:
    return list(roll.actions[0].get("faces", ()))


class Advisor:
    def __init__(self, viewer: Viewer, seat: str, people: Collection[str]) -> None:
        self.viewer, self.game, self.console = viewer, viewer.game, viewer.console
        self.seat, self.people = seat, people
        self.commands = [
            Command("choices [ACTION ...]", "What can come next in an action", self._choices, self.next_words),
            Command("why not ACTION ...", "Why an action would be refused", self._why, self._why_words),
            Command("preview ACTION ...", "Its route, numbers and chances", self._preview, self.next_words),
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

    def offered(self, action: Usage) -> str:
        """How an action is written. `done` says which phase it would end."""
        ends = action["name"] == "done" and guidance.foresee(self.game, self.seat, "done").ends_phase
        return f"done (ends {ends})" if ends else usage(action)

    def refuse(self, reasons: tuple[Reason, ...]) -> None:
        scene = self.viewer.scene()
        for reason in reasons:
            self.console.say(f"No: {attrs.evolve(reason, label=scene.retitled(reason.label))}", PROBLEM)

    def read(self, line: str) -> str:
        """A typed action, or its start, with names for its titles."""
        decision, first = self.game.decision(self.seat), folded(split(line)[0])
        if self.seat == CHANCE and decision and first != "roll" and (first[:1].isdigit() or _faces(decision)):
            line = f"roll {line}"
        return self.viewer.scene().typed.action(line, self._following)

    def _following(self, begun: str) -> tuple[str, ...]:
        return self.game.choices(self.seat, begun)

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

    def _choices(self, typed: str) -> None:
        self.choices(self.read(typed) if typed else "")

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
        scene = self.viewer.scene()
        lead = f"After `{scene.retitled_action(begun)}`:" if begun else "Begin with:"
        if numbered := scene.typed.numbered(Action(begun).words, self._following):
            self._list_numbered(lead, numbered, may_close="]" in words)
            return
        listed = [scene.title(word) if begun else word for word in words[:_MOST_LISTED]]
        if len(words) > _MOST_LISTED:
            listed.append(f"and {len(words) - _MOST_LISTED:,} more")
        gap = ", " if any(word in scene.atlas.kind_titles for word in words) else " "
        self.console.say(f"{lead} {gap.join(listed)}")

    def _list_numbered(self, lead: str, pieces: dict[str, str], may_close: bool) -> None:
        remarked = zip(pieces, self.viewer.remarked(list(pieces.values())[:_MOST_LISTED]), strict=False)
        rows = [(f"{number}. {title}", remark) for number, (title, remark) in remarked]
        if len(pieces) > _MOST_LISTED:
            rows.append((f"and {len(pieces) - _MOST_LISTED:,} more", ""))
        if may_close:
            rows.append(("]", "No more"))
        self.console.say(f"{lead} a title, or its number")
        self.console.show(definitions(rows, self.console.width))

    def _why(self, text: str) -> None:
        first, rest = split(text)
        typed = (rest if folded(first) == "not" else text).rstrip("? ")
        if not typed:
            raise Refusal("Write `why not` and an action")
        action = self.bracketed(self.read(typed))
        if self.game.choices(self.seat, action):
            self.console.say("Nothing forbids that so far, but it is not finished.")
        self.choices(action)

    def _judge(self, action: str) -> None:
        if reasons := self.game.why_not(self.seat, action):
            self.refuse(reasons)
        else:
            self.console.say("That is allowed.")

    def _preview(self, action: str) -> None:
        action, scene = self.bracketed(self.read(action)), self.viewer.scene()
        route = self.game.route(self.seat, action)
        lines = [f"Route: {' '.join(route)}"] if route else []
        seen = guidance.foresee(self.game, self.seat, action)
        lines += filter(None, [seen.summary])
        lines += [line for number in self.game.preview(self.seat, action) for line in str(number).split("\n")]
        if seen.roll:
            lines.append(f"Roll {seen.roll}" + ("" if seen.exact or not seen.chances else ". The chances are about:"))
        lines += [f"  {foresight.percentage(one):>4} {'. '.join(foresight.result(one))}" for one in seen.chances]
        lines = lines or ["That is allowed, and uses no numbers."]
        lines += [f"It ends {seen.ends_phase}."] if seen.ends_phase else []
        lines += filter(None, [foresight.sequel(seen, self.seat), foresight.warning(seen, self.people)])
        for line in lines:
            self.console.say(scene.retitled(line))

    def next_words(self, begun: str) -> Words:
        decision = self.game.decision(self.seat)
        if decision and not Action(begun).words:
            faces = dict.fromkeys(_faces(decision) if self.seat == CHANCE else (), "")
            return [*((action["name"], action["label"] or "") for action in decision.actions), *faces.items()]
        return self.viewer.remarked(self.game.choices(self.seat, self.read(begun)))

    def _why_words(self, begun: str) -> Words:
        return self.next_words(begun.removeprefix("not")) if begun else [("not", "")]
