"""The board in words: who has what, and everything about one piece or place."""

from collections import defaultdict
from collections.abc import Iterable

from scnc.frontends.drawing.counters import waiting_numbers
from scnc.frontends.drawing.lines import is_level
from scnc.frontends.playing.sitting.faces import face_of, shown_figures, steps_text
from scnc.frontends.playing.terminal.boxes import link_text
from scnc.frontends.playing.terminal.scene import ARROWS, Scene
from scnc.frontends.playing.terminal.text import BOLD, FAINT, Line, definitions, flowed, wrapped
from scnc.runtime.engine.titles import is_opaque
from scnc.runtime.forms import Outcome
from scnc.runtime.records import Json, spoken

_CROWD = 8


def _attribute(name: str, value: object) -> str:
    if isinstance(value, bool):
        return name if value else f"not {name}"
    return f"{name} {spoken(value)}"


def remarks(scene: Scene, piece: Json, in_full: bool = False) -> list[str]:
    """What sets a piece apart from a fresh one of its kind. In brief, only flags and what a drawing of it shows."""
    family = scene.atlas.families[piece["family"]]
    waiting = waiting_numbers(family, piece)
    notes = [] if in_full else [*_unmasked(piece), *_side_up(scene, piece)]
    # Of a whole piece, its numbers say enough.
    if (steps := steps_text(piece, family)) and (in_full or not piece["face"] or piece["steps_left"] < piece["steps"]):
        notes.append(steps)
    if piece.get("spent"):
        notes.append("spent")
    for entry in family["attributes"]:
        name = entry["name"]
        value = piece["attributes"].get(name, entry["default"])
        is_notable = value != entry["default"] or value is True
        is_drawn = entry["type"] == "flag" or name in family["show"] or name in waiting
        if is_notable and (in_full or is_drawn):
            notes.append(_attribute(name, value))
    if in_full and scene.faces(piece):
        notes.append(f"facing {piece['facing']}")
    if piece["hidden"]:
        notes.append("hidden")
    if piece["owner"] != piece["controller"]:
        notes.append(f"{piece['owner']}'s" if piece["owner"] else "neutral")
    held = scene.held.get(piece["name"], [])
    names = [scene.title(inner["name"]) for inner in held] if in_full else _tallied(scene, held)
    if piece["holds"] > len(held):
        names.append(f"{piece['holds'] - len(held)} unseen")
    if names:
        notes.append(f"holds {', '.join(names)}")
    return notes


def _unmasked(piece: Json) -> list[str]:
    """The kind of a piece that was made face down, if the viewer knows it, since its name does not say."""
    return [piece["kind"]] if piece["kind"] and is_opaque(piece["name"]) and "title" not in piece else []


def _side_up(scene: Scene, piece: Json) -> list[str]:
    """The numbers on a counter whose figures can change, such as `6-4`."""
    if not piece.get("face"):
        return []
    shown = shown_figures(piece, scene.atlas.kinds[piece["kind"]], scene.atlas.families[piece["family"]])
    numbers = [str(value) for value in shown.values() if type(value) is int]
    return ["-".join(numbers)] if numbers else []


def _tallied(scene: Scene, pieces: list[Json]) -> list[str]:
    """Pieces by kind, such as `4 Archer`. One that is alone of its kind keeps its name."""
    kinds: dict[str, list[str]] = defaultdict(list)
    for piece in pieces:
        kinds[scene.title(piece["kind"] or "unknown")].append(" ".join([*_unmasked(piece), scene.title(piece["name"])]))
    return [names[0] if len(names) == 1 else f"{len(names)} {kind}" for kind, names in kinds.items()]


def figure_texts(scene: Scene, piece: Json, names: Iterable[str] | None = None) -> list[str]:
    """The figures of the side that is up. A piece's own attributes are among its remarks."""
    face = face_of(piece, scene.atlas.kinds.get(piece["kind"]))
    columns = {name: value for name, value in face.items() if name not in piece["attributes"]}
    if names is None:
        names = columns
    return [
        _attribute(name, columns[name])
        for name in names
        if columns.get(name) is not False and columns.get(name) not in (None, [])
    ]


def _place(scene: Scene, piece: Json) -> str:
    if piece["holder"]:
        return f"in {scene.title(piece['holder'])}"
    if piece.get("off_map"):
        return "off the map"
    return str(piece["space"] or scene.in_piles.get(piece["name"], "in reserve"))


