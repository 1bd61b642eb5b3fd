"""`a and b or c`, where `b` and `c` ask the same of one thing, and so look as if they were meant to go together."""

import itertools
from collections.abc import Iterator, Sequence

from scnc.compiler.analysis.logic.rules import Rules
from scnc.compiler.analysis.slips import mending
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic
from scnc.dsl.source import Span


def loose_ors(rules: Rules) -> Iterator[Diagnostic]:
    for node in rules.survey.nodes_near(r"\bor\b"):
        if isinstance(node, syntax.Or) and (alike := _split_by_an_and(node)):
            span = Span(node.span.source, alike[0].span.start, alike[-1].span.end)
            brackets = mending.mend("Put brackets about them", mending.before(span, "("), mending.behind(span, ")"))
            yield Diagnostic(
                "note",
                "loose-or",
                "Are these meant to go together? As it is, the `and` applies to only one of them",
                span,
                "If so, put round brackets about them. If not, put brackets about the `and` and its two sides.",
                mend=brackets if _has_only_ors_between(alike) else None,
            )


def _split_by_an_and(node: syntax.Or) -> list[syntax.Expr]:
    """Alternatives of one sort, of which just one stands in an `and` that has no brackets."""
    plain = [term for term in node.terms if not isinstance(term, syntax.And)]
    joined = [term for term in node.terms if isinstance(term, syntax.And)]
    subjects = set(map(_subject, plain))
    if len(joined) != 1 or len(subjects) != 1 or None in subjects or not _has_only_ors_between(node.terms):
        return []
    twins = [term for term in joined[0].terms if _subject(term) in subjects]
    return sorted([*plain, *twins], key=lambda term: term.span.start) if len(twins) == 1 else []


def _has_only_ors_between(terms: Sequence[syntax.Expr]) -> bool:
    text = terms[0].span.source.text
    return all(text[one.span.end : other.span.start].strip() == "or" for one, other in itertools.pairwise(terms))


def _subject(term: syntax.Expr) -> tuple[str, str] | None:
    match term:
        case syntax.Compare(left=left, operator=operator):
            return left.span.text, operator
        case syntax.Is(subject=subject):
            return subject.span.text, "is"
    return None
