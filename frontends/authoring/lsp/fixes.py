"""The edits that an editor can offer for a diagnostic."""

from collections.abc import Iterator
from typing import NamedTuple

from scnc.compiler.tools.model import Model
from scnc.dsl.diagnostics import Diagnostic, Edit
from scnc.dsl.source import Span
from scnc.dsl.tokens import tokenize
from scnc.frontends.authoring import needs


class Fix(NamedTuple):
    title: str
    edits: tuple[Edit, ...]
    mends: bool = True


def fixes(problem: Diagnostic, model: Model | None = None) -> Iterator[Fix]:
    """With the `model`, they include what a rule set asks the scenario to add."""
    if problem.replacement is not None:
        yield Fix(_title(problem.span.text, problem.replacement), (Edit(problem.span, problem.replacement),))
    if problem.mend is not None:
        yield Fix(problem.mend.title, problem.mend.edits)
    if model is not None:
        yield from (Fix(need.title, need.edits) for need in needs.asked_for(model, problem))
    if problem.severity != "error":
        yield _silencing(problem)


def _title(old: str, new: str) -> str:
    old, new = _shortened(old), _shortened(new)
    if not new:
        return f"Remove {old}"
    if not old:
        return f"Add {new}"
    return f"Change {old} to {new}"


def _shortened(text: str) -> str:
    return " ".join(text.split())[:60]


def _silencing(problem: Diagnostic) -> Fix:
    source = problem.span.source
    number = problem.line
    # A grid cannot hold a comment, so for one of its cells the comment goes above it.
    for token in tokenize(source).code:
        if token.kind == "GRID" and token.start <= problem.span.start <= token.end:
            number, _ = source.locate(token.start)
    line = source.line(number)
    indent = line.removesuffix(line.lstrip())
    start = source.line_starts[number - 1]
    comment = Edit(Span(source, start, start), f"{indent}# scnc: ignore {problem.code}\n")
    return Fix(f"I mean it: hide this {problem.severity}", (comment,), mends=False)
