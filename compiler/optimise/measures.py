"""How large and how deep code is, which bounds what the optimiser may inline."""

from collections.abc import Iterable

from scnc.compiler import ir

_FREE = ir.Constant | ir.Local | ir.At
_DEPTH_OF_A_LOOP = 6  # Python nests few of them.


def size(code: ir.Node | Iterable[ir.Node]) -> int:
    return sum(1 for part in ir.walk(code) if not isinstance(part, _FREE))


def depth(node: ir.Node) -> int:
    if isinstance(node, ir.Constant):
        return 0
    own = _DEPTH_OF_A_LOOP if node.instruction.is_loop else 1
    if isinstance(node, ir.When):
        return own + max(depth(node.condition), depth_of_code(node.then), depth_of_code(node.otherwise))
    return own + max(map(depth, node.children()), default=0)


def depth_of_code(code: ir.Code) -> int:
    return 1 + max(map(depth, code)) if code else 0
