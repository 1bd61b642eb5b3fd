"""Rules that do nothing: an empty block, as when its one line has been cut, and a preview that comes too late."""

import itertools
import re
from collections.abc import Iterator

from scnc.compiler.analysis.survey import Survey
from scnc.compiler.model import Model
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, warning
from scnc.dsl.source import Span

_EMPTY = re.compile(r"\{[\s;]*\}")  # Not one with a comment in it.
_ROLLS = (syntax.RollTotal, syntax.RollFaces, syntax.RollDie)
_HELP = "Write what happens, or remove it. If it is meant to be empty for now, put a comment between the braces."


def empty_blocks(survey: Survey) -> Iterator[Diagnostic]:
    suspects = (declaration for declaration in survey.declarations if _EMPTY.search(declaration.span.text))
    for node in (node for declaration in suspects for node in syntax.walk(declaration)):
        if rule := _useless_when_empty(survey, node):
            source, end = node.span.source, node.span.end
            braces = Span(source, source.text.rindex("{", 0, end), end)
            if _EMPTY.fullmatch(braces.text):
                yield warning("does-nothing", f"This {rule} has nothing in its block", braces, _HELP)


def _useless_when_empty(survey: Survey, node: syntax.Node) -> str | None:
    """An empty phase, procedure or plain action has its uses, and so has a trigger that is `instead` or has a name."""
    match node:
        case syntax.Action(body=()) if node.parameters and not _is_noticed(survey.model, node):
            return "action"
        case syntax.Trigger(instead=None, name=None, body=()):
            return "trigger"
        case syntax.If(then=(), otherwise=None):
            return "`if`"
        case syntax.If(otherwise=()):
            return "`else`"
        case syntax.For(body=()) | syntax.While(body=()) | syntax.Repeat(body=()):
            return "loop"
    return None


def _is_noticed(model: Model, node: syntax.Action) -> bool:
    """Whether a trigger or a `did` makes something of what the player chose."""
    counted = {role.action for tally in model.usage.tallies for role in tally.uses}
    return any(one.node is node and (one in counted or (one.done and one.done.triggers)) for one in model.actions)


def late_previews(survey: Survey) -> Iterator[Diagnostic]:
    """A preview goes as far as the first roll."""
    for action in (one for one in survey.declarations if isinstance(one, syntax.Action)):
        for line, following in itertools.pairwise(action.body):
            if isinstance(line, _ROLLS) and isinstance(following, syntax.Preview):
                problem = "This preview is never shown, since it comes after a roll"
                yield warning("does-nothing", problem, following.span, "Move it above the roll, or `say` the result.")
