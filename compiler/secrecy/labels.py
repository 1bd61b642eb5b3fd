"""Rewrites procedures so that play keeps track of the secrets in their locals.

A tainted local that may be held while the game waits gets a label: another local, which lists the seats that do not
know its value. Reading it stops undo unless that list is empty, and a sample for one of those seats draws it afresh.
The labels of a procedure's parameters are passed as further arguments.
"""

from collections.abc import Iterable, Sequence

import attrs

from scnc.compiler import ir, types
from scnc.compiler.loops import counted_loop
from scnc.compiler.model import Attribute, Variable
from scnc.compiler.secrecy import recipes
from scnc.compiler.secrecy.branches import ambiguous_questions
from scnc.compiler.secrecy.exposures import exposing, may_leak
from scnc.compiler.secrecy.recipes import Recipe
from scnc.compiler.secrecy.steps import Step, flattened
from scnc.compiler.secrecy.taint import Slot, Taint
from scnc.compiler.units import Function, Procedure, Redraw, SecretLocal, Units, function_of
from scnc.runtime.stored.instructions import Secret

_LABEL = types.list_of(types.PLAYER)


@attrs.frozen
class _Plan:
    """What has been found in all the procedures together."""

    held: set[Slot]
    ambiguous: set[Step]
    unseen_firings: set[Variable]


def label_secrets(taint: Taint, units: Units, unseen_firings: set[Variable]) -> None:
    ambiguous = {question for alike in ambiguous_questions(taint) for question in alike}
    plan = _Plan(_held(taint), ambiguous, unseen_firings)
    for procedure in taint.procedures:
        _Labeller(taint, units, procedure, plan).rewrite()


def _held(taint: Taint) -> set[Slot]:
    """The tainted slots that may outlast a decision, and those that such a slot is worked out from."""
    held: set[Slot] = set()
    before_a_wait = taint.before_a_wait()
    for step in taint.steps:
        procedure = step.procedure
        if step in taint.waiting:
            held |= {(procedure, slot) for slot in range(procedure.arity)}
        if isinstance(step.statement, ir.Enqueue):
            held |= {(step.statement.procedure, slot) for slot in range(step.statement.procedure.arity)}
        if step.assigned is not None:
            waits_in_scope = taint.may_wait(step) if isinstance(step.statement, ir.For) else step in before_a_wait
            if waits_in_scope:
                held.add((procedure, step.assigned))
    held = set(filter(taint.is_tainted, held))
    size = None
    while size != (size := len(held)):
        for step in reversed(taint.steps):  # What a slot is worked out from mostly comes before it.
            for code in _feeding(taint, step, held):
                held |= {(step.procedure, slot) for slot in taint.tainted_slots(step, code)}
    return held


def _feeding(taint: Taint, step: Step, held: set[Slot]) -> list[ir.Expr]:
    """The expressions of a step whose labels go into the label of a held slot."""
    if isinstance(step.statement, ir.CallProcedure | ir.Enqueue):
        arguments = enumerate(step.statement.arguments.items)
        return [argument for slot, argument in arguments if (step.callee, slot) in held]
    fed = {step.assigned}
    if step in taint.branching:
        fed |= taint.escaping(step)
        if taint.may_wait(step):
            return step.operands
    return step.operands if any((step.procedure, slot) in held for slot in fed) else []


def _union(labels: Iterable[ir.Expr]) -> ir.Expr:
    parts = [label for label in dict.fromkeys(labels) if label != ir.EMPTY] or [ir.EMPTY]
    return ir.Distinct(_joined(parts)) if len(parts) > 1 else parts[0]


def _joined(lists: Sequence[ir.Expr]) -> ir.Expr:
    """By halves, since a Program may nest only so deep."""
    half = len(lists) // 2
    return ir.Join(_joined(lists[:half]), _joined(lists[half:])) if half else lists[0]


