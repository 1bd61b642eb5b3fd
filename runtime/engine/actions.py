"""Searches an action's parameters one at a time, so that no product of choices is ever listed.

A `scope` is the actor, the question's context, and the arguments chosen so far.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from scnc.runtime.engine.movement import Movement, Rule, RuleLookup
from scnc.runtime.engine.state import State, Values


class Parameter:
    def __init__(self, entry: dict[str, Any], function: RuleLookup, movements: Sequence[Movement]) -> None:
        self.name: str = entry["name"]
        self.is_set: bool = entry["set"]
        self.type: str = entry["type"].removeprefix("list of ") if self.is_set else entry["type"]
        self.clause: int = entry["clause"]
        # For a destination, `domain` gives the movement's arguments.
        self.domain: Rule = function(entry["domain"])
        self.movement: Movement | None = None if entry["movement"] is None else movements[entry["movement"]]
        self.check: Rule | None = function(entry["check"])
        self.limit: Rule | None = function(entry["limit"])
        # The compiler joins those into: is this value legal? which are (but for a set)? can the action be finished?
        self.accepts: Rule = function(entry["accepts"])
        self.options: Rule = function(entry["options"])
        self.search: Rule | None = function(entry["search"])

    def values(self, state: State, scope: Values, wanted: Values = ()) -> Iterable[Any]:
        """The values that pass this parameter's checks, in the order of choices.

        `wanted` narrows them to one value, or to the sets that have those members.
        """
        if self.is_set:
            domain, check = self.domain(state, *scope), self.check
            sets = self.sets(state, scope, wanted, domain) if set(wanted) <= set(domain) else ()
            return (members for members in sets if check is None or check(state, *scope, members))
        if wanted:
            return wanted if self.accepts(state, *scope, *wanted) else ()
        found: Values = self.options(state, *scope)
        state.spend(3 * len(found))
        return found if self.movement else dict.fromkeys(found)

    def sets(self, state: State, scope: Values, chosen: Values, domain: Values) -> Iterator[Values]:
        """Every set that holds `chosen` and keeps within the limits, each before those that extend it."""
        state.spend(2 * len(domain))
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
    def __init__(self, index: int, entry: dict[str, Any], function: RuleLookup, movements: Sequence[Movement]) -> None:
        self.index = index
        self.name: str = entry["name"]
        self.gate: Rule | None = function(entry["gate"])
        self.advice: Rule | None = function(entry["advice"])
        self.previews: dict[str, Rule] = {name: function(index) for name, index in entry["previews"]}
        self.effect: int | None = entry["effect"]
        self.parameters = tuple(Parameter(part, function, movements) for part in entry["parameters"])
        kinds = [None if part.is_set else part.type for part in self.parameters]
        self.aims_a_piece = len(kinds) == 2 and kinds[0] == "piece" and kinds[1] not in (None, "number", "flag")

    def is_open(self, state: State, scope: Values) -> bool:
        return self.gate is None or bool(self.gate(state, *scope))

    def possible(self, state: State, scope: Values, pattern: Values = ()) -> bool:
        """Whether some legal action fits `pattern`, in which None stands for any argument."""
        key = (self, scope, pattern)
        found: bool | None = state.settled.get(key)
        if found is None:
            found = self.gate is None or self.gate(state, *scope)
            if found and self.parameters:
                search = None if pattern else self.parameters[0].search
                found = search(state, *scope) if search else self.completes(state, scope, 0, pattern)
            state.settled[key] = found
        return found

    def completes(self, state: State, scope: Values, place: int, pattern: Values = ()) -> bool:
        """Whether the parameters from `place` on can be filled."""
        if place == len(self.parameters):
            return True
        parameter = self.parameters[place]
        if parameter.search is not None and place >= len(pattern):
            return parameter.search(state, *scope)  # type: ignore[no-any-return]
        wanted = () if place >= len(pattern) or pattern[place] is None else (pattern[place],)
        for value in parameter.values(state, scope, wanted):  # noqa: SIM110 (a generator costs more than the search)
            if self.completes(state, (*scope, value), place + 1, pattern):
                return True
        return False

    def next_values(self, state: State, scope: Values, place: int) -> Iterable[Any]:
        """The values of one parameter from which the action can be completed."""
        values = self.parameters[place].values(state, scope)
        if place + 1 == len(self.parameters):
            return values
        return (value for value in values if self.completes(state, (*scope, value), place + 1))

    def next_members(self, state: State, scope: Values, chosen: Values) -> tuple[list[Any], bool]:
        """What may join the last parameter's set, and whether the set may be closed as it is."""
        parameter = self.parameters[-1]
        others = (member for member in dict.fromkeys(parameter.domain(state, *scope)) if member not in chosen)
        joiners = [member for member in others if any(parameter.values(state, scope, (*chosen, member)))]
        return joiners, parameter.accepts(state, *scope, tuple(sorted(chosen)))

    def admit(self, state: State, scope: Values, arguments: Values, via: Values = ()) -> Values | None:
        """None if these leading arguments are refused; otherwise the routes of the destinations among them."""
        if not self.is_open(state, scope):
            return None
        routes: Values = ()
        for parameter, value in zip(self.parameters, arguments, strict=False):
            if not parameter.accepts(state, *scope, value):
                return None
            if parameter.movement is not None:
                plan = parameter.movement.plan(state, parameter.domain(state, *scope), (*via, value))
                if plan is None:
                    return None
                routes += (plan[0],)
            scope += (value,)
        return routes


class Offer:
    """What one `allow`, `make`, `ask` or `offer` puts to a player."""

    def __init__(self, entry: dict[str, Any], function: RuleLookup, actions: Sequence[ActionRule]) -> None:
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
