"""Resolves names and checks types: syntax trees in, a Model out."""

from scnc.compiler.check import conditions, decisions, expressions, pieces, queries, statements
from scnc.compiler.check.amendments import check_amendments
from scnc.compiler.check.boards import build_board
from scnc.compiler.check.constants import fix_constants
from scnc.compiler.check.definitions import check_definitions
from scnc.compiler.check.names import declare_names
from scnc.compiler.check.secrets import check_secrets
from scnc.compiler.check.signatures import type_actions, type_declarations
from scnc.compiler.check.tests import check_tests
from scnc.compiler.check.triggers import check_triggers
from scnc.compiler.model import Model

# Each registers the expressions or statements that it checks.
CHECKERS = (conditions, decisions, expressions, pieces, queries, statements)


def check(model: Model, with_tests: bool) -> None:
    declare_names(model)
    type_declarations(model)
    build_board(model)
    type_actions(model)
    fix_constants(model)
    check_definitions(model)
    check_triggers(model)
    check_amendments(model)
    check_secrets(model)
    if with_tests and not model.is_campaign:
        check_tests(model)
