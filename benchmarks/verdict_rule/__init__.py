"""Fit the rule that gives the verdicts: see `verdicts.py fit`."""
