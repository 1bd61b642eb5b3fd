"""The bytes of a Program's pictures, which its tables name by digest.

A built Program holds them. A save does not, since it is written after every action: they are kept once, in a folder.
Bytes that are missing, or do not match their digest, are left out, and the game opens without them.
"""

import base64
import hashlib
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from scnc.runtime.limits import Limits
from scnc.runtime.stored.artwork import Picture
from scnc.runtime.stored.files import write_atomically

DIGEST_LENGTH = 32


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:DIGEST_LENGTH]


def packed(pictures: Mapping[str, bytes]) -> dict[str, str]:
    return {digest: base64.b64encode(data).decode() for digest, data in pictures.items()}


def unpacked(wanted: Iterable[Picture], stored: object, limits: Limits) -> dict[str, bytes]:
    def read(picture: Picture) -> bytes:
        text = stored.get(picture.digest) if isinstance(stored, dict) else None
        with suppress(ValueError):
            return base64.b64decode(text) if isinstance(text, str) else b""
        return b""

    return _whole(((picture, read(picture)) for picture in wanted), limits)


def matching(wanted: Iterable[Picture], offered: Mapping[str, bytes], limits: Limits) -> dict[str, bytes]:
    return _whole(((picture, offered.get(picture.digest, b"")) for picture in wanted), limits)


def read_folder(wanted: Iterable[Picture], folder: str | os.PathLike[str], limits: Limits) -> dict[str, bytes]:
    return _whole(((picture, _read(_file(folder, picture), limits)) for picture in wanted), limits)


def write_folder(
    wanted: Iterable[Picture], pictures: Mapping[str, bytes], folder: str | os.PathLike[str], limits: Limits
) -> None:
    """Add the pictures that the folder lacks, or holds damaged."""
    for picture in wanted:
        path, data = _file(folder, picture), pictures.get(picture.digest)
        if data is not None and _read(path, limits) != data:
            path.parent.mkdir(exist_ok=True)
            path.unlink(missing_ok=True)  # It may be a link to some other file.
            write_atomically(path, data)


def _file(folder: str | os.PathLike[str], picture: Picture) -> Path:
    return Path(folder, f"{picture.digest}.{picture.format}")


def _read(path: Path, limits: Limits) -> bytes:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as stream:
                return stream.read(limits.picture_bytes)
    return b""


def _whole(found: Iterable[tuple[Picture, bytes]], limits: Limits) -> dict[str, bytes]:
    kept, room = {}, limits.picture_bytes
    for picture, data in found:
        if len(data) <= room and digest_of(data) == picture.digest:
            kept[picture.digest] = data
            room -= len(data)
    return kept
