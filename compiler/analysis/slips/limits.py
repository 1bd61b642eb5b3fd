"""A limit on an action that is kept by hand, with a flag or a count, and kept badly."""

import functools
from collections.abc import Iterator

from scnc.compiler import ir, types
from scnc.compiler.analysis.forecast.domain import join_all
from scnc.compiler.analysis.inspection import Store, stores_read, stores_written, through_values
from scnc.compiler.analysis.logic.changes import can_meet, can_undo, cells_in, gain, sign
from scnc.compiler.analysis.logic.steps import Cell, Rule, Step, Test, key_of, store_of
from scnc.compiler.analysis.logic.terms import literals
from scnc.compiler.analysis.slips import mending, words
from scnc.compiler.analysis.slips.inquiry import Inquiry
from scnc.compiler.analysis.slips.paths import consequences, for_anyone, shares_parameters
from scnc.compiler.analysis.slips.periods import only_line, period_for, running_out
from scnc.compiler.model import Action, Attribute, Effect, Trigger, Variable
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Edit, Mend, Related, Severity, warning
from scnc.dsl.source import Span

_Kept = Variable | Attribute
_MOST_USES = 20


def broken_limits(inquiry: Inquiry) -> Iterator[Diagnostic]:
    if not inquiry.rules.are_whole:
        return
    judged: set[_Kept] = set()
    for action, rule in inquiry.actions:
        for test in _requirements(rule):
            for literal in literals(test.term) if inquiry.survey.owns(test.line) else ():
                limit = _limit_in(inquiry, action, rule, test, literal)
                if limit and limit.kept not in judged and (found := limit.fault()):
                    judged.add(limit.kept)
                    yield found
    yield from _never_tested(inquiry, judged)
    yield from _never_running_out(inquiry, judged)


def _requirements(rule: Rule) -> list[Test]:
    """The tests without which an action does nothing, wherever they stand."""
    first = rule.changes[0].tests if rule.changes else rule.tests
    return [test for test in first if test.is_written and all(test in step.tests for step in rule.changes)]


def _own(inquiry: Inquiry, cell: Cell) -> _Kept | None:
    kept = store_of(cell)
    if isinstance(kept, ir.PieceField) or not isinstance(kept.node, syntax.Variable):
        return None
    return kept if inquiry.survey.owns(kept.span) else None


def _limit_in(inquiry: Inquiry, action: Action, rule: Rule, test: Test, literal: ir.Expr) -> "_Limit | None":
    """A requirement of one variable, which holds to begin with."""
    member = literal.operand if isinstance(literal, ir.Not) and isinstance(literal.operand, ir.Exists) else None
    if member and isinstance(member.source, ir.Local):  # It is asked of each member of a set.
        literal = ir.negate(member.condition)
    cells = [(cell, kept) for cell in cells_in(literal) if (kept := _own(inquiry, cell))]
    if len(cells) != 1 or any(isinstance(part, ir.Search) for part in ir.walk(literal)):
        return None
    cell, kept = cells[0]
    at_first = inquiry.rules.normaliser.replacing(literal, cell, kept.initial)
    changing = (store_of(other) for other in cells_in(at_first))
    if at_first == ir.NO or any(not isinstance(one, Variable) or one.role == "variable" for one in changing):
        return None
    if member:
        literal = inquiry.rules.normaliser.term(literal, {member.slot: ir.Local(len(action.signature) + 1)})
        cell = next(one for one in cells_in(literal) if store_of(one) is kept)
    return _Limit(inquiry, action, rule, test, literal, cell, kept)


