"""Runs scnc in a browser with no server: outside packages, a page in one file, and Python in a Worker."""
