"""The terms of other people's code, which travel with every copy of it."""

from collections.abc import Iterable

import attrs


@attrs.frozen
class Licence:
    name: str
    version: str
    terms: str  # Their short name, such as "MIT".
    text: str

    @property
    def heading(self) -> str:
        return f"{self.name} {self.version} ({self.terms})"


def as_text(licences: Iterable[Licence]) -> str:
    return "\n\n".join(f"{one.heading}\n{'=' * len(one.heading)}\n\n{one.text.strip()}\n" for one in licences)
