"""The facts of the statements that no Program holds, since lowering spells each out in other instructions.

They are rows like those of the runtime's table, so a pass can ask any node what it reads, writes and reveals.
"""

import attrs

from scnc.runtime.stored.instructions import INSTRUCTIONS, Failure, Instruction, Operand, Part, Secret, Usage

_VALUE, _CODE = Operand.VALUE, Operand.CODE


def _steering(name: str, operands: dict[str, Operand], calls: str | None = None) -> Instruction:
    """A statement that only decides what runs next."""
    return Instruction(
        name=name,
        usage=Usage.JUMP,
        operands=operands,
        result=None,
        reads=Part.NOTHING,
        writes=Part.NOTHING,
        reveals=Secret.NOTHING,
        fails=Failure.EXHAUSTION,
        calls=calls,
    )


def _like(row: str, name: str, operands: dict[str, Operand], fails_on: tuple[str, ...] = ()) -> Instruction:
    """A statement with the facts of the instruction that it becomes."""
    return attrs.evolve(INSTRUCTIONS[row], name=name, operands=operands, fails_on=fails_on, python=None)


LOOP = _steering("loop", {"body": _CODE})
STOP = _steering("stop", {})
RUN_ROUTINE = _steering("run_routine", {"routine": Operand.PROCEDURE, "arguments": _VALUE}, calls="routine")
RAISE = _steering("raise", {"event": Operand.PROCEDURE, "arguments": _VALUE, "raw": _VALUE}, calls="event")
END = _steering("end", {"ending": Operand.ENDING, "arguments": _VALUE}, calls="ending")
CALL_PROCEDURE = _like("run", "call_procedure", {"procedure": Operand.PROCEDURE, "arguments": _VALUE})
RUN_QUEUE = _like("settle", "run_queue", {})
WORK_OFF = _like("settle", "work_off", {})
QUESTION = _like(
    "ask", "question", {"offer": Operand.OFFER, "seats": _VALUE, "context": _VALUE, "taken": _CODE, "declined": _CODE}
)
DICE = _like(
    "roll",
    "dice",
    {"offer": Operand.OFFER, "count": _VALUE, "sides": _VALUE, "fields": _VALUE, "audience": _VALUE},
    ("count", "sides"),
)
TRAVEL = _like("put", "travel", {"piece": _VALUE, "route": _VALUE, "raw": _VALUE, "together": _VALUE}, ("piece",))
CONCLUDE = Instruction(
    name="conclude",
    usage=Usage.PROCEDURE,
    operands={"ending": Operand.ENDING},
    result=None,
    reads=Part.NOTHING,
    writes=Part.OUTCOME,
    reveals=Secret.NOTHING,
    fails=Failure.NEVER,
)
