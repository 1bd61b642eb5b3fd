"""Follows secrets through the rules, so that nothing a player may do depends on what they may not know."""
