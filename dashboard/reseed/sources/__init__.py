"""Everything that gets vectors into Reseed. docs/formats.md is the manual.

A source goes through `loading` (what is meant), `detection` (which format), a reader in `formats`, `tables`
(which columns), `labels` and last `finishing`, which applies the rules that hold for every space.
"""

from reseed.sources.builtin import BUILT_IN
from reseed.sources.corpus import train_word2vec
from reseed.sources.corrections import ChoiceNeeded, Corrections
from reseed.sources.limits import MAX_BYTES
from reseed.sources.loading import as_space, load, open_upload
from reseed.sources.sentences import embed_sentences

__all__ = [
    "BUILT_IN",
    "MAX_BYTES",
    "ChoiceNeeded",
    "Corrections",
    "as_space",
    "embed_sentences",
    "load",
    "open_upload",
    "train_word2vec",
]
