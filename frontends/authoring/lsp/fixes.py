"""The edits that an editor can offer for a diagnostic."""

from collections.abc import Iterator
from typing import NamedTuple

from scnc.dsl.diagnostics import Diagnostic
from scnc.dsl.source import Span
from scnc.dsl.tokens import tokenize


class Fix(NamedTuple):
    title: str
    span: Span
    text: str
    mends: bool = True


def fixes(problem: Diagnostic) -> Iterator[Fix]:
    source = problem.span.source
    if problem.replacement is not None:
        old, new = (" ".join(text.split())[:60] for text in (problem.span.text, problem.replacement))
        title = f"Change {old} to {new}" if old and new else f"Add {new}" if new else f"Remove {old}"
        yield Fix(title, problem.span, problem.replacement)
    if problem.severity != "error":
        # A grid cannot hold a comment, so for one of its cells the comment goes above it.
        grids = (token for token in tokenize(source).code if token.kind == "GRID")
        offset = next(
            (grid.start for grid in grids if grid.start <= problem.span.start <= grid.end), problem.span.start
        )
        number = source.locate(offset)[0]
        line, start = source.line(number), source.line_starts[number - 1]
        comment = f"{line[: len(line) - len(line.lstrip())]}# scnc: ignore {problem.code}\n"
        yield Fix(f"This is meant: silence {problem.code} here", Span(source, start, start), comment, mends=False)
