"""What text editors need: a TextMate grammar, and an extension for VS Code."""
