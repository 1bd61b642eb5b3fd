"""Rules that do nothing, as when a line has been cut or a test has been turned round."""

import itertools
import re
from collections.abc import Iterator

from scnc.compiler.analysis.survey import Survey
from scnc.compiler.model import Model
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, warning
from scnc.dsl.source import Span

_EMPTY = re.compile(r"\{[\s;]*\}")  # Not one with a comment in it.
_TESTS_EQUALITY = re.compile(r"==.*\{\s*(set|move)\b")
_ROLLS = (syntax.RollTotal, syntax.RollFaces, syntax.RollDie)
_HELP = "Write what happens, or remove it. If it is meant to be empty for now, put a comment between the braces."


def faults(survey: Survey) -> Iterator[Diagnostic]:
    yield from _empty_blocks(survey)
    for action in (one for one in survey.declarations if isinstance(one, syntax.Action)):
        yield from _late_previews(action)
        if _has_no_effect(survey.model, action):
            help = "Write what happens when a player takes it."
            yield warning("does-nothing", f"Nothing comes of {action.name.text}", action.name.span, help)
    yield from _changes_to_the_same(survey)


def _empty_blocks(survey: Survey) -> Iterator[Diagnostic]:
    for node in survey.nodes_near(_EMPTY):
        if rule := _useless_when_empty(node):
            source, end = node.span.source, node.span.end
            braces = Span(source, source.text.rindex("{", 0, end), end)
            if _EMPTY.fullmatch(braces.text):
                yield warning("does-nothing", f"This {rule} has nothing in its block", braces, _HELP)


def _useless_when_empty(node: syntax.Node) -> str | None:
    """An empty phase or procedure has its uses, and so has a trigger that is an `instead` or has a name."""
    match node:
        case syntax.Trigger(instead=None, name=None, body=()):
            return "trigger"
        case syntax.If(then=(), otherwise=None):
            return "`if`"
        case syntax.If(otherwise=()):
            return "`else`"
        case syntax.For(body=()) | syntax.While(body=()) | syntax.Repeat(body=()):
            return "loop"
    return None


def _has_no_effect(model: Model, node: syntax.Action) -> bool:
    """An action with nothing to choose may stand for a pass. A trigger or a `did` may make something of any other."""
    if not node.parameters or "#" in node.span.text or not all(isinstance(line, syntax.Require) for line in node.body):
        return False
    counted = {role.action for tally in model.usage.tallies for role in tally.uses}
    return not any(one.node is node and (one in counted or (one.done and one.done.triggers)) for one in model.actions)


def _late_previews(action: syntax.Action) -> Iterator[Diagnostic]:
    """A preview goes as far as the first roll."""
    for line, following in itertools.pairwise(action.body):
        if isinstance(line, _ROLLS) and isinstance(following, syntax.Preview):
            problem = "This preview is never shown, since it comes after a roll"
            yield warning("does-nothing", problem, following.span, "Move it above the roll, or `say` the result.")


def _changes_to_the_same(survey: Survey) -> Iterator[Diagnostic]:
    for node in survey.nodes_near(_TESTS_EQUALITY):
        match node:
            case syntax.If(condition=syntax.Compare(left=left, operator="==", right=right), then=[line]):
                if {left.span.text, right.span.text} in _made_equal_by(line):
                    problem = "This changes nothing, since its `if` asks that it be so already"
                    yield warning("does-nothing", problem, line.span, "Perhaps the `==` should be `!=`.")


def _made_equal_by(line: syntax.Node) -> list[set[str]]:
    match line:
        case syntax.Set(target=target, value=value):
            return [{target.span.text, value.span.text}]
        case syntax.Move(piece=piece, way="to", where=where):
            return [{whereabouts, where.span.text} for whereabouts in (piece.span.text, f"{piece.span.text}.space")]
    return []
