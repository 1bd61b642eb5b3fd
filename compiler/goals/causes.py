"""The graph of causes: for everything that can change, the ways in which play can change it."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

import attrs

from scnc.compiler import ir
from scnc.compiler.goals.terms import ALL_PIECES, UNKNOWN, Terms
from scnc.compiler.ir import Expr
from scnc.compiler.lower.rules import applies
from scnc.compiler.model import Action, Body, Event, Model, Routine, Trigger
from scnc.runtime.engine import state

GONE, CREATED, HELD, MAP = "gone", "created", "held", "map"
_DEEPEST_CALLS = 8


@attrs.frozen
class Way:
    """Some `choices` (a slot and the list that fills it) for which all `conditions` hold."""

    choices: tuple[tuple[int, Expr], ...] = ()
    conditions: tuple[Expr, ...] = ()
    actors: tuple[int, ...] = ()  # The slots that stand for whoever acts.
    inside: tuple[Body, ...] = ()

    def given(self, *conditions: Expr) -> "Way":
        return attrs.evolve(self, conditions=self.conditions + tuple(test for test in conditions if test is not True))

    def choosing(self, slot: int, items: Expr) -> "Way":
        return attrs.evolve(self, choices=(*self.choices, (slot, items)))


@attrs.frozen
class Cause:
    """A statement: the way to it, the piece or key that it concerns, and what it writes."""

    way: Way
    subject: Expr = None
    value: Expr = UNKNOWN


class Causes:
    """`of` is keyed by a variable, an attribute, an ending, a trigger, GONE, HELD, MAP, or CREATED and a family."""

    def __init__(self, model: Model, terms: Terms) -> None:
        self.model, self.terms = model, terms
        self.of: defaultdict[Hashable, list[Cause]] = defaultdict(list)
        for action in model.actions:
            if action.done:
                actor = terms.fresh()
                values = {action.actor: ir.local(actor)}
                way = self._asked(action, Way(((actor, ir.items(model.players)),), actors=(actor,)), values)
                self._happens(action.done, way, [values.get(slot, UNKNOWN) for slot in range(len(action.signature))])
        self._piece_events()
        for routine in filter(_stands_alone, model.routines):
            self._run(routine, Way(), ())
        self._body(model.play, Way(), ())
        for ending in model.endings:
            if ending.cases is not None:
                slot = terms.fresh()
                way = Way().choosing(slot, terms.bound(ending.cases, {}))
                self._body(ending.body, way, [ir.local(slot)] * len(ending.parameters))

    def _piece_events(self) -> None:
        slot = self.terms.fresh()
        piece, way = ir.local(slot), Way().choosing(slot, ALL_PIECES)
        for name in ("step", "stops"):
            self._happens(self.model.built_in[name], way, (piece, ir.space_of(piece), UNKNOWN))
        gone = ("eq", ir.field(state.STATUS, piece), state.GONE)
        self._happens(self.model.built_in["removed"], way.given(gone), (piece,))

    def _asked(self, action: Action, way: Way, values: dict[int, Expr]) -> Way:
        """The way to a legal action. Its parameters are added to `values`."""
        for parameter in action.parameters:
            if parameter.movement is None and parameter.type.name != "set":
                slot = self.terms.fresh()
                way = way.choosing(slot, self.terms.bound(parameter.domain, values))
                values[parameter.slot] = ir.local(slot)
        refusals = (clause for clause in action.clauses if clause.effect in ("forbid", "require"))
        return way.given(*(ir.negate(self.terms.bound(applies(clause), values)) for clause in refusals))

    def _happens(self, event: Event | None, way: Way, arguments: Sequence[Expr]) -> None:
        if event is not None:
            self._body(event.body, way, arguments)
            for trigger in event.triggers:
                self._fires(trigger, way, arguments)

    def _fires(self, trigger: Trigger, way: Way, arguments: Sequence[Expr]) -> None:
        way = way.given(self.terms.bound(applies(trigger.clause), dict(enumerate(arguments))))
        self.of[trigger].append(Cause(way))
        self._body(trigger.body, way, arguments)

    def _run(self, routine: Routine, way: Way, arguments: Sequence[Expr]) -> None:
        self._happens(routine.starts, way, arguments)
        self._body(routine.body, way, arguments)
        self._happens(routine.ends, way, arguments)

    def _body(self, body: Body | None, way: Way, arguments: Sequence[Expr]) -> None:
        if body is None or body in way.inside or len(way.inside) > _DEEPEST_CALLS:
            return
        lets = Counter(part[1] for part in ir.walk(body.code) if part[0] == "let")
        changing = {slot for slot, count in lets.items() if count > 1}
        self._code(body.code, attrs.evolve(way, inside=(*way.inside, body)), dict(enumerate(arguments)), changing)

    def _code(self, code: ir.Code, way: Way, values: dict[int, Expr], changing: set[int]) -> None:
        def known(node: Expr) -> Expr:
            return self.terms.bound(node, values)

        def causes(what: Hashable, subject: Expr = None, value: Expr = UNKNOWN) -> None:
            self.of[what].append(Cause(way, known(subject), known(value)))

        for statement in code:
            match statement:
                case ("let", slot, value):
                    values.setdefault(slot, UNKNOWN if slot in changing else known(value))
                case ("when", test, then, otherwise):
                    test = known(test)
                    self._code(then, way.given(test), dict(values), changing)
                    self._code(otherwise, way.given(ir.negate(test)), dict(values), changing)
                    if then and then[-1][0] in ("leave", "stop"):
                        way = way.given(ir.negate(test))
                case ("for", slot, items, body):
                    items, each = known(items), self.terms.fresh()
                    if ir.is_op(items, "numbers") or (ir.is_op(items, "list") and len(items) == 2):
                        self._code(body, way, values | {slot: items[1] if items[0] == "list" else UNKNOWN}, changing)
                    else:
                        self._code(body, way.choosing(each, items), values | {slot: ir.local(each)}, changing)
                case ("loop", body):
                    self._code(body, way, dict(values), changing)
                case ("question", offer, _, _, taken, declined):
                    answers = dict(values)
                    asked = way if offer.actions[0].done else self._asked(offer.actions[0], way, answers)
                    self._code(taken, asked, answers, changing)
                    self._code(declined, way, dict(values), changing)
                case ("call_routine", routine, arguments) if not _stands_alone(routine):
                    self._run(routine, way, known(arguments)[1:])
                case ("raise", event, arguments, _) if event is self.model.built_in["removed"]:
                    causes(GONE, arguments[1])
                case ("raise", event, arguments, _):
                    self._happens(event, way, known(arguments)[1:])
                case ("end", ending, arguments):
                    self._body(ending.body, way, known(arguments)[1:])
                case ("conclude", ending):
                    causes(ending)
                case ("set", variable, value):
                    causes(variable, None, value)
                case ("set_entry" | "set_field", what, subject, value):
                    causes(what, subject, value)
                case ("create", slot, kind, *_):
                    causes((CREATED, way.inside[-1].locals[slot].family), kind)
                case ("put", piece, _, holder) if holder is not None:
                    causes(HELD, piece, holder)
                case ("change", *_):
                    causes(MAP)


def _stands_alone(routine: Routine) -> bool:
    """A phase or a sequence is taken to come round by itself."""
    return routine.role != "procedure" and not routine.parameters
