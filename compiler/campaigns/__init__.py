"""Campaigns: scenarios chained by prerequisites, Scenario Points and carried values."""
