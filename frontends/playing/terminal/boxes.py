"""Draws a layer of boxes and the links between them."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Collection

from scnc.dsl.diagnostics import display_width
from scnc.frontends.playing.terminal.canvas import Canvas, on
from scnc.frontends.playing.terminal.scene import Scene
from scnc.frontends.playing.terminal.text import BOLD, FAINT, Line, clipped, definitions, flowed, width_of, wrapped
from scnc.runtime.records import Json

_NARROWEST, _GAP, _PITCH = 8, 2, 5
_HIGH_MIDDLE_LOW = "'-."
_Point = tuple[int, int]


def box_map(scene: Scene, layer: Json, width: int, lit: Collection[str] = ()) -> list[Line]:
    """A diagram or, if the boxes cannot all be placed in this width, a list."""
    boxes = [scene.space(space["name"]) for space in layer["spaces"]]
    widest = max(_NARROWEST, *(display_width(box["name"]) + 4 for box in boxes))
    for size in range(min(widest, width // 2), _NARROWEST - 1, -1):
        if corners := _placed(boxes, size, width):
            return _diagram(scene, boxes, corners, size, width, lit)
    return definitions(((box["name"], ", ".join(_neighbours(scene, box["name"]))) for box in boxes), width)


def _neighbours(scene: Scene, box: str) -> list[str]:
    out = [f"{link['terrain']} to {link['to']}" for link in scene.links if link["from"] == box]
    return out + [f"{link['terrain']} to {link['from']}" for link in scene.links if link["to"] == box and link["both"]]


def _placed(boxes: list[Json], size: int, width: int) -> dict[str, _Point] | None:
    """Each box's top left corner, or None if boxes of this size would overlap."""
    rows = sorted({box["row"] for box in boxes})
    left, right = min(box["column"] for box in boxes), max(box["column"] for box in boxes)
    step = min(size + 6, (width - 1 - size) / max(1, right - left))
    corners = {box["name"]: (round((box["column"] - left) * step), rows.index(box["row"]) * _PITCH) for box in boxes}
    in_order = sorted(corners.values(), key=lambda corner: corner[::-1])
    crowded = any(y == next_y and next_x - x < size + _GAP for (x, y), (next_x, next_y) in itertools.pairwise(in_order))
    return None if crowded else corners


def _diagram(
    scene: Scene, boxes: list[Json], corners: dict[str, _Point], size: int, width: int, lit: Collection[str]
) -> list[Line]:
    canvas, atlas = Canvas(), scene.atlas
    covered = {(x + dx, y + dy): name for name, (x, y) in corners.items() for dx in range(size) for dy in range(3)}
    unclear: dict[str, list[Line]] = defaultdict(list)
    links = [link for link in scene.links if link["from"] in corners and link["to"] in corners]
    for link in links:
        ends = link["from"], link["to"]
        start, end = ((corners[name][0] + size // 2, corners[name][1] + 1) for name in ends)
        strokes = _strokes(start, end)
        behind_a_box = any(covered.get(point, ends[0]) not in ends for point in strokes)
        if not behind_a_box:
            for point, char in strokes.items():
                canvas.put(*point, char)
        if behind_a_box or not link["both"] or link["terrain"] != links[0]["terrain"]:
            unclear[link["terrain"]].append([("", link_text(link))])
    for box in boxes:
        (x, y), inner = corners[box["name"]], size - 2
        style = on(atlas.colours[box["terrain"]])
        rule = "=" if box["name"] in lit else "-"
        for down, text in enumerate((f"+{rule * inner}+", f"|{' ' * inner}|", f"+{rule * inner}+")):
            canvas.put(x, y + down, text, style)
        canvas.centre(x, y, size, clipped(box["name"], size), f"{style} {BOLD}")
        canvas.centre(x, y + 2, size, clipped(" ".join(_features(box)), inner), style)
        forces = _forces(scene, box["name"], inner)
        across = x + 1 + (inner - width_of(forces)) // 2
        for force_style, text in forces:
            canvas.put(across, y + 1, text, force_style or style)
            across += display_width(text)
    lines = canvas.lines()
    if any(scene.standing.get(name) for name in corners):
        lines += wrapped("Each box shows how many pieces each player has there, held ones included.", width, FAINT)
    for kind, listed in unclear.items():
        lines += flowed([[(FAINT, f"{kind}:")], *listed], width, "  ")
    return lines


def link_text(link: Json) -> str:
    return f"{link['from']} {'<->' if link['both'] else '->'} {link['to']}"


def _features(box: Json) -> list[str]:
    return [name for name in (*box["marks"], box["terrain"]) if name != "Open"]


def _forces(scene: Scene, box: str, room: int) -> Line:
    """How many pieces each player has in a box, such as `R3 B12`."""
    counts = Counter(
        piece["controller"] for top in scene.standing.get(box, ()) for piece in (top, *scene.contents(top))
    )
    atlas = scene.atlas
    forces = [(atlas.player_style(player), f"{atlas.player_key(player)}{count}") for player, count in counts.items()]
    spaced = [fragment for force in forces for fragment in (("", " "), force)][1:]
    return next((line for line in (spaced, forces) if width_of(line) <= room), [(BOLD, str(counts.total()))])


def _strokes(start: _Point, end: _Point) -> dict[_Point, str]:
    """A straight line in characters."""
    (x, y), (to_x, to_y) = sorted((start, end))
    across, down = to_x - x, to_y - y
    if across <= 2 * abs(down):
        return _steep_strokes((x, y), across, down)
    points = [(x + step, y + round(down * step / across)) for step in range(across + 1)]
    if down == 0:
        return dict.fromkeys(points, "-")
    strokes = {}
    for column, row in points:
        depth_in_cell = y + down * (column - x) / across - row + 0.5
        strokes[column, row] = _HIGH_MIDDLE_LOW[min(2, int(depth_in_cell * 3))]
    return strokes


def _steep_strokes(start: _Point, across: int, down: int) -> dict[_Point, str]:
    """One character a row, which reads better than a staircase."""
    (x, y), rows = start, abs(down)
    if 3 * across <= rows:
        char = "|"
    elif down > 0:
        char = "\\"
    else:
        char = "/"
    direction = 1 if down > 0 else -1
    return {(x + round(across * row / rows), y + row * direction): char for row in range(rows)}
