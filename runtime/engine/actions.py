"""Searches an action's parameters one at a time, so that no product of choices is ever listed.

A `scope` is the actor, the question's context, and the arguments chosen so far.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import cast

from scnc.runtime.engine.budget import Subject, subject_of_type
from scnc.runtime.engine.functions import Functions, Rule
from scnc.runtime.engine.movement import Movement
from scnc.runtime.engine.resuming import MANY_PIECES, Bookmark
from scnc.runtime.engine.rounds import rounds
from scnc.runtime.engine.state import Order, State
from scnc.runtime.errors import MISFITS, trusts_rules
from scnc.runtime.stored import tables
from scnc.runtime.stored.values import Value, Values, in_order


@trusts_rules
class Parameter:
    def __init__(self, entry: tables.Parameter, functions: Functions, movements: Sequence[Movement]) -> None:
        self.name = entry.name
        self.is_set = entry.is_set
        self.type = entry.type.removeprefix("list of ") if self.is_set else entry.type
        self.clause = entry.clause
        self.subject = subject_of_type(self.type)
        # For a destination, `domain` gives the movement's arguments.
        self.domain: Rule[Values] = functions.required(entry.domain)
        self.movement = None if entry.movement is None else movements[entry.movement]
        self.check: Rule[bool] | None = functions.optional(entry.check)
        self.limit: Rule[bool] | None = functions.optional(entry.limit)
        self.prospect: Rule[bool] | None = functions.optional(entry.prospect)
        # The compiler joins those into: is this value legal? which are (but for a set)? can the action be finished?
        self.accepts: Rule[bool] = functions.required(entry.accepts)
        # A set has no options of its own. Its members are those of the domain.
        self.options: Rule[Values] = functions.required(entry.domain if entry.options is None else entry.options)
        self.search: Rule[bool] | None = functions.optional(entry.search)

    def values(self, state: State, scope: Values, wanted: Values = ()) -> Iterable[Value]:
        """The values that pass this parameter's checks, in the order of choices.

        `wanted` narrows them to one value, or to the sets that have those members.
        """
        if self.is_set:
            domain, check = self.domain(state, *scope), self.check
            sets = self.sets(state, scope, wanted, domain) if set(wanted) <= set(domain) else ()
            return (members for members in sets if check is None or check(state, *scope, members))
        if wanted:
            return wanted if self.accepts(state, *scope, *wanted) else ()
        found = self.options(state, *scope)
        state.spend(3 * len(found))
        return found if self.movement else dict.fromkeys(found)

    def is_long(self, state: State, values: Iterable[Value]) -> bool:
        """Whether a loop over these keeps accounts. Sets come one at a time, and never do."""
        return isinstance(values, (tuple, dict)) and len(values) > state.rules.rates.short_loop

    def tried(self, state: State, scope: Values, wanted: Values = ()) -> Iterable[Value]:
        """The same values, for a caller that has work to do on each and finishes it within one call."""
        values = self.values(state, scope, wanted)
        if self.is_long(state, values):
            return rounds(state, self, self.subject, tuple(values), 0)
        return values

    def sets(self, state: State, scope: Values, chosen: Values, domain: Values) -> Iterator[Values]:
        """Every set that holds `chosen` and keeps within the limits, depth first: each before those that extend it."""
        state.spend(2 * len(domain))
        rest = in_order(set(domain).difference(chosen))
        pending = [(in_order(chosen), -1)]
        while pending:
            base, added = pending.pop()
            members = in_order((*base, rest[added])) if added >= 0 else base
            state.spend(20 + len(members))
            if 0 <= added < len(rest) - 1:
                pending.append((base, added + 1))
            if self.limit is not None and not self.limit(state, *scope, members):
                continue
            if self.prospect is None or not members or _is_promising(self.prospect, state, scope, members):
                yield members
                if added + 1 < len(rest):
                    pending.append((members, added + 1))


def _is_promising(prospect: Rule[bool], state: State, scope: Values, members: Values) -> bool:
    """A prospect tries some rules without those that guard them, so its failure says nothing."""
    try:
        return prospect(state, *scope, members)
    except MISFITS:
        if state.fuel < 0:
            raise
        return True


@trusts_rules
class ActionRule:
    def __init__(self, index: int, entry: tables.Action, functions: Functions, movements: Sequence[Movement]) -> None:
        self.index = index
        self.name = entry.name
        self.gate: Rule[bool] | None = functions.optional(entry.gate)
        self.advice: Rule[tuple[int, ...]] | None = functions.optional(entry.advice)
        self.previews: dict[str, Rule[int]] = {name: functions.required(function) for name, function in entry.previews}
        self.effect = entry.effect
        self.by_route = entry.by_route
        self.parameters = tuple(Parameter(part, functions, movements) for part in entry.parameters)
        self.aims_a_piece = _aims_a_piece(self.parameters)
        self._has_subject = bool(self.parameters) and not (self.parameters[0].is_set or self.parameters[0].movement)
        self._bookmarks: dict[Value, Bookmark] = {}  # By seat.

    def is_open(self, state: State, scope: Values) -> bool:
        return self.gate is None or bool(self.gate(state, *scope))

    def possible(self, state: State, scope: Values, pattern: Values = ()) -> bool:
        """Whether some legal action fits `pattern`, in which None stands for any argument."""
        key = (self, scope, pattern)
        found = cast("bool | None", state.position_cache.get(key))
        if found is None:
            found = self.gate is None or self.gate(state, *scope)
            if found and len(state.pieces) > MANY_PIECES and self._has_subject and not pattern:
                found = self._some_subject_can(state, scope)
            elif found and self.parameters:
                search = None if pattern else self.parameters[0].search
                found = search(state, *scope) if search else self.completes(state, scope, 0, pattern)
            state.position_cache[key] = found
        return found

    def _some_subject_can(self, state: State, scope: Values) -> bool:
        subject = self.parameters[0]
        bookmark = self._bookmarks.setdefault(scope[0], Bookmark(subject.subject))

        def passes_check(value: Value) -> bool:
            return subject.check is None or subject.check(state, *scope, value)

        def can(value: Value) -> bool:
            return passes_check(value) and self.completes(state, (*scope, value), 1)

        def still_can(value: Value) -> bool:
            # Its check is tried first, since to prove that a value is outside the domain can take a whole list.
            if not passes_check(value) or not subject.accepts(state, *scope, value):
                return False
            return self.completes(state, (*scope, value), 1)

        return bookmark.resume(state, still_can) or bookmark.search(state, subject.domain(state, *scope), can)

    def completes(self, state: State, scope: Values, place: int, pattern: Values = ()) -> bool:
        """Whether the parameters from `place` on can be filled."""
        if place == len(self.parameters):
            return True
        parameter = self.parameters[place]
        if parameter.search is not None and place >= len(pattern):
            return parameter.search(state, *scope)
        wanted = () if place >= len(pattern) or pattern[place] is None else (pattern[place],)
        for value in parameter.tried(state, scope, wanted):  # noqa: SIM110 (a generator costs more than the search)
            if self.completes(state, (*scope, value), place + 1, pattern):
                return True
        return False

    def next_values(self, state: State, scope: Values, place: int) -> Iterable[Value]:
        """The values of one parameter from which the action can be completed."""
        parameter = self.parameters[place]
        if place + 1 == len(self.parameters):
            return parameter.values(state, scope)
        values = parameter.tried(state, scope)
        return (value for value in values if self.completes(state, (*scope, value), place + 1))

    def next_members(self, state: State, scope: Values, place: int, chosen: Values) -> tuple[list[Value], bool]:
        """What may join one parameter's set, and whether the set may be closed as it is."""
        parameter = self.parameters[place]

        def leads_on(members: Value) -> bool:
            return self.completes(state, (*scope, members), place + 1)

        others = (member for member in dict.fromkeys(parameter.domain(state, *scope)) if member not in chosen)
        joiners = [member for member in others if any(map(leads_on, parameter.values(state, scope, (*chosen, member))))]
        return joiners, parameter.accepts(state, *scope, in_order(chosen)) and leads_on(in_order(chosen))

    def admit(self, state: State, scope: Values, arguments: Values, via: tuple[int, ...] = ()) -> Values | None:
        """None if these leading arguments are refused; otherwise the routes of the destinations among them."""
        if not self.is_open(state, scope):
            return None
        routes: Values = ()
        for parameter, value in zip(self.parameters, arguments, strict=False):
            if not parameter.accepts(state, *scope, value):
                return None
            if parameter.movement is not None:
                plan = parameter.movement.plan(state, parameter.domain(state, *scope), (*via, cast("int", value)))
                if plan is None:
                    return None
                route, _ = plan
                routes += (route,)
            scope += (value,)
        return routes


