"""Verdicts on clusters: candidates, persistence across maps, and support in the full space."""