class _Limit:
    def __init__(
        self, inquiry: Inquiry, action: Action, rule: Rule, test: Test, term: ir.Expr, cell: Cell, kept: _Kept
    ) -> None:
        self.inquiry, self.rules = inquiry, inquiry.rules
        self.action, self.rule, self.test, self.term, self.cell, self.kept = action, rule, test, term, cell, kept
        self.words = words.words_of(test.clause, kept)
        self.anyones = for_anyone(self.rules, term)
        self.writers = self.rules.writers(kept)

    @functools.cached_property
    def uses(self) -> list[Step]:
        """The steps by which taking the action counts against the limit."""
        found = [step for step in self.rule.steps if step.write and can_undo(self.rules, step, self.term)]
        for other in consequences(self.rules, self.rule):
            term = self.term if shares_parameters(self.rule, other) else self.anyones
            found += (step for step in other.steps if step.write and can_undo(self.rules, step, term))
        return [step for step in found if step.write and step.write.store is self.kept]

    @functools.cached_property
    def resets(self) -> list[tuple[Rule, Step]]:
        return [(rule, step) for rule, step, _ in self.writers if can_meet(self.rules, step, self.anyones)]

    def fault(self) -> Diagnostic | None:
        is_said = bool(words.EACH_PERIOD.search(f"{self.words}. {self.action.label.text}"))
        if words.FOR_THE_GAME.search(self.words) or not (is_said or words.USED_UP.search(self.words)):
            return None
        if not self.uses:
            return self._never_set()
        if any(one.stored is self.kept for one in self.inquiry.model.usage.lasting):
            return None
        name, resets = self.kept.name, [(rule, step) for rule, step in self.resets if self._comes_round(rule, step)]
        if not resets:
            fact = f"{name} is not cleared each turn" if self.resets else f"Nothing clears {name}"
            if is_said:
                return self._report("warning", f"{fact}, so this limit lasts for the whole game")
            return self._report("note", f"{fact}. Is this limit meant to last for the whole game?")
        if self._misses_some(resets):
            return self._report(
                "warning", f"{name} is cleared only for some, so for the rest this limit lasts all game"
            )
        return None

    def _comes_round(self, rule: Rule, step: Step) -> bool:
        is_once = isinstance(rule.owner, Trigger) and rule.owner.once
        return not is_once and (rule.owner is not self.inquiry.model.play or bool(step.loops))

    def _misses_some(self, resets: list[tuple[Rule, Step]]) -> bool:
        """Whether some side or kind of piece can use up the limit, and never have it back."""
        keys = [(rule, step, key_of(step.write.cell)) for rule, step in resets if step.write]
        cleared = join_all(self.inquiry.value(rule, step.conditions, key) for rule, step, key in keys)
        used = self.inquiry.value(self.rule, self.rule.conditions, key_of(self.cell))
        return isinstance(used, frozenset) and isinstance(cleared, frozenset) and bool(cleared) and not used <= cleared

    def _never_set(self) -> Diagnostic | None:
        model, name = self.inquiry.model, self.kept.name
        setting_up = ir.walk(line for body in (*model.placements, *model.setups) for line in body.code)
        setters = [rule for rule, step, _ in self.writers if can_undo(self.rules, step, self.anyones)]
        if any(rule is not self.rule for rule in setters) or (not setters and self.kept in stores_written(setting_up)):
            return None
        if self.rules.normaliser.replacing(self.term, self.cell, self.kept.initial) != ir.YES:
            return None
        if setters:
            return self._report("warning", f"{self.action.name} sets {name} of something else, so this limits nothing")
        if self.writers:
            return self._report("warning", f"{self.action.name} never uses up {name}, so this limits nothing")
        message = f"Rules read {name}, but nothing ever sets it, so {self.action.name} has no limit"
        return warning(
            "never-set", message, self.kept.span, self._help(), [Related("read here", self.test.line)], self._cure()
        )

    def _report(self, severity: Severity, message: str) -> Diagnostic:
        related = tuple(Related("set here", step.line) for step in self.uses[:1])
        related += tuple(Related("cleared here", step.line) for _, step in self.resets[:1])
        return Diagnostic(severity, "broken-limit", message, self.test.line, self._help(), related, mend=self._cure())

    # The declaration that says it

    def _times(self) -> int | None:
        if self.kept.type != types.NUMBER:
            return 1
        amounts = {gain(step.write) for step in self.uses if step.write}
        for amount in amounts or (ir.Number(1), ir.Number(-1)):
            if len(amounts) < 2 and isinstance(amount, ir.Number) and isinstance(first := self.kept.initial, ir.Number):
                for times in range(1, _MOST_USES):
                    count = ir.Number(first.value + times * amount.value)
                    if self.rules.normaliser.replacing(self.term, self.cell, count) == ir.NO:
                        return times
        return None

    def _declaration(self) -> str | None:
        listings = (part.item for part in ir.walk(self.term) if isinstance(part, ir.In) and part.source == self.cell)
        key, period = next(listings, key_of(self.cell)), period_for(self.inquiry.model, self.action, self.words)
        if period is None or (times := self._times()) is None:
            return None
        if key in (ir.NONE, ir.Local(self.action.actor)):
            return only_line(times, period, None)
        single = (one for one in self.action.parameters if one.type.name != "set")
        named: dict[ir.Expr, str] = {ir.Local(one.slot): one.name for one in single}
        sets = [one.name for one in self.action.parameters if one.type.name == "set"]
        if key == ir.Local(len(self.action.signature) + 1) and len(sets) == 1:
            return only_line(times, period, f"unit in {sets[0]}")
        return only_line(times, period, named[key]) if key in named else None

    def _help(self) -> str:
        line = self._declaration() or "only once per phase"
        if not self.inquiry.survey.owns(self.action.span):
            line = line.replace("only", f"limit {self.action.name} to", 1)
        return f"Declare the limit, and the game keeps the count:\n{line}"

    def _cure(self) -> Mend | None:
        survey, declaration = self.inquiry.survey, self._declaration()
        requirement = mending.statement_at(survey, self.test.line)
        is_alone = [test for test in self.rule.tests if test.line == self.test.line] == [self.test]
        if declaration and is_alone and isinstance(requirement, syntax.Require) and not requirement.name:
            label = f" {requirement.label.span.text}" if requirement.label else ""
            if (clearing := self._clearing_away()) is not None:
                return mending.mend(f"Write `{declaration}`", Edit(requirement.span, declaration + label), *clearing)
        if self.uses and not self.resets:
            return running_out(self.inquiry.model, self.kept, self.words, self.action)
        return None

    def _clearing_away(self) -> list[Edit] | None:
        """Removes the variable and the lines that set it, if it serves nothing else."""
        survey, lines = self.inquiry.survey, [step.line for _, step, _ in self.writers]
        assert self.kept.node is not None
        served = [self.kept.node.span, self.test.line, *lines]
        for span, symbol in self.inquiry.model.references:
            if symbol is self.kept and not any(line.contains(span) for line in served):
                return None
        spans: list[Span] = []
        for line in lines:
            *around, node = mending.ancestry(survey, line)
            while around and isinstance(around[-1], syntax.For | syntax.Trigger) and around[-1].body == (node,):
                node = around.pop()
            spans.append(node.span)
        return [mending.removal(span) for span in (self.kept.node.span, *spans)]


