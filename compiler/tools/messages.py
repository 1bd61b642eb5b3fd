"""What a check found, in a line or two, and what each message's code means."""

from scnc.compiler.explanations import explanations
from scnc.compiler.summary import summarise

__all__ = ["explanations", "summarise"]
