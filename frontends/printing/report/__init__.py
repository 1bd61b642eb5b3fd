"""Playtest reports as text, CSV and a page of HTML."""
