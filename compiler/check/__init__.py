"""Resolves names and checks types: syntax trees in, a Model out."""

from scnc.compiler.check import (
    actions,
    altering,
    arithmetic,
    assignments,
    attributes,
    bounds,
    conditions,
    dealing,
    decisions,
    dice,
    expressions,
    moving,
    pieces,
    previews,
    queries,
    revealing,
    statements,
    steps,
)
from scnc.compiler.check.alarms import check_alarms
from scnc.compiler.check.amendments import check_amendments
from scnc.compiler.check.boards import build_board
from scnc.compiler.check.constants import fix_constants, fix_options
from scnc.compiler.check.definitions import check_definitions
from scnc.compiler.check.displays import check_displays, show_what_is_spent
from scnc.compiler.check.endings import check_triggers_and_endings
from scnc.compiler.check.figures import check_figures
from scnc.compiler.check.kinds import fill_kind_tables
from scnc.compiler.check.labels import find_waived_rules
from scnc.compiler.check.names import declare_names
from scnc.compiler.check.notes import check_notes
from scnc.compiler.check.order_of_battle import create_units, deploy_units, name_units
from scnc.compiler.check.piles import check_piles, type_piles
from scnc.compiler.check.places import check_holders, read_places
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
    attributes,
    bounds,
    conditions,
    dealing,
    decisions,
    dice,
    expressions,
    moving,
    pieces,
    previews,
    queries,
    revealing,
    statements,
    steps,
)


def check(model: Model, with_tests: bool) -> None:
    declare_names(model)
    find_waived_rules(model)
    prepare_for_exits(model)
    type_declarations(model)
    type_piles(model)
    name_units(model)
    build_board(model)
    fix_options(model)
    apply_settings(model)
    read_places(model)
    type_actions(model)
    fix_constants(model)
    fill_kind_tables(model)
    steps.prepare_steps(model)
    create_units(model)
    check_holders(model)
    check_piles(model)
    check_definitions(model)
    deploy_units(model)
    check_triggers_and_endings(model)
    check_usage(model)
    check_amendments(model)
    check_displays(model)
    check_alarms(model)
    settle_usage(model)
    check_notes(model)
    check_figures(model)
    show_what_is_spent(model)
    if model.has_secrets and not model.has_errors:
        # Not at the top, since most games have none.
        from scnc.compiler.secrecy.displays import check_what_is_shown
        from scnc.compiler.secrecy.legality import check_legality

        check_legality(model)
        check_what_is_shown(model)
    if with_tests and not model.is_campaign:
        check_tests(model)
