"""Checks `put` and `clear`, which alter the map during play."""

from scnc.compiler import ir
from scnc.compiler.check.blocks import Block, check_statement, log, message
from scnc.compiler.check.scope import Scope
from scnc.compiler.model import Member
from scnc.compiler.types import SPACE, TERRAIN
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake


@check_statement.register
def _alter(node: syntax.AlterSpace | syntax.AlterSide, block: Block) -> ir.Code:
    scope, putting = block.scope, node.verb == "put"
    feature = _feature(scope, node)
    what = {"hexside": "side", "passage": "link"}.get(feature.role, feature.role)
    verb = "appears" if putting else "is gone"
    if isinstance(node, syntax.AlterSpace):
        space = ir.Local(scope.slot(SPACE))
        entry = message("map", f"{{terrain}} {verb} at {{space}}", terrain=TERRAIN, space=SPACE)
        each = (ir.Change(what, putting, feature, space, ir.NOWHERE), log(entry, ir.NONE, ir.Named(feature), space))
        return (ir.For(space.slot, scope.one_or_many(node.space, SPACE).code, each),)
    here, there = scope.expect(node.here, SPACE), scope.expect(node.there, SPACE)
    words = f"{{terrain}} {verb} between {{space}} and {{other}}"
    entry = message("map", words, terrain=TERRAIN, space=SPACE, other=SPACE)
    return (log(entry, ir.NONE, ir.Named(feature), here, there), ir.Change(what, putting, feature, here, there))


def _feature(scope: Scope, node: syntax.AlterSpace | syntax.AlterSide) -> Member:
    named = scope.expect(node.feature, TERRAIN)
    if not isinstance(named, ir.Named):
        raise Mistake("not-fixed", "Name the terrain, mark, hexside or passage itself", node.feature.span)
    feature = named.member
    lies_on_a_space = feature.role in ("terrain", "mark")
    if lies_on_a_space != isinstance(node, syntax.AlterSpace):
        lies, form = ("on a space", "at ...") if lies_on_a_space else ("between spaces", "between ... and ...")
        help = f"Write `{node.verb} {feature.name} {form}`."
        raise Mistake("wrong-sort", f"{feature.name} lies {lies}", node.feature.span, help)
    if feature.role == "terrain" and node.verb != "put":
        raise Mistake("misplaced", "A space always has some terrain", node.span, "`put` another in its place.")
    return feature
