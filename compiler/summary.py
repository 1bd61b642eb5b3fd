"""What a check found, in a line or two."""

from collections import Counter

import attrs

from scnc.compiler.blame import is_rule_set
from scnc.compiler.pipeline import Compilation
from scnc.dsl import syntax


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count != 1 else noun.removesuffix('s')}"


@attrs.frozen
class Summary:
    """`contents` counts the parts of a file that has no errors, and `lacks` says what a scenario needs to be played."""

    file: str
    passed: bool
    errors: int
    warnings: int
    notes: int
    contents: dict[str, int]
    lacks: tuple[str, ...]
    cut_short: bool

    @property
    def verdict(self) -> str:
        counts = {"errors": self.errors, "warnings": self.warnings, "notes": self.notes}
        return ", ".join(_counted(count, noun) for noun, count in counts.items() if count) or "no mistakes found"

    @property
    def details(self) -> list[str]:
        counts = ", ".join(_counted(count, noun) for noun, count in self.contents.items())
        lines = [counts] if counts else []
        if self.lacks:
            lines.append(f"It cannot be played until it has {' and '.join(self.lacks)}.")
        if self.cut_short:
            lines.append("It is too large to follow in full, so a barrier or a dead rule may have been missed.")
        return lines

    def to_json(self) -> dict[str, object]:
        return attrs.asdict(self)


def summarise(file: str, compilation: Compilation, strict: bool = False) -> Summary:
    counts = Counter(problem.severity for problem in compilation.diagnostics)
    model, contents, lacks = compilation.model, {}, []
    if campaign := compilation.campaign:
        contents = {"chapters": len(campaign.chapters), "advantages": len(campaign.advantages)}
    elif model and compilation.program:
        triggers = sum(isinstance(one.node, syntax.Trigger) and not one.name.endswith("#") for one in model.triggers)
        if is_rule_set(model.main):
            values = sum(value.node is not None and value.module is not model.modules[0] for value in model.values)
            actions = sum(action.done is not None for action in model.actions)
            contents = {"kinds": len(model.enums["Kind"].members), "values": values, "actions": actions}
        else:
            spaces = len(model.geometry.spaces())
            contents = {"layers": len(model.geometry.layers), "spaces": spaces, "links": len(model.board.links)}
            if not model.players:
                lacks.append("`players`")
            if model.play is None:
                lacks.append("a `play` block")
        contents |= {"triggers": triggers, "endings": len(model.endings)}
    passed = not counts["error"] and not (strict and counts["warning"])
    return Summary(
        file, passed, counts["error"], counts["warning"], counts["note"], contents, tuple(lacks), compilation.cut_short
    )
