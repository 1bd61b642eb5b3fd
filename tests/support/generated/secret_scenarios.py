"""Small scenarios in which one secret is made in one way, perhaps passed on, and then consulted in one way."""

import random
import textwrap
from typing import NamedTuple

from support.generated.secret_forms import CONSULTATIONS, MAKINGS, RELAYS

# This many seeds in a row pair every way of making a secret with every way of consulting it.
PAIRS = len(MAKINGS) * len(CONSULTATIONS)

_COMMON = """\
scn 1
scenario "A secret"
players Red, Blue
board Field hex flat { fill Open 3 by 2 }
piece Pawn {
  | kind   |
  | Walker |
}
place Walker as Runner for Red at A1
var tally: number
ending Over "Time is up": most points wins"""
_PAUSE = 'ask Red to rest "Ready?" { say "Red rests" }'


class Ways(NamedTuple):
    making: str
    consultation: str
    relay: str | None = None

    def __str__(self):
        return " > ".join(filter(None, (self.making, self.relay, self.consultation)))


def ways_of(seed):
    lap, making = divmod(seed, len(MAKINGS))
    consultation = (lap + making) % len(CONSULTATIONS)
    chance = random.Random(seed)
    relay = chance.choice(list(RELAYS)) if chance.random() < 0.5 else None
    return Ways(list(MAKINGS)[making], list(CONSULTATIONS)[consultation], relay)


def secret_scenario(ways):
    """The first real choice that Blue or the dice make is the secret."""
    consultation = CONSULTATIONS[ways.consultation]
    holdings = [MAKINGS[ways.making]]
    if ways.relay:
        holdings.append(RELAYS[ways.relay])
    if holdings[-1].is_local and "SECRET" in consultation.declarations:
        holdings.append(RELAYS["secret variable"])

    # Each part goes in the REST of the one before, and reads the secret from it.
    text, secret = f"{_COMMON}\nplay {{ REST; {_PAUSE}; end Over }}", ""
    for holding in holdings:
        text = _continued(text, holding.statements, holding.declarations, secret)
        secret = holding.secret
        if not holding.is_local and "value peek" not in text:
            text += f"\nvalue peek: number = {secret}"
    return _continued(text, f"{consultation.statements}; {_PAUSE}", consultation.declarations, secret) + "\n"


def _continued(text, statements, declarations, secret):
    whole = text.replace("REST", statements) + "\n" + textwrap.dedent(declarations).strip()
    return whole.replace("SECRET", secret).strip()
