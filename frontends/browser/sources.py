"""The places where the files of npm packages can be found. Nothing that they give is trusted before it is hashed."""

import http.client
import subprocess
import tarfile
import tempfile
import urllib.request
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol

import attrs

from scnc.frontends.browser.pinned import Pin

_LARGEST_FILE = 64 * 2**20
_SECONDS_OF_SILENCE = 30
_SECONDS_FOR_NPM = 600
Offer = tuple[Pin, str, bytes]


class OutOfReach(Exception):
    """A source cannot be asked. The message says why."""


class Source(Protocol):
    @property
    def whence(self) -> str:
        """Words that follow "Getting it"."""

    def offers(self, pins: Sequence[Pin]) -> Iterator[Offer]:
        """All that may be one of the pinned files. Raises OutOfReach."""


@attrs.frozen
class Folder:
    """One where `npm install` or `npm pack` was run, its node_modules, a package's own, or a copy of scnc's cache."""

    path: Path

    @property
    def whence(self) -> str:
        return f"from the folder {self.path}"

    def offers(self, pins: Sequence[Pin]) -> Iterator[Offer]:
        for pin in pins:
            for place in (pin.spec, f"node_modules/{pin.name}", pin.name, "package", ""):
                for file in pin.files:
                    with suppress(OSError):
                        yield pin, file, (self.path / place / file).read_bytes()
            yield from self._packed(pin)

    def _packed(self, pin: Pin) -> Iterator[Offer]:
        tarball = self.path / f"{pin.name.removeprefix('@').replace('/', '-')}-{pin.version}.tgz"
        with suppress(OSError, EOFError, tarfile.TarError, zlib.error), tarfile.open(tarball) as archive:
            for member in archive:
                file = member.name.partition("/")[2]
                if file in pin.files and (stream := archive.extractfile(member)):
                    yield pin, file, stream.read(_LARGEST_FILE)


@attrs.frozen
class Npm:
    """It knows the user's own registry and proxy. No package's scripts are run."""

    program: str
    whence = "through npm"

    def offers(self, pins: Sequence[Pin]) -> Iterator[Offer]:
        with tempfile.TemporaryDirectory() as folder:
            self.run(["pack", *(pin.spec for pin in pins)], Path(folder))
            yield from Folder(Path(folder)).offers(pins)

    def run(self, arguments: Sequence[str], folder: Path) -> None:
        # Left to itself, npm tries for over a minute before it says that there is no network.
        flags = ["--ignore-scripts", "--loglevel=error", "--fetch-retries=1", "--fetch-retry-mintimeout=500"]
        try:
            subprocess.run(
                [self.program, *arguments, *flags],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                errors="replace",
                timeout=_SECONDS_FOR_NPM,
                check=True,
            )
        except subprocess.CalledProcessError as error:
            raise OutOfReach(error.stderr.strip().partition("\n")[0] or "npm failed") from None
        except subprocess.TimeoutExpired:
            raise OutOfReach("npm did not finish") from None
        except OSError as error:
            raise OutOfReach(f"npm cannot be run: {error.strerror}") from None


@attrs.frozen
class Cdn:
    """A site that has each file at ADDRESS/NAME@VERSION/FILE."""

    address: str

    @property
    def whence(self) -> str:
        return f"from {self.address}"

    def offers(self, pins: Sequence[Pin]) -> Iterator[Offer]:
        for pin in pins:
            for file in pin.files:
                yield pin, file, self._download(f"{self.address.rstrip('/')}/{pin.spec}/{file}")

    def _download(self, url: str) -> bytes:
        try:
            with urllib.request.urlopen(url, timeout=_SECONDS_OF_SILENCE) as response:
                content: bytes = response.read(_LARGEST_FILE)
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise OutOfReach(str(getattr(error, "reason", error))) from None
        return content