class _Labeller:
    def __init__(self, taint: Taint, units: Units, procedure: Procedure, plan: _Plan) -> None:
        self.taint, self.units, self.procedure = taint, units, procedure
        self.plan = plan
        self.everyone = ir.members(taint.model.enums["Player"].members)
        self.labels: dict[int, ir.Local] = {}
        self.recipes: dict[int, Recipe | None] = {}  # In the order in which a sample must follow them.
        self.rounds: list[int] = []  # The slots that say which round each enclosing loop is in.
        steps = list(flattened(taint.trees[procedure]))
        # What a branch on a secret has added to such a slot's label, no later assignment may take away.
        self.sticky = {slot for step in steps if step in taint.branching for slot in taint.escaping(step)}
        procedure.has_secrets = any(taint.reads_a_secret(step) or step in taint.branching for step in steps)

    def rewrite(self) -> None:
        procedure = self.procedure
        for slot in range(len(procedure.locals)):
            if (procedure, slot) in self.plan.held:
                self.add_label(slot)
        parameters = [slot for slot in self.labels if slot < procedure.arity]
        start: list[ir.Statement] = []
        passed_in: list[int] = []
        if action := self.taint.secret_effects.get(procedure):
            choices = recipes.of_arguments(self.units.actions[action])
            for slot in parameters:
                self.recipes[slot] = choices[slot - 1]
                start.append(self.relabel(slot, self.all_but(ir.list_of(ir.Local(0)))))
        else:
            self.recipes |= dict.fromkeys(parameters)
            passed_in = [self.labels[slot].slot for slot in parameters]
        for slot in self.labels:
            if slot in self.sticky and slot not in parameters:
                start.append(self.relabel(slot, ir.EMPTY))
        self.finish((*start, *self.block(self.taint.trees[procedure])), passed_in)

    def finish(self, code: ir.Code, passed_in: list[int]) -> None:
        """Renumber the slots, since the labels that are passed in must follow the other parameters."""
        procedure = self.procedure
        first = [*range(procedure.arity), *passed_in]
        order = first + sorted(set(range(len(procedure.locals))).difference(first))
        numbers = {slot: place for place, slot in enumerate(order)}

        def redraw(recipe: Recipe) -> Redraw:
            dice = self.function(ir.renumbered(recipe.dice, numbers)) if recipe.dice else None
            return Redraw(dice, self.function(ir.renumbered(recipe.value, numbers)))

        for slot, recipe in self.recipes.items():
            by_type = recipes.of_type(procedure.locals[slot], self.taint.model)
            redraws = list(map(redraw, [recipe, *by_type] if recipe else by_type))
            procedure.secret_locals.append(SecretLocal(numbers[slot], numbers[self.labels[slot].slot], redraws))
            procedure.has_secrets = True
        procedure.code = tuple(ir.renumbered(statement, numbers) for statement in code) if passed_in else code
        procedure.arity, procedure.locals = len(first), [procedure.locals[slot] for slot in order]

    def function(self, result: ir.Expr) -> Function:
        return function_of(self.procedure.span, sorted(ir.free_slots(result)), result)

    # Labels

    def add_label(self, slot: int) -> None:
        self.labels[slot] = ir.Local(self.procedure.new_slot(_LABEL))

    def relabel(self, slot: int, *labels: ir.Expr) -> ir.Let:
        return ir.Let(self.labels[slot].slot, _union(labels))

    def all_but(self, seats: ir.Expr) -> ir.Expr:
        return ir.Without(self.everyone, seats)

    def label_of(self, step: Step, code: ir.Expr) -> ir.Expr:
        """The seats that could not work this expression out."""
        taint = self.taint
        parts: list[ir.Expr] = [self.labels[slot] for slot in taint.tainted_slots(step, code)]
        if step.answering and taint.reads_a_secret_answer(step, code):
            parts.append(self.not_shown(step.answering))
        leaks = taint.reader.read(code, taint.facts[self.procedure]).leaks
        if any(leak.sort is Secret.CENSUS for leak in leaks):  # Explanations do not keep this secret.
            return self.everyone
        if leaks:
            function = self.function(code)
            unaware = ir.Unaware(function, ir.local_values(function.parameters))
            condition = may_leak(leaks)
            parts.append(unaware if condition == ir.YES else ir.If(condition, unaware, ir.EMPTY))
        return _union(parts)

    def not_shown(self, asked: Step) -> ir.Expr:
        """The seats that do not see a roll or a reply."""
        if isinstance(asked.statement, ir.Dice):
            return self.all_but(ir.Otherwise(asked.statement.audience, self.everyone))
        assert isinstance(asked.statement, ir.Question)
        return self.all_but(asked.statement.seats)

    def assigning(self, slot: int, label: ir.Expr, recipe: Recipe | None) -> ir.Let:
        self.recipes.setdefault(slot, recipe)
        return self.relabel(slot, label, self.labels[slot] if slot in self.sticky else ir.EMPTY)

    def widening(self, slots: Iterable[int], step: Step) -> list[ir.Statement]:
        """Whoever does not know which way a branch goes does not know these slots either."""
        labelled = [slot for slot in sorted(slots) if slot in self.labels]
        if not labelled:
            return []
        match step.statement:
            case ir.When(condition=condition):
                label = self.label_of(step, condition)
            case ir.For(source=source):
                label = self.label_of(step, ir.Len(source))
            case _:
                label = self.not_shown(step)
        kept = ir.Local(self.procedure.new_slot(_LABEL))
        return [ir.Let(kept.slot, label), *(self.relabel(slot, self.labels[slot], kept) for slot in labelled)]

    def telling(self, values: Sequence[ir.Expr], audience: ir.Expr) -> list[ir.Statement]:
        """A local that is shown just as it is becomes known to those who are shown it."""
        slots = [value.source if isinstance(value, ir.Weighed) else value for value in values]
        told = [value.slot for value in slots if isinstance(value, ir.Local) and value.slot in self.labels]
        if audience == ir.NONE:
            return [self.relabel(slot, ir.EMPTY) for slot in told]
        seats = ir.Otherwise(audience, self.everyone)
        return [self.relabel(slot, ir.Without(self.labels[slot], seats)) for slot in told]

    # Statements

    def block(self, steps: list[Step]) -> ir.Code:
        code: list[ir.Statement] = []
        for step in steps:
            code += self.exposure(step)
            if step in self.taint.branching:
                code += self.widening(self.taint.escaping(step), step)
            code += self.statement(step)
        return tuple(code)

    def exposure(self, step: Step) -> ir.Code:
        condition = exposing(self.taint, step, self.plan.unseen_firings)
        if condition != ir.YES:
            read = {slot for operand in step.operands for slot in self.taint.tainted_slots(step, operand)}
            condition = ir.any_of(
                condition, *(ir.Some(self.labels[slot]) for slot in sorted(read & self.labels.keys()))
            )
        return ir.when(condition, [ir.Expose()])

    def statement(self, step: Step) -> Sequence[ir.Statement]:
        statement = step.statement
        match statement:
            case ir.Let(slot=slot, value=value) if slot in self.labels:
                return [self.assigning(slot, self.label_of(step, value), self.recipe(step, statement)), statement]
            case ir.Shuffle(slot=slot, source=source) if slot in self.labels:
                items = source if self.taint.is_secret(step, ir.Len(source)) else ir.Local(slot)
                return [self.assigning(slot, self.everyone, recipes.reshuffled(items, self.procedure)), statement]
            case ir.Create(slot=slot) if slot in self.labels:
                return [self.assigning(slot, ir.EMPTY, None), statement]
            case ir.CallProcedure() | ir.Enqueue():
                given = statement.arguments.items
                labels = [
                    self.label_of(step, one) for slot, one in enumerate(given) if (step.callee, slot) in self.plan.held
                ]
                return [type(statement)(statement.procedure, ir.list_of(*given, *labels))]
            case ir.When(condition=condition):
                in_secret = step in self.taint.branching and self.taint.may_wait(step)
                widening = self.widening(self.rounds, step) if in_secret else []
                return [*widening, ir.When(condition, *map(self.block, step.arms))]
            case ir.Loop():
                return [ir.Loop(*map(self.block, step.arms))]
            case ir.For():
                return self.loop(step, statement)
            case ir.Question(offer=offer, seats=seats, context=context):
                start = (ir.Expose(),) if step in self.plan.ambiguous else ()
                taken, declined = (start + self.block(arm) for arm in step.arms)
                return [*self.telling(context.items, seats), ir.Question(offer, seats, context, taken, declined)]
            case ir.Log(audience=audience, values=values):
                return [statement, *self.telling(values.items, audience)]
            case ir.Set(variable=target, value=value) | ir.SetEntry(variable=target, value=value) if _is_open(target):
                return [statement, *self.telling([value], ir.NONE)]
            case ir.SetField(field=field, value=value) if _is_open(field):
                return [statement, *self.telling([value], ir.NONE)]
        return [statement]

    def recipe(self, step: Step, assignment: ir.Let) -> Recipe:
        asked = step.answering.statement if step.answering else None
        match asked, assignment.value:
            case ir.Question(offer=offer), ir.Item(source=ir.Answer(), place=ir.Number(value=place)):
                (question,) = offer.actions
                return recipes.of_arguments(self.units.actions[question])[place - 1]
            case ir.Dice(count=count, sides=sides), value if ir.Answer() in ir.walk(value):
                return Recipe(value, ir.list_of(count, sides))
        return Recipe(assignment.value)

    def loop(self, step: Step, loop: ir.For) -> Sequence[ir.Statement]:
        (body,) = step.arms
        if loop.slot not in self.labels:
            return [ir.For(loop.slot, loop.source, self.block(body))]
        if not self.taint.may_wait(step):
            labelling = self.assigning(loop.slot, self.label_of(step, loop.source), None)
            return [labelling, ir.For(loop.slot, loop.source, self.block(body))]
        counted = counted_loop(self.procedure, loop)
        items, done = counted.items, counted.done
        self.add_label(items.slot)
        self.add_label(done.slot)
        length_is_secret = step in self.taint.branching
        recipe = Recipe(loop.source)
        if not length_is_secret and self.taint.reads_a_secret(step):  # So only its order is.
            is_unknown = ir.Eq(ir.Len(self.labels[loop.slot]), ir.Len(self.everyone))
            recipe = recipes.rest_reshuffled(items, ir.If(is_unknown, ir.Number(0), done), self.procedure)
        start = self.assigning(items.slot, self.label_of(step, loop.source), recipe)
        advance = (
            *ir.when(ir.Some(self.labels[items.slot]), [ir.Expose()]),
            *ir.when(counted.is_over, [ir.Stop()]),
            self.assigning(
                done.slot, self.labels[items.slot] if length_is_secret else ir.EMPTY, recipes.one_round_of(items)
            ),
            self.assigning(loop.slot, self.labels[items.slot], Recipe(ir.Item(items, done))),
            *counted.advance,
        )
        outer, self.rounds = self.rounds, [*self.rounds, done.slot, loop.slot]
        code = advance + self.block(body)
        self.rounds = outer
        return [start, *counted.start, ir.Loop(code)]


def _is_open(target: Variable | Attribute | ir.PieceField) -> bool:
    """Whether every seat sees what is stored here."""
    if isinstance(target, ir.PieceField):
        return True
    return not target.secret and not (isinstance(target, Attribute) and target.family.hides_pieces)
