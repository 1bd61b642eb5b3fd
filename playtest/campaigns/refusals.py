"""How a campaign says no."""

from collections.abc import Collection

from scnc.dsl.diagnostics import nearest


class CampaignError(ValueError):
    """The campaign refuses this, and nothing has changed."""


def named(word: str, what: str, names: Collection[str]) -> str:
    """The name that a word means, in any letter case."""
    found = [name for name in names if name == word] or [name for name in names if name.casefold() == word.casefold()]
    if len(found) != 1:
        near = nearest(word, names)
        hint = f"Did you mean {near}?" if near else f"There are: {', '.join(names) or 'none'}"
        raise CampaignError(f"There is no {what} called {word}. {hint}")
    return found[0]
