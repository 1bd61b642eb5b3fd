"""Lowers what is pure: values with their modifiers, movements, and the legality of actions."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from scnc.compiler import ir, types
from scnc.compiler.check.blocks import fail
from scnc.compiler.check.definitions import MOVEMENT_PARTS
from scnc.compiler.check.tables import matches
from scnc.compiler.instruction_sets import LOOPS
from scnc.compiler.lower.units import (
    ALREADY_SET,
    AMOUNT,
    DENOMINATOR,
    FIRST_KEPT,
    NUMERATOR,
    RESULT,
    Entry,
    Function,
    Procedure,
)
from scnc.compiler.model import Action, Clause, Model, Movement, Offer, Value, label_of
from scnc.dsl.source import Span
from scnc.runtime.engine.movement import NEVER

_MOVEMENT_DEFAULTS = {"may_cross": True, "may_enter": True, "must_stop": False, "may_end": True, "end_cost": 0}
_REFUSALS = ("forbid", "require")


def unless_waived(clause: Clause, then: Iterable[ir.Statement]) -> ir.Code:
    code = tuple(then)
    for waiver in reversed(clause.waivers):
        code = ir.when(("at", waiver.span, waiver.condition), (("note", waiver, None),), code)
    return (("line", clause.span), *ir.when(clause.condition, code))


def applies(clause: Clause) -> ir.Expr:
    return ir.all_of(clause.condition, *(ir.negate(waiver.condition) for waiver in clause.waivers))


def refusing(clauses: Iterable[Clause]) -> ir.Code:
    return tuple(statement for clause in clauses for statement in unless_waived(clause, (("refuse", clause),)))


def function_of(span: Span, parameters: Iterable[int], result: ir.Expr) -> Function:
    return Function("", span, tuple(parameters), (("return", result),))


def _score(clauses: Sequence[Clause]) -> ir.Expr:
    return ("add", *(("at", clause.span, ("if", clause.condition, clause.amount, 0)) for clause in clauses))


def position_advice(clauses: Sequence[Clause]) -> Function | None:
    return function_of(clauses[0].span, (0,), _score(clauses)) if clauses else None


def _action_advice(action: Action) -> Function | None:
    """Scores for a list of last arguments at once. What does not depend on them is worked out only once."""
    clauses = [clause for clause in action.clauses if clause.effect == "advice"]
    if not clauses:
        return None
    last = action.parameters[-1].slot if action.parameters else AMOUNT
    kept: dict[ir.Expr, int] = {}

    def hoisted(node: ir.Expr, varying: set[int]) -> ir.Expr:
        if not isinstance(node, tuple):
            return node
        if node[0] in ("call", "journey", *LOOPS) and not ir.slots_read(node) & varying:
            return ("kept", kept.setdefault(node, FIRST_KEPT + len(kept)), node)
        return (node[0], *(hoisted(part, varying | {node[1]} if node[0] in LOOPS else varying) for part in node[1:]))

    scores = ("collect", last, ir.local(RESULT), True, hoisted(_score(clauses), {last}))
    slots = (*_slots(action, max(0, len(action.parameters) - 1)), RESULT)
    return Function("", clauses[0].span, slots, (*(("let", slot, None) for slot in kept.values()), ("return", scores)))


class RuleLowering:
    """`units` maps each Value, Movement, Action and Offer to what stands for it in the Program."""

    def __init__(self, model: Model, effects: dict[Action, Procedure]) -> None:
        self.units: dict[Any, Any] = {value: _value(value) for value in model.values}
        self.units |= {movement: _movement(movement) for movement in model.movements}
        self.duties: dict[Action, list[tuple[Clause, Entry]]] = {}
        for action in model.actions:
            self.units[action] = self._action(action, effects.get(action))
        self.units |= {offer: self.offer(offer) for offer in model.offers}

    def _action(self, action: Action, effect: Procedure | None) -> Entry:
        checks = [clause for clause in action.clauses if clause.effect in (*_REFUSALS, "limit")]
        duties, meetings = [], []
        for duty in (clause for clause in action.clauses if clause.effect == "oblige"):
            # An action of its own, legal just where the real one is and would meet the obligation.
            meeting = [_variant(duty, ir.negate(applies(duty))), _variant(duty, ir.negate(duty.amount), applies(duty))]
            duties.append((duty, _legality(action, checks + meeting)))
            meetings.append(meeting)
        shirking: dict[Clause, Clause] = {}
        for duty, meeting_it in duties:
            if duty.amount is not True:
                subject = [
                    ir.local(part.slot)
                    for part in action.parameters[: _level(action, applies(duty))]
                    if part.type.name != "set"
                ]
                possible = ("can", meeting_it, ir.local(action.actor), ir.items(subject))
                shirking[duty] = _variant(duty, ir.all_of(applies(duty), ir.negate(duty.amount), possible))
        # An obligation holds a player back only while the others leave some way to meet it.
        self.duties[action] = []
        for (duty, meeting_it), meeting in zip(duties, meetings, strict=True):
            rivals = [refusal for other, refusal in shirking.items() if other is not duty]
            self.duties[action].append((duty, _legality(action, checks + meeting + rivals) if rivals else meeting_it))
        entry = _legality(action, [*checks, *shirking.values()])
        entry.fields |= {"effect": effect, "advice": _action_advice(action)}
        entry.fields["previews"] = _previews(action)
        return entry

    def offer(self, offer: Offer) -> Entry:
        duties = [pair for action in offer.actions for pair in self.duties[action]]
        unmet = [_variant(duty, ("can", meeting_it, ir.local(0), ("list",))) for duty, meeting_it in duties]
        fields: dict[str, Any] = {
            flag: getattr(offer, flag) for flag in ("once", "optional", "always", "sealed", "secret")
        }
        fields |= {
            "actions": list(offer.actions),
            "prompt": offer.prompt,
            "context": [kind.stored() for kind in offer.context],
        }
        return Entry("offers", "", offer.span, fields | {"may_decline": _check(unmet, (0,))})


def _variant(clause: Clause, condition: ir.Expr, given: ir.Expr = True) -> Clause:
    """A refusal in the words of another clause."""
    return Clause(
        "", clause.span, clause.module, "forbid", clause.parameters, ir.all_of(given, condition), label=clause.label
    )


def _slots(action: Action, level: int) -> tuple[int, ...]:
    return (action.actor, *action.captured, *(parameter.slot for parameter in action.parameters[:level]))


def _level(action: Action, code: ir.Expr) -> int:
    """How many parameters must be chosen before this can be worked out."""
    read = ir.slots_read(code)
    return max((place for place, parameter in enumerate(action.parameters, 1) if parameter.slot in read), default=0)


def _permitted(clauses: Iterable[Clause]) -> ir.Expr:
    return ir.all_of(*(("at", clause.span, ir.negate(applies(clause))) for clause in clauses))


def _check(clauses: Sequence[Clause], slots: Iterable[int]) -> Function | None:
    if not clauses:
        return None
    return Function("", clauses[0].span, tuple(slots), (*refusing(clauses), ("return", True)), _permitted(clauses))


def _calling(function: Function | None) -> ir.Expr:
    """A call that hands on the same slots. A check that does not exist is passed."""
    return function is None or ("call", function, *map(ir.local, function.parameters))


def _add_searches(action: Action, parameters: list[dict[str, Any]]) -> None:
    """For each parameter: whether it `accepts` a value, its `options`, and a `search` to fill it and the rest.

    The runtime lists and searches sets by itself, and so also whatever comes before one.
    """
    rest: ir.Expr = True
    for place, parameter in reversed(list(enumerate(action.parameters))):
        entry, known, span = parameters[place], _slots(action, place), parameter.clause.span
        value, domain = ir.local(parameter.slot), _calling(entry["domain"])
        values = ("reach", parameter.movement, domain) if parameter.movement else domain
        passes = ir.all_of(_calling(entry["limit"]), _calling(entry["check"]))
        in_domain = ("not", ("some", ("without", value, values))) if entry["set"] else ("in", value, values)
        entry["accepts"] = function_of(span, (*known, parameter.slot), ir.all_of(in_domain, passes))
        if not entry["set"]:
            entry["options"] = function_of(span, known, ("collect", parameter.slot, values, passes, value))
        if parameters[-1]["set"]:
            continue
        condition = ir.all_of(passes, rest)
        # Most pieces that can move can take one plain step, which spares the search.
        lists = [("easy_end", parameter.movement, domain), values] if parameter.movement else [values]
        found = ir.any_of(*(("any", parameter.slot, some, condition) for some in lists))
        entry["search"] = function_of(span, known, found)
        rest = _calling(entry["search"])


def _previews(action: Action) -> list[tuple[str, Function]]:
    """The numbers that the effects work out from the action's own parameters."""
    slots = _slots(action, len(action.parameters))
    calls = (
        part for part in ir.walk(action.done.body.code if action.done and action.done.body else ()) if part[0] == "call"
    )
    numbers = (
        call for call in calls if call[1].type == types.NUMBER and len(call) > 2 and ir.slots_read(call) <= set(slots)
    )
    return [
        (call[1].name, function_of(action.span, slots, call)) for call in {call[1]: call for call in numbers}.values()
    ]


