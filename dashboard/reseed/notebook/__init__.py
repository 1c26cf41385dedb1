"""Reseed in a notebook: the dashboard in a frame, and an audit's summary."""
