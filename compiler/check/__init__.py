"""Resolves names and checks types: syntax trees in, a Model out."""

from scnc.compiler.check import (
    actions,
    altering,
    arithmetic,
    assignments,
    conditions,
    decisions,
    dice,
    expressions,
    moving,
    pieces,
    queries,
    revealing,
    statements,
)
from scnc.compiler.check.amendments import check_amendments
from scnc.compiler.check.boards import build_board
from scnc.compiler.check.constants import fix_constants
from scnc.compiler.check.definitions import check_definitions
from scnc.compiler.check.endings import check_triggers_and_endings
from scnc.compiler.check.figures import check_figures
from scnc.compiler.check.kinds import fill_kind_tables
from scnc.compiler.check.labels import find_waived_rules
from scnc.compiler.check.names import declare_names
from scnc.compiler.check.settings import apply_settings
from scnc.compiler.check.signatures import type_actions, type_declarations
from scnc.compiler.check.tests import check_tests
from scnc.compiler.check.usage import check_usage, settle_usage
from scnc.compiler.check.whereabouts import prepare_for_exits
from scnc.compiler.model import Model

# Each registers the expressions or statements that it checks.
CHECKERS = (
    actions,
    altering,
    arithmetic,
    assignments,
    conditions,
    decisions,
    dice,
    expressions,
    moving,
    pieces,
    queries,
    revealing,
    statements,
)


def check(model: Model, with_tests: bool) -> None:
    declare_names(model)
    find_waived_rules(model)
    prepare_for_exits(model)
    type_declarations(model)
    build_board(model)
    type_actions(model)
    fix_constants(model)
    apply_settings(model)
    fill_kind_tables(model)
    check_definitions(model)
    check_triggers_and_endings(model)
    check_usage(model)
    check_amendments(model)
    settle_usage(model)
    check_figures(model)
    if model.has_secrets and not model.has_errors:
        from scnc.compiler.secrecy.legality import check_legality  # Not at the top, since most games have none.

        check_legality(model)
    if with_tests and not model.is_campaign:
        check_tests(model)
