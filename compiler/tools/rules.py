"""What a rule does, where its syntax alone does not say."""

from scnc.compiler.check.pieces import is_shuffled
from scnc.compiler.modifiers import STAGES

__all__ = ["STAGES", "is_shuffled"]
