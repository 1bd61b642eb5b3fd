"""What an exploration found, as a report and as saves."""

from pathlib import Path

import attrs

from scnc.compiler.tools.exploring import options_read_by
from scnc.playtest.exploration.findings import DeadEnd, Findings, Goal, Line
from scnc.playtest.replaying import action_in_words, played_on, steps_of
from scnc.runtime import Game, Program
from scnc.runtime.records import Json
from scnc.runtime.stored.files import write_atomically


@attrs.frozen
class Exploration:
    """`program` is the scenario as it compiles, in which every game is played again before it is saved."""

    program: Program
    findings: Findings
    seed: int
    seconds: float
    interrupted: bool

    def report(self, folder: Path | None = None) -> Json:
        """With a folder, each game is saved there."""
        findings = self.findings
        described = self.program.describe(findings.options)["triggers"]
        endings: list[Json] = []
        triggers: list[Json] = []
        for goal in findings.goals:
            if goal.index is None:
                label = self.program.fill(goal.symbol.label.text, findings.options)
                about: Json = {"name": goal.symbol.name, "label": label}
                endings.append(about | self._result(goal, folder, goal.symbol.name))
            else:
                about = {key: value for key, value in described[goal.index].items() if key != "ending"}
                stem = f"trigger-{len(triggers) + 1}-line-{about['line']}"
                triggers.append(about | self._result(goal, folder, stem))
        dead_ends = enumerate(findings.dead_ends.values(), 1)
        return {
            "title": self.program.title,
            "seed": self.seed,
            "options": dict(findings.options),
            "endings": endings,
            "triggers": triggers,
            "dead_ends": [self._dead_end(end, folder, f"dead-end-{number}") for number, end in dead_ends],
            "too_late": findings.too_late and self._dead_end(findings.too_late, folder, "too-late"),
            "actions_tried": findings.effort.spent,
            "every_position_tried": findings.exhausted,
            "seconds": self.seconds,
            "interrupted": self.interrupted,
        }

    def _result(self, goal: Goal, folder: Path | None, stem: str) -> Json:
        proof = None if goal.found or goal.is_switched_off else goal.proof
        return {
            "status": "found" if goal.found else "impossible" if proof else "not found",
            "proof": proof,
            "switched_off": goal.is_switched_off,
            "options": options_read_by(self.findings.model, goal.symbol),
            **self._saved(goal.found, folder, stem),
        }

    def _dead_end(self, end: DeadEnd, folder: Path | None, stem: str) -> Json:
        lines = end.line.from_the_start() if end.line else []
        play = [
            {"player": line.step[0], "in_words": action_in_words(line.earlier.game, *line.step)}
            for line in lines
            if line.earlier and line.step
        ]
        return {
            "kind": end.kind,
            "message": end.message,
            "place": end.place,
            "player": end.player,
            "action": end.action,
            "in_words": action_in_words(end.before.game if end.before else None, end.player, end.action),
            "play": play,
            **self._saved(end.line, folder, stem),
        }

    def _saved(self, line: Line | None, folder: Path | None, stem: str) -> Json:
        if line is None:
            return {"length": None, "save": None}
        if folder is None:
            return {"length": line.length, "save": None}
        path = folder / f"{stem}.json"
        start = Game(self.program, seed=line.game.seed, options=self.findings.options, dice=line.game.dice)
        write_atomically(path, played_on(start, steps_of(line.game)).save())
        return {"length": line.length, "save": str(path)}
