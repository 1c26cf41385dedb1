"""How a long computation is followed and stopped."""

from collections.abc import Callable

from reseed._util.arrays import Floats

Watch = Callable[[float, Floats | None], None]
"""Called often during a fit with the share that is done and, if there is one, the map so far.

It stops the fit by raising `Cancelled`.
"""


def unwatched(share: float, layout: Floats | None) -> None:
    """The watch that does nothing."""


Progress = Callable[[int, int], None]
