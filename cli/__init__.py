"""The `scnc` command: arguments in, one call, output out."""
