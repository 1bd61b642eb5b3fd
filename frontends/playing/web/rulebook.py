"""The rules that a table is given to show. It cannot write them itself, since it may have no source."""

from collections.abc import Callable

import attrs

from scnc.runtime import Program
from scnc.runtime.records import Json


@attrs.frozen
class Rulebook:
    """`text` gives the markup of this Program's `rules` and `charts`. It is not called until someone asks to read."""

    program: Program
    text: Callable[[], Json]
