"""Turns a game that was played into a `test` block."""