def _never_tested(inquiry: Inquiry, judged: set[_Kept]) -> Iterator[Diagnostic]:
    """A mark that an action leaves and the turn clears, which no rule asks about."""
    model = inquiry.model
    read = functools.cache(lambda: stores_read(inquiry.survey.instructions))
    limited = {role.action for quota in model.usage.quotas for role in quota.roles}
    for action, rule in inquiry.actions:
        for step in rule.changes if action not in limited and inquiry.survey.owns(action.span) else ():
            kept = _own(inquiry, step.write.cell) if step.write and isinstance(step.write.value, ir.Flag) else None
            if kept is None or kept in judged or not words.USED_UP.search(words.words_of(kept)) or kept in read():
                continue
            assert step.write is not None
            judged.add(kept)
            named: dict[ir.Expr, str] = {ir.Local(one.slot): one.name for one in action.parameters}
            line = only_line(1, period_for(model, action, "") or "phase", named.get(key_of(step.write.cell)))
            assert isinstance(action.node, syntax.Action)
            yield warning(
                "broken-limit",
                f"{action.name} sets {kept.name}, but no rule tests it, so it limits nothing",
                step.line,
                f"Declare the limit, and the game keeps the count:\n{line}",
                mend=mending.mend(f"Write `{line}`", mending.line_before(action.node.body[0].span, line)),
            )


def _said_to_limit(inquiry: Inquiry) -> dict[Store, list[str]]:
    """The flags that a trigger or a `forbid` tests under a label such as "once a turn", with those labels."""
    clauses = [clause for value in inquiry.model.values for clause in value.clauses if clause.effect is Effect.FORBID]
    clauses = [clause for clause in clauses if inquiry.survey.owns(clause.span)]
    tests = [(clause.label.text, [clause.condition]) for clause in clauses]
    tests += ((one.label.text, [t for step in rule.changes for t in step.conditions]) for one, rule in inquiry.triggers)
    found: dict[Store, list[str]] = {}
    for label, terms in tests:
        flags = stores_read(through_values(terms)) if words.SO_OFTEN.search(label) else set()
        flags = {one for one in flags if not isinstance(one, ir.PieceField) and one.type == types.FLAG}
        if len(flags) == 1:
            found.setdefault(flags.pop(), []).append(label)
    return found


def _never_running_out(inquiry: Inquiry, judged: set[_Kept]) -> Iterator[Diagnostic]:
    """A variable that is said to be for this turn, and that only ever changes one way."""
    model, rules = inquiry.model, inquiry.rules
    lasting = {one.stored for one in model.usage.lasting}
    limiting = _said_to_limit(inquiry)
    for rule in rules.own:
        for step in rule.changes:
            kept = _own(inquiry, step.write.cell) if step.write else None
            if kept is None or kept in judged or kept in lasting:
                continue
            said = words.words_of(kept)
            if kept.type == types.FLAG and isinstance(rule.owner, Action | Trigger):
                said += f". {rule.owner.label.text}"
            said += "".join(f". {label}" for label in limiting.get(kept, ()))
            if not words.THIS_PERIOD.search(said) and kept not in limiting:
                continue
            judged.add(kept)
            amounts = [(write.value, gain(write)) for _, _, write in rules.writers(kept)]
            changes = {value if amount is None else ir.Flag(sign(amount) > 0) for value, amount in amounts}
            if len(changes) == 1 and ir.is_constant(only := changes.pop()) and (only != kept.initial or amounts[0][1]):
                action = rule.owner if isinstance(rule.owner, Action) else None
                cure = running_out(model, kept, said, action)
                until = cure.edits[0].text if cure else " until Turn ends"
                yield warning(
                    "broken-limit",
                    f"{kept.name} is said to last only for a time, but nothing clears it",
                    kept.span,
                    f"Declare when it runs out:\nvar {kept.name}: ...{until}",
                    [Related("set here", step.line)],
                    cure,
                )
