"""What is quick to get from a scenario whose names and types are checked: its printed map, and a Program to set up."""

from scnc.compiler.check.deployment import printed_area
from scnc.compiler.check.grids import HOLE, cells_of, legend_entries
from scnc.compiler.check.places import only_names
from scnc.compiler.check.scope import Scope
from scnc.compiler.lower import vocabulary
from scnc.compiler.lower.program import lower
from scnc.compiler.model import Abandoned, Model, Module
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake
from scnc.runtime.program import Program
from scnc.runtime.records import Json
from scnc.runtime.seats.description import describe_board, describe_picture, describe_terrains

__all__ = ["HOLE", "cells_of", "describe_map", "fixed_spaces", "legend_entries", "only_names", "program_of"]


def describe_map(model: Model) -> Json:
    """The part of `Program.describe()` that is about the map. The boards must be free of errors."""
    members = vocabulary.enums(model)
    terrains = [vocabulary.terrain(member) for member in model.enums["Terrain"].members]
    return {
        "title": model.title,
        "players": [{"name": player.name, "colour": player.details.get("colour")} for player in model.players],
        "terrains": describe_terrains(members["Terrain"], terrains),
        "pictures": [describe_picture(picture) for picture in model.art.pictures.values()],
        **describe_board(model.board.finished(), model.geometry, members),
    }


def program_of(model: Model) -> Program | None:
    """As `build` makes it without `optimise`, but with no second check. None if only `build` can tell."""
    companion = model.companion.parsed.declarations if model.companion else ()
    is_amended = not all(isinstance(node, syntax.Version | syntax.Test) for node in companion)
    if model.has_errors or model.is_campaign or is_amended:
        return None
    try:
        return Program(lower(model, optimise=False), model.limits, model.art.data)
    except Mistake:
        return None


def fixed_spaces(model: Model, module: Module, where: syntax.Expr) -> list[int] | None:
    """The spaces that an expression stands for, if they are known before play begins."""
    try:
        return printed_area(Scope(model, module), where)
    except (Mistake, Abandoned):
        return None
