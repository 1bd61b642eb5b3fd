"""Works out what code depends on besides the map, so that its results can be cached with the map."""

from collections.abc import Iterable, Mapping

from scnc.compiler import ir
from scnc.compiler.units import Function
from scnc.runtime.stored.instructions import Part

# What a cache's key can hold: a variable, a parameter, or a field of a parameter.
Read = ir.Var | ir.Local | ir.Field
# The reads in a fixed order, or None if the code depends on more than a key can hold.
Footprint = list[Read] | None


def reads_only_the_map(node: ir.Node) -> bool:
    return node.instruction.reads in (Part.NOTHING, Part.MAP)


def footprint(code: Iterable[ir.Node], slots: tuple[int, ...], known: Mapping[Function, Footprint]) -> Footprint:
    parameters = set(ir.local_values(slots))
    reads: dict[Read, None] = {}
    pending = list(code)
    while pending:
        match node := pending.pop():
            case ir.Volatile():
                pass  # The runtime caches nothing that comes this way.
            case ir.Local() if node in parameters:
                reads[node] = None
            case ir.CallFunction(function=callee, arguments=arguments):
                inner = known[callee]
                if inner is None:
                    return None
                given = dict(zip(ir.local_values(callee.parameters), arguments, strict=True))
                pending += (_as_the_caller_sees_it(read, given) for read in inner)
            case _ if reads_only_the_map(node):
                pending += node.children()
            case ir.Var():
                reads[node] = None
            case ir.Field(piece=piece) if piece in parameters:
                reads[node] = None
            case _:
                return None
    return list(reads)


def _as_the_caller_sees_it(read: ir.Expr, given: Mapping[ir.Local, ir.Expr]) -> ir.Expr:
    if isinstance(read, ir.Local):
        return given[read]
    return ir.map_expressions(read, lambda part: _as_the_caller_sees_it(part, given))
