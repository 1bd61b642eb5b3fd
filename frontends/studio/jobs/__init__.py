"""Work that may take long, and so is done where it can be stopped: in a process, or in a page's second Worker."""
