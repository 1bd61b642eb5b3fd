"""Finds a `once` that is made by hand: a flag that must be clear, is then set, and that nothing clears again."""

import functools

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
        lasting = {one.stored for one in self._survey.model.usage.lasting}
        return {*lasting, *(node.variable for node in sets if node.value != ir.YES)}

    def of(self, condition: ir.Expr, code: ir.Code) -> Variable | None:
        """The flag that lets code under this condition run just once in a game, if there is one."""
        for test in ir.conjuncts(condition):
            match test:
                case ir.Not(ir.Var(flag)) if flag.role == "variable" and _sets_at_once(code, flag):
                    if flag not in self._cleared:
                        return flag
        return None


def _sets_at_once(code: ir.Code, flag: Variable) -> bool:
    for statement in code:
        if statement == ir.Set(flag, ir.YES):
            return True
        if any(isinstance(inner, _INTERRUPTIONS) for inner in ir.statements((statement,))):
            return False
    return False
