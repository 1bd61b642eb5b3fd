"""Playing without people: scenario tests and bots."""
