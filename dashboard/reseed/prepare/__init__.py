"""From what a source stores to what is mapped."""
