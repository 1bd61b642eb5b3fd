"""A Program's generated code, and all that it can name. Each function is generated when it is first called."""

import builtins
import functools
import inspect
from collections.abc import Callable
from types import CodeType, FunctionType

from scnc.runtime.engine import codegen, duties, pauses, primitives, rounds, secrecy
from scnc.runtime.engine.actions import ActionRule, Offer
from scnc.runtime.engine.cache import Cache
from scnc.runtime.engine.functions import Functions, Procedure, Rule
from scnc.runtime.engine.goal_search import goal_search
from scnc.runtime.engine.movement import Movement
from scnc.runtime.engine.rules import Rules
from scnc.runtime.engine.telling import tell
from scnc.runtime.engine.tracing import traced, unaware
from scnc.runtime.errors import FAILURES, MISFITS, internal_error
from scnc.runtime.stored.values import Value

_BUILTINS = ("abs", "any", "len", "max", "min", "object", "set", "sorted", "sum", "tuple", "IndexError", "TypeError")
_HELPERS_OF_DUTIES = (duties.plays, duties.shortfall, duties.contested)
_HELPERS = (goal_search, pauses.ask, pauses.roll, secrecy.reveal, secrecy.conceal, secrecy.witnesses, tell, unaware)
_HELPERS_OF_LOOPS = (rounds.rounds, rounds.light_rounds, rounds.next_round)


class Evaluator:
    """The code for play, or the same with tracing on. `traced_function` finds a function of the second sort."""

    def __init__(self, rules: Rules, tracing: bool, traced_function: Callable[[int], Rule[Value]]) -> None:
        tables = rules.tables
        self._names = _constants(rules) | _helpers()
        dependences = codegen.Dependences(tables)
        functions: list[Rule[Value]] = []
        for index, function in enumerate(tables.functions):
            stub = self._stub(functools.partial(codegen.function_code, index, function, dependences, tracing))
            functions.append(traced(index, stub) if tracing else stub)
        self.functions = Functions(functions)
        self.procedures: list[Procedure] = [
            self._stub(functools.partial(codegen.procedure_code, index, procedure, dependences, tracing))
            for index, procedure in enumerate(tables.procedures)
        ]
        self.movements = movements = [
            Movement(entry, self.functions, remember=not tracing) for entry in tables.movements
        ]
        self.actions = [
            ActionRule(index, entry, self.functions, movements) for index, entry in enumerate(tables.actions)
        ]
        self.offers = [Offer(index, entry, self.functions, self.actions) for index, entry in enumerate(tables.offers)]
        self._names |= {f"f{index}": function for index, function in enumerate(functions)}
        self._names |= {
            "FUNCTIONS": functions,
            "MOVEMENTS": movements,
            "ACTIONS": self.actions,
            "OFFERS": self.offers,
            "TRACED": traced_function,
            "DEPENDENCES": dependences.found,
            "MISFITS": MISFITS,
        }

    def _stub(self, generate: Callable[[], CodeType]) -> FunctionType:
        """A function that swaps the real code into itself, so that whoever holds it pays nothing from then on."""
        stub = FunctionType(_first_call.__code__, self._names)
        stub.__kwdefaults__ = {"build": functools.partial(_build, stub, generate)}
        return stub


def _first_call(*arguments: object, build: Callable[[], FunctionType]) -> object:
    # This runs among the names of generated code, where none of this module's can be reached.
    return build()(*arguments)


def _build(stub: FunctionType, generate: Callable[[], CodeType]) -> FunctionType:
    try:
        stub.__code__ = generate()
    except RecursionError:
        raise
    except FAILURES as bug:  # The code has been verified.
        raise internal_error(bug) from bug
    return stub


def _helpers() -> dict[str, object]:
    """The functions that generated code can call. All of `primitives` are among them."""
    names: dict[str, object] = {"__builtins__": {}}
    names |= {name: vars(builtins)[name] for name in _BUILTINS}
    names |= {helper.__name__: helper for helper in (*_HELPERS, *_HELPERS_OF_DUTIES, *_HELPERS_OF_LOOPS)}
    for name, function in inspect.getmembers(primitives, inspect.isfunction):
        if function.__module__ == primitives.__name__:
            names[name] = function
    return names


def _constants(rules: Rules) -> dict[str, object]:
    board, geometry = rules.tables.board, rules.board.geometry
    beyond: Cache[tuple[int, int], int] = Cache(lambda step: geometry.beyond(*step))
    return {
        "SHORT_LOOP": rules.rates.short_loop,
        "GEOMETRY": geometry,
        "BEYOND": beyond,
        "ELEVATION": board.elevation,
        "LAYER_OF": rules.layer_of,
        "REGION_OF": rules.region_of,
        "REGION_TERRAIN": [region.terrain for region in board.regions],
        "REGION_SPACES": [region.spaces for region in board.regions],
        "REGION_SETS": [frozenset(region.spaces) for region in board.regions],
        "FAMILY_OF": rules.family_of,
        "DEFAULTS": rules.defaults,
        **{f"c{index}": column.values for index, column in enumerate(rules.tables.columns)},
    }
