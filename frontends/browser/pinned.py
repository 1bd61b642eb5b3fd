"""Which version of each npm package scnc uses, and the hash of each file that it takes."""

import hashlib
import json
from pathlib import Path

import attrs

PINS = Path(__file__).parent / "pins"


@attrs.frozen
class Pin:
    name: str
    version: str
    terms: str
    module: str | None  # What importing the package's name means.
    licence_file: str | None  # Without one, its terms are in notices/.
    files: dict[str, str]

    @property
    def spec(self) -> str:
        return f"{self.name}@{self.version}"

    def matches(self, file: str, content: bytes) -> bool:
        return sha256(content) == self.files[file]


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def read_pins(name: str) -> list[Pin]:
    return [Pin(**fields) for fields in json.loads((PINS / f"{name}.json").read_bytes())]
