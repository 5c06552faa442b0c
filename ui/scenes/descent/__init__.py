"""Gradient descent, on a typed function or on the data's risk."""
