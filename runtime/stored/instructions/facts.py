"""What an instruction must declare about itself. One that leaves a fact out, or contradicts itself, does not load."""

import enum
import functools
from collections.abc import Mapping, Sequence

import attrs


class Operand(enum.Enum):
    """What stands in one place of an instruction. From `POSITION` on, it is an index into the table of that name."""

    VALUE = "an expression"
    VALUES = "any number of expressions"  # Only in the last place.
    CODE = "a list of statements"
    TEXT = "text"
    SLOT = "the number of a local"
    POINT = "the number of a block in the same procedure"
    FIELD = "the number of a piece's field"
    POSITION = "positions"
    CLAUSE = "clauses"
    MESSAGE = "messages"
    VARIABLE = "variables"
    COLUMN = "columns"
    FUNCTION = "functions"
    PROCEDURE = "procedures"
    MOVEMENT = "movements"
    ACTION = "actions"
    OFFER = "offers"
    ENDING = "endings"


class Usage(enum.Enum):
    """Where an instruction may stand."""

    EXPRESSION = enum.auto()
    ANY_BODY = enum.auto()
    FUNCTION = enum.auto()
    PROCEDURE = enum.auto()
    JUMP = enum.auto()  # In a procedure, where it may leave the block.


class Part(enum.Flag):
    """The parts of a game that can change. Locals are not among them, and nor is the shape of the board."""

    NOTHING = 0
    MAP = enum.auto()  # Terrain, marks, hexsides and links.
    VARIABLE = enum.auto()  # The one variable without keys that the instruction names.
    ENTRY = enum.auto()  # One entry of the variable that it names.
    FIELD = enum.auto()  # The one field that it names, of one piece.
    PIECES = enum.auto()  # Which pieces there are, whose they are, and where.
    MIX = enum.auto()  # The counters that are left.
    ORDERS = enum.auto()
    KNOWLEDGE = enum.auto()  # Who has been shown what.
    QUEUE = enum.auto()
    ANSWER = enum.auto()  # The last roll, or the reply to the last question.
    DICE = enum.auto()
    LOG = enum.auto()
    OUTCOME = enum.auto()
    POSITION = MAP | VARIABLE | ENTRY | FIELD | PIECES | MIX | ORDERS | KNOWLEDGE | QUEUE


class Secret(enum.Flag):
    """What a result or an effect can give away, in a scenario that keeps such a thing from a player."""

    NOTHING = 0
    VARIABLE = enum.auto()  # The variable or the entry that the instruction names.
    FIELD = enum.auto()  # The field that it names, of its `piece`.
    KINDS = enum.auto()  # What face-down pieces are.
    CONTENTS = enum.auto()  # Which pieces its `holder` has.
    WHEREABOUTS = enum.auto()  # Which holder has its `piece`.
    CENSUS = enum.auto()  # How many pieces there are off the board.
    ORDERS = enum.auto()  # The sealed orders of its `player`.
    ANSWER = enum.auto()  # A roll or a reply that only some have seen.
    HANDOVER = enum.auto()  # All about its `piece`, to whoever it is handed to.
    NEWS = enum.auto()  # Something that nobody knew, or that only some did, whatever its operands.


class Failure(enum.Enum):
    """Whether an instruction can fail in code that the compiler wrote, apart from any rule that it `calls`."""

    NEVER = enum.auto()
    EXHAUSTION = enum.auto()  # Only when the budget of steps runs out, or a sum passes the largest number.
    OVERFLOW = enum.auto()  # One large operand can be enough.
    BAD_OPERAND = enum.auto()  # On some ordinary values of the operands that `fails_on` names.


# The secrecy analysis finds what a secret is about by the operand's name.
_SUBJECTS = {
    Secret.FIELD: "piece",
    Secret.CONTENTS: "holder",
    Secret.WHEREABOUTS: "piece",
    Secret.CENSUS: "controller",
    Secret.ORDERS: "player",
}

VARIES = "varies"  # A result whose type follows from the operands.


@attrs.frozen(kw_only=True, eq=False)
class Instruction:
    """One row of the table. In a Program it is written `[name, operand, ...]`.

    The facts are about the instruction itself: those of its operands, and of the rule that it `calls`, come on top.

    `python` is the code that it stands for, in which `s` is the State and `_left` is the operand called `left`. One
    without any is built by the code generator itself. `traced` takes its place in explanations, where a player may
    not be told what they do not know.
    """

    name: str
    usage: Usage
    operands: Mapping[str, Operand]
    result: str | None  # A type as a Program writes it, or VARIES. A statement has none.
    reads: Part
    writes: Part
    reveals: Secret
    fails: Failure
    fails_on: tuple[str, ...] = ()
    calls: str | None = None  # The operand that names a rule which runs as part of this instruction.
    repeats: tuple[str, ...] = ()  # The operands that run once for each item of a list.
    is_final: bool = False  # Whether the statement after it never runs, so that it may end a body.
    only_compares: bool = False  # Whether its operands go no further, so that a sum may pass the largest number.
    only_counts: bool = False  # Whether it looks at nothing but the length of its operand.
    since: int = 1  # The first format of a Program that has it.
    python: str | None = None
    traced: str | None = None

    def __attrs_post_init__(self) -> None:
        named = {*self.fails_on, *self.repeats}
        if self.calls:
            named.add(self.calls)
        subjects = {operand for secret, operand in _SUBJECTS.items() if secret in self.reveals}
        is_expression = self.usage is Usage.EXPRESSION
        changes_the_game = self.usage in (Usage.PROCEDURE, Usage.JUMP)
        requirements = {
            "name only its own operands": named <= self.operands.keys(),
            f"have the operands {sorted(subjects)}, for what it reveals": subjects <= self.operands.keys(),
            "have a result just if it is an expression": is_expression == (self.result is not None),
            "write nothing, since functions may use it": changes_the_game or not self.writes,
            "be a statement, since only one can mark the game as exposed": changes_the_game
            or Secret.NEWS not in self.reveals,
            "say which operands make it fail": bool(self.fails_on) == (self.fails is Failure.BAD_OPERAND),
            "say how it is traced, since it can reveal a secret": bool(self.traced)
            or not (is_expression and self.reveals),
        }
        for requirement, is_met in requirements.items():
            if not is_met:
                raise TypeError(f"the instruction {self.name} must {requirement}")

    @functools.cached_property
    def is_variadic(self) -> bool:
        return Operand.VALUES in self.operands.values()

    def places(self, count: int) -> Sequence[tuple[str, Operand]]:
        """The name and kind of each operand, when it is given this many."""
        places = list(self.operands.items())
        if self.is_variadic:
            name, _ = places.pop()
            places += [(name, Operand.VALUE)] * (count - len(places))
        return places

    @property
    def is_loop(self) -> bool:
        return bool(self.repeats)


def values(*names: str) -> dict[str, Operand]:
    """Operands that are all expressions."""
    return dict.fromkeys(names, Operand.VALUE)
