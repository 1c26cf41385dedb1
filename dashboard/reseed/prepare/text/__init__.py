"""Make vectors from text."""
