"""A Program made ready to play: its generated functions, and the tables that they read."""

from __future__ import annotations

import functools
from types import FunctionType
from typing import Any

from scnc.runtime.engine import codegen, machine, notation, primitives, secrecy
from scnc.runtime.engine.actions import ActionRule, Offer
from scnc.runtime.engine.board import Board, Cache
from scnc.runtime.engine.movement import Movement
from scnc.runtime.errors import Fault, RuleError
from scnc.runtime.limits import Limits
from scnc.runtime.records import Reason
from scnc.runtime.seats.trace import traced
from scnc.runtime.stored.schema import frozen

# All that generated code can name, besides a Program's own functions and tables.
_BUILTINS = (abs, any, len, max, min, object, set, sorted, sum, tuple, IndexError, TypeError)
_HELPERS = (
    *(value for value in vars(primitives).values() if getattr(value, "__module__", "") == primitives.__name__),
    machine.ask, machine.roll, notation.render, secrecy.reveal, secrecy.conceal, secrecy.witnesses,
)  # fmt: skip


def _unbuilt(*arguments: Any, which: Any = None) -> Any:
    return which[0].build(*which[1:])(*arguments)


class Evaluator:
    """The generated functions, either for play or with tracing on. Each is generated when it is first called."""

    def __init__(self, rules: Rules, tracing: bool) -> None:
        self.data = data = rules.data
        self.tracing = tracing
        self.names: dict[str, Any] = rules.tables | {helper.__name__: helper for helper in (*_BUILTINS, *_HELPERS)}
        self.names["__builtins__"] = {}
        self.stubs = {
            table: [self._stub(table, index) for index in range(len(data[table]))]
            for table in ("functions", "procedures")
        }
        self.functions = [traced(*pair) if tracing else pair[1] for pair in enumerate(self.stubs["functions"])]
        self.names |= {f"f{index}": function for index, function in enumerate(self.functions)}
        self.movements = [Movement(entry, self.function, not tracing) for entry in data["movements"]]
        self.actions = [
            ActionRule(index, entry, self.function, self.movements) for index, entry in enumerate(data["actions"])
        ]
        self.offers = [Offer(entry, self.function, self.actions) for entry in data["offers"]]
        self.names |= {"MOVEMENTS": self.movements, "ACTIONS": self.actions}

    def _stub(self, table: str, index: int) -> FunctionType:
        stub = FunctionType(_unbuilt.__code__, self.names)
        stub.__kwdefaults__ = {"which": (self, table, index)}
        return stub

    def build(self, table: str, index: int) -> FunctionType:
        """Swap the real code into the stub, so that whoever holds it pays nothing from now on."""
        stub = self.stubs[table][index]
        stub.__code__ = codegen.generate(self.data, table, index, self.tracing)
        return stub

    def function(self, index: int | None) -> Any:
        return None if index is None else self.functions[index]


class Rules:
    def __init__(self, data: dict[str, Any], limits: Limits) -> None:
        self.data, self.limits = data, limits
        self.members: dict[str, list[str]] = data["enums"]
        self.nobody, self.chance, self.referee = range(len(self.members["Player"]))[-3:]
        self.seats = {name: seat for seat, name in enumerate(self.members["Player"]) if seat != self.nobody}
        self.board = Board(data["board"])
        self.notation = notation.Notation(self.members, self.board.geometry)
        self.events: Cache[int, notation.EventWriter] = Cache(
            lambda message: notation.event_writer(self.notation, data["messages"][message], data["labels"])
        )
        self.kinds: list[dict[str, Any]] = data["kinds"]
        self.family_of = tuple(kind["family"] for kind in self.kinds)
        self.defaults = tuple(frozen(entry["initial"]) for entry in data["variables"])
        self.initial_variables: tuple[Any, ...] = tuple(
            {} if entry["keys"] else default for entry, default in zip(data["variables"], self.defaults, strict=True)
        )
        self.initial_attributes = [
            tuple(frozen(field["initial"]) for field in family["fields"]) for family in data["families"]
        ]
        self.values = {entry["name"]: entry for entry in data["values"]}
        self.tables = self._tables()
        self.playing = Evaluator(self, tracing=False)
        self.actions, self.offers = self.playing.actions, self.playing.offers
        self.procedures = self.playing.stubs["procedures"]

    @functools.cached_property
    def tracing(self) -> Evaluator:
        return Evaluator(self, tracing=True)

    def _tables(self) -> dict[str, Any]:
        board, geometry = self.data["board"], self.board.geometry
        layer_of = [0]
        for entry in board["layers"]:
            layer_of += [entry["region"]] * (entry["columns"] * entry["rows"])
        region_of = layer_of.copy()
        for index, region in enumerate(board["regions"]):
            for space in region["spaces"] if region["role"] == "region" else ():
                region_of[space] = index
        beyond: Cache[tuple[int, int], int] = Cache(lambda step: geometry.beyond(*step))
        return {
            "GEOMETRY": geometry,
            "BEYOND": beyond,
            "ELEVATION": board["elevation"],
            "LAYER_OF": layer_of,
            "REGION_OF": region_of,
            "REGION_TERRAIN": [region["terrain"] for region in board["regions"]],
            "REGION_SPACES": [tuple(region["spaces"]) for region in board["regions"]],
            "REGION_SETS": [frozenset(region["spaces"]) for region in board["regions"]],
            "FAMILY_OF": self.family_of,
            **{f"c{index}": frozen(column["values"]) for index, column in enumerate(self.data["columns"])},
            "DEFAULTS": self.defaults,
        }

    def place(self, position: int) -> tuple[str, int, int]:
        file, line, column = self.data["positions"][position]
        return self.data["files"][file], line, column

    def reason(self, clause: int, label: str | None = None) -> Reason:
        entry = self.data["clauses"][clause]
        return Reason(label or entry["label"], *self.place(entry["position"]), entry["ruling"])

    def rule_error(self, failure: BaseException) -> RuleError:
        """The failure, placed at the innermost line of the scenario that was running."""
        position, trail = 0, failure.__traceback__
        while trail is not None:
            if trail.tb_frame.f_code.co_filename == codegen.FILENAME:
                position = trail.tb_lineno - 1
            trail = trail.tb_next
        if isinstance(failure, Fault):
            message = str(failure)
        elif isinstance(failure, ZeroDivisionError):
            message = "this divides by zero"
        elif isinstance(failure, RecursionError):
            message = "these values draw on each other too deeply"
        else:
            message = "this rule met something absent, or of the wrong type"
        return RuleError(message, *self.place(position))
