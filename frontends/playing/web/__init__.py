"""The browser table. It needs the extra `web`."""
