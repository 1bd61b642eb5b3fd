"""Checks what rules say and ask about the use of actions, in two steps.

Limits are rules that can be waived, so they must exist before amendments are checked. But what they mean depends on
which actions are secret, sealed or on offer, which amendments can change. So their code is written afterwards, and
until then `did` and `is spent` are calls of values that have no base.
"""

from collections.abc import Iterator

from scnc.compiler import ir, types
from scnc.compiler.check import tallies
from scnc.compiler.check.attributes import DERIVED_ATTRIBUTES
from scnc.compiler.check.duties import check_duties, settle_duty
from scnc.compiler.check.lasting import check_lasting
from scnc.compiler.check.quotas import check_quotas, refuse_limits_on_questions, settle_quota, spent
from scnc.compiler.check.scope import Scope, check_expression, quoted
from scnc.compiler.model import Action, Clause, Effect, Model, Typed, Value
from scnc.compiler.model.usage import DidQuestion, Role, SpentQuestion
from scnc.compiler.types import FLAG, Type
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Mistake, warning
from scnc.dsl.source import Span

_SUBJECT = ir.Local(0)


def check_usage(model: Model) -> None:
    check_lasting(model)
    check_quotas(model)
    check_duties(model)


def settle_usage(model: Model) -> None:
    usage = model.usage
    refuse_limits_on_questions(model)
    if model.has_errors:
        return
    # Limits may ask what has been done, and whether a piece is spent follows from the limits.
    for question in usage.questions:
        if isinstance(question, DidQuestion):
            _answer(model, question)
    for quota in usage.quotas:
        settle_quota(model, quota)
    for duty in usage.duties:
        settle_duty(model, duty)
    usage.is_settled = True
    for question in usage.questions:
        if isinstance(question, SpentQuestion):
            _answer(model, question)
    model.warnings += _counted_outside_phases(model)


def _counted_outside_phases(model: Model) -> Iterator[Diagnostic]:
    """A count by phase never starts again where no phase is running. The set-up needs none, since it happens once."""
    counted = {role.action for tally in model.usage.tallies if tally.period == "phase" for role in tally.uses}
    for offer in tallies.offers_in(model.play.code) if counted and model.play else ():
        if action := next((action for action in offer.actions if action in counted), None):
            message = (
                f"{action.name} is counted by phase, but no phase is running here, so its count never starts again"
            )
            help = "Put this line in a `phase`, or count by the name of a sequence, as in `once per Turn`."
            yield warning("no-phase", message, offer.span, help)


@check_expression.register
def _did(node: syntax.Did, scope: Scope) -> Typed:
    action = scope.symbol(node.action, "action", Action)
    roles = [Role(action, slot) for slot in range(len(action.signature))]
    takes_a_space = any(role.type == types.SPACE for role in roles)
    subject = scope.check_as(node.subject, types.SPACE) if takes_a_space else scope.check(node.subject)
    subject = scope.as_piece(subject)
    if subject.type.name == "maybe":
        raise scope.mismatch(subject, "", node.subject.span)
    fitting = roles[:1] if subject.type == types.PLAYER else [role for role in roles if _fits(subject.type, role.type)]
    if not fitting:
        message = f"{quoted(node.subject.span)} is {subject.type.spoken()}, which has no part in {action.name}"
        parts = ", ".join(f"{name}: {kind}" for name, kind in action.signature)
        raise Mistake("wrong-type", message, node.subject.span, f"Its parts are: {parts}.")
    question = DidQuestion(tuple(fitting), tallies.period_named(scope, node.period))
    did = _asking(scope, question, f"did {action.name}", action.span, subject)
    return Typed(FLAG, ir.negate(did) if node.negated else did)


def _fits(given: Type, wanted: Type) -> bool:
    return given.is_single and (types.accepts(wanted, given) or types.accepts(given, wanted))


def _is_spent(scope: Scope, subject: Typed) -> Typed | None:
    if subject.type.name != "piece" or "spent" in scope.names or "spent" in scope.module.visible:
        return None
    family = subject.type.family
    span = family.span if family else Span(scope.module.parsed.source, 0, 0)
    return Typed(FLAG, _asking(scope, SpentQuestion(family), "spent", span, subject))


DERIVED_ATTRIBUTES["spent"] = _is_spent


def _asking(scope: Scope, question: DidQuestion | SpentQuestion, name: str, span: Span, subject: Typed) -> ir.Expr:
    usage = scope.model.usage
    if question not in usage.questions:
        usage.questions[question] = Value(name, span, scope.module, [("subject", Type(subject.type.name))], FLAG)
        if usage.is_settled:  # Tests are checked last.
            _answer(scope.model, question)
    return ir.Call(usage.questions[question], (subject.code,))


def _answer(model: Model, question: DidQuestion | SpentQuestion) -> None:
    value = model.usage.questions[question]
    if isinstance(question, SpentQuestion):
        answer = spent(model, question.family, _SUBJECT) or ir.NO
    else:
        answer = _has_done(model, question)
    value.base = Clause("", value.span, value.module, Effect.BASE, value.parameters, amount=answer)


def _has_done(model: Model, question: DidQuestion) -> ir.Expr:
    roles = question.roles
    # In `attack(unit, target)` both may be units, but the one that is attacked has not attacked.
    is_two_sided = len(roles) > 1 and roles[0].type.name == "piece"
    uses = {role: ir.Eq(ir.controller_of(role.subject), tallies.ACTOR) if is_two_sided else ir.YES for role in roles}
    tally = tallies.new_tally(model, dict(uses), question.period)
    actors: tuple[ir.Expr, ...]
    if not tally.variable.secret or roles[0].slot == 0:
        actors = (_SUBJECT,)
    elif is_two_sided or tallies.own_pieces(roles):
        actors = (ir.controller_of(_SUBJECT),)
    else:
        actors = ir.members(model.players).items
    return ir.any_of(*(ir.Gt(tallies.entry(model, tally, actor, _SUBJECT), ir.Number(0)) for actor in actors))