def _legality(action: Action, clauses: Sequence[Clause]) -> Entry:
    """Each check runs as soon as the parameters that it reads are known."""
    levels: list[list[Clause]] = [[] for _ in range(len(action.parameters) + 1)]
    for clause in clauses:
        if clause.effect != "limit":
            levels[_level(action, applies(clause))].append(clause)
    limits = [clause for clause in clauses if clause.effect == "limit"]
    parameters = [
        {
            "name": parameter.name,
            "type": parameter.type.stored(),
            "set": parameter.type.name == "set",
            "clause": parameter.clause,
            "domain": function_of(parameter.clause.span, _slots(action, place), parameter.domain),
            "movement": parameter.movement,
            "search": None,
            "options": None,
            "check": _check(levels[place + 1], _slots(action, place + 1)),
            "limit": _check(limits, _slots(action, place + 1)) if parameter.type.name == "set" else None,
        }
        for place, parameter in enumerate(action.parameters)
    ]
    _add_searches(action, parameters)
    fields = {
        "name": action.name,
        "label": action.label.text,
        "captured": len(action.captured),
        "parameters": parameters,
    }
    return Entry(
        "actions",
        action.name,
        action.span,
        fields | {"gate": _check(levels[0], _slots(action, 0)), "effect": None, "advice": None, "previews": []},
    )


