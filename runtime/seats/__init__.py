"""What one seat is shown and asked: views, decisions, refusals, explanations and samples."""
