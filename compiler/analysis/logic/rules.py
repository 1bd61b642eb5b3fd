"""The rules of a scenario in normal form, and what they read and change."""

import functools
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from scnc.compiler import ir
from scnc.compiler.analysis.forecast.budget import Budget, GaveUp
from scnc.compiler.analysis.inspection import REFUSALS, Store, stores_read, through_procedures, through_values
from scnc.compiler.analysis.logic.reader import Library
from scnc.compiler.analysis.logic.steps import Owner, Rule, Source, Step, Write
from scnc.compiler.analysis.logic.terms import unknowns_in
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.model import Action, Body, Event, Routine, Trigger
from scnc.runtime.stored.instructions import Part

_STEPS_FOR_A_CHECK = 100_000


class Rules(Library):
    """Each rule is read when it is first asked for."""

    def __init__(self, survey: Survey) -> None:
        super().__init__(survey)
        self.budget = Budget(_STEPS_FOR_A_CHECK)
        self._rules: dict[Owner, Rule] = {}
        self._unknowns_in = functools.cache(unknowns_in)
        self.read_by = functools.cache(self._read_by)

    def of(self, owner: Owner) -> Rule:
        if owner not in self._rules:
            self._rules[owner] = self.read(owner)
        return self._rules[owner]

    @contextmanager
    def questioning(self) -> Iterator[None]:
        """Give a check a fresh budget, and leave the block quietly when that is spent."""
        self.budget = Budget(_STEPS_FOR_A_CHECK)
        with suppress(GaveUp):
            yield

    def is_chancy(self, term: ir.Node) -> bool:
        """Whether it depends on a roll or on a player's consent."""
        return any(self.unknowns[slot].source is Source.CHANCE for slot in self.behind(term))

    def behind(self, term: ir.Node) -> set[int]:
        """The unknowns in a term, and those that they come from."""
        found, pending = set[int](), {*self._unknowns_in(term)}
        while pending:
            found.add(slot := pending.pop())
            pending |= {inner for part in self.unknowns[slot].terms for inner in self._unknowns_in(part)} - found
        return found

    def nodes_behind(self, terms: Iterable[ir.Node]) -> Iterator[ir.Node]:
        """The nodes of some terms, of the values that they call and of what their unknowns come from."""
        found = list(terms)
        slots = {slot for term in found for slot in self.behind(term)}
        for node in through_values([*found, *(part for slot in slots for part in self.unknowns[slot].terms)]):
            self.budget.spend(1)
            yield node

    def _read_by(self, term: ir.Node) -> tuple[frozenset[Store], Part]:
        nodes, parts = list(self.nodes_behind([term])), Part.NOTHING
        for read in {node.instruction.reads for node in nodes} - {Part.VARIABLE, Part.ENTRY, Part.FIELD}:
            parts |= read
        return frozenset(stores_read(nodes)), parts

    def _is_own(self, body: Body | None) -> bool:
        lines = (statement.span for statement in (body.code if body else ()) if isinstance(statement, ir.Line))
        return any(map(self.survey.owns, lines))

    @functools.cached_property
    def triggers(self) -> list[tuple[Trigger, Rule]]:
        """The designer's own, with the endings that wait for an event. Those that `places` makes are not theirs."""
        model, owns = self.model, self.survey.owns
        own = (one for one in model.triggers if owns(one.span) and one.module is not model.modules[0])
        return [(trigger, self.of(trigger)) for trigger in own]

    @functools.cached_property
    def actions(self) -> list[tuple[Action, Rule]]:
        """Those that the designer has written or amended."""
        owns = self.survey.owns
        return [
            (action, self.of(action))
            for action in self.model.actions
            if action.done
            and (
                owns(action.span)
                or self._is_own(action.done.body)
                or any(owns(clause.span) and clause.effect in REFUSALS for clause in action.clauses)
            )
        ]

    @functools.cached_property
    def own(self) -> list[Rule]:
        """Between them, these hold every statement of the designer's that can run once the set-up is over."""
        model = self.model
        found = [rule for _, rule in (*self.triggers, *self.actions)]
        found += (self.of(end) for end in model.endings if end.cases is not None and self.survey.owns(end.span))
        found += (self.of(one) for one in model.routines if one.role != "procedure" and self._is_own(one.body))
        if model.play and self._is_own(model.play):
            found.append(self.of(model.play))
        # What is left is run only by a rule set, or by the set-up.
        holders: list[Routine | Event | Trigger] = [*model.routines, *model.events, *model.triggers]
        for body in (holder.body for holder in holders):
            if body and body not in self.entered and self._is_own(body) and body not in self._only_in_setup:
                found.append(self.of(body))
        return found

    @functools.cached_property
    def _only_in_setup(self) -> set[Body | None]:
        model = self.model
        setting_up = [*model.placements, *model.setups]
        early = _bodies_run(through_procedures(line for body in setting_up for line in body.code))
        others = [line for body in model.bodies if body not in early and body not in setting_up for line in body.code]
        return early and early - _bodies_run(through_procedures(others))

    @functools.cached_property
    def are_whole(self) -> bool:
        return all(rule.is_whole for rule in self.own)

    @functools.cached_property
    def _writers(self) -> dict[Store, list[tuple[Rule, Step, Write]]]:
        found: dict[Store, list[tuple[Rule, Step, Write]]] = {}
        for rule in self.own:
            for step in rule.steps:
                if step.write:
                    found.setdefault(step.write.store, []).append((rule, step, step.write))
        return found

    def writers(self, store: Store) -> list[tuple[Rule, Step, Write]]:
        """Where the designer's rules change a variable or a field, once the set-up is over."""
        return self._writers.get(store, [])

    def events_of(self, step: Step) -> list[Event]:
        """Those that a step announces."""
        match step.statement:
            case ir.Raise(event=event):
                return [event]
            case ir.Travel():
                return [self.model.built_in.step, self.model.built_in.stops]
            case ir.RunRoutine(routine=routine):
                return [event for event in (routine.starts, routine.ends) if event]
        return []

    def removed_by(self, step: Step) -> ir.Expr | None:
        match step.statement:
            case ir.Raise(event=event, arguments=arguments) if event is self.model.built_in.removed:
                return arguments.items[0]
            case ir.Remove(piece=piece):
                return piece
        return None


def _bodies_run(nodes: Iterable[ir.Node]) -> set[Body | None]:
    return {node.routine.body for node in nodes if isinstance(node, ir.RunRoutine)}