def _movement(movement: Movement) -> Entry:
    """The parts as written serve refusals. Searches use `step` and `terms`, which put them together."""
    arity, span = len(movement.parameters), movement.span
    written = _MOVEMENT_DEFAULTS | movement.parts
    fields: dict[str, Any] = {
        name: function_of(span, range(arity + len(extra)), written[name]) for name, (_, extra) in MOVEMENT_PARTS.items()
    }
    for node in movement.node.parts if movement.node else ():
        if node.label is not None:
            worded, result = fields[node.name.text], ir.local(RESULT)
            clause = Clause("", node.span, movement.module, "set", [], label=label_of(node.label))
            worded.meaning = written[node.name.text]
            worded.code = (("let", RESULT, worded.meaning), ("note", clause, result), ("return", result))
    part = {name: _calling(function) for name, function in fields.items()}
    ending = ("if", part["may_end"], part["end_cost"], NEVER)
    terms = ("if", part["may_enter"], ("list", part["must_stop"], ending), ("list",))
    fields["terms"] = function_of(span, range(arity + 1), terms)
    fields["empty_terms"] = function_of(span, range(arity + 1), terms)
    fields["step"] = function_of(span, range(arity + 2), ("if", part["may_cross"], part["step_cost"], None))
    fields["clause"] = Clause("", span, movement.module, "require", [], label=movement.label)
    return Entry(
        "movements",
        movement.name,
        span,
        fields | {"arity": arity, "point": movement.point, "free_steps": True, "profile": None},
    )


def _types(value: Value) -> tuple[types.Type, ...]:
    return tuple(kind for _, kind in value.parameters)


