"""Finds the rules that change nothing, by ablation: games are replayed without each, until one goes otherwise."""

from collections.abc import Iterable, Iterator, Sequence

from scnc.compiler.tools.ablation import SWITCH
from scnc.playtest.simulation.games import Match, play
from scnc.runtime import Action, Game, IllegalAction, Program, RuleError


def still_idle(match: Match, switchable: Program, suspects: Sequence[int], number: int) -> set[int]:
    """Those of the numbered rules without which this game of the match runs as it did."""
    game = play(match, number)[1]
    if game is None:
        return set(suspects)

    def course(rule: int) -> Iterator[object]:
        return _course(switchable, game.seed, {**match.options, SWITCH: rule}, game.history)

    usual = list(course(0))
    return {rule for rule in suspects if all(mine == theirs for mine, theirs in zip(course(rule), usual, strict=True))}


def _course(
    program: Program, seed: int | None, options: dict[str, object], history: Iterable[tuple[str, Action]]
) -> Iterator[object]:
    """All that shows: what could have been chosen in place of each word of each action, what came of it, and the end.

    Two courses differ before either runs out.
    """
    try:
        game = Game(program, seed, options)
        for player, action in history:
            words = action.split()
            yield [game.choices(player, " ".join(words[:length])) for length in range(len(words))]
            yield game.apply(player, action)
        yield game.outcome
    except (IllegalAction, RuleError) as error:
        yield type(error)
