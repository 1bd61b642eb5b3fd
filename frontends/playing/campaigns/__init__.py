"""Playing a campaign: its record on disk, and how it is shown."""
