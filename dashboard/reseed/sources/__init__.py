"""Everything that gets vectors into Reseed. docs/formats.md is the manual.

A source goes through `loading` (what is meant), `detection` (which format), a reader in `formats`, `tables`
(which columns), `labels` and last `finishing`, which applies the rules that hold for every space.
"""

from reseed.sources.builtin import BUILT_IN
from reseed.sources.corrections import ChoiceNeeded, Corrections
from reseed.sources.loading import as_space, load, open_upload

__all__ = [
    "BUILT_IN",
    "ChoiceNeeded",
    "Corrections",
    "as_space",
    "load",
    "open_upload",
]
