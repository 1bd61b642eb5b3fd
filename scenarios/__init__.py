"""The shipped scenarios, and under `rules/` the rule sets that any scenario may `use`."""

from pathlib import Path

SCENARIOS = Path(__file__).parent
RULE_SETS = SCENARIOS / "rules"

__all__ = ["RULE_SETS", "SCENARIOS"]
