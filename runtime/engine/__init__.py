"""What runs a game: its state, the code made from a Program, and the searches for legal actions."""
