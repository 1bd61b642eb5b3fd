"""A price that is paid with `take`. A player who lacks it then pays less, or goes below nothing."""

import math
from collections.abc import Iterator

from scnc.compiler import ir
from scnc.compiler.analysis.forecast.domain import bounds
from scnc.compiler.analysis.logic.changes import cells_in, direction, gain, reading
from scnc.compiler.analysis.logic.rules import Rules
from scnc.compiler.analysis.logic.solver import can_hold, implies, linear
from scnc.compiler.analysis.logic.steps import Rule, Step, Write, key_of, store_of
from scnc.compiler.analysis.logic.terms import literals, mentions, unnegated
from scnc.compiler.analysis.slips import mending, words
from scnc.compiler.analysis.slips.inquiry import Inquiry
from scnc.compiler.model import Action, Attribute, Variable
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Edit, Mend, Related, warning

_Purse = Variable | Attribute
_ZERO = ir.Number(0)


def unpaid_prices(rules: Rules) -> Iterator[Diagnostic]:
    """From a number with a least value, at which `take` stops."""
    for rule, step, write, purse in _payments(rules, [rule for _, rule in rules.actions], is_bounded=True):
        if _is_a_price(rules, rule, step, write) and _can_fall_short(rules, None, rule, step, write):
            message = f"`take` stops at the least that {purse.name} can be, so a player who lacks this pays less"
            help, cure = _spending(rules, step)
            yield warning("unpaid-price", message, step.line, help, mend=cure)


def overdrafts(inquiry: Inquiry) -> Iterator[Diagnostic]:
    rules, reported = inquiry.rules, set[_Purse]()
    for rule, step, write, purse in _payments(rules, rules.own, is_bounded=False):
        said = words.words_of(purse)
        if purse in reported or words.MAY_BE_NEGATIVE.search(said):
            continue
        requirements = [test for test in step.tests if mentions(test.term, write.cell)]
        is_chosen = isinstance(rule.owner, Action) or any(test.clause and test not in rule.tests for test in step.tests)
        is_price = is_chosen and (_is_a_price(rules, rule, step, write) or (requirements and _is_own(rule, write)))
        if not (is_price or words.MONEY.search(said)) or _may_be_negative(rules, purse):
            continue
        if not _can_fall_short(rules, inquiry, rule, step, write) or not inquiry.can_happen(rule, step.conditions):
            continue
        reported.add(purse)
        if is_price or (is_chosen and _is_own(rule, write)):
            help, cure = _spending(rules, step)
            related = [Related("this does not make sure of enough", test.line) for test in requirements[:1]]
            yield warning("overdraft", f"This can take {purse.name} below 0", step.line, help, related, cure)
        else:
            help = f"To have it stop at 0, declare it so:\nvar {purse.name}...: number in 0 or more"
            message = f"Is {purse.name} meant to go below 0 here?"
            yield Diagnostic("note", "overdraft", message, step.line, help, mend=_bounding(purse))


def _payments(rules: Rules, payers: list[Rule], is_bounded: bool) -> Iterator[tuple[Rule, Step, Write, _Purse]]:
    for rule in payers:
        for step in rule.steps if rule.is_whole else ():
            write = step.write
            if write is None or direction(write) >= 0 or isinstance(purse := write.store, ir.PieceField):
                continue
            is_declared = isinstance(purse.node, syntax.Variable) and rules.survey.owns(step.line)
            is_spent = any(isinstance(one.statement, ir.Fail) and one.line == step.line for one in rule.steps)
            if is_declared and not is_spent and bool(purse.bounds and purse.bounds.low) == is_bounded:
                yield rule, step, write, purse


def _is_own(rule: Rule, write: Write) -> bool:
    """Whether the purse is that of the player who acts, or of a piece of theirs."""
    key = key_of(write.cell)
    if not isinstance(write.cell, ir.Field):
        return not isinstance(key, ir.Item)  # That is how `opponent` is worked out.
    listed = rule.domains.get(key.slot) if isinstance(key, ir.Local) else None
    listed = listed.source if isinstance(listed, ir.Collect) else listed
    return isinstance(listed, ir.Roster) and isinstance(listed.controller, ir.Local)


def _is_a_price(rules: Rules, rule: Rule, step: Step, write: Write) -> bool:
    """It is called one, or the payer gets a piece or a card for it. Fatigue and morale are meant to stop at a bound."""
    nodes = list(rules.nodes_behind([write.value]))
    named = [node.column.name for node in nodes if isinstance(node, ir.Column)]
    named += (node.function.name for node in nodes if isinstance(node, ir.Call))
    if words.PRICE.search(" ".join([*named, step.line.text]).replace("_", " ")):
        return True
    if isinstance(write.cell, ir.Field) or not _is_own(rule, write):
        return False
    buyers = [one.statement.owner for one in rule.steps if isinstance(one.statement, ir.Create)]
    buyers += (one.write.value for one in rule.steps if one.write and one.write.store is ir.PieceField.CONTROLLER)
    return (ir.Local(0) if isinstance(write.cell, ir.Var) else key_of(write.cell)) in buyers


