"""The errors that Reseed raises on purpose."""


class InputError(ValueError):
    """Data or a setting that cannot be used. The message is written for the user."""


class Cancelled(Exception):
    """Work was stopped on request, before it had a result."""


class FitError(RuntimeError):
    """A map could not be computed. The message is written for the user."""
