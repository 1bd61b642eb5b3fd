"""What `scnc new` writes."""
