"""Seeded generators of whole scenarios, and the properties that must hold of each."""
