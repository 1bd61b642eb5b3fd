"""The terms of greedy's judgement, and the name of a bot that gives them other weights."""

import re
from collections.abc import Mapping

from scnc.playtest.bots.base import BotError
from scnc.runtime.stored.judgement import TERMS as TERMS
from scnc.runtime.stored.judgement import USUAL as USUAL
from scnc.runtime.stored.judgement import Term as Term


def weighted(weights: Mapping[str, int]) -> str:
    """A name for `make_bot`. Terms that are left out keep the scenario's weights."""
    return "greedy:" + "+".join(f"{term}={weight}" for term, weight in weights.items()) if weights else "greedy"


def read_weights(text: str) -> dict[str, int]:
    """The weights in what follows `greedy:`. Raises BotError."""
    weights, names = {}, [term.name for term in TERMS]
    for part in text.split("+"):
        term, _, weight = part.partition("=")
        if term not in names:
            raise BotError(f"greedy has no term called '{term}'. It has: {', '.join(names)}")
        if not re.fullmatch("[0-9]{1,6}", weight):
            raise BotError(f"The weight of {term} must be a whole percentage, as in greedy:{term}=150")
        weights[term] = int(weight)
    return weights
