"""Finds a `once` that is made by hand: a flag that must be clear, is then set, and that nothing clears again.

One that is cleared again is a *catch*, which lets its code run once more for each clearing.
"""

import functools
from collections.abc import Iterator

from scnc.compiler import ir
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.model import Variable

# What may leave before the flag is set, or come round to the same code again.
_INTERRUPTIONS = ir.Leave | ir.Stop | ir.Travel | ir.RunRoutine | ir.Raise | ir.Question | ir.WorkOff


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
        for test in ir.conjuncts(condition):
            match test:
                case ir.Not(ir.Var(flag)) if flag.role == "variable" and _sets_at_once(code, ir.Set(flag, ir.YES)):
                    if flag not in self._cleared:
                        return flag
        return None

    def catches(self, condition: ir.Expr, code: ir.Code, actor: ir.Local | None) -> Iterator[Variable]:
        """Plain flags, or those with one for each player, that only statements clear."""
        for test in ir.conjuncts(condition):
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


def _sets_at_once(code: ir.Code, setting: ir.Statement) -> bool:
    for statement in code:
        if statement == setting:
            return True
        if any(isinstance(inner, _INTERRUPTIONS) for inner in ir.statements((statement,))):
            return False
    return False