def _by_controller(scene: Scene, pieces: Iterable[Json]) -> list[tuple[Line, list[Json]]]:
    """Each side's heading and pieces."""
    sides: dict[str | None, list[Json]] = {player: [] for player in scene.atlas.player_keys}
    for piece in pieces:
        sides.setdefault(piece["controller"], []).append(piece)
    atlas = scene.atlas
    return [
        ([(atlas.player_style(player), atlas.player_key(player)), (BOLD, f" {player or 'Nobody'}:")], theirs)
        for player, theirs in sides.items()
        if theirs
    ]


def roster(scene: Scene, layer: str | None, width: int) -> list[Line]:
    """Who controls what on one layer, or in reserve, in few lines."""
    here = [
        piece
        for piece in scene.pieces.values()
        if not piece["holder"] and scene.atlas.spaces.get(piece["space"], {}).get("layer") == layer
        if piece["name"] not in scene.in_piles
    ]
    lines = []
    for heading, pieces in _by_controller(scene, here):
        stacks: dict[str, list[Json]] = defaultdict(list)
        for piece in pieces:
            stacks[_place(scene, piece).removeprefix(f"{layer}.")].append(piece)
        # After `Tank1 A1,` a stack's own place would read as more of the same, so stacks come first.
        ordered = sorted(stacks.items(), key=lambda entry: len(entry[1]) == 1)
        items = [heading, *(item for place, stack in ordered for item in _stack(scene, place, stack))]
        items[-1][-1] = ("", items[-1][-1][1][:-1])
        lines += flowed(items, width)
    return lines


def _stack(scene: Scene, place: str, stack: list[Json]) -> list[Line]:
    """One side's pieces in one place, each item ending in punctuation. A crowd of plain ones is tallied."""
    if len(stack) == 1:
        [piece] = stack
        arrow = ARROWS[piece["facing"]] if scene.faces(piece) else ""
        return [
            [
                ("", f"{scene.title(piece['name'])} "),
                (FAINT, place),
                ("", f"{arrow}{_bracketed(remarks(scene, piece))},"),
            ]
        ]
    plain = [piece for piece in stack if not remarks(scene, piece)] if len(stack) > _CROWD else []
    tallied = {piece["name"] for piece in plain}
    listed = [piece for piece in stack if piece["name"] not in tallied]
    texts = [scene.title(piece["name"]) + _bracketed(remarks(scene, piece)) for piece in listed]
    *most, last = texts + _tallied(scene, plain)
    return [[(FAINT, f"{place}:")], *([("", f"{text},")] for text in most), [("", f"{last};")]]


def _bracketed(notes: list[str]) -> str:
    return f" ({', '.join(notes)})" if notes else ""


def piece_table(scene: Scene, pieces: Iterable[Json], width: int) -> list[Line]:
    lines = []
    for heading, theirs in _by_controller(scene, pieces):
        rows = []
        for piece in theirs:
            title, kind = scene.title(piece["name"]), scene.title(piece["kind"] or "")
            facts = [] if title.startswith(kind) else [kind]
            facts += figure_texts(scene, piece, scene.atlas.families[piece["family"]]["show"])
            rows.append((f"{title} {_place(scene, piece)}", ", ".join(facts + remarks(scene, piece, True))))
        lines += [heading, *definitions(rows, width)]
    return lines


def about_piece(scene: Scene, piece: Json, width: int) -> list[Line]:
    where = _place(scene, piece) if piece["holder"] or not piece["space"] else f"at {piece['space']}"
    title, kind = scene.title(piece["name"]), scene.title(piece["kind"] or f"unknown {piece['family']}")
    if "title" in piece and kind == title:
        kind = piece["family"]
    lines = wrapped(f"{title}: {kind}, {where}, controlled by {piece['controller'] or 'nobody'}", width, BOLD)
    text = scene.atlas.kinds.get(piece["kind"], {}).get("text")
    for facts in ([text] if text else [], figure_texts(scene, piece), remarks(scene, piece, True)):
        if facts:
            lines += wrapped(f"  {'; '.join(facts)}", width)
    return lines


def about_kind(scene: Scene, kind: Json, width: int) -> list[Line]:
    """What is printed on a card or counter of which none is in view."""
    lines = wrapped(f"{scene.title(kind['name'])}: {kind['family']}", width, BOLD)
    facts = "; ".join(_attribute(name, value) for name, value in kind["attributes"].items())
    return lines + [line for text in (kind["text"], facts) if text for line in wrapped(f"  {text}", width)]


def place_facts(scene: Scene, place: Json) -> str:
    """A place's values, and who holds it."""
    holder = scene.view["holders"].get(place["space"])
    values = [_attribute(name, value) for name, value in place["values"].items()]
    return ", ".join([*values, f"held by {holder}"] if holder else values)


