"""Every statement and expression that the parser can build has a checker."""

import re

import pytest

from scnc.compiler.check.blocks import check_statement
from scnc.compiler.check.scope import check_expression
from scnc.dsl import syntax
from scnc.grammar import GRAMMAR_FILE


def statement_classes():
    """Each alternative of the grammar's `statement` ends in the name of its class."""
    rule = re.search(r"^\??statement:.*(?:\n +\|.*)+", GRAMMAR_FILE.read_text("utf-8"), re.MULTILINE)[0]
    names = {line.split()[-1].title().replace("_", "") for line in rule.splitlines()}
    return [getattr(syntax, name) for name in sorted(names)]


def expression_classes():
    """`each player` is left out, since it stands only in `allow`, which reads it itself."""
    return [sort for sort in syntax.Expr.__subclasses__() if sort is not syntax.EachPlayer]


@pytest.mark.parametrize("sort", statement_classes())
def test_a_statement_has_a_checker(sort):
    assert sort in check_statement.registry


@pytest.mark.parametrize("sort", expression_classes())
def test_an_expression_has_a_checker(sort):
    assert sort in check_expression.registry


def test_a_statement_that_has_a_checker_is_in_the_grammar():
    assert set(check_statement.registry) - {object, syntax.Node} == set(statement_classes())
