"""The dashboard. This is the only package that imports Dash."""
