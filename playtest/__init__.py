"""Playing without people. Only the names in `scnc.playtest.bots.__all__` are public."""
