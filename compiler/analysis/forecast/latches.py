"""Finds a `once` that is made by hand: a flag that must be clear, is then set, and that nothing clears again.

One that is cleared again is a *catch*, which lets its code run once more for each clearing.
"""

import functools
from collections.abc import Iterator

from scnc.compiler import ir
from scnc.compiler.analysis.inspection import code_in
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.model import Variable

# What may leave before the flag is set, or come round to the same code again.
_INTERRUPTIONS = ir.Leave | ir.Stop | ir.Travel | ir.RunRoutine | ir.Raise | ir.Question | ir.WorkOff
_DEEPEST_CALL = 2


class Latches:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey

    @functools.cached_property
    def _cleared(self) -> set[object]:
        sets = (node for node in self._survey.instructions if isinstance(node, ir.Set))
        return {*self._lasting, *(node.variable for node in sets if node.value != ir.YES)}

    @functools.cached_property
    def _lasting(self) -> set[object]:
        return {one.stored for one in self._survey.model.usage.lasting}

    def of(self, condition: ir.Expr, code: ir.Code) -> Variable | None:
        """The flag that lets code under this condition run just once in a game, if there is one."""
        for test in _tests_in(condition):
            match test:
                case ir.Not(ir.Var(flag)) if flag.role == "variable" and _sets_at_once(code, ir.Set(flag, ir.YES)):
                    if flag not in self._cleared:
                        return flag
        return None

    def catches(self, condition: ir.Expr, code: ir.Code, actor: ir.Local | None) -> Iterator[Variable]:
        """Plain flags, or those with one for each player, that only statements clear."""
        for test in _tests_in(condition):
            setting: ir.Set | ir.SetEntry
            match test:
                case ir.Not(ir.Var(flag)):
                    setting = ir.Set(flag, ir.YES)
                case ir.Not(ir.Entry(flag, key)) if key == actor:
                    setting = ir.SetEntry(flag, key, ir.YES)
                case _:
                    continue
            if flag.role == "variable" and flag not in self._lasting and _sets_at_once(code, setting):
                yield flag


def _tests_in(condition: ir.Expr, calls: int = _DEEPEST_CALL) -> Iterator[ir.Expr]:
    """The terms of an `and`, with those of any plain value in its place."""
    for test in ir.conjuncts(condition):
        match test:
            case ir.Call(value, arguments) if calls and value.base and not value.clauses and value.rows is None:
                yield from (_given(inner, arguments) for inner in _tests_in(value.base.amount, calls - 1))
            case _:
                yield test


def _given(code: ir.Expr, arguments: tuple[ir.Expr, ...]) -> ir.Expr:
    if isinstance(code, ir.Local):
        return arguments[code.slot] if code.slot < len(arguments) else ir.Unknown()
    return ir.map_expressions(code, lambda part: _given(part, arguments))


def _sets_at_once(code: ir.Code, setting: ir.Set | ir.SetEntry) -> bool:
    for statement in code:
        if statement == setting:
            return True
        if isinstance(statement, ir.RunRoutine) and statement.routine.role == "procedure":
            arguments = statement.arguments.items
            if isinstance(setting, ir.SetEntry):
                key = ir.Local(arguments.index(setting.key)) if setting.key in arguments else ir.Unknown()
                setting = ir.SetEntry(setting.variable, key, setting.value)
            return _sets_at_once(code_in(statement.routine.body), setting)
        if any(isinstance(inner, _INTERRUPTIONS) for inner in ir.statements((statement,))):
            return False
    return False
