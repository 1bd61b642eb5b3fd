"""Searches an action's parameters one at a time, so that no product of choices is ever listed.

A `scope` is the actor, the question's context, and the arguments chosen so far.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from scnc.runtime.movement import Movement, Rule
from scnc.runtime.state import State, Values


class Parameter:
    def __init__(
        self, entry: dict[str, Any], function: Callable[[int | None], Any], movements: Sequence[Movement]
    ) -> None:
        self.name: str = entry["name"]
        self.is_set: bool = entry["set"]
        self.type: str = entry["type"].removeprefix("list of ") if self.is_set else entry["type"]
        self.clause: int = entry["clause"]
        # For a destination, `domain` gives the movement's arguments.
        self.domain: Rule = function(entry["domain"])
        self.movement: Movement | None = None if entry["movement"] is None else movements[entry["movement"]]
        self.check: Rule | None = function(entry["check"])
        self.search: Rule | None = function(entry["search"])
        self.options: Rule | None = function(entry["options"])
        self.limit: Rule | None = function(entry["limit"])

    def candidates(self, state: State, scope: Values) -> Iterable[Any]:
        """The values of the domain."""
        domain: Values = self.domain(state, *scope)
        if self.movement is not None:
            return self.movement.reach(state, domain)
        state.fuel -= 5 * len(domain)
        if state.fuel < 0:
            state.spend(0)
        return self.sets(state, scope, (), domain) if self.is_set else domain

    def in_order(self, state: State, scope: Values) -> Iterable[Any]:
        """The values that pass this parameter's checks, in the order of choices."""
        if self.options is not None:
            return dict.fromkeys(self.options(state, *scope))
        found = self.candidates(state, scope)
        if self.movement is None and not self.is_set:
            found = dict.fromkeys(found)
        check = self.check
        if check is None:
            return found
        if self.is_set:
            return (members for members in found if check(state, *scope, members))
        return [value for value in found if check(state, *scope, value)]

    def sets(self, state: State, scope: Values, chosen: Values, domain: Values) -> Iterator[Values]:
        """Every set that holds `chosen` and keeps within the limits, each before those that extend it."""
        rest = sorted(set(domain).difference(chosen))
        pending = [(tuple(sorted(chosen)), -1)]
        while pending:
            base, added = pending.pop()
            members = tuple(sorted((*base, rest[added]))) if added >= 0 else base
            state.spend(20 + len(members))
            if 0 <= added < len(rest) - 1:
                pending.append((base, added + 1))
            if self.limit is None or self.limit(state, *scope, members):
                yield members
                if added + 1 < len(rest):
                    pending.append((members, added + 1))


