"""Text without any vectors: one sentence a line."""

import pandas as pd

from reseed.sources import limits
from reseed.sources.corrections import Corrections
from reseed.sources.io.text import Text
from reseed.sources.table.model import Table
from reseed.sources.table.to_space import MOST_EMBEDDED_UNASKED, table_space
from reseed.space import Space

_COLUMN = "text"


def read(text: Text, corrections: Corrections) -> Space:
    lines = []
    for line in filter(str.strip, text.lines(report=True)):
        lines.append(line.rstrip("\r\n"))
        limits.check_shape(len(lines), 1)
        if corrections.text_column is None and len(lines) > MOST_EMBEDDED_UNASKED + 1:
            break  # all that follows is a question, and a corpus may be huge
    table = Table({_COLUMN: pd.Series(lines[bool(corrections.header) :], dtype=object)})
    return table_space(table, corrections, text.file.progress)