def _can_fall_short(rules: Rules, inquiry: Inquiry | None, rule: Rule, step: Step, write: Write) -> bool:
    """Whether the tests on the way plainly allow it. If they look in the purse in a way that is not plain, no."""
    amount, cell = gain(write), write.cell
    assert amount is not None and not isinstance(write.store, ir.PieceField)
    if write.store in reading(rules, amount).stores:
        return False
    paid = [amount]
    for earlier in rule.steps[: rule.steps.index(step)]:
        if earlier.write and earlier.write.cell == cell and set(earlier.tests) <= set(step.tests):
            paid.append(gain(earlier.write) or ir.Unknown())
    parts = linear(ir.Add(tuple(paid)))[0]
    if any(by > 0 for by in parts.values()) or not _looks_are_plain(rules, rule, step, write, set(parts)):
        return False
    least = write.store.bounds.low if write.store.bounds and write.store.bounds.low else _ZERO
    known = [*step.conditions, ir.Lt(ir.Add((cell, *paid)), least)]
    if inquiry:
        known += (limit for part in (*parts, cell) for limit in _limits(inquiry, rule, step, part))
    return can_hold(known)


def _limits(inquiry: Inquiry, rule: Rule, step: Step, number: ir.Expr) -> Iterator[ir.Expr]:
    low, high = bounds(inquiry.value(rule, step.conditions, number))
    if math.isfinite(low):
        yield ir.Not(ir.Lt(number, ir.Number(int(low))))
    if math.isfinite(high):
        yield ir.Not(ir.Lt(ir.Number(int(high)), number))


def _looks_are_plain(rules: Rules, rule: Rule, step: Step, write: Write, amounts: set[ir.Expr]) -> bool:
    """Whether each look in the purse compares it with figures and with the price, and nothing else."""
    movements = (
        [one.movement for one in rule.owner.parameters if one.movement] if isinstance(rule.owner, Action) else []
    )
    hidden = [*rule.domains.values(), *step.loops, *(part for one in movements for part in one.parts.values())]
    hidden = [term.source if isinstance(term, ir.Collect) and ir.is_selection(term) else term for term in hidden]
    hidden += (test.term for test in step.tests if not test.is_written)
    for test in (test for term in step.conditions for test in literals(term)):
        atom = unnegated(test)
        compared = set(linear(ir.Add((atom.left, atom.right)))[0]) if isinstance(atom, ir.Comparison) else {atom}
        are_purses = all(part in amounts or part in cells_in(part) for part in compared)
        if not (compared <= {write.cell, *amounts} or (are_purses and write.cell not in compared)):
            hidden.append(test)
    read = reading(rules, *hidden)
    return write.store not in read.stores and not any(isinstance(node, ir.Can) for node in rules.nodes_behind(hidden))


def _may_be_negative(rules: Rules, purse: _Purse) -> bool:
    """Whether some rule says what happens when there is nothing left, or less."""
    terms = {term for rule in rules.own for step in rule.steps for term in step.conditions}
    terms |= {part.condition for part in ir.walk(terms) if isinstance(part, ir.Search)}
    for test in {test for term in terms for test in literals(term)}:
        for cell in (cell for cell in cells_in(test) if store_of(cell) is purse):
            if implies([test], ir.Lt(cell, ir.Number(1))) and can_hold([test, ir.Lt(cell, _ZERO)]):
                return True
    return False


def _spending(rules: Rules, step: Step) -> tuple[str, Mend | None]:
    """An action is refused only for a `spend` in no inner block, whose amount is known from the start."""
    *around, line = mending.ancestry(rules.survey, step.line)
    if not isinstance(line, syntax.Take):
        return "Write `spend ... from ...`, which refuses a player who lacks it.", None
    spending = f"spend {mending.written(line.amount)} from {mending.written(line.target)}"
    home = around[-1]
    is_known = mending.names_in(line).isdisjoint({"route", *mending.names_given(home)})
    if isinstance(home, syntax.Action | syntax.Ask) and line in home.body and is_known:
        cure = mending.mend(f"Write `{spending}`", Edit(line.span, spending))
        return f"Write `{spending}`, which refuses a player who lacks it.", cure
    return f"Write `{spending}` at the top of the action, which then refuses a player who lacks it.", None


def _bounding(purse: _Purse) -> Mend | None:
    if not isinstance(purse.node, syntax.Variable) or purse.node.bounds or purse.written_in.is_headed("rules"):
        return None
    return mending.mend(f"Keep {purse.name} at 0 or more", mending.behind(purse.node.type.span, " in 0 or more"))
