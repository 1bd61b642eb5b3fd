"""Writes columns as a typed table of the language."""

import re
from collections.abc import Callable, Mapping

from scnc.compiler.tools import types
from scnc.compiler.tools.model import Member
from scnc.compiler.tools.types import Type
from scnc.dsl.parser import RESERVED
from scnc.frontends.authoring.importing.cells import AMBIGUOUS, are_flags, flag, number
from scnc.frontends.authoring.importing.columns import Column
from scnc.frontends.authoring.importing.job import Job, Unreadable
from scnc.frontends.authoring.writing import folded, is_name, quoted, words_of

_SYNONYMS = {
    "attack": ("att", "atk", "attackstrength", "attackfactor", "strength", "combat", "combatstrength"),
    "defence": ("def", "defense", "defensestrength", "defencestrength", "defensefactor", "defencefactor"),
    "movement": ("move", "mov", "moves", "mp", "ma", "movementpoints", "movementallowance", "speed"),
}


class Table:
    """`known` are the columns that need no declaration, and `barred` the names that no column may have."""

    def __init__(self, lines: list[int], known: Mapping[str, Type], barred: set[str], job: Job) -> None:
        self.lines, self.known, self.job = lines, known, job
        self.barred = {*RESERVED, *barred, "var", "show", "secret"}
        self.columns: dict[str, Mapping[int, str]] = {}  # As they are written, by line.
        self.declared: dict[str, Type] = {}

    def text(self, opening: str, *members: str) -> str:
        declarations = [f"{name}: {kind}" for name, kind in self.declared.items()]
        rows = [list(self.columns), *([cells.get(line, "") for cells in self.columns.values()] for line in self.lines)]
        return "\n".join(
            [f"{opening} {{", *declarations, *members, "", *(f"| {' | '.join(row)} |" for row in rows), "}"]
        )

    def add_all(self, columns: list[Column]) -> None:
        spelt_out = {folded(column.title) for column in columns}
        for column in columns:
            meant = (name for name, others in _SYNONYMS.items() if folded(column.title) in others)
            is_known = any(folded(name) == folded(column.title) for name in self.known)
            for name in (name for name in meant if name in self.known and name not in spelt_out and not is_known):
                self.job.notes.append(f"The column {column.title} is taken as the rule set's {name}")
                spelt_out.add(name)
                column.title = name
            self._add(column)

    def _add(self, column: Column) -> None:
        cells = column.values
        if not words_of(column.title):
            for line, cell in cells.items():
                self.job.leave_out("cells in a column with no heading", f"line {line}: {cell}")
            return
        name = self._name(column.title)
        for line, cell in column.fronts.items():
            if line not in cells and words_of(cell):
                self.job.leave_out("cells that say there is no value", f"line {line}: {cell}")
        kind = self.known.get(name) or self._guess_type(name, [*cells.items(), *column.backs.items()])
        if name not in self.known:
            self.declared[name] = kind
        written = {}
        for line, cell in (column.fronts if name == "symbol" else cells).items():  # As a symbol, a dash may be meant.
            sides = [cell, column.backs[line]] if line in column.backs else [cell]
            written[line] = " then ".join(
                self._written(side, kind, f"line {line}: the {name} is {side}") for side in sides
            )
        for line in sorted(column.backs.keys() - written.keys()):
            self.job.leave_out("values on a back whose front has none", f"line {line}: {column.backs[line]}")
        self.columns[name] = written

    def _name(self, title: str) -> str:
        name = wanted = "_".join(words_of(title)).lower()
        name = next((known for known in self.known if folded(known) == folded(name)), name)
        if not is_name(name) or name in self.barred:
            name = f"its_{name}"
        stem, count = name, 1
        while name in self.columns:
            count += 1
            name = f"{stem}_{count}"
        if folded(name) != folded(wanted):
            self.job.notes.append(f"The column {title} is called {name}, since {wanted} cannot be used")
        return name

    def _guess_type(self, name: str, cells: list[tuple[int, str]]) -> Type:
        others = [(line, cell) for line, cell in cells if number(cell) is None]
        if not others:
            return types.NUMBER
        if are_flags([cell for _, cell in cells]):
            return types.FLAG
        if len(others) < len(cells) or any(re.fullmatch(r"[-+]?[0-9]*[.,][0-9]+", cell) for _, cell in others):
            line, cell = others[0]
            self.job.notes.append(
                f"The column {name} is kept as text, since {cell} in line {line} is not a whole number"
            )
        return types.TEXT

    def _written(self, cell: str, kind: Type, fact: str) -> str:
        if kind.item is not None:
            parts = filter(None, re.split(r"\s*[,;/]\s*", cell)) if kind.is_list else [cell]
            return ", ".join(self._written(part, kind.item, fact) for part in parts)
        if kind == types.NUMBER and AMBIGUOUS.fullmatch(cell):
            raise Unreadable(f"{fact}, which could be thousands or a fraction. Write it with digits alone")
        writers: dict[Type, Callable[[str], str | None]] = {types.NUMBER: number, types.FLAG: flag, types.TEXT: quoted}
        written = writers[kind](cell) if kind in writers else self._member(cell, kind)
        if written is None:
            raise Unreadable(f"{fact}, but {'a whole number' if kind == types.NUMBER else kind.spoken()} is needed")
        return written

    def _member(self, cell: str, kind: Type) -> str | None:
        members = (known for known in self.job.known.values() if isinstance(known, Member))
        return next((m.name for m in members if types.accepts(kind, m.type) and folded(m.name) == folded(cell)), None)
