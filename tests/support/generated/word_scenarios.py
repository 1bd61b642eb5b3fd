"""Whole scenarios from a seed, each with a few of the `WORDS`, whose rules read what the others change."""

import random
import textwrap

from support.generated import forms, scenarios
from support.generated.words import WORDS
from support.generated.writer import Writer

WORDS_EACH = 3
# This many seeds in a row try every Word.
WORD_ROUND = -(-len(WORDS) // WORDS_EACH)
# Less the forms that ask about the actions of `scenarios.py`.
_CHANGING = {
    kind: [form for form in listed if " did " not in form and " spent" not in form]
    for kind, listed in forms.CHANGING.items()
}


def words_of(seed):
    """Each round deals them out afresh, so that they meet in new company."""
    lap, place = divmod(seed, WORD_ROUND)
    names = random.Random(lap).sample(list(WORDS), len(WORDS))
    return [names[(place * WORDS_EACH + one) % len(names)] for one in range(WORDS_EACH)]


def word_scenario(seed):
    chance, names = random.Random(seed), words_of(seed)
    # A reading of what is spent or done could not stand in the limit that it depends on.
    readings = [f"reading_{name}(<unit>, <space>)" for name in names if name not in ("Limits", "Duties")]
    writer = Writer(chance).using(forms.STEADY).using(_CHANGING)
    writer = writer.using({"number": 5 * readings, "effect": forms.EFFECTS})
    parts = [
        f'scn 1\nscenario "Words {seed}"',
        *(WORDS[name].uses for name in names),
        "players Red, Blue",
        scenarios.board(chance),
        scenarios.pieces(chance),
        scenarios.variables(chance, has_secrets=False),
        *(writer.fill(WORDS[name].declarations, depth=1) for name in names),
        *map(_phase_and_reading, names),
        _play(names),
    ]
    return "\n\n".join(textwrap.dedent(part).strip() for part in parts if part) + "\n"


def _phase_and_reading(name):
    """The loop is there for its cost, which makes the value worth remembering."""
    return f"""
        phase {name} {{ {WORDS[name].phase} }}
        value reading_{name}(unit: Unit, space: Space): number = {WORDS[name].reading}
          + 2 * sum(other.elevation + other.row for other in within(1, space) where other has Wood)
    """


def _play(names):
    return f"""
        sequence Round {{ {"; ".join(f"run {name}" for name in names)} }}
        phase Orders {{ say "A pause" }}
        play {{
          repeat 4 times {{ for player in players {{ run Round for player }}; run Orders }}
          end Nightfall
        }}
        ending Nightfall "Night falls": most points wins
    """
