"""Tables about one of the user's columns."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from reseed.study.labels import Label, Labelling


def label_table(labelling: Labelling, judged: Mapping[int, Label], values: Sequence[Any]) -> pd.DataFrame:
    """A row for each judged label. `values` has what each of the column's labels is to be called."""
    lines = [
        (
            len(one.cluster.members),
            one.cluster.kind,
            one.cluster.trusted,
            bool(one.cluster.close_call),
            [values[other] for other in one.runs_into],
            round(max(one.runs_into.values(), default=0.0), 3),
            labelling.name_of(one.whole) or None,
            one.cluster.sentence,
        )
        for one in judged.values()
    ]
    headings = ["size", "kind", "trusted", "close_call", "runs_into", "mixed", "whole", "sentence"]
    return pd.DataFrame(lines, pd.Index([values[label] for label in judged]), headings)
