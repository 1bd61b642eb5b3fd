"""The designer's own pictures."""

from collections.abc import Callable
from pathlib import Path

import attrs

from scnc.dsl import syntax
from scnc.runtime.stored import tables


@attrs.define(eq=False, repr=False)
class Art:
    read: Callable[[syntax.Text], bytes]  # Gives the file of this name, or raises Mistake.
    files: set[Path]  # Wherever one has been looked for, so that they can be watched.
    pictures: dict[str, tables.Picture] = attrs.Factory(dict)  # By digest, as is `data`.
    data: dict[str, bytes] = attrs.Factory(dict)
