"""A game's position as the rules see it, for the compiler's forecasts. Front ends never use it."""

from collections.abc import Sequence

from scnc.runtime.engine.board import Change
from scnc.runtime.engine.frames import unchained
from scnc.runtime.game import Game
from scnc.runtime.stored import tables
from scnc.runtime.stored.values import Piece, Value


class PositionFacts:
    """`dice` is the state of the generator, which rolls and shuffles move on."""

    def __init__(self, game: Game) -> None:
        self._state = state = game._state
        self.variables: Sequence[Value | dict[Value, Value]] = state.variables
        self.pieces: Sequence[Piece] = state.pieces
        self.changes: tuple[Change, ...] = state.board.changes
        self.dice = state.dice
        self.has_used_chance = state.dice != game.seed

    @property
    def paused_in(self) -> tuple[tables.Position, ...]:
        """Where each half-run procedure is written, outermost first. Empty if events or orders are waiting too."""
        state, program = self._state, self._state.rules.tables
        if state.queue or any(state.outer_queues) or state.orders:
            return ()
        procedures = (program.procedures[procedure] for procedure, _, _ in reversed(unchained(state.frame)))
        return tuple(program.positions[procedure.position] for procedure in procedures)

    @property
    def on_offer(self) -> list[str]:
        """The actions that are allowed now, whether or not any is legal."""
        program, offer = self._state.rules.tables, self._state.offer
        return [] if offer is None else [program.actions[action].name for action in program.offers[offer].actions]

    @property
    def spaces(self) -> list[str]:
        names = self._state.rules.notation.space_names
        return [names[space] for space in self._state.board.geometry.spaces()]

    def neighbours(self, space: str) -> list[str]:
        notation = self._state.rules.notation
        return [notation.space_names[other] for other in self._state.board.neighbours[notation.spaces[space]]]
