"""Steers all players and the dice, to find a short game that reaches each ending and each trigger."""
