"""A comment such as `# scnc: ignore island` silences that warning on its own line, or on the line below it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from scnc.compiler.model import Model
from scnc.dsl.diagnostics import Diagnostic, nearest, warning
from scnc.dsl.source import Source, Span

_REQUEST = re.compile(r"#\s*scnc:\s*ignore\s+([\w–-]+(?:\s*,\s*[\w–-]+)*)")
# A gap is an error, but it rests on which modifiers can apply together, and the designer may know better.
_SILENCEABLE_ERRORS = ("table-gap",)


def _requests(comments: Iterable[Span]) -> Iterator[tuple[tuple[Source, int, str], Span]]:
    for comment in comments:
        if request := _REQUEST.match(comment.text):
            source, line = comment.source, comment.line
            if source.line(line).lstrip().startswith("#"):
                while line < len(source.line_starts) and source.line(line).lstrip().startswith("#"):
                    line += 1
            for word in re.finditer(r"[\w–-]+", request[1]):
                start = comment.start + request.start(1) + word.start()
                yield (source, line, word[0].replace("–", "-")), Span(source, start, start + len(word[0]))


def unsilenced(model: Model, found: Sequence[Diagnostic]) -> list[Diagnostic]:
    """What is left to report, with a warning for each such comment in the checked file that silences nothing."""
    requests = dict(_requests(comment for module in model.modules for comment in module.parsed.comments[:10_000]))
    kept, used = [], set()
    for problem in found:
        spans = (problem.span, *(related.span for related in problem.related))
        asked = requests.keys() & {(span.source, span.line, problem.code) for span in spans}
        used |= asked
        if not asked or (problem.severity == "error" and problem.code not in _SILENCEABLE_ERRORS):
            kept.append(problem)
    if any(problem.severity == "error" for problem in kept):
        return kept
    for (source, line, code), span in requests.items():
        if (source, line, code) not in used and source is model.main.parsed.source:
            near = nearest(code, [problem.code for problem in kept])
            help = "Remove the comment, or put it just above the line that is warned of."
            if near:
                help = f"Did you mean {near}?"
            kept.append(warning("unused-ignore", f"There is no warning {code} here to ignore", span, help))
    return kept
