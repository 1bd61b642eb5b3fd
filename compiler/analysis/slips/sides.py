"""A rule that works for one player, and that another can set off."""

from collections.abc import Iterator

from scnc.compiler import ir, types
from scnc.compiler.analysis.forecast.domain import one
from scnc.compiler.analysis.inspection import SIDES, heading
from scnc.compiler.analysis.logic.changes import can_meet, direction, reading
from scnc.compiler.analysis.logic.steps import Rule, Step
from scnc.compiler.analysis.logic.terms import is_closed, literals, mentions
from scnc.compiler.analysis.slips import mending, words
from scnc.compiler.analysis.slips.inquiry import Inquiry
from scnc.compiler.analysis.slips.once import latch_of
from scnc.compiler.analysis.slips.outcomes import SUBJECT, arriving, sole_winner
from scnc.compiler.analysis.slips.paths import routine_of
from scnc.compiler.model import Action, Member, Trigger
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Mend, Related, warning


def wrong_sides(inquiry: Inquiry) -> Iterator[Diagnostic]:
    if len(inquiry.model.players) < 2:
        return
    for ending, rule, step in inquiry.ways():
        if rule.owner is ending and inquiry.seen.is_possible(ending) and not words.WHOEVER.search(ending.label.text):
            yield from filter(None, [_reached_by_anyone(inquiry, rule, step)])
    rules: list[tuple[Trigger | Action, Rule]] = [*inquiry.triggers, *inquiry.actions]
    for owner, rule in rules:
        if inquiry.survey.owns(owner.span) and not words.WHOEVER.search(owner.label.text):
            found = (
                _set_off_by_anyone(inquiry, owner, rule, step) or _reached_by_anyone(inquiry, rule, step)
                for step in rule.changes
            )
            if first := next(filter(None, found), None):
                yield first


def _asks_whose(inquiry: Inquiry, conditions: list[ir.Expr]) -> bool:
    """Whether sides come into some tests at all."""
    for node in inquiry.rules.nodes_behind(conditions):
        if isinstance(node, ir.Field) and node.field in SIDES:
            return True
        if node == ir.Var(inquiry.model.built_in.active):
            return True
    return False


def _other_than(player: Member, sides: list[Member]) -> Member | None:
    """If only the enemy's pieces can set a rule off, it is a trap or a prize for slaying them."""
    return next((side for side in sides if side is not player), None) if player in sides else None


def _reached_by_anyone(inquiry: Inquiry, rule: Rule, step: Step) -> Diagnostic | None:
    """A player gains if there is a piece in some place, whoever's it is."""
    for test in (test for term in step.conditions if is_closed(term) for test in literals(term)):
        search = arriving(test)
        player = favoured_by(inquiry, step, is_once=False) if isinstance(search, ir.Exists) else None
        if player is None or not isinstance(search, ir.Exists) or _asks_whose(inquiry, [test]):
            continue
        if other := _other_than(player, inquiry.owners(inquiry.sought(search))):
            gain = f"win by {step.ending.name}" if step.ending else "gain by this"
            message = f"Is {player.name} meant to {gain} when the piece that gets there is {other.name}'s?"
            help = f"Say whose it must be, as in `any(Unit of {player.name} at ...)`."
            return Diagnostic("note", "wrong-side", message, rule.span, help)
    return None