def _lookup(table: Value) -> Function:
    code = [
        statement
        for row in table.rows or ()
        for statement in ir.when(matches(row), (("line", row.span), ("return", row.result)))
    ]
    keys = ", ".join(f"{{key{slot}}}" for slot in range(len(table.parameters)))
    fields = {f"key{slot}": kind for slot, (_, kind) in enumerate(table.parameters)}
    missing = fail(f"The table {table.name} has no row for {keys}", *map(ir.local, range(len(fields))), **fields)
    return Function(
        "", table.span, tuple(range(len(fields))), (*code, ("line", table.span), missing), types=_types(table)
    )


def _stages(value: Value) -> Iterator[tuple[Clause, str, ir.Expr]]:
    """What follows `to` and `times`, in order: each line, its instruction, and the amount that changes nothing."""
    adding = ("add", "add", 0) if value.type == types.NUMBER else ("add", "join", ("list",))
    for effect, instruction, neutral in (adding, ("at least", "larger", -NEVER), ("at most", "smaller", NEVER)):
        yield from ((clause, instruction, neutral) for clause in _with_effect(value, effect))


def _with_effect(value: Value, effect: str) -> list[Clause]:
    return [clause for clause in value.clauses if clause.effect == effect]


def _value(value: Value) -> Function:
    """What a rule sets, or else the base; then the other stages in their fixed order: multiply, add, clamp, forbid."""
    base, slots = value.base, tuple(range(len(value.parameters)))
    assert base is not None
    result, amount = ir.local(RESULT), ir.local(AMOUNT)
    start = base.amount if value.rows is None else ("call", _lookup(value), *map(ir.local, slots))

    def applying(clause: Clause, *then: ir.Statement) -> ir.Code:
        return unless_waived(clause, (("let", AMOUNT, clause.amount), ("note", clause, amount), *then))

    code: ir.Code = (("line", base.span), ("let", RESULT, start), ("note", base, result))
    if sets := _with_effect(value, "set"):
        words = f"Two rules set {value.name}, one to {{first}} and this one to {{second}}"
        clash = fail(words, result, amount, first=value.type, second=value.type)
        setting = ir.when(("and", ir.local(ALREADY_SET), ("ne", result, amount)), (clash,))
        setting += (("let", RESULT, amount), ("let", ALREADY_SET, True))
        lines = (statement for clause in sets for statement in applying(clause, *setting))
        code = (("let", ALREADY_SET, False), *lines, *ir.when(("not", ir.local(ALREADY_SET)), code))
    if factors := _with_effect(value, "times"):
        fraction = {NUMERATOR: 1, DENOMINATOR: 2}
        multiplying = [
            ("let", slot, ("mul", ir.local(slot), ("item", amount, part))) for slot, part in fraction.items()
        ]
        code += tuple(("let", slot, 1) for slot in fraction)
        code += tuple(statement for clause in factors for statement in applying(clause, *multiplying))
        code += (("let", RESULT, ("div", ("mul", result, ir.local(NUMERATOR)), ir.local(DENOMINATOR))),)
    for clause, instruction, _ in _stages(value):
        code += applying(clause, ("let", RESULT, (instruction, result, amount)))
    if forbids := refusing(_with_effect(value, "forbid")):
        code += ir.when(result, forbids)
    code += (("return", result),)
    return Function(value.name, value.span, slots, code, _meaning(value, start), types=_types(value))


def _meaning(value: Value, result: ir.Expr) -> ir.Expr:
    """The value as one expression with no notes, which can be written out in its callers. None if it needs slots."""
    sets, forbids = _with_effect(value, "set"), _with_effect(value, "forbid")
    may_disagree = len(sets) > 1 and (len({clause.amount for clause in sets}) > 1 or isinstance(sets[0].amount, tuple))
    if may_disagree or _with_effect(value, "times") or len(value.clauses) > 30:
        return None
    if sets:
        is_set = ir.any_of(*(("at", clause.span, applies(clause)) for clause in sets))
        result = ("if", is_set, ("at", sets[0].span, sets[0].amount), result)
    for clause, instruction, neutral in _stages(value):
        result = (instruction, result, ("at", clause.span, ("if", applies(clause), clause.amount, neutral)))
    return ir.all_of(result, _permitted(forbids)) if forbids else result
