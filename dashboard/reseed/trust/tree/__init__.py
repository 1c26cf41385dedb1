"""Which groups are judged: those that the maps draw, and how they nest."""
