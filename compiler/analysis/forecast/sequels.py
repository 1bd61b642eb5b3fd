"""Which tasks can set which going, as a finished forecast found, and what they can change between them."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Mapping

from scnc.compiler import ir
from scnc.compiler.analysis.forecast.interpreter import Interpreter
from scnc.compiler.analysis.forecast.latches import Latches
from scnc.compiler.analysis.forecast.record import Move, Task
from scnc.compiler.analysis.inspection import code_in
from scnc.compiler.model import Action, Body, Trigger


def body_of(task: Task) -> Body | None:
    if isinstance(task, Action):
        return task.done.body if task.done else None
    return task if isinstance(task, Body) else None


def following(tasks: Iterable[Task], after: Mapping[Task, Iterable[Task]]) -> list[Task]:
    """These tasks, and all that they lead to. A clean check gets here, and so must not import networkx."""
    found = list(dict.fromkeys(tasks))
    known = set(found)
    for task in found:
        found += (sequel for sequel in after.get(task, ()) if sequel not in known)
        known.update(after.get(task, ()))
    return found


class Sequels:
    def __init__(self, forecast: Interpreter) -> None:
        self.model, self.latches = forecast.model, Latches(forecast.survey)
        # Each dictionary is a set that keeps its order.
        self.after: dict[Task, dict[Task, None]] = defaultdict(dict)
        self.before: dict[Task, dict[Task, None]] = defaultdict(dict)
        edges: list[tuple[Task | None, Task]] = [*forecast.record.causes, *forecast.record.offered]
        for cause, effect in edges:
            if cause is not None:
                cause = cause.action if isinstance(cause, Move) else cause
                self.after[cause][effect] = self.before[effect][cause] = None
        self.tasks = [task for task in forecast.tasks if body_of(task)]
        self._statements: dict[Task, list[ir.Statement]] = {}

    @functools.cached_property
    def triggers(self) -> dict[Task, Trigger]:
        return {trigger.body: trigger for trigger in self.model.triggers if trigger.body}

    def following(self, tasks: Iterable[Task]) -> list[Task]:
        return following(tasks, self.after)

    def statements(self, task: Task) -> list[ir.Statement]:
        if task not in self._statements:
            self._statements[task] = list(ir.statements(code_in(body_of(task))))
        return self._statements[task]
