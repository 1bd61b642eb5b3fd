"""The set-up, with each run of plain placements as an order of battle."""

import itertools

from scnc.compiler.tools.model import Member
from scnc.dsl import syntax
from scnc.frontends.printing.rulebook import page, words
from scnc.frontends.printing.rulebook.page import Item, markup
from scnc.frontends.printing.rulebook.steps import destination, forces, steps
from scnc.frontends.printing.rulebook.voice import Voice

_FEWEST_ROWS = 3


def mustered(block: syntax.Block, voice: Voice) -> list[Item]:
    found = []
    for is_plain, grouped in itertools.groupby(block, lambda node: _is_plain(node, voice)):
        run = tuple(grouped)
        if is_plain and len(run) >= _FEWEST_ROWS:
            chart = _order_of_battle([node for node in run if isinstance(node, syntax.Place)], voice)
            found.append(Item("place these pieces:", is_step=True, chart=chart))
        else:
            found += steps(run, voice)
    return found


def _is_plain(node: syntax.Node, voice: Voice) -> bool:
    """Whether this places pieces openly, for a side that is known beforehand."""
    if not isinstance(node, syntax.Place) or node.hidden:
        return False
    return node.owner is None or isinstance(voice.symbol(node.owner), Member)


def _order_of_battle(placements: list[syntax.Place], voice: Voice) -> str:
    sides: dict[str, list[syntax.Place]] = {}
    for node in placements:
        side = voice.noun(node.owner) if node.owner else "nobody"
        sides.setdefault("Neutral" if side == "nobody" else side, []).append(node)
    columns = list(dict.fromkeys(setting.name.text for node in placements for setting in node.settings or ()))
    rows = []
    for side, theirs in sides.items():
        for node in theirs:
            given = {one.name.text: voice.noun(one.value) if one.value else "yes" for one in node.settings or ()}
            cells = [words.capital(forces(node, voice)), destination(node, voice).removeprefix("at ")]
            cells += [given.get(name, "") for name in columns]
            heading = page.tag("b", markup(side)) if node is theirs[0] else ""
            rows.append([heading, *map(markup, cells)])
    set_here = dict.fromkeys(voice.symbol(setting.name) for node in placements for setting in node.settings or ())
    key = [
        Item(voice.book.filled(one.label.text), title=words.common(one.name))
        for one in set_here
        if one and one.label.text
    ]
    chart = page.table(["side", "pieces", "where", *map(words.common, columns)], rows, style="muster")
    return chart + page.listing(key)
