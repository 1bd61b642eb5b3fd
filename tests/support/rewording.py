"""Mechanical changes to a scenario's text that keep its meaning. Each gives the edits for every place that it fits."""

import re

from scnc.dsl import syntax
from scnc.dsl.diagnostics import Edit
from scnc.dsl.source import Span

HEAD = (syntax.Require, syntax.Only, syntax.Prefer)
# What a test proves about a type does not pass through a name, and some statements belong to their own block.
NARROWING = re.compile(r"\bnone\b|\bis (not )?an? ")
ROOTED = re.compile(r"\b(stop moving|spend|play|route|allow|make)\b")


def edited(text, edits):
    for edit in sorted(edits, key=lambda edit: -edit.span.start):
        text = text[: edit.span.start] + edit.text + text[edit.span.end :]
    return text


def _nodes(model, *classes):
    rules = (node for node in model.main.parsed.declarations if not isinstance(node, syntax.Test))
    return [node for rule in rules for node in syntax.walk(rule) if isinstance(node, classes)]


def _between(first, last):
    return Span(first.source, first.start, last.end)


def _at(span, offset, text):
    return Edit(Span(span.source, offset, offset), text)


def _declared(model, text):
    source = model.main.parsed.source
    return Edit(Span(source, len(source.text), len(source.text)), f"\n{text}\n")


def _parameters(model, *nodes):
    """The signature and the arguments that hand some code the names which it takes from around it."""
    names = [part for node in nodes for part in syntax.walk(node) if part in model.locals]
    around = set.intersection(*(set(model.locals[name]) for name in names)) if names else set()
    words = set(re.findall(r"\w+", " ".join(node.span.text for node in nodes)))
    given = (part for node in nodes for part in syntax.walk(node) if isinstance(part, syntax.NamingStatement))
    words -= {part.name.text for part in given if part.name}
    narrowed = {name.text: model.type_of[name] for name in reversed(names) if name in model.type_of}
    used = {word: narrowed.get(word, model.locals[names[0]][word].type) for word in sorted(around & words)}
    if not used:
        return "", ""
    return f"({', '.join(f'{word}: {kind}' for word, kind in used.items())})", f"({', '.join(used)})"


def _effects(node):
    return [line for line in node.body if not isinstance(line, HEAD)]


def _plain_triggers(model):
    """Those for which a test means the same in the header and in the block."""
    triggers = _nodes(model, syntax.Trigger)
    return [node for node in triggers if node.body and not (node.once or node.instead or node.name)]


def say_something(model):
    for node in _nodes(model, syntax.Trigger, syntax.Action):
        if lines := _effects(node):
            yield _at(node.span, lines[0].span.start, 'say "So it goes"; ')


def swap_an_and(model):
    end = 0
    for node in _nodes(model, syntax.And):
        if node.span.start >= end and not NARROWING.search(node.span.text) and "(" not in node.span.text[0]:
            end = node.span.end
            first, last = node.terms[0].span, node.terms[-1].span
            if node.span.text.count("(") == sum(term.span.text.count("(") for term in node.terms):
                yield from (Edit(first, last.text), Edit(last, first.text))


def name_with_let(model):
    branches = _nodes(model, syntax.If)
    chained = {node.otherwise[0] for node in branches if node.otherwise}
    for number, node in enumerate(branches):
        if node not in chained and not NARROWING.search(node.condition.span.text):
            start = Span(node.span.source, node.span.start, node.then[0].span.start if node.then else 0)
            test = start.text.removeprefix("if").rpartition("{")[0].strip()
            if node.then:
                yield Edit(start, f"let fact{number} = {test}; if fact{number} {{ ")


def name_with_value(model):
    tests = [node.condition for node in _nodes(model, syntax.If, syntax.Require)]
    tests += (test for node in _nodes(model, syntax.Condition) for test in (node.when, node.unless) if test)
    for number, test in enumerate(tests):
        if not NARROWING.search(test.span.text) and not ROOTED.search(test.span.text):
            signature, arguments = _parameters(model, test)
            yield Edit(test.span, f"holds{number}{arguments}")
            yield _declared(model, f"value holds{number}{signature}: flag = {test.span.text}")


def move_into_the_block(model):
    for node in _plain_triggers(model):
        if (test := node.condition.when) and not node.condition.unless:
            header = Span(node.span.source, (node.label or node.happening).span.end, node.body[0].span.start)
            yield Edit(header, f" {{ if {test.span.text} {{\n  ")
            yield _at(node.span, node.span.end, " }")


def move_into_the_header(model):
    for node in _plain_triggers(model):
        match node.body:
            case [syntax.If(otherwise=None | ()) as branch] if branch.then and not node.condition.unless:
                tests = " and ".join(f"({test.span.text})" for test in (node.condition.when, branch.condition) if test)
                rest = Span(node.span.source, (node.label or node.happening).span.end, node.span.end)
                yield Edit(rest, f" if {tests} {{ {_between(branch.then[0].span, branch.then[-1].span).text} }}")


def go_through_a_procedure(model):
    for number, node in enumerate(_nodes(model, syntax.Trigger, syntax.Action)):
        lines = _effects(node)
        if lines and not getattr(node, "instead", None) and not NARROWING.search(node.span.text):
            block = _between(lines[0].span, lines[-1].span)
            if not ROOTED.search(block.text):
                signature, arguments = _parameters(model, *lines)
                yield Edit(block, f"run deed{number}{arguments}")
                yield _declared(model, f"procedure deed{number}{signature} {{\n  {block.text}\n}}")


REWORDINGS = (
    say_something,
    swap_an_and,
    name_with_let,
    name_with_value,
    move_into_the_block,
    move_into_the_header,
    go_through_a_procedure,
)
