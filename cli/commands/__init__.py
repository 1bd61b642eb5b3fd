"""One module for each subcommand, each with a click `command`."""
