"""Reading and writing stored files without losing anything."""

import glob
import itertools
import json
import os
import stat
import sys
import time
from contextlib import suppress
from pathlib import Path

from scnc.runtime.errors import FormatError
from scnc.runtime.limits import Limits
from scnc.runtime.records import Json

_DRAFT_DIGITS = 8
# Seconds between attempts to replace a file. On Windows that fails while anything has it open, such as a virus scanner.
_RETRY_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.3)
_DEEPEST_JSON = 700  # Room for the deepest code that a Program may hold.
_STEPS = dict(zip(b"[{]}", (1, 1, -1, -1), strict=True))
_ALL_BUT_BRACKETS = bytes(byte for byte in range(256) if byte not in _STEPS)


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Replace a file in one step: a crash leaves the old content or the new, never a mixture."""
    data = encoded(content) if isinstance(content, str) else content
    if is_stream(Path(path)):
        Path(path).write_bytes(data)
        return
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name}.{os.urandom(_DRAFT_DIGITS // 2).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            if target.is_file():
                draft.chmod(target.stat().st_mode)  # First, so that a private file's draft is private too.
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        _replace(draft, target)
    except BaseException:
        _discard(draft)
        raise


def encoded(text: str) -> bytes:
    # A file's name may not be UTF-8. Its odd bytes are written as escapes, which JSON reads back.
    return text.encode(errors="backslashreplace")


def is_stream(path: Path) -> bool:
    """Whether this is a device or a pipe, which must be written to and not replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()


def remove_drafts(path: Path) -> None:
    """Clear what a crash in `write_atomically` left. Nothing else may be writing this file."""
    for draft in path.parent.glob(f".{glob.escape(path.name)}.{'[0-9a-f]' * _DRAFT_DIGITS}.tmp"):
        _discard(draft)


def _replace(draft: Path, target: Path) -> None:
    for pause in _RETRY_PAUSES:
        with suppress(PermissionError):
            os.replace(draft, target)
            return
        time.sleep(pause)
    try:
        os.replace(draft, target)
    except PermissionError as error:
        raise PermissionError(error.errno, "another program has it open, or it is read-only", str(target)) from None


def _discard(draft: Path) -> None:
    """A failure here must not hide the one that led to it."""
    with suppress(OSError):
        try:
            draft.unlink()
        except PermissionError:
            draft.chmod(stat.S_IWRITE)  # Windows cannot delete a read-only file.
            draft.unlink()


def read_stored(path: str | os.PathLike[str], limits: Limits) -> bytes:
    """Read enough of a file to parse it, or to see that it is too large."""
    with open(path, "rb") as stream:
        return stream.read(limits.stored_bytes + 1)


def nests_too_deeply(text: str | bytes) -> bool:
    """Whether JSON is too deep to give to Pyodide, which dies for good where CPython raises RecursionError."""
    if isinstance(text, bytes):
        text = text.decode(json.detect_encoding(text), errors="replace")
    unescaped = encoded(text).replace(b"\\\\", b"").replace(b'\\"', b"")
    brackets = b"".join(unescaped.split(b'"')[::2]).translate(None, _ALL_BUT_BRACKETS)
    return max(itertools.accumulate(map(_STEPS.__getitem__, brackets)), default=0) > _DEEPEST_JSON


def parse_stored(text: str | bytes, what: str, limits: Limits) -> object:
    if len(text) > limits.stored_bytes:
        raise FormatError(f"this {what} is larger than the limit of {limits.stored_bytes:,} bytes")
    if sys.platform == "emscripten" and nests_too_deeply(text):
        raise FormatError(f"this {what} is damaged: it nests too deeply")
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
