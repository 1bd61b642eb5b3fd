"""The rules of a scenario in words, with its charts."""
