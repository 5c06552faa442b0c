"""Simple regression: a line through a scatter, and the risk of every line."""
