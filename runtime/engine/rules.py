"""All that is the same in every game of a Program, arranged for looking up. Its code is the evaluator's."""

import functools

from scnc.runtime.engine.board import Board
from scnc.runtime.engine.budget import Rates
from scnc.runtime.engine.cache import Cache
from scnc.runtime.engine.notation import EventWriter, Labels, Notation, event_writer, titled
from scnc.runtime.engine.titles import Titles
from scnc.runtime.limits import Limits
from scnc.runtime.records import Reason
from scnc.runtime.stored.tables import Family, Tables, is_internal
from scnc.runtime.stored.values import FIELD_TYPES, FIXED_SEATS, Plain, Value


class Rules:
    def __init__(self, tables: Tables, limits: Limits) -> None:
        self.limits = limits
        self.members = tables.enums
        self.seat_names = tables.enums["Player"]
        self.nobody, self.chance, self.referee = map(self._fixed_seat, FIXED_SEATS)
        self.seats = {name: seat for seat, name in enumerate(self.seat_names) if seat != self.nobody}
        self.board = Board(tables.board)
        self.rates = Rates(limits, len(self.board.terrain))
        self.notation = Notation(self.members, self.board.geometry)
        self.family_of = tuple(kind.family for kind in tables.kinds)
        self.defaults = tuple(variable.initial for variable in tables.variables)
        self.initial_variables: tuple[Value | dict[Value, Value], ...] = tuple(
            {} if variable.keys else variable.initial for variable in tables.variables
        )
        self.initial_attributes = [tuple(field.initial for field in family.fields) for family in tables.families]
        self._unkeyed = {(one.name, one.type): index for index, one in enumerate(tables.variables) if not one.keys}
        self.has_secret_locals = any(procedure.resumes for procedure in tables.procedures)
        self.take_words_from(tables)

    def take_words_from(self, tables: Tables) -> None:
        """Set all that holds a label. A game whose labels give figures has a copy of its own, with other tables."""
        self.tables = tables
        self.event_writers: Cache[int, EventWriter] = Cache(self._event_writer)
        self.titles = Titles(tables)
        self.labels = self._labels()
        self.values = {value.name: value for value in tables.values if not is_internal(value.name)}

    def _event_writer(self, index: int) -> EventWriter:
        message = self.tables.messages[index]
        write = event_writer(self.notation, message, self.labels)
        return titled(write, message, self.titles, self.labels) if self.titles.are_used else write

    def _labels(self) -> Labels:
        titles = {
            self.notation.space_names[space]: title
            for places in self.tables.places
            for space, title in zip(places.spaces, places.titles, strict=True)
            if title
        }
        return self.tables.labels | {"space": titles} if titles else self.tables.labels

    def _fixed_seat(self, name: str) -> int:
        return len(self.seat_names) - len(FIXED_SEATS) + FIXED_SEATS.index(name)

    @functools.cached_property
    def layer_of(self) -> list[int]:
        """For each space, the region that is its whole layer."""
        regions = [0]
        for layer in self.tables.board.layers:
            regions += [layer.region] * (layer.columns * layer.rows)
        return regions

    @functools.cached_property
    def region_of(self) -> list[int]:
        """For each space, the last region that has it, or else its layer."""
        regions = self.layer_of.copy()
        for index, region in enumerate(self.tables.board.regions):
            if region.role == "region":
                for space in region.spaces:
                    regions[space] = index
        return regions

    @functools.cached_property
    def sides(self) -> list[list[dict[str, Plain]]]:
        """For each kind and each of its steps, the columns that differ from step to step."""
        columns = {(column.family, column.name): column for column in self.tables.columns}

        def side(kind: int, step: int) -> dict[str, Plain]:
            family, values = self.family_of[kind], {}
            for name in (name for owner, name in columns if owner == family and (owner, f"{name}#2#") in columns):
                names = [*(f"{name}#{earlier}#" for earlier in range(step, 1, -1)), name]
                column = next(columns[family, one] for one in names if (family, one) in columns)
                values[name] = self.notation.plain((), column.type, column.values[kind])
            return values

        kinds = enumerate(self.tables.kinds)
        return [[side(index, step) for step in range(1, kind.steps + 1)] for index, kind in kinds]

    def internal(self, name: str, type_name: str) -> int | None:
        """The place of one of the compiler's own variables, or None if the Program is too old to have it."""
        return self._unkeyed.get((name, type_name))

    @functools.cached_property
    def exits(self) -> int | None:
        """The place of the variable that says which pieces have left the map."""
        variables = enumerate(self.tables.variables)
        return next((index for index, one in variables if (one.role, one.name) == ("internal", "off_map")), None)

    def field_of(self, family: Family, name: str) -> int:
        return len(FIELD_TYPES) + [field.name for field in family.fields].index(name)

    def family(self, kind: int) -> Family:
        return self.tables.families[self.family_of[kind]]

    def place(self, position: int) -> tuple[str, int, int]:
        file, line, column = self.tables.positions[position]
        return self.tables.files[file], line, column

    def reason(self, clause: int, label: str | None = None) -> Reason:
        entry = self.tables.clauses[clause]
        return Reason(label or entry.label, *self.place(entry.position), entry.ruling)
