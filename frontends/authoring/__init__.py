"""The ways to write a scenario: from a starter, from other tools' files, and in an editor."""