def _aims_a_piece(parameters: Sequence[Parameter]) -> bool:
    """Whether an action has the form `verb PIECE TARGET`."""
    if len(parameters) != 2 or any(parameter.is_set for parameter in parameters):
        return False
    subject, target = parameters
    return subject.type == "piece" and target.type not in ("number", "flag")


class Offer:
    """What one `allow`, `make`, `ask` or `offer` puts to a player."""

    def __init__(self, index: int, entry: tables.Offer, functions: Functions, actions: Sequence[ActionRule]) -> None:
        self.index = index
        self.actions = {actions[action].name: actions[action] for action in entry.actions}
        self._places = {action: place for place, action in enumerate(entry.actions)}
        self._bookmark = Bookmark(Subject.OTHER)
        self.once = entry.once
        self.always = entry.always and entry.optional
        self.sealed = entry.sealed
        self.secret = entry.secret
        self.one_order_each = entry.one_order_each
        self.skips_by_secrets = entry.skips_by_secrets
        self.prompt = entry.prompt
        # A context holds this many values for the actions, then the fields of the prompt.
        self.captured = len(entry.context)
        self.may_decline: Rule[bool] | None = functions.optional(entry.may_decline)
        self.may_order: dict[str, Rule[bool] | None] = {
            name: functions.optional(function) for name, function in zip(self.actions, entry.may_order, strict=False)
        }
        self.decline_word: str | None = None
        if entry.optional:
            self.decline_word = "pass" if self.once else "done"

    def rank(self, order: Order) -> int:
        """Orders resolve as the offer lists their actions."""
        _, action, _, _ = order
        return self._places[action]

    def scope(self, seat: int, context: Values) -> Values:
        return (seat, *context[: self.captured])

    def has_work(self, state: State, seat: int, context: Values) -> bool:
        scope = self.scope(seat, context)
        if len(state.pieces) > MANY_PIECES:
            return self._some_action_is_possible(state, scope) or self.always
        for action in self.actions.values():  # noqa: SIM110 (a generator costs more than the search)
            if action.possible(state, scope):
                return True
        return self.always

    def _some_action_is_possible(self, state: State, scope: Values) -> bool:
        def is_possible(name: Value) -> bool:
            return self.actions[str(name)].possible(state, scope)

        bookmark = self._bookmark
        return bookmark.resume(state, is_possible) or bookmark.search(state, tuple(self.actions), is_possible)

    def can_decline(self, state: State, seat: int) -> bool:
        return self.decline_word is not None and (self.may_decline is None or bool(self.may_decline(state, seat)))
