"""Small edits to a file's `use` lines, which leave its comments and all else as they are."""

from scnc.dsl import syntax
from scnc.dsl.diagnostics import Edit
from scnc.dsl.parser import parse
from scnc.dsl.source import Source, Span
from scnc.dsl.tokens import tokenize

_LONGEST_LINE = 120


def adding(source: Source, name: str) -> list[Edit]:
    return [] if _lines_for(source, name) else [_new_line(source, f"use {name}")]


def dropping(source: Source, name: str) -> list[Edit]:
    """A remark at the end of the line is about the rule set, and goes with it."""
    spans = (use.span for use in _lines_for(source, name))
    return [Edit(Span(source, span.start, min(end_of_line(span) + 1, len(source.text))), "") for span in spans]


def setting(source: Source, name: str, option: str, value: str) -> list[Edit]:
    """Adds the line if there is none. Raises ValueError if `value` cannot stand there."""
    written = option if value == "yes" else f"{option} = {value}"
    _check_is_one_setting(written, value)
    lines = _lines_for(source, name)
    if not lines:
        return [_new_line(source, f"use {name} with {written}")]
    if given := [one for use in lines for one in use.settings or () if one.name.text == option]:
        return [Edit(given[-1].span, written)]
    use = lines[-1]
    _, column = source.locate(use.span.end)
    gap = " " if column + len(written) + 1 <= _LONGEST_LINE else "\n  "
    return [Edit(Span(source, use.span.end, use.span.end), f",{gap}{written}" if use.settings else f" with {written}")]


def unsetting(source: Source, name: str, option: str) -> list[Edit]:
    for use in _lines_for(source, name):
        settings = use.settings or ()
        for place, one in enumerate(settings):
            if one.name.text == option:
                if place + 1 < len(settings):
                    return [_cut(Span(source, one.span.start, settings[place + 1].span.start), "\n  ")]
                before = settings[place - 1] if place else use.what
                return [_cut(Span(source, before.span.end, one.span.end), "")]
    return []


def _cut(span: Span, after_comments: str) -> Edit:
    comments = [token.text for token in tokenize(span.source).comments if span.start <= token.start < span.end]
    return Edit(span, "  " + "  ".join(comments) + after_comments if comments else "")


def _lines_for(source: Source, name: str) -> list[syntax.Use]:
    uses = (node for node in parse(source).declarations if isinstance(node, syntax.Use))
    return [use for use in uses if use.what.text in (name, f"{name}.scn")]


def _new_line(source: Source, line: str) -> Edit:
    """After the last `use`, or else after the heading and its credits."""
    nodes = parse(source).declarations
    if uses := [node for node in nodes if isinstance(node, syntax.Use)]:
        end = end_of_line(uses[-1].span)
        return Edit(Span(source, end, end), f"\n{line}")
    end = 0
    for node in nodes:
        is_credit = isinstance(node, syntax.Note) and node.role == "credit"
        if not (is_credit or isinstance(node, syntax.Version | syntax.Heading)):
            break
        end = end_of_line(node.span)
    return Edit(Span(source, end, end), f"\n\n{line}" if end else f"{line}\n")


def end_of_line(span: Span) -> int:
    end = span.source.text.find("\n", span.end)
    return len(span.source.text) if end < 0 else end


def _check_is_one_setting(written: str, value: str) -> None:
    trial = parse(Source("", f"use rules with {written}"))
    match trial.declarations:
        case [syntax.Use(settings=[one])] if not trial.diagnostics and one.span.text == written:
            return
    raise ValueError(f"{value} cannot be read as one value. Write a list in brackets, such as [A1, A2]")
