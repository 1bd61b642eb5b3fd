"""The unions that make a `match` exhaustive list every class of node."""

from typing import get_args

from scnc.compiler import ir
from scnc.runtime.stored.instructions import INSTRUCTIONS


def classes_with_a_row(base):
    found = {base} if "instruction" in vars(base) else set()
    return found.union(*map(classes_with_a_row, base.__subclasses__()))


def test_every_row_has_a_class():
    assert INSTRUCTIONS.keys() - {kind.instruction.name for kind in classes_with_a_row(ir.Node)} == set()


def test_every_expression_is_in_the_union():
    assert set(get_args(ir.AnyExpr)) == classes_with_a_row(ir.Expr)


def test_every_other_node_is_a_statement():
    assert set(get_args(ir.Statement)) == classes_with_a_row(ir.Node) - classes_with_a_row(ir.Expr)


def test_a_node_is_an_expression_if_its_row_has_a_result():
    for kind in classes_with_a_row(ir.Node):
        assert issubclass(kind, ir.Expr) == (kind.instruction.result is not None), kind
