"""Lets the rules of an action with a destination speak of its `route`."""

from scnc.compiler import ir, types
from scnc.compiler.check.scope import Scope
from scnc.compiler.model import Action, Typed


def name_route(scope: Scope, action: Action) -> None:
    """Bring `route` into scope, unless the scenario has a `route` of its own there."""
    route = action.route
    if route is None or "route" in scope.names or "route" in scope.module.visible:
        return
    # The movement's arguments were checked in the action's own scope, and their loops keep the slots they had there.
    last = max((part.slot for part in ir.walk(route) if isinstance(part, ir.Search)), default=0)
    while len(scope.slots) <= last:
        scope.slot(types.UNKNOWN)
    scope.names["route"] = Typed(types.list_of(types.SPACE), route)