class ActionRule:
    def __init__(
        self, index: int, entry: dict[str, Any], function: Callable[[int | None], Any], movements: Sequence[Movement]
    ) -> None:
        self.index = index
        self.name: str = entry["name"]
        self.gate: Rule | None = function(entry["gate"])
        self.advice: Rule | None = function(entry["advice"])
        self.previews: dict[str, Rule] = {name: function(index) for name, index in entry["previews"]}
        self.effect: int | None = entry["effect"]
        self.parameters = tuple(Parameter(part, function, movements) for part in entry["parameters"])
        kinds = [None if part.is_set else part.type for part in self.parameters]
        self.aims_a_piece = len(kinds) == 2 and kinds[0] == "piece" and kinds[1] not in (None, "number", "flag")

    def accepts_first(self, state: State, scope: Values, value: Any) -> bool:
        """`admit`, for one plain argument."""
        first = self.parameters[0]
        is_open = (self.gate is None or self.gate(state, *scope)) and value in first.domain(state, *scope)
        return is_open and (first.check is None or first.check(state, *scope, value))

    def is_open(self, state: State, scope: Values) -> bool:
        return self.gate is None or bool(self.gate(state, *scope))

    def possible(self, state: State, scope: Values, pattern: Values = ()) -> bool:
        """Whether some legal action fits `pattern`, in which None stands for any argument."""
        key = (self, scope, pattern)
        found: bool | None = state.settled.get(key)
        if found is None:
            is_open = self.gate is None or self.gate(state, *scope)
            found = state.settled[key] = is_open and self.completes(state, scope, 0, pattern)
        return found

    def completes(self, state: State, scope: Values, place: int, pattern: Values = ()) -> bool:
        """Whether the parameters from `place` on can be filled."""
        if place == len(self.parameters):
            return True
        parameter = self.parameters[place]
        if parameter.search is not None and place >= len(pattern):
            return parameter.search(state, *scope)  # type: ignore[no-any-return]
        wanted = pattern[place] if place < len(pattern) else None
        found: Iterable[Any]
        if wanted is None:
            found = parameter.candidates(state, scope)
        elif parameter.is_set:
            domain = parameter.domain(state, *scope)
            found = parameter.sets(state, scope, (wanted,), domain) if wanted in domain else ()
        else:
            found = (wanted,) if wanted in parameter.candidates(state, scope) else ()
        check, last = parameter.check, place + 1 == len(self.parameters)
        for value in found:
            if (check is None or check(state, *scope, value)) and (
                last or self.completes(state, (*scope, value), place + 1, pattern)
            ):
                return True
        return False

    def next_values(self, state: State, scope: Values, place: int) -> Iterable[Any]:
        """The values of one parameter from which the action can be completed."""
        values = self.parameters[place].in_order(state, scope)
        if place + 1 == len(self.parameters):
            return values
        return (value for value in values if self.completes(state, (*scope, value), place + 1))

    def next_members(self, state: State, scope: Values, chosen: Values) -> tuple[list[Any], bool]:
        """What may join the last parameter's set, and whether the set may be closed as it is."""
        parameter = self.parameters[-1]
        domain, check = parameter.domain(state, *scope), parameter.check
        if not set(chosen) <= set(domain):
            return [], False

        def passes(members: Values) -> bool:
            return check is None or bool(check(state, *scope, members))

        joiners = [
            member
            for member in dict.fromkeys(domain)
            if member not in chosen and any(map(passes, parameter.sets(state, scope, (*chosen, member), domain)))
        ]
        as_it_is = next(parameter.sets(state, scope, chosen, ()), None)
        return joiners, as_it_is is not None and passes(as_it_is)

    def admit(self, state: State, scope: Values, arguments: Values, via: Values = ()) -> Values | None:
        """None if these leading arguments are refused; otherwise the routes of the destinations among them."""
        if not self.is_open(state, scope):
            return None
        routes: Values = ()
        for parameter, value in zip(self.parameters, arguments, strict=False):
            domain = parameter.domain(state, *scope)
            if parameter.movement is not None:
                plan = parameter.movement.plan(state, domain, (*via, value))
                if plan is None:
                    return None
                routes += (plan[0],)
            elif not (set(value) <= set(domain) if parameter.is_set else value in domain):
                return None
            scope += (value,)
            if any(rule is not None and not rule(state, *scope) for rule in (parameter.limit, parameter.check)):
                return None
        return routes


class Offer:
    """What one `allow`, `make`, `ask` or `offer` puts to a player."""

    def __init__(
        self, entry: dict[str, Any], function: Callable[[int | None], Any], actions: Sequence[ActionRule]
    ) -> None:
        self.actions: dict[str, ActionRule] = {actions[index].name: actions[index] for index in entry["actions"]}
        self.rank = {index: place for place, index in enumerate(entry["actions"])}
        self.once: bool = entry["once"]
        self.always: bool = entry["always"] and entry["optional"]
        self.sealed: bool = entry["sealed"]
        self.secret: bool = entry["secret"]
        self.prompt: int = entry["prompt"]
        # A context holds this many values for the actions, then the fields of the prompt.
        self.captured = len(entry["context"])
        self.may_decline: Rule | None = function(entry["may_decline"])
        self.decline_word = ("pass" if self.once else "done") if entry["optional"] else None

    def scope(self, seat: int, context: Values) -> Values:
        return (seat, *context[: self.captured])

    def has_work(self, state: State, seat: int, context: Values) -> bool:
        scope = self.scope(seat, context)
        for action in self.actions.values():  # noqa: SIM110 (a generator costs more than the search)
            if action.possible(state, scope):
                return True
        return self.always

    def can_decline(self, state: State, seat: int) -> bool:
        return self.decline_word is not None and (self.may_decline is None or bool(self.may_decline(state, seat)))
