"""What many games say about a design, beyond who wins. Each module adds up one part of the games' `Sketch`es."""
