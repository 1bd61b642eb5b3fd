"""The words that mean something to the checker, though the grammar takes them as plain names."""

from scnc.compiler.check.constants import STYLES
from scnc.compiler.check.layers import BOARD_WORDS
from scnc.compiler.check.movements import MOVEMENT_PARTS
from scnc.compiler.check.names import BUILT_IN_COLUMNS, PIECE_FIELDS
from scnc.compiler.check.scope import SIMPLE_TYPES

__all__ = ["BOARD_WORDS", "BUILT_IN_COLUMNS", "MOVEMENT_PARTS", "PIECE_FIELDS", "SIMPLE_TYPES", "STYLES"]
