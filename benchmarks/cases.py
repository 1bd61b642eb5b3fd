"""Scenarios from outside this repository, whose rows are left out when they are absent."""

from pathlib import Path

MOSCOW = Path(__file__).resolve().parents[2] / "shared" / "cases" / "language" / "moscow.scn"
