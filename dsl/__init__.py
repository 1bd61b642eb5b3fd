"""Text to syntax trees, and the diagnostics that every later stage reports with."""
