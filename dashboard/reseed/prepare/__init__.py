"""From what a source stores to what is mapped. docs/preparing.md is the manual.

`recognition` says what kind of numbers a space holds, and `measurements`, `counts` and `bits` each learn the
preparation of one kind. `choice.preparation_for` joins them.
"""
