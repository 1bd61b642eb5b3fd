"""A campaign's graph as SVG: a card for each chapter, to the right of those that it waits for."""

import math
import textwrap

from scnc.compiler.tools.campaigns import Chapter, Ended, leaves
from scnc.frontends.drawing.svg import SERIF, document, pair, stroke, tag, text, through
from scnc.playtest.campaigns.progress import Progress

_WIDTH, _GAP, _MARGIN, _TOP, _LINE, _LETTERS = 250, 110, 30, 80, 17, 34
_INK = "#33302b"
_FILLS = {"done": "#dcebd2", "open": "#fdf0c2", "locked": "#eeece7"}


def _columns(progress: Progress) -> list[list[Chapter]]:
    """Chapters may wait for each other by one way and open by another, so a ring is cut where it is met."""
    waiting, columns = dict(progress.campaign.chapters), []
    while waiting:
        free = [one for one in waiting.values() if not any(need.chapter in waiting for need in _needs(one))]
        columns.append([waiting.pop(one.name) for one in free or [next(iter(waiting.values()))]])
    return columns


def _needs(chapter: Chapter) -> list[Ended]:
    return [leaf for leaf in leaves(chapter.gate) if isinstance(leaf, Ended)]


def _lines(progress: Progress, chapter: Chapter) -> list[str]:
    campaign, result = progress.campaign, progress.results.get(chapter.name)
    facts = [f"Needs: {label}" for label, _ in chapter.prerequisites]
    if chapter.most_points:
        facts.append(f"Gives up to {chapter.most_points} points")
    facts += [f"Decides: {campaign.carried[carry.name].label}" for carry in chapter.carries]
    facts += [f"Buy for {one.cost}: {one.label}" for one in campaign.advantages.values() if one.chapter == chapter.name]
    if result:
        facts.append(f"Result: {result.ending}, won by {' and '.join(result.winners) or 'nobody'}")
    return [line for fact in facts for line in textwrap.wrap(fact, _LETTERS, subsequent_indent="  ")]


def _arrow(start: tuple[float, float], end: tuple[float, float], words: str) -> str:
    bend, tip = max(_GAP / 2, math.dist(start, end) / 4), (end[0] - 9, end[1])
    curve = f"M{pair(start)}C{pair((start[0] + bend, start[1]))} {pair((tip[0] - bend, tip[1]))} {pair(tip)}"
    head = tag("path", d=through([end, (tip[0], end[1] - 5), (tip[0], end[1] + 5)], closed=True), fill=_INK)
    return stroke(curve, _INK, 1.5) + head + text(words, (start[0] + 6, start[1] - 6), 11, _GAP - 12)


def chart(progress: Progress) -> str:
    campaign, columns = progress.campaign, _columns(progress)
    lines = {name: _lines(progress, chapter) for name, chapter in campaign.chapters.items()}
    height = 62 + _LINE * max(map(len, lines.values()))
    rows = max(map(len, columns))
    corners = {
        chapter.name: (
            _MARGIN + across * (_WIDTH + _GAP),
            _TOP + (down + (rows - len(column)) / 2) * (height + _MARGIN),
        )
        for across, column in enumerate(columns)
        for down, chapter in enumerate(column)
    }
    arrows, cards = [], []
    for name, (x, y) in corners.items():
        chapter = campaign.chapters[name]
        for need in _needs(chapter):
            from_x, from_y = corners[need.chapter]
            words = (
                ""
                if need.endings == set(campaign.chapters[need.chapter].endings)
                else " or ".join(sorted(need.endings))
            )
            arrows.append(_arrow((from_x + _WIDTH, from_y + height / 2), (x, y + height / 2), words))
        state = progress.state(name)
        cards += [
            tag("rect", x=x, y=y, width=_WIDTH, height=height, rx=8, fill=_FILLS[state], stroke=_INK),
            text(chapter.label, (x + 12, y + 25), 17, _WIDTH - 24, font_family=SERIF, font_weight="bold"),
            text(f"{name} · {state}", (x + 12, y + 43), 11, _WIDTH - 24, fill="#6b665c"),
            *(
                text(line.lstrip(), (x + (24 if line[0] == " " else 12), y + 64 + row * _LINE), 12, _WIDTH - 16)
                for row, line in enumerate(lines[name])
            ),
        ]
    width, depth = 2 * _MARGIN + len(columns) * (_WIDTH + _GAP) - _GAP, _TOP + rows * (height + _MARGIN)
    title = text(campaign.title, (_MARGIN, 48), 28, width - 2 * _MARGIN, font_family=SERIF)
    return document(
        "".join([tag("rect", width=width, height=depth, fill="#fff"), title, *arrows, *cards]),
        width,
        depth,
        campaign.title,
    )
