"""Every expression of the IR as one union, so that mypy can tell whether a pass has a case for each."""

# ruff: noqa: F403, F405

from typing import TypeAlias

from scnc.compiler.ir.calculations import *
from scnc.compiler.ir.lowered import *
from scnc.compiler.ir.queries import *
from scnc.compiler.ir.shapes import *

AnyExpr: TypeAlias = (
    Number | Flag | Space | StatusLiteral | FamilyLiteral | Named | Absent | Unknown | Text | Not | And | Or | If
    | Otherwise | Eq | Ne | Lt | Le | Gt | Ge | Neg | Abs | Add | Mul | Div | Mod | Larger | Smaller | ListOf
    | Numbers | Among | In | Position | Len | Some | Item | First | Last | Weighed | Slice | Join | Without | Distinct
    | Reversed | SortedBy | Min | Max | Exists | Find | Sum | Collect | Flatten | Local | At | Var | Entry | AllSpaces
    | Terrain | Marks | Elevation | Region | Layer | Cell | Neighbours | Directions | Sides | Distance | Steps | Lines
    | Direction | RegionTerrain | RegionSpaces | InRegion | Within | Beyond | Turned | Field | Column | FamilyOf
    | Supply | Roster | Occupants | OccupantsOf | Contents | PieceCalled | Witnesses | Answer | Call | Can | Ordered
    | Reach | Route | RouteCost | Journey | CallFunction | CanMeet | Quiet | EasyEnd | Kin | Occupied | Nearby | Row
    | RowField | With | Kept | Volatile | Remembered | Settled | Unaware | Orders | Plays | Shortfall | Contested
)  # fmt: skip

Constant: TypeAlias = Number | Flag | Space | StatusLiteral | FamilyLiteral | Named | Absent


def variant(code: Expr) -> AnyExpr:
    """The same node, typed so that mypy can tell whether a `match` has a case for every class."""
    return code  # type: ignore[return-value]  # The forecast calls this too often to afford a `cast`.
