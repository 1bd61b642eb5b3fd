"""The stored formats, and the checks that a file passes before anything is built from it."""
