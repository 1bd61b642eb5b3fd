"""Ways to play and to look at a scenario, built on the public API."""
