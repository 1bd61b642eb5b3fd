"""Reading and writing stored files without losing anything."""

import json
import os
from pathlib import Path

from scnc.runtime.errors import FormatError
from scnc.runtime.limits import Limits
from scnc.runtime.records import Json


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Replace a file in one step: a crash leaves the old content or the new, never a mixture."""
    target = Path(path).resolve()
    # A file's name may not be UTF-8. Its odd bytes are written as escapes, which JSON reads back.
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    if target.exists() and not target.is_file() and not target.is_dir():
        target.write_bytes(data)  # A device or a pipe must not be replaced.
        return
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if target.is_file():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def read_stored(path: str | os.PathLike[str], limits: Limits) -> bytes:
    """Read enough of a file to parse it, or to see that it is too large."""
    with open(path, "rb") as stream:
        return stream.read(limits.stored_bytes + 1)


def parse_stored(text: str | bytes, what: str, limits: Limits) -> object:
    if len(text) > limits.stored_bytes:
        raise FormatError(f"this {what} is larger than the limit of {limits.stored_bytes:,} bytes")
    try:
        return json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise FormatError(f"this is not a whole {what}: its JSON breaks off at {place}") from None
    except (ValueError, RecursionError):
        raise FormatError(f"this is not a {what}: it cannot be read as JSON text") from None


def check_format(data: object, what: str, newest: int) -> Json:
    """Refuse anything but a `what` whose format number this release knows. Returns it, with its fields unchecked."""
    if not isinstance(data, dict) or data.get("scnc") != what:
        raise FormatError(f"this is not a scnc {what}")
    number = data.get("format")
    if type(number) is not int or number < 1:
        raise FormatError(f"this {what} is damaged: it has no format number")
    if number > newest:
        raise FormatError(
            f"this {what} has format {number}, from a newer release; this one reads up to format {newest}."
            " Upgrade scnc to open it"
        )
    return data
