"""Loss functions: a constant prediction h, and its risk."""
