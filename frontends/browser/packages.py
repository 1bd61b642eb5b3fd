"""Outside code for the browser. None of it is in scnc: it is fetched once into the user's cache, and always hashed."""

import os
import shutil
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import attrs
import platformdirs

from scnc.frontends.browser.licences import Licence
from scnc.frontends.browser.pinned import Pin, read_pins
from scnc.frontends.browser.sources import Cdn, Folder, Npm, Offer, OutOfReach, Source
from scnc.runtime.stored.files import write_atomically

PUBLIC_CDN = "https://cdn.jsdelivr.net/npm"
FOLDER_VARIABLE, CDN_VARIABLE = "SCNC_PACKAGES", "SCNC_CDN"
_NOTICES = Path(__file__).parent / "notices"


class Unavailable(Exception):
    """Some package cannot be had. The message says what to do."""


@attrs.frozen
class Packages:
    files: dict[str, bytes]  # By NAME/FILE.
    imports: dict[str, str]  # For an import map: the file that each package's name means.
    licences: list[Licence]


class Store:
    """Any number of processes can share the cache with no lock, since each file is written whole and read by hash."""

    def __init__(self, folder: Path | None = None, announce: Callable[[str], object] | None = None) -> None:
        self.cache = platformdirs.user_cache_path("scnc") / "packages"
        self.folder = folder
        self._source, self._announce = _source(folder), announce

    def get(self, name: str) -> Packages:
        """The set of packages that is pinned under this name. Raises Unavailable."""
        return self.fetch(read_pins(name))

    def fetch(self, pins: Sequence[Pin]) -> Packages:
        files = _genuine(Folder(self.cache).offers(pins))
        if lacking := _lacking(pins, files):
            files |= self._bring(lacking)
        return Packages(
            dict(sorted(files.items())),
            {pin.name: f"{pin.name}/{pin.module}" for pin in pins if pin.module},
            [_licence(pin, files) for pin in pins],
        )

    def _bring(self, pins: list[Pin]) -> dict[str, bytes]:
        whence = self._source.whence
        if self._announce:
            self._announce(f"Getting {_named(pins)} {whence}. This is done only once.")
        try:
            offers = list(self._source.offers(pins))
        except OutOfReach as cause:
            raise Unavailable(f"Cannot get {_named(pins)} {whence}: {cause}\n{_advice(pins)}") from None
        files = _genuine(offers)
        if lacking := _lacking(pins, files):
            raise Unavailable(f"Cannot get {_named(lacking)} {whence}: {_flaw(lacking[0], offers)}\n{_advice(pins)}")
        with suppress(OSError):  # With no cache to write to, they are fetched each time.
            self._keep(pins, files)
        return files

    def _keep(self, pins: list[Pin], files: dict[str, bytes]) -> None:
        self.cache.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        for pin in pins:
            for file in pin.files:
                path = self.cache / pin.spec / file
                path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(path, files[f"{pin.name}/{file}"])


def _source(folder: Path | None) -> Source:
    """What the user names comes first. If npm fails, the CDN is not tried: it may be what their registry forbids."""
    if named := folder or os.environ.get(FOLDER_VARIABLE):
        return Folder(Path(named))
    if mirror := os.environ.get(CDN_VARIABLE):
        return Cdn(mirror)
    npm = shutil.which("npm")
    return Npm(npm) if npm else Cdn(PUBLIC_CDN)


def _genuine(offers: Iterable[Offer]) -> dict[str, bytes]:
    return {f"{pin.name}/{file}": content for pin, file, content in offers if pin.matches(file, content)}


def _lacking(pins: Sequence[Pin], files: dict[str, bytes]) -> list[Pin]:
    return [pin for pin in pins if any(f"{pin.name}/{file}" not in files for file in pin.files)]


def _flaw(pin: Pin, offers: list[Offer]) -> str:
    genuine = _genuine(offers)
    file = next(file for file in pin.files if f"{pin.name}/{file}" not in genuine)
    if any((offered, name) == (pin, file) for offered, name, _ in offers):
        return f"{pin.name}/{file} has the wrong hash, so it is damaged, altered or of another version"
    return f"{pin.name}/{file} is not there"


def _named(pins: list[Pin]) -> str:
    first = f"{pins[0].name} {pins[0].version}"
    return first if len(pins) == 1 else f"{first} and {len(pins) - 1} more"


def _advice(pins: list[Pin]) -> str:
    return (
        "If this machine is offline, connect it and try again. Or run this in an empty folder on one that is online:\n"
        f"  npm pack {' '.join(pin.spec for pin in pins)}\n"
        f"Then copy the folder here, and name it with --packages FOLDER or in {FOLDER_VARIABLE}."
        f" {CDN_VARIABLE} can name a mirror, such as {PUBLIC_CDN}"
    )


def _licence(pin: Pin, files: dict[str, bytes]) -> Licence:
    text = files[f"{pin.name}/{pin.licence_file}"] if pin.licence_file else (_NOTICES / f"{pin.name}.txt").read_bytes()
    return Licence(pin.name, pin.version, pin.terms, text.decode())
