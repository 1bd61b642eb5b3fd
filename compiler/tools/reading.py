"""Questions about a syntax tree, answered as the checker reads it."""

from scnc.compiler.check.fractions import written_fraction
from scnc.compiler.check.functions import is_blank
from scnc.compiler.check.layers import whole_number
from scnc.compiler.check.pieces import is_shuffled
from scnc.compiler.check.queries import as_query, head_of
from scnc.compiler.check.tests import sides_of

__all__ = ["as_query", "head_of", "is_blank", "is_shuffled", "sides_of", "whole_number", "written_fraction"]
