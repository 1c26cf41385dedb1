"""A space: vectors with their labels and metadata."""

from collections.abc import Hashable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from reseed._util.arrays import Floats, Ints
from reseed._util.imports import IMPORTING
from reseed._util.lazy import cached_property
from reseed._util.matrices import Matrix, dense, row_of
from reseed.space.analogy import solve
from reseed.space.genes import Genes
from reseed.space.geometry import usual_metric
from reseed.space.lookup import Lookup
from reseed.space.preparation import Preparation
from reseed.space.reading import Reading
from reseed.space.written import Written

if TYPE_CHECKING:
    from reseed.pictures import Pictures

_MOST_NUMBERED = 50  # columns without headings; one of more than these tells a reader little


@dataclass(frozen=True, eq=False, repr=False)
class _Fields:
    stored: Matrix
    """The vectors as they are held: an array, or a SciPy `csr_array` if they are sparse and wide."""
    labels: list[str] | None = None
    metadata: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The other columns, with one row for each point."""
    warnings: list[str] = field(default_factory=list)
    """What was left out or guessed while reading."""
    _: KW_ONLY
    name: str = "vectors"
    description: str = ""
    """What the vectors are and whom to credit, where that is known."""
    ranked: bool = False
    """Whether the most common rows come first, as in a table of word vectors."""
    reading: Reading = field(default_factory=Reading)
    """How the source was read."""
    maps: Mapping[str, Floats] = field(default_factory=dict)
    """The n x 2 maps that the source holds beside the vectors, such as AnnData's X_umap."""
    dimension_names: tuple[str, ...] = ()
    """A name for each column of `vectors`, where the source has them: a table's headings, or genes."""
    genes: Genes | None = None
    """AnnData's X or raw, whichever entry the vectors came from."""
    pictures: "Pictures | None" = None
    """A picture for each row, where the source has them."""
    lineage: tuple[tuple[int, Ints], ...] = ()
    """For each table that this was taken from, the latest first: its length, and these rows' places in it."""
    index: "pd.Index[Any] | None" = None
    """A DataFrame's own index, or AnnData's obs_names. None stands for the row numbers."""
    written: Written | None = None
    """A table's cells as they were written, where `metadata` or the vectors hold them in another form."""
    prepared_by: Preparation | None = None
    """What makes `prepared` from `stored`, with all that it learnt. None until `reseed.load` has chosen."""
    unmapped: Ints = field(default_factory=lambda: np.arange(0))
    """The rows that cannot be mapped, rising. They keep their places, and are in no cluster."""


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Space(_Fields):
    """A table of vectors, held in memory. `reseed.load` makes one."""

    def __init__(self, vectors: Matrix = None, *others: Any, **named: Any) -> None:
        # `vectors` is no field, or `dataclasses.replace` would make them dense just to pass them on.
        stored = named.pop("stored", None)
        if vectors is not None and stored is not None:  # `replace` gave new vectors
            named["prepared_by"] = None
        super().__init__(stored if vectors is None else vectors, *others, **named)

    @property
    def vectors(self) -> Floats:
        """As stored, in float32, a row for each of the source's. Sparse ones are made dense for each use."""
        return dense(self.stored)

    @property
    def preparation(self) -> str:
        """One sentence on what is mapped. It is empty if the vectors are mapped as they are."""
        return self.prepared_by.sentence if self.prepared_by else ""

    @cached_property
    def prepared(self) -> Matrix:
        """What is mapped and judged, a row for each stored row. Only the `mappable` ones have meaning."""
        return (self.prepared_by or Preparation()).apply(self.stored, self.metadata)

    @property
    def mappable(self) -> Ints:
        """The rows that can be mapped, rising."""
        return np.delete(np.arange(len(self)), self.unmapped)

    @property
    def headings(self) -> tuple[str, ...]:
        """`dimension_names`, or "column 1" and so on for a standardised table that has none."""
        width, columns = self.shape[1], self.reading.vector_columns
        measured = self.prepared_by and self.prepared_by.kind == "standardize" and width <= _MOST_NUMBERED
        if self.dimension_names or not measured:
            return self.dimension_names
        names = columns if len(columns) == width else map(str, range(1, width + 1))
        return tuple(f"column {name}" if name.isdigit() else name for name in names)

    @property
    def metric(self) -> str:
        """The metric of the page, the commands and Python alike, unless the user names one."""
        return (self.prepared_by and self.prepared_by.metric) or usual_metric(self.prepared.shape[1])

    @property
    def shape(self) -> tuple[int, int]:
        """The number of rows and of dimensions."""
        return np.shape(self.stored)

    def __len__(self) -> int:
        return self.shape[0]

    def __repr__(self) -> str:
        return f"<Space {self.name!r}: {len(self):,} x {self.shape[1]:,}>"

    @cached_property
    def _lookup(self) -> Lookup:
        return Lookup(self.prepared, self.labels, self.unmapped)

    def neighbors(self, word: str, k: int = 10) -> list[tuple[str, float]]:
        """The rows that are nearest to a word.

        Args:
            word: A row's label.
            k: How many to give.

        Returns:
            (label, cosine) for each, the nearest first, without the word itself.
        """
        row = self._lookup.row(word)
        return self._labelled(*self._lookup.nearest(row_of(self.prepared, row), k, without=[row]))

    def analogy(self, expression: str, k: int = 10, exclude_inputs: bool = True) -> list[tuple[str, float]]:
        """The rows that are nearest to a sum of unit vectors.

        Args:
            expression: Such as "king - man + woman". Put spaces around a minus, and double quotes around a
                label that could be misread.
            k: How many to give.
            exclude_inputs: Whether the expression's own words are left out.

        Returns:
            (label, cosine) for each, the nearest first.
        """
        answer = solve(self._lookup, expression, k, exclude_inputs)
        return self._labelled(answer.rows, answer.cosines)

    def suspects(self, column: Hashable | None = None, *, metric: str | None = None) -> pd.DataFrame:
        """Find rows whose class is probably wrong, because their neighbours have another.

        Args:
            column: The heading of the classes. By default they are the labels.
            metric: "cosine" or "euclidean". By default the space's own.

        Returns:
            The rows with their suggested class, the likeliest mistake first.
        """
        with IMPORTING:
            from reseed.explain.suspects import suspects

        return suspects(self, column, metric)

    def duplicates(self, *, within: float | None = None, metric: str | None = None) -> list[Ints]:
        """Find copies and near copies.

        Args:
            within: The distance up to which two rows are copies. By default it suits the data.
            metric: "cosine" or "euclidean". By default the space's own.

        Returns:
            The row numbers of each group of copies, the largest group first.
        """
        with IMPORTING:
            from reseed.explain.duplicates import duplicates

        return duplicates(self, within, metric)

    def _labelled(self, rows: Ints, cosines: Floats) -> list[tuple[str, float]]:
        assert self.labels
        return [(self.labels[row], float(cosine)) for row, cosine in zip(rows, cosines, strict=True)]

    def take(self, rows: Any) -> "Space":
        """A space of some of the rows.

        Args:
            rows: Row numbers, in the order wanted, or a boolean for each row.

        Returns:
            A space that keeps the whole's preparation, so each row is mapped from the same numbers as before.
        """
        rows = np.arange(len(self))[rows]
        metadata = self.metadata.iloc[rows] if len(self.metadata) else pd.DataFrame(index=rows)
        return replace(
            self,
            stored=self.stored[rows],
            labels=None if self.labels is None else [self.labels[row] for row in rows],
            metadata=metadata.reset_index(drop=True),
            maps={name: layout[rows] for name, layout in self.maps.items()},
            genes=self.genes and self.genes.take(rows),
            pictures=self.pictures and self.pictures.take(rows),
            index=None if self.index is None else self.index[rows],
            written=self.written and self.written.take(rows),
            unmapped=np.flatnonzero(np.isin(rows, self.unmapped)),
            lineage=(
                (len(self), rows),
                *((total, places[rows]) for total, places in self.lineage),
            ),
        )


def lookup_of(space: Space) -> Lookup:
    """The space's search indexes, for Reseed's own modules."""
    return space._lookup


def columns_of(space: Space) -> dict[str, "pd.Series[Any]"]:
    """The metadata's columns by their headings as text, which is how pages and links name them."""
    return {str(heading): column for heading, column in space.metadata.items()}
