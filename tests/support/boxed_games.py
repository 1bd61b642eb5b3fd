"""Three small games of cards and faced dice, of blocks in a bag, and of named units under sealed orders."""

import functools
from pathlib import Path

from scnc.compiler import compile_file
from scnc.runtime import Program

BOXED = CARDS, BLOCKS, SEALED = tuple(
    Path(__file__).with_name("boxes") / f"{name}.scn" for name in ("hedgerows", "border_blocks", "sealed_armies")
)


@functools.cache
def boxed(path: Path) -> Program:
    return compile_file(path)
