"""What lies beside the map, in words: hands, decks and bags, places and who holds them, tracks and sealed orders."""

from collections import Counter

from scnc.frontends.playing.terminal.reports import figure_texts, place_facts
from scnc.frontends.playing.terminal.scene import Scene
from scnc.frontends.playing.terminal.text import BOLD, Line, definitions, wrapped
from scnc.runtime.records import Json


def _titles(scene: Scene, names: list[str]) -> Counter[str]:
    return Counter(scene.title(name) for name in names)


def _counted(title: str, count: int) -> str:
    return title if count == 1 else f"{title} x{count}"


def _heap(scene: Scene, heap: Json) -> str:
    """How many there are, and those of them that this seat knows."""
    known = ", ".join(_counted(*entry) for entry in _titles(scene, heap["pieces"]).items())
    if not known:
        return str(heap["count"])
    return f"{heap['count']}{': ' if heap['count'] == len(heap['pieces']) else ', among them '}{known}"


def _heading(entry: Json) -> str:
    return str(entry["label"] or entry["name"])


def _cards(scene: Scene, heading: str, names: list[str], width: int) -> list[Line]:
    rows = Counter((scene.title(name), card_text(scene, scene.pieces[name])) for name in names)
    listed = definitions(((_counted(title, count), text) for (title, text), count in rows.items()), width)
    return wrapped(heading, width, BOLD) + listed if names else []


def card_text(scene: Scene, card: Json) -> str:
    text, figures = scene.atlas.kinds[card["kind"]]["text"] or "", ", ".join(figure_texts(scene, card))
    return f"{text} ({figures})" if text and figures else text or figures


def hand(scene: Scene, width: int) -> list[Line]:
    """This seat's cards, and those that stay in play, each with its text."""
    lines, seat = [], scene.view["player"]
    for pile in scene.view["piles"]:
        if "hands" in pile:
            deck = _heading(scene.atlas.piles[pile["name"]])
            lines += _cards(scene, f"In play ({deck})", pile["in_play"]["pieces"], width)
            if seat in pile["hands"]:
                lines += _cards(scene, f"Your hand ({deck})", pile["hands"][seat]["pieces"], width)
    return lines


def piles(scene: Scene, width: int) -> list[Line]:
    lines = []
    for pile in scene.view["piles"]:
        heaps = {"in the bag": pile["pile"]}
        if "hands" in pile:
            heaps = {"pile": pile["pile"], "discards": pile["discards"], "in play": pile["in_play"]}
            heaps |= {f"held by {player}": heap for player, heap in pile["hands"].items()}
        lines += wrapped(_heading(scene.atlas.piles[pile["name"]]), width, BOLD)
        lines += definitions(((name, _heap(scene, heap)) for name, heap in heaps.items()), width)
    return lines


def places(scene: Scene, width: int) -> list[Line]:
    lines = []
    for group in scene.atlas.description["places"]:
        rows = ((_place_title(place), place_facts(scene, place)) for place in group["spaces"])
        lines += wrapped(_heading(group), width, BOLD) + definitions(rows, width)
    return lines


def _place_title(place: Json) -> str:
    return f"{place['title']} ({place['space']})" if place["title"] else str(place["space"])


def track_rows(scene: Scene) -> list[tuple[str, str]]:
    """Each track's label, and where its markers stand: `3 (Mud) of 7`, or `Red 2 of 9, Blue 0 of 9`."""
    rows = []
    for track, printed in zip(scene.view["tracks"], scene.atlas.description["tracks"], strict=True):
        markers = ", ".join(f"{_marker(marker, printed['stops'])} of {track['high']}" for marker in track["markers"])
        rows.append((_heading(printed), markers))
    return rows


def _marker(marker: Json, stops: list[Json]) -> str:
    titles = [f"({stop['title']})" for stop in stops if stop["first"] <= marker["at"] <= stop["last"]]
    return " ".join(filter(None, (marker["player"], str(marker["at"]), *titles)))


def orders(scene: Scene, width: int) -> list[Line]:
    given = [line for order in scene.view["orders"] for line in wrapped(f"  {scene.retitled_action(order)}", width)]
    return [[(BOLD, "Your sealed orders")], *given] if given else []
