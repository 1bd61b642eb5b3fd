"""Decides what belongs in the rules proper, and what only in the fine print.

Any rule can be put into exact English, but an intricate one then reads like a contract. The rules proper keep the
designer's words and whatever exact wording reads plainly. The fine print has the whole of each rule that was cut.
"""

import re
from collections.abc import Iterator, Sequence

import attrs

from scnc.frontends.printing.rulebook import words
from scnc.frontends.printing.rulebook.page import Item

_LONGEST_LINE, _MOST_STEPS = 175, 18
_KNOTTY = re.compile(
    r"for which|\(\(|\)\)|whose place|holds (for|between)|not hold|.for (each|every) |steps of .*, with |whether"
    r"| among .* among |from the start of|rising order|first space|the space left|starting space"
    r"|\b(the|its|’s) \w+(ed|ing) (for|is|are)\b"
)


def reads_plainly(text: str) -> bool:
    generated = re.sub("“[^”]*”", "“”", words.bare(text))
    return len(generated) <= _LONGEST_LINE and not _KNOTTY.search(generated)


def _lines(items: Sequence[Item]) -> Iterator[Item]:
    for item in items:
        yield item
        yield from _lines(item.children)


def _is_plain(item: Item) -> bool:
    return item.is_worded or reads_plainly(item.text)


def digest(item: Item) -> Item | None:
    """The rule as the rules proper give it, or None if it has neither words of its own nor a plain reading."""
    steps = [child for child in item.children if child.is_step]
    lines = list(_lines(steps))
    whole = len(lines) <= _MOST_STEPS and all(map(_is_plain, lines))
    if whole:
        children = [kept for child in item.children if (kept := digest(child))]
    else:
        children = [kept for child in item.children for kept in _essentials(child)]
    leads = item.detail.endswith(":")
    is_needed = whole if leads else item.detail_tells
    detail = item.detail if is_needed and reads_plainly(item.detail) else ""
    if leads and not detail:
        children = [child for child in children if not child.is_step]
    introduces = bool(children) and len(words.bare(item.text)) <= _LONGEST_LINE
    text = item.text if introduces or _is_plain(item) else ""
    if not text and not children:
        return None
    return attrs.evolve(item, text=text, detail=detail, children=children)


def _essentials(step: Item, always: bool = True) -> list[Item]:
    """Of a long procedure, what a player must not miss: phases, choices, and steps in the designer's words."""
    if not step.is_step:
        return [kept for kept in [digest(step)] if kept]
    if not (step.is_essential or step.ruling):
        if _is_plain(step) and not step.text.startswith("otherwise") and any(line.plays for line in _lines([step])):
            return [attrs.evolve(step, children=[kept for child in step.children for kept in _essentials(child)])]
        return [kept for child in step.children for kept in _essentials(child, always=False)]
    if not _is_plain(step):
        return []
    text = step.text if always or step.is_worded else f"where it applies, {step.text.removeprefix('otherwise, ')}"
    inside = [kept for child in step.children for kept in _essentials(child)]
    return [attrs.evolve(step, text=text, detail=step.detail if step.detail_tells else "", children=inside)]


def is_cut(item: Item, short: Item | None) -> bool:
    def said(whole: Item) -> list[tuple[str, str]]:
        return [(line.text, line.detail) for line in _lines([whole])]

    return short is None or said(item) != said(short)
