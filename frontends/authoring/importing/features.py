"""Declares the terrains, marks, hexsides and passages of an imported map."""

from scnc.frontends.authoring.importing.job import Job
from scnc.frontends.authoring.importing.looks import look_of
from scnc.frontends.authoring.writing import quoted

_ROLES = ("terrain", "mark", "hexside", "passage")
_SPARE_TEXTURES = "/+ox|"


class Features:
    def __init__(self, job: Job) -> None:
        self.job = job
        self._lines: dict[str, dict[str, str]] = {role: {} for role in _ROLES}
        self._grounds: set[tuple[str, str]] = set()

    def named(self, role: str, words: str, colour: str = "") -> str:
        """Its name, which is declared unless the rule set has it. `colour` is the file's own, if it gives one."""
        name = self.job.name(role, words)
        if name not in self.job.known and name not in self._lines[role]:
            look = look_of(role, words)
            colour, symbol = colour or look.colour, look.symbol
            if role == "terrain" and symbol:
                symbol = self._distinct(colour, symbol)
            styles = [f"{style} {quoted(value)}" for style, value in (("colour", colour), ("symbol", symbol)) if value]
            self._lines[role][name] = " ".join([role, name, *styles])
        return name

    def _distinct(self, colour: str, symbol: str) -> str:
        """Two kinds of forest share a colour, so the second gets another texture, or else is left to the legend."""
        symbol = next((free for free in symbol + _SPARE_TEXTURES if (colour, free) not in self._grounds), "")
        self._grounds.add((colour, symbol))
        return symbol

    def declarations(self) -> str:
        return "\n".join(line for lines in self._lines.values() for line in lines.values())
