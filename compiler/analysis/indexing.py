"""An item that is picked by a number which its list never reaches."""

from collections.abc import Iterator

from scnc.compiler import ir
from scnc.compiler.analysis.outlook import Outlook
from scnc.dsl.diagnostics import Diagnostic, warning


def missing_items(seen: Outlook) -> Iterator[Diagnostic]:
    longest = seen.free.record.longest
    for node in seen.survey.instructions if longest else ():
        match node:
            case ir.At(span, ir.Item(_, ir.Number(place)) as item) if item in longest and seen.survey.owns(span):
                if place < 1:
                    yield warning("no-such-item", f"There is no item {place}", span, "The first item is number 1.")
                elif place > longest[item]:
                    problem = f"There is never an item {place}: this list has at most {longest[item]:.0f}"
                    yield warning("no-such-item", problem, span, "Check the number, and what goes into the list.")
