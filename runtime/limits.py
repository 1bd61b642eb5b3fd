"""How much a scenario may ask of the machine."""

import attrs

LARGEST_NUMBER = 2**53 - 1
# Python itself refuses to compile more than 20 nested loops.
DEEPEST_LOOPS = 16


@attrs.frozen(kw_only=True)
class Limits:
    """Bounds that make a stranger's scenario safe to run. A host may raise them."""

    source_bytes: int = 16 * 2**20
    picture_bytes: int = 32 * 2**20
    spaces: int = 250_000
    pieces: int = 20_000
    players: int = 64
    nesting: int = 100
    stored_bytes: int = 128 * 2**20
    steps: int = 10_000_000


DEFAULT_LIMITS = Limits()
