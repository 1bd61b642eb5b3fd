"""Whose fault is it? A rule set was sound until the scenario amended it, so the scenario's line is the one to show."""

import attrs

from scnc.compiler.model import Model, Module
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Related
from scnc.dsl.source import Span

_AMENDMENTS = (
    syntax.Forbid,
    syntax.Oblige,
    syntax.Modify,
    syntax.Waive,
    syntax.ReplaceValue,
    syntax.ReplaceBlock,
    syntax.Trigger,
)
# The faults that are found by following one rule into another.
FOUND_FROM_AFAR = ("recursion", "too-deep", "secret-leak")
_MOST_MENTIONS = 200


def _starts_in(span: Span, node: syntax.Node) -> bool:
    return span.source is node.span.source and node.span.start <= span.start < node.span.end


def is_rule_set(module: Module) -> bool:
    return module.is_headed("rules")


def own_modules(model: Model) -> list[Module]:
    """The file being checked, and any that it uses apart from rule sets."""
    return [*(module for module in model.main.uses if not is_rule_set(module)), model.main]


def blame_the_scenario(model: Model, problem: Diagnostic) -> Diagnostic:
    """The same fault, placed at the amendment that names most of the rules involved, if there is one."""
    own = {module.parsed.source: module for module in own_modules(model)}
    if problem.code not in FOUND_FROM_AFAR or problem.span.source in own:
        return problem
    spans = {problem.span, *(related.span for related in problem.related)}
    mentions = [span for span, symbol in model.references if symbol.span in spans and span.source in own]
    counts = {
        node.span: sum(_starts_in(span, node) for span in mentions[:_MOST_MENTIONS])
        for module in own.values()
        for node in module.declarations(*_AMENDMENTS)
    }
    if not any(counts.values()):
        return _at_the_use_line(model, problem) if problem.code == "secret-leak" else problem
    related = (Related("it shows here, in the rule set", problem.span), *problem.related)
    return attrs.evolve(problem, span=max(counts, key=lambda span: counts[span]), related=related)


def use_line_of(model: Model, module: Module) -> Span | None:
    """Where the scenario brings a file in. A line that names it comes before one that only leads to it."""
    uses = model.main.opened.items()
    direct = [use for use, used in uses if used is module]
    indirect = [use for use, used in uses if module in used.uses]
    return next((use.what.span for use in direct or reversed(indirect)), None)


def _at_the_use_line(model: Model, problem: Diagnostic) -> Diagnostic:
    """A rule set that is sound by itself reads what something else in the scenario keeps secret."""
    module = next(module for module in model.modules if module.parsed.source is problem.span.source)
    span = use_line_of(model, module)
    if span is None:
        return problem
    message = f"{module.stored_name} does not suit this game, since its rules look at what the game keeps secret"
    help = "Leave out either that rule set, or what makes the secret."
    related = (Related("it shows here, in the rule set", problem.span), *problem.related)
    return attrs.evolve(problem, message=message, span=span, help=help, related=related)


def without_echoes(model: Model) -> list[Diagnostic]:
    """Leaves out what only follows from a misspelling: what an `extend` failed to add, or a legend to draw."""
    unknown = {problem.span for problem in model.diagnostics if problem.code == "unknown-name"}
    extensions = (node for module in model.modules for node in module.declarations(syntax.Extend, syntax.ExtendWith))
    failed = [node for node in extensions if node.name.span in unknown]
    words = {part.text for node in failed for part in syntax.walk(node) if isinstance(part, syntax.Name)}
    echoes = {span for span in unknown if span.text in words} - {node.name.span for node in failed}
    for board in (node for module in model.modules for node in module.declarations(syntax.Board)):
        inside = [problem for problem in model.diagnostics if _starts_in(problem.span, board)]
        if any(problem.span in unknown for problem in inside):
            echoes |= {problem.span for problem in inside if problem.code in ("empty-area", "no-hexside")}
    return [problem for problem in model.diagnostics if problem.span not in echoes]
