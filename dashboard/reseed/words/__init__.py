"""Probe a space through its labels: analogies, axes and phrases."""
