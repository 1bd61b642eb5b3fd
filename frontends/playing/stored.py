"""Tells scnc's JSON files apart by what they hold, whatever they are called."""

import json
from pathlib import Path

from scnc.runtime import FormatError, Game, Limits
from scnc.runtime.stored.files import parse_stored, read_stored

PROGRAM, SAVE, CAMPAIGN_RECORD = "program", "save", "campaign record"
PICTURES_FOLDER = "scnc-pictures"


def pictures_beside(save: Path) -> Path:
    """The saves of one folder share their pictures, which are named by their content."""
    return save.parent / PICTURES_FOLDER


def with_pictures(game: Game) -> str:
    """A save that can travel alone. `Game.restore` finds the pictures in its Program."""
    if not game.program.pictures:
        return game.save()
    stored = json.loads(game.save()) | {"program": json.loads(game.program.dumps())}
    return json.dumps(stored, ensure_ascii=False, separators=(",", ":"))


def kind_of(content: bytes) -> str | None:
    """What some JSON says that it is. Raises FormatError if it is not JSON."""
    stored = parse_stored(content, "save, Program or campaign record", Limits())
    kind = stored.get("scnc") if isinstance(stored, dict) else None
    return kind if isinstance(kind, str) else None


def holds(path: Path, kind: str) -> bool:
    try:
        return path.is_file() and kind_of(read_stored(path, Limits())) == kind
    except (OSError, ValueError, FormatError):
        return False
