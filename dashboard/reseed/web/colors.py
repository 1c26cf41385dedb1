"""The page's name for `reseed.colors.color_slots`."""

from reseed.colors import color_slots

__all__ = ["color_slots"]
