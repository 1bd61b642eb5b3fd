"""What the page is told. Each answer is built from what one seat may know."""

from contextlib import suppress

from scnc.frontends.playing.sitting import foresight, skips
from scnc.frontends.playing.sitting.figures import figures, tracks
from scnc.frontends.playing.sitting.seating import HOST, Guest
from scnc.frontends.playing.sitting.seats import OFFICIALS
from scnc.frontends.playing.web.scene import digest
from scnc.frontends.playing.web.table import BrowserTable, same_rules
from scnc.playtest.bots import BOT_NAMES
from scnc.runtime import Action, Game, IllegalAction, RuleError, guidance
from scnc.runtime.records import Json

_MOST_FACES = 80
_MOST_SUBJECTS = 4


def summary(table: BrowserTable, guest: Guest, seat: str | None) -> Json:
    """The part of the state that is cheap to compare. Its `version` changes exactly when the page should."""
    game, seating = table.game, table.seating
    found = {
        "seat": seat,
        "stamp": table.stamp(seat),
        "seats": [other for other in guest.seats if other not in OFFICIALS],
        "ready": [
            {"seat": other, "secrets": _has_secrets(table, other)} for other in game.to_act if other in guest.seats
        ],
        # At a shared screen the turn may have passed on already, so this need not be the seat that is looking.
        "undo": next(({"seat": s, "stamp": table.stamp(s)} for s in guest.seats if table.can_undo(s)), None),
        "yet_to_hand_in": guidance.yet_to_hand_in(game),
        "can_replay": table.timeline is not None,
        "bots": {other: seating.bots[other] for other in table.bots},
        "notice": table.notice,
        "troubles": _troubles(table, guest),
        "rules": _rules(table),
        "host": None,
        "can_replace": False,
    }
    if guest.is_host:
        holders = seating.holders(game.players) if seating.port else []  # With no port, a link would lead nowhere.
        found["host"] = {
            "links": {holder: seating.key(holder) for holder in holders if holder != HOST},
            "bots": BOT_NAMES,
            "private": seating.private,
            "save": table.saves.name,
            "copies": table.saves.place_of_copies,
        }
        found["can_replace"] = table.on_end is None
    return found | {"version": digest(found)}


def _troubles(table: BrowserTable, guest: Guest) -> list[Json]:
    return [
        {
            "topic": topic,
            "title": trouble.title,
            "details": trouble.details if guest.is_host or trouble.guests_see == "all" else "",
            "severity": trouble.severity,
        }
        for topic, trouble in table.troubles.items()
        if guest.is_host or trouble.guests_see != "nothing"
    ]


def _rules(table: BrowserTable) -> Json:
    """Which file the table follows, and whether the game has that file's rules."""
    followed = table.followed
    if followed is None:
        return {"file": None, "current": False}
    is_current = followed.program is not None and same_rules(followed.program, table.game.program)
    return {"file": followed.name, "current": is_current}


def _has_secrets(table: BrowserTable, seat: str) -> bool:
    """Whether others at a shared screen should look away while this seat plays."""
    own, public = table.sight(seat), table.sight(None)
    if own.decision and (own.decision["sealed"] or own.decision["secret"]):
        return True
    return len(table.log(seat)) != len(table.log(None)) or own.view | {"player": None} != public.view


def state(table: BrowserTable, guest: Guest, seat: str | None, log_mark: str = "") -> Json:
    """`log_mark` names the log that the page holds already, so that only new events are sent."""
    sight = table.sight(seat)
    return {
        **summary(table, guest, seat),
        **position(table, table.game, sight.view),
        "decision": sight.decision,
        "subjects": _subjects(table, seat),
        "skips": [
            {"words": skips.headline(idle, seat), "may_surprise": table.skips.may_surprise(idle, seat)}
            | {"reasons": [reason.to_json() for reason in idle.reasons]}
            for idle in table.skips.told_to(table.game, seat, guest.seats)
        ],
        "figures": figures(table.game, seat, table.scene.description),
        "log": table.log(seat).since(log_mark),
    }


