"""The one error that bad input raises."""


class InputError(ValueError):
    """Input that cannot be used, with a plain-text message that a student can act on."""
