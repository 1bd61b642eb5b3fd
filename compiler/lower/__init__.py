"""Turns a checked Model into a Program's few instructions."""