def _subjects(table: BrowserTable, seat: str | None) -> Json:
    """What the question is about, such as the unit that must retreat."""
    pieces, spaces = guidance.subjects(table.game, seat) if seat else ([], [])
    faces = _faces(table, seat, tuple(pieces[:_MOST_SUBJECTS])) if seat and pieces else {}
    return {"pieces": pieces, "spaces": spaces, "faces": list(faces.values())}


def position(table: BrowserTable, game: Game, view: Json) -> Json:
    scene = table.scene
    return {
        "view": view,
        "map": scene.map_id(view),
        "stacks": scene.stacks(view),
        "places": scene.places(view),
        "over_counters": scene.over_counters(view),
        "trays": scene.trays(view),
        "piles": scene.piles(view),
        "drawn_tracks": scene.tracks(view),
        "tracks": tracks(game, view, scene.description),
    }


def step(table: BrowserTable, seat: str, begun: str) -> Json:
    """The words that can follow an unfinished action, with counters for those that name pieces or kinds."""
    choices = table.game.choices(seat, begun)
    words = Action(begun).words
    if choices == ("[",):
        return step(table, seat, f"{begun} [")
    faces = _faces(table, seat, choices) if len(choices) <= _MOST_FACES else {}
    return {"words": words, "choices": choices, "faces": faces}


def _faces(table: BrowserTable, seat: str, choices: tuple[str, ...]) -> dict[str, str]:
    pieces = {piece["name"]: piece for piece in table.sight(seat).view["pieces"]}
    scene, faces = table.scene, {}
    for word in choices:
        entry = pieces.get(word) or scene.drawing.counters.kinds.get(word)
        if entry and not scene.is_card(entry):
            faces[word] = scene.piece_face(entry) if word in pieces else scene.kind_face(word, seat)
    return faces


def preview(table: BrowserTable, guest: Guest, seat: str, action: str) -> Json:
    """For a legal action its route, its numbers and what would come of it, and for any other the reasons against it."""
    game = table.game
    reasons = game.why_not(seat, action)
    return {
        "action": action,
        "reasons": [reason.to_json() for reason in reasons],
        "route": () if reasons else game.route(seat, action),
        "numbers": () if reasons else [number.to_json() for number in game.preview(seat, action)],
        **_foreseen(table, guest, seat, guidance.Foresight() if reasons else guidance.foresee(game, seat, action)),
    }


def _foreseen(table: BrowserTable, guest: Guest, seat: str, seen: guidance.Foresight) -> Json:
    at_hand = [other for other in guest.seats if other not in table.bots]
    return {
        "summary": seen.summary,
        "roll": seen.roll,
        "chances": [
            {"result": foresight.result(one), "probability": one.probability, "percentage": foresight.percentage(one)}
            for one in seen.chances
        ],
        "exact": seen.exact,
        "ends_phase": seen.ends_phase,
        "sequel": foresight.sequel(seen, seat),
        "warning": foresight.warning(seen, at_hand, is_counted=table.on_end is not None),
    }


def pieces(table: BrowserTable, view: Json, seat: str | None, names: list[str], explain: bool) -> list[Json]:
    """Each piece's counter and, for the first, every number that the rules work out about a piece."""
    known = {piece["name"]: piece for piece in view["pieces"]}
    found: list[Json] = [
        {"name": name, "face": table.scene.piece_face(known[name]), "numbers": []} for name in names if name in known
    ]
    if not (explain and found):
        return found
    for value in table.scene.description["values"]:
        takes = [part["type"] for part in value["parameters"]]
        if value["in_rules"] and value["type"] == "number" and takes == ["piece"]:
            # The value may be about another family, rest on a secret, or make no sense for this piece now.
            with suppress(IllegalAction, RuleError):
                found[0]["numbers"].append(table.game.explain(seat, f"{value['name']}({found[0]['name']})").to_json())
    return found