def about_space(scene: Scene, name: str, width: int) -> list[Line]:
    space = scene.space(name)
    label = scene.atlas.place_titles.get(name) or space["label"]
    title = name if name.endswith(label) else f"{name} ({label})"
    ground = [space["terrain"], *space["marks"]]
    if space["elevation"]:
        ground.append(f"height {space['elevation']}")
    rows = [
        (region["role"], _region_title(region)) for region in scene.atlas.regions.values() if name in region["spaces"]
    ]
    for group in scene.atlas.description["places"]:
        listed = (place for place in group["spaces"] if place["space"] == name)
        rows += [(group["label"] or group["name"], place_facts(scene, place)) for place in listed]
    sides: dict[str, list[str]] = defaultdict(list)
    for feature, atop, below in scene.sides:
        if name in (atop, below):
            way, other = ("down to", below) if name == atop else ("up to", atop)
            sides[feature].append(f"{'towards' if is_level(scene.atlas.terrains[feature]) else way} {other}")
    rows += [(feature, ", ".join(ways)) for feature, ways in sides.items()]
    lines = wrapped(f"{title}: {', '.join(ground)}", width, BOLD) + definitions(rows, width)
    lines += links(scene, (link for link in scene.links if name in (link["from"], link["to"])), width, in_full=True)
    here = [piece for piece in scene.pieces.values() if piece["space"] == name]
    return lines + piece_table(scene, [piece for piece in here if piece["holds"] or not piece["holder"]], width)


def _region_title(region: Json) -> str:
    return f"{region['name']}{_bracketed(list(filter(None, (region['label'], region['terrain']))))}"


def about_region(scene: Scene, region: Json, width: int) -> list[Line]:
    pieces = [piece for space in region["spaces"] for piece in scene.standing.get(space, ())]
    lines = wrapped(_region_title(region), width, BOLD) + wrapped(f"  {' '.join(region['spaces'])}", width)
    return lines + piece_table(scene, pieces, width)


def links(scene: Scene, listed: Iterable[Json], width: int, in_full: bool = False) -> list[Line]:
    """Links by kind. A space that has a great many is named once, with their number."""
    kinds: dict[str, dict[str, None]] = defaultdict(dict)
    for link in listed:
        end = None if in_full else scene.hub_end(link)
        if end:
            many = f"{scene.link_counts[link['terrain'], end, link[end]]} spaces"
            link = link | {"to" if end == "from" else "from": many}
        kinds[link["terrain"]][link_text(link)] = None
    return [
        line
        for kind, texts in kinds.items()
        for line in flowed([[(BOLD, f"{kind}:")], *([("", text)] for text in texts)], width, "  ")
    ]


def status(scene: Scene, figures: Iterable[tuple[str, str]], width: int) -> list[Line]:
    """The phase, the points, and every figure, variable and option that this seat can see."""
    view = scene.view
    phase = spoken(view["phase"])
    if view["outer_phase"]:  # It may be a turn of its own, which the active player only leads.
        phase = f"{view['outer_phase']}: {phase}" + (f" ({view['active']})" if view["active"] else "")
    elif view["active"]:
        phase += f", {view['active']}'s turn"
    rows = [
        ("phase", phase),
        ("waiting for", spoken(view["waiting_for"])),
        ("points", points(view["points"])),
        ("your orders", "; ".join(map(scene.retitled_action, view["orders"]))),
        *figures,
    ]
    for name, value in view["variables"].items():
        if value == []:
            value = "none"
        elif isinstance(value, list) and all(isinstance(entry, dict) for entry in value):
            value = "; ".join(f"{' '.join(map(spoken, entry['key']))}: {spoken(entry['value'])}" for entry in value)
        rows.append((name, scene.retitled(spoken(value))))
    rows += [(f"option {name}", spoken(value)) for name, value in view["options"].items()]
    return definitions((row for row in rows if row[1]), width)


def points(scores: dict[str, int]) -> str:
    return ", ".join(f"{player} {score}" for player, score in scores.items())


def ending(outcome: Outcome, width: int) -> list[Line]:
    winners = outcome["winners"]
    if outcome["result"] == "draw":
        verdict = "A draw."
    elif outcome["result"] == "defeat":
        verdict = "Everyone loses."
    else:
        verdict = f"{' and '.join(winners)} {'wins' if len(winners) == 1 else 'win'}."
    title = f"{outcome['label']} ({outcome['ending']})" if outcome["label"] else outcome["ending"]
    headline = wrapped(f"Game over: {title}. {verdict}", width, BOLD)
    for name, label in outcome["endings"].items():
        if name != outcome["ending"]:
            headline += wrapped(f"Also: {label} ({name})." if label else f"Also: {name}.", width)
    return headline + wrapped(f"Points: {points(outcome['points'])}", width)
