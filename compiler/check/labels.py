"""Finds the rule that each `waive "..."` names by its label.

This reads only the syntax, and comes before any rule is checked: a requirement that may be waived proves nothing.
"""

import difflib
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from scnc.compiler.model import Abandoned, Model, Module, label_on
from scnc.compiler.model.words import Waiver
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, Related
from scnc.dsl.source import Span

WAIVABLE = (
    syntax.Forbid, syntax.Oblige, syntax.Duty, syntax.Quota, syntax.Modify, syntax.Require, syntax.Parameter,
    syntax.Trigger, syntax.Ending, syntax.Part,
)  # fmt: skip
_DEFINITIONS = (syntax.Value, syntax.Table, syntax.ReplaceValue, syntax.ReplaceBlock, syntax.Action, syntax.Routine)
_MOST_SHOWN = 4
_LONGEST_COMPARED = 300


class _Labelled(NamedTuple):
    node: syntax.Node
    words: str
    span: Span


def find_waived_rules(model: Model) -> None:
    for module in model.modules:
        waivers = module.declarations(syntax.WaiveByLabel)
        labelled = list(_labelled_in(module)) if waivers else []
        for node in waivers:
            with model.reporting():
                rule = _rule_called(model, node.words, labelled)
                model.waived.setdefault(rule, []).append(Waiver(node, module))


def _labelled_in(user: Module) -> Iterator[_Labelled]:
    for module in (*user.uses, user):
        for declaration in module.parsed.declarations:
            for node in syntax.walk(declaration):
                if isinstance(node, WAIVABLE + _DEFINITIONS) and (words := label_on(node).text):
                    label = next(child for child in syntax.children(node) if isinstance(child, syntax.Label))
                    yield _Labelled(node, words, label.words.span)


def _folded(words: str) -> str:
    return " ".join(words.casefold().split())


def _reads_as(label: str, shown: str) -> bool:
    """Whether a player could see this label so, with a word in the place of each `{figure}`."""
    written = re.sub(r"\{[^{}]+\}", "{}", _folded(label)).split()
    seen = _folded(shown).split()
    if len(written) != len(seen):
        return False
    for word, other in zip(written, seen, strict=True):
        before, hole, _ = word.partition("{}")
        _, _, after = word.rpartition("{}")
        if not (other.startswith(before) and other.endswith(after) if hole else other == word):
            return False
    return True


def _matching(wanted: str, labelled: list[_Labelled]) -> list[_Labelled]:
    """The labels that match in the closest way that any does."""
    ways: list[Callable[[str], bool]] = [
        lambda words: words == wanted,
        lambda words: _folded(words) == _folded(wanted),
        lambda words: _folded(wanted) in _folded(words),
        lambda words: _reads_as(words, wanted),
    ]
    for matches in ways:
        if found := [one for one in labelled if matches(one.words)]:
            return found
    return []


def _rule_called(model: Model, wanted: syntax.Text, labelled: list[_Labelled]) -> syntax.Node:
    if not wanted.text.strip():
        raise Mistake("incomplete", "This does not say which rule to waive", wanted.span, "Copy the rule's own words.")
    rules = [one for one in labelled if isinstance(one.node, WAIVABLE)]
    found = _matching(wanted.text, rules)
    if len(found) > 1:
        raise _too_many(wanted, found)
    if found:
        return found[0].node
    if model.incomplete or any(module.parsed.diagnostics for module in model.modules):
        raise Abandoned  # The rule may be in what could not be read.
    if others := _matching(wanted.text, labelled):
        message = "These words describe a definition, which cannot be waived"
        help = "Change it with `replace`, `modify` or `forbid`."
        raise Mistake("cannot-waive", message, wanted.span, help, [Related("the definition", others[0].span)])
    raise _none(wanted, rules)


def _too_many(wanted: syntax.Text, found: list[_Labelled]) -> Mistake:
    help = "Give more of the words of the one that you mean."
    if len({one.words for one in found}) == 1:
        help = "Their labels are the same. Reword one, or name it with `as` and waive it by that name."
    related = [Related("this one", one.span) for one in found[:_MOST_SHOWN]]
    return Mistake("ambiguous-label", f"{len(found)} rules have these words", wanted.span, help, related)


def _none(wanted: syntax.Text, rules: list[_Labelled]) -> Mistake:
    by_words = {_folded(rule.words)[:_LONGEST_COMPARED]: rule for rule in rules}
    message = "No rule has these words"
    for words in difflib.get_close_matches(_folded(wanted.text)[:_LONGEST_COMPARED], by_words, n=1, cutoff=0.3):
        near = by_words[words]
        help, related = f'The nearest is "{near.words}".', [Related("the nearest", near.span)]
        return Mistake("unknown-label", message, wanted.span, help, related, replacement=near.span.text)
    return Mistake("unknown-label", message, wanted.span, "Copy the words from the rule, or from its refusal in play.")
