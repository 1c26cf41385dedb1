"""Measures by which maps of the same points are compared."""
