"""What a scenario's special rules can change in a rule set, and the edit that writes one."""

import itertools
from collections.abc import Iterator, Sequence

import attrs

from scnc.dsl import syntax
from scnc.dsl.diagnostics import Edit
from scnc.dsl.parser import parse
from scnc.dsl.source import Source, Span
from scnc.frontends.authoring.lsp.figures import defaults_in, with_defaults


@attrs.frozen
class Hook:
    """A public value or action. `names` has the type of each thing that a rule about it can speak of."""

    name: str
    label: str
    change: str  # "forbid", "grant" or "add".
    names: dict[str, str]


def hooks(nodes: Sequence[syntax.Node]) -> Iterator[Hook]:
    public = {name.text for node in nodes if isinstance(node, syntax.Public) for name in node.names}
    defaults = defaults_in(nodes)
    for node in itertools.takewhile(lambda node: not _is_section(node, "Advice for bots"), nodes):
        if isinstance(node, syntax.Value | syntax.Action) and node.name.text in public and (change := _change(node)):
            names = {one.name.text: _type_of(one) for one in node.parameters}
            label = with_defaults(node.label.words.text, defaults) if node.label else ""
            yield Hook(node.name.text, label, change, names)


def _type_of(parameter: syntax.Parameter | syntax.Destination) -> str:
    if isinstance(parameter, syntax.Destination):
        return "Space"
    return parameter.type.span.text if parameter.type else ""


def _change(node: syntax.Value | syntax.Action) -> str | None:
    if isinstance(node, syntax.Action):
        return "forbid"
    if node.type.span.text == "flag":
        return "grant" if node.base.span.text == "no" else "forbid"
    return "add" if node.type.span.text == "number" else None


def _is_section(node: syntax.Node, title: str | None = None) -> bool:
    return isinstance(node, syntax.Note) and node.role == "section" and title in (None, node.label.words.text)


def written(hook: Hook, words: str, condition: str, amount: int) -> str:
    """The condition is the designer's own, and is checked as any other text is."""
    opening = {
        "forbid": f"forbid {hook.name}",
        "grant": f"modify {hook.name} to yes",
        "add": f"modify {hook.name} by {amount:+}",
    }[hook.change]
    escaped = " ".join(words.split()).replace("\\", "\\\\").replace('"', '\\"')
    condition = " ".join(condition.split()).removeprefix("if ")
    return f'{opening} "{escaped}"' + (f"\n  if {condition}" if condition else "")


def adding(source: Source, rule: str) -> Edit:
    """It goes last in the section "Special rules" if there is one, and otherwise after all but the tests."""
    nodes = [node for node in parse(source).declarations if not isinstance(node, syntax.Test)]
    if rest := list(itertools.dropwhile(lambda node: not _is_section(node, "Special rules"), nodes)):
        nodes = [rest[0], *itertools.takewhile(lambda node: not _is_section(node), rest[1:])]
    end = source.text.find("\n", nodes[-1].span.end) if nodes else -1
    end = len(source.text) if end < 0 else end
    return Edit(Span(source, end, end), f"\n\n{rule}")
