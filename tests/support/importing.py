"""Runs `scnc import` in the current folder, and reads the result back."""

from pathlib import Path

from scnc.compiler.check.constants import plain
from scnc.compiler.pipeline import build
from support import scnc


class Result:
    """An imported file, compiled."""

    def __init__(self, name, content, *options):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        run = scnc("import", name, "-o", "out.scn", "--force", *options)
        assert run.exit_code == 0, run.output
        self.notes, self.text, self.model = run.stderr, Path("out.scn").read_text("utf-8"), build("out.scn").model
        assert scnc("fmt", "--check", "out.scn").exit_code == 0
        self.board, self.geometry = self.model.board, self.model.geometry
        self.features = [member.name for member in self.model.enums["Terrain"].members]

    def label(self, space):
        return self.geometry.layer_of[space].label(space)

    @property
    def terrain(self):
        return {self.label(space): self.features[kind] for space, kind in enumerate(self.board.terrain) if kind}

    @property
    def marks(self):
        return sorted((self.features[mark], self.label(space)) for space, mark in self.board.marks)

    @property
    def sides(self):
        return [(self.features[side], self.label(a), self.label(b)) for a, b, side in self.board.sides]

    def area(self, name):
        return [self.label(space) for space in self.board.regions[self.model.main.visible[name].index].spaces]

    @property
    def neighbours(self):
        """By terrain, for maps in which each hex has its own."""
        name = {space: self.features[kind] for space, kind in enumerate(self.board.terrain) if kind}
        return {name[space]: {name[other] for other in self.geometry.touching(space)} for space in name}

    @property
    def kinds(self):
        (family,) = self.model.families
        return {
            kind.name: kind.details
            | {entry.name: plain(entry.values[kind.index]) for entry in family.attributes if kind.index in entry.values}
            for kind in family.kinds
        }


def refusal(name, content, *options):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    run = scnc("import", name, "-o", "out.scn", *options)
    assert run.exit_code == 1
    assert not Path("out.scn").exists()
    return run.output
