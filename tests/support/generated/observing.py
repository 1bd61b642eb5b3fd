"""Turns what a game does, failures included, into values that can be compared."""

from pathlib import Path

from scnc.compiler.pipeline import build
from scnc.runtime import IllegalAction, RuleError


def built(text, **how):
    """A generated scenario, which may use the rule sets in this folder."""
    return build(None, text, paths=[Path(__file__).parent], **how)


def attempt(method, *arguments):
    """What a call returns, or how it fails."""
    try:
        return method(*arguments)
    except IllegalAction as refusal:
        return ("refused", refusal.kind, refusal.reasons)
    except RuleError as failure:
        return ("failed", str(failure))


def legal_actions(game, seat):
    """The texts of a seat's actions, up to the first whose rules fail."""
    texts = []
    try:
        for action in game.legal_actions(seat):
            texts.append(str(action))
    except RuleError:
        pass
    return texts


def require_same(one, other, whose):
    """Two dictionaries of observations must be equal. The message gives the first that is not."""
    for name in one | other:
        if one.get(name) != other.get(name):
            raise AssertionError(f"{whose} differ in {name}:\n  {one.get(name)!r}\n  {other.get(name)!r}")
