"""Lowers the test of whether a game is over, and the procedure that then finishes it."""

from scnc.compiler import ir
from scnc.compiler.check.blocks import log
from scnc.compiler.lower.procedures import Procedures
from scnc.compiler.model import Message, Model
from scnc.compiler.types import FLAG, PLAYER, list_of
from scnc.compiler.units import Function, Procedure, calling, function_of
from scnc.dsl.source import Span


class EndingLowering:
    def __init__(self, model: Model, procedures: Procedures, whole_file: Span) -> None:
        self.model, self.built_in = model, model.built_in
        self.procedures, self.whole_file = procedures, whole_file
        self.is_due = self._is_due()

    def finishing_if_due(self) -> ir.Code:
        finish = self.procedures.get("finish", "", self.whole_file, [], self._finishing)
        if not self.model.endings:
            return ()
        return ir.when(calling(self.is_due), [ir.CallProcedure(finish, ir.EMPTY)])

    def _is_due(self) -> Function:
        endings = self.model.endings
        holding = (ir.At(ending.span, _is_some(ending.cases)) for ending in endings if ending.cases is not None)
        one_holds = ir.all_of(ir.Var(self.built_in.started), ir.any_of(*holding))
        one_was_reached = ir.Ne(ir.Var(self.built_in.ended), ir.NONE)
        return function_of(self.whole_file, [], ir.And((ir.any_of(one_was_reached, one_holds), ir.Quiet())))

    def _finishing(self, procedure: Procedure) -> ir.Code:
        """Every ending that holds is found before any awards its points. The first declared names the result."""
        finding: list[ir.Statement] = []
        concluding: list[ir.Statement] = []
        for ending in self.model.endings:
            if ending.cases is None or ending.body is None:
                continue
            parameter_types = [kind for _, kind in ending.parameters]
            case_type = parameter_types[0] if parameter_types else FLAG
            cases, case = procedure.new_slot(list_of(case_type)), procedure.new_slot(case_type)
            holding = calling(function_of(ending.span, [], ending.cases))
            finding.append(ir.Let(cases, ir.If(ir.Var(self.built_in.started), holding, ir.EMPTY)))
            arguments = ir.list_of(ir.Local(case)) if parameter_types else ir.EMPTY
            conclusion = ir.CallProcedure(self.procedures.of_body(ending.body, len(parameter_types)), arguments)
            concluding.append(ir.For(case, ir.Local(cases), (conclusion,)))
        code = [*finding, *concluding, *self._winning_by_points(procedure)]
        finishing: list[ir.Statement] = []
        winners = ir.Distinct(ir.Var(self.built_in.winners))
        for ending in self.model.endings:
            words = Message("ending", [ending.label.text], [], ending.label.ruling)
            names_the_result = ir.Eq(ir.Var(self.built_in.ended), ir.Number(ending.index))
            code += ir.when(ir.In(ir.Number(ending.index), ir.Var(self.built_in.endings_held)), [log(words, ir.NONE)])
            finishing += ir.when(names_the_result, [ir.Finish(ending, winners)])
        return (*code, *finishing)

    def _winning_by_points(self, procedure: Procedure) -> ir.Code:
        winners, leaders = self.built_in.winners, ir.Local(procedure.new_slot(list_of(PLAYER)))
        players, player, rival = ir.members(self.model.players), ir.Local(0), ir.Local(1)
        is_ahead = ir.Gt(ir.Entry(self.built_in.points, rival), ir.Entry(self.built_in.points, player))
        unbeaten = ir.Collect(player.slot, players, ir.Not(ir.Exists(rival.slot, players, is_ahead)), player)
        finding = ir.Let(leaders.slot, calling(function_of(self.whole_file, [], unbeaten)))
        has_one_leader = ir.Eq(ir.Len(leaders), ir.Number(1))
        winning = ir.when(has_one_leader, [ir.Set(winners, ir.Join(ir.Var(winners), leaders))])
        return ir.when(ir.Var(self.built_in.by_points), [finding, *winning])


def _is_some(cases: ir.Expr) -> ir.Expr:
    """Whether a list has anything in it, without making the list."""
    match cases:
        case ir.If(condition=condition, then=then, otherwise=otherwise):
            return ir.If(condition, _is_some(then), _is_some(otherwise))
        case ir.Collect(slot=slot, source=source, condition=condition):
            return ir.Exists(slot, source, condition)
        case ir.ListOf(items=items):
            return ir.Flag(bool(items))
    return ir.Some(cases)
