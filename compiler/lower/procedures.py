"""The procedures of a Program, each made once and built later, so that chains of calls need no recursion."""

from collections.abc import Callable, Hashable, Iterable, Sequence

from scnc.compiler import ir
from scnc.compiler.model import Body, Signature
from scnc.compiler.types import Type
from scnc.compiler.units import Procedure
from scnc.dsl.source import Span

Build = Callable[[Procedure], Iterable[ir.Statement]]


class Procedures:
    def __init__(self) -> None:
        self.made: dict[Hashable, Procedure] = {}
        self.unbuilt: list[tuple[Procedure, Build]] = []

    def get(self, key: Hashable, name: str, span: Span, parameters: Sequence[Type], build: Build) -> Procedure:
        if key not in self.made:
            self.made[key] = Procedure(name, span, len(parameters), list(parameters))
            self.unbuilt.append((self.made[key], build))
        return self.made[key]

    def of_body(self, body: Body, arity: int, name: str = "") -> Procedure:
        def build(procedure: Procedure) -> ir.Code:
            procedure.locals = list(body.locals)
            return body.code

        return self.get(body, name, body.span, body.locals[:arity], build)

    def call(self, body: Body, arity: int = 0, name: str = "") -> ir.CallProcedure:
        """A call that hands on the caller's own arguments."""
        return ir.CallProcedure(self.of_body(body, arity, name), own_arguments(arity))


def own_arguments(count: int) -> ir.ListOf:
    return ir.ListOf(ir.local_values(range(count)))


def types_of(parameters: Signature) -> list[Type]:
    return [kind for _, kind in parameters]
