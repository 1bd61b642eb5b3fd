"""The browser table inside the studio."""
