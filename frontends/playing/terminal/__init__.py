"""Plays and replays any scenario in a terminal, or over pipes."""
