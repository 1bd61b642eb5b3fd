"""A whole project as one .zip file."""

import io
import zipfile
import zlib
from collections.abc import Mapping

from scnc.frontends.studio.calls import Refusal
from scnc.frontends.studio.folder import LARGEST_FILE

_MOST_FILES = 2000


def packed(contents: Mapping[str, bytes]) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name.encode(errors="replace").decode(), content)
    return stream.getvalue()


def unpacked(name: str, content: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            if len(members) > _MOST_FILES or sum(member.file_size for member in members) > LARGEST_FILE:
                raise Refusal(f"{name} holds more than the limit of {_MOST_FILES:,} files or {LARGEST_FILE:,} bytes")
            if any(member.flag_bits & 1 for member in members):
                raise Refusal(f"{name} has a password. Unpack it, and open the files that it holds")
            return {_name_of(member): archive.read(member) for member in members}
    except (zipfile.BadZipFile, zlib.error, NotImplementedError, EOFError, OSError, ValueError, RuntimeError):
        raise Refusal(f"{name} is damaged, or is not a .zip file") from None


def _name_of(member: zipfile.ZipInfo) -> str:
    name = member.filename.replace("\\", "/").removeprefix("./")
    try:
        return name.encode("cp437").decode()  # macOS writes names in UTF-8 without saying so.
    except UnicodeError:
        return name
