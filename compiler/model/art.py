"""The designer's own pictures."""

from collections.abc import Callable
from pathlib import Path

import attrs

from scnc.dsl import syntax
from scnc.dsl.source import Source
from scnc.runtime.stored import artwork


@attrs.define(eq=False, repr=False)
class Art:
    read: Callable[[syntax.Text], bytes]  # Gives the file of this name, or raises Mistake.
    files: set[Path]  # Wherever one has been looked for, so that they can be watched.
    named: dict[tuple[Source, str], artwork.Picture | None] = attrs.Factory(dict)  # By the file that names it, too.
    pictures: dict[str, artwork.Picture] = attrs.Factory(dict)  # By digest, as is `data`.
    data: dict[str, bytes] = attrs.Factory(dict)
