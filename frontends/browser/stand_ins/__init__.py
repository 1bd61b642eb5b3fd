"""What a page imports in place of libraries that are not pure Python. Each is packed under its own name."""