def _set_off_by_anyone(inquiry: Inquiry, owner: Trigger | Action, rule: Rule, step: Step) -> Diagnostic | None:
    model = inquiry.model
    parameters = owner.signature if isinstance(owner, Action) else owner.event.parameters
    if not parameters or (isinstance(owner, Trigger) and routine_of(model, owner.event)):
        return None
    is_a_piece = parameters[0][1].name == "piece"
    is_once = isinstance(owner, Trigger) and (owner.once or latch_of(inquiry.rules, rule) is not None)
    player = favoured_by(inquiry, step, is_once)
    if player is None or (not is_a_piece and parameters[0][1] != types.PLAYER):
        return None
    if is_a_piece:
        about_it = [
            term for term in step.conditions if mentions(term, SUBJECT) or not isinstance(term, ir.Not | ir.Exists)
        ]
        if _asks_whose(inquiry, about_it) or _asks_who_is_left(inquiry, step):
            return None
        sides = inquiry.owners(inquiry.pieces(rule, step.conditions, SUBJECT))
    else:
        if not is_once and (step.ending is None or len(rule.changes) > 1):
            return None  # What is done to others is often worth something to them.
        sides = inquiry.players_in(inquiry.value(rule, step.conditions, SUBJECT))
        sides = [side for side in sides if inquiry.frame(rule, step.conditions, given={0: one(side.index)})]
    if (other := _other_than(player, sides)) is None:
        return None
    name = parameters[0][0]
    test = f"{name}.owner == {player.name}" if is_a_piece else f"{name} == {player.name}"
    related = (Related(f"this is for {player.name}", heading(step.line)),)
    if isinstance(owner, Trigger) and (owner.event.node or owner.event is model.built_in.removed) and is_a_piece:
        message = f"Is this meant to count for {player.name} when the piece is {player.name}'s own?"
        help = f"Say whose it must be, as in `if {name}.owner == {other.name}`."
        return Diagnostic("note", "wrong-side", message, owner.span, help, related)
    help = f"Say whose it must be, as in `{'require' if isinstance(owner, Action) else 'if'} {test}`."
    cure = _only_for(owner.node, test)
    if is_once and step.ending is None:
        message = f"{other.name} can use up this trigger, which fires only once and which {player.name} needs"
        if step.write and not mentions(step.write.value, SUBJECT):
            message = f"{other.name} can set off this trigger, which fires only once and is for {player.name}"
        return warning("wrong-side", message, owner.span, help, related, cure)
    message = f"Is this meant to count for {player.name} when it is {other.name} who sets it off?"
    return Diagnostic("note", "wrong-side", message, owner.span, help, related, mend=cure)


def _asks_who_is_left(inquiry: Inquiry, step: Step) -> bool:
    """`when a Unit is removed if no(Unit of Blue)` says whose loss it waits for, and so may a count of losses."""
    tests = (test for term in step.conditions for test in literals(term))
    read = reading(inquiry.rules, *(test for test in tests if not mentions(test, SUBJECT)))
    writers = (other.owner for store in read.stores for other, _, _ in inquiry.rules.writers(store))
    is_counted = any(isinstance(one, Trigger) and one.event is inquiry.model.built_in.removed for one in writers)
    return read.has_whereabouts or is_counted


def _only_for(node: syntax.Node | None, test: str) -> Mend | None:
    if isinstance(node, syntax.Trigger):
        return mending.mend(f"Add the test {test}", mending.adding_test(node, test))
    return None


def favoured_by(inquiry: Inquiry, step: Step, is_once: bool) -> Member | None:
    """The one player whom a step brings nearer to victory."""
    model, write = inquiry.model, step.write
    if step.ending:
        return sole_winner(model, step.ending)
    if write is None:
        return None
    if write.store is model.built_in.points:
        key = write.cell.key if isinstance(write.cell, ir.Entry) else None
        return key.member if isinstance(key, ir.Named) and direction(write) > 0 else None
    names_a_side = isinstance(write.value, ir.Field) and write.value.field in SIDES or write.value == SUBJECT
    if mentions(write.cell, SUBJECT) or (mentions(write.value, SUBJECT) and not (names_a_side and is_once)):
        return None
    favoured = set[Member | None]()
    for ending, _, way in inquiry.ways():
        if ending.subject and write.store in reading(inquiry.rules, ending.subject).stores:
            return None
        for term in way.conditions:
            if mentions(term, write.cell) and can_meet(inquiry.rules, step, term):
                favoured.add(sole_winner(model, ending))
    return favoured.pop() if len(favoured) == 1 else None
