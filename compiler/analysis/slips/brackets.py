"""`a and b or c`, where `b` and `c` ask the same of one thing, and so look as if they were meant to go together."""

import itertools
import re
from collections.abc import Iterator

from scnc.compiler.analysis.logic.rules import Rules
from scnc.compiler.analysis.slips import mending
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic
from scnc.dsl.source import Span

_OR = re.compile(r"\bor\b")


def loose_ors(rules: Rules) -> Iterator[Diagnostic]:
    suspects = (declaration for declaration in rules.survey.declarations if _OR.search(declaration.span.text))
    for node in (node for declaration in suspects for node in syntax.walk(declaration)):
        if isinstance(node, syntax.Or) and (alike := _split_by_an_and(node)):
            span = Span(node.span.source, alike[0].span.start, alike[-1].span.end)
            yield Diagnostic(
                "note",
                "loose-or",
                "Are these meant to go together? As it is, the `and` applies to only one of them",
                span,
                "If so, put round brackets about them. If not, put brackets about the `and` and its two sides.",
                mend=mending.mend("Put brackets about them", mending.before(span, "("), mending.behind(span, ")")),
            )


def _split_by_an_and(node: syntax.Or) -> list[syntax.Expr]:
    """Alternatives of one sort, of which the first or the last stands in an `and` that has no brackets."""
    first, *middle, last = node.terms
    if isinstance(first, syntax.And) == isinstance(last, syntax.And):
        return []
    ends = first.terms[-1] if isinstance(first, syntax.And) else first
    begins = last.terms[0] if isinstance(last, syntax.And) else last
    terms = [ends, *middle, begins]
    text = node.span.source.text
    is_bare = all(text[one.span.end : other.span.start].strip() == "or" for one, other in itertools.pairwise(terms))
    subjects = set(map(_subject, terms))
    return terms if is_bare and len(subjects) == 1 and None not in subjects else []


def _subject(term: syntax.Expr) -> tuple[str, str] | None:
    match term:
        case syntax.Compare(left=left, operator=operator):
            return left.span.text, operator
        case syntax.Is(subject=subject):
            return subject.span.text, "is"
    return None
