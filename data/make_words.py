"""Make words.npy and words.txt, the built-in `words` data set. Needs the `text` extra."""

from pathlib import Path

import numpy as np

from reseed._util.hub import hub_file
from reseed.prepare.text.models import BUILT_IN, ENGLISH
from reseed.prepare.text.sentences import embed_texts

COUNT = 10_000


def common_words() -> list[str]:
    """Special tokens and single characters come first. From "the" onward, the order is by frequency."""
    tokens = hub_file(BUILT_IN[ENGLISH], "vocab.txt").read_text(encoding="utf-8").split("\n")
    return [token for token in tokens[tokens.index("the") :] if token.isalpha()][:COUNT]


if __name__ == "__main__":
    folder = Path(__file__).parent
    words = common_words()
    np.save(folder / "words.npy", embed_texts(words, ENGLISH).vectors.astype(np.float16))
    (folder / "words.txt").write_text("\n".join(words) + "\n", encoding="utf-8", newline="\n")
