"""The one table of instructions.

Each row says what the instruction takes and gives, what it reads and writes, what it can reveal and whether it can
fail. The verifier, the code generator, the optimiser, the secrecy checks and the analyses ask the table, and keep no
lists of their own.
"""

from scnc.runtime.stored.instructions.calculations import CALCULATIONS
from scnc.runtime.stored.instructions.facts import VARIES, Failure, Instruction, Operand, Part, Secret, Usage
from scnc.runtime.stored.instructions.queries import QUERIES
from scnc.runtime.stored.instructions.statements import STATEMENTS

__all__ = ["INSTRUCTIONS", "VARIES", "Failure", "Instruction", "Operand", "Part", "Secret", "Usage"]

INSTRUCTIONS = {row.name: row for row in (*CALCULATIONS, *QUERIES, *STATEMENTS)}
