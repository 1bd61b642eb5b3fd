"""What a counter says about its piece: the figures on the side that is up, and the steps that it has left."""

from scnc.runtime.records import Json


def face_of(piece: Json, kind: Json | None) -> Json:
    """Every figure of a view's piece by name. `kind` is its entry in the description, if the seat knows it."""
    columns: Json = kind["attributes"] if kind else {}
    return {**columns, **piece["attributes"], **piece.get("face", {})}


def shown_figures(piece: Json, kind: Json | None, family: Json) -> Json:
    """Those that the family's `show` names, in its order."""
    face = face_of(piece, kind)
    return {name: face[name] for name in family["show"] if name in face}


def steps_text(piece: Json, family: Json) -> str:
    """Such as "2 of 3 steps" or "4 of 4 figures". Empty for a piece of one step."""
    if piece.get("steps", 1) == 1:
        return ""
    return f"{piece['steps_left']} of {piece['steps']} {family['step_word']}s"
