"""Short names for groups of rows, from their classes, texts, genes, labels or measurements."""

import heapq
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import count

import numpy as np
import pandas as pd

from reseed._util.arrays import Floats, Ints
from reseed.explain.columns import MISSING, Categories
from reseed.explain.features import Features
from reseed.explain.naming.classes import Classes, Held
from reseed.explain.naming.examples import Examples
from reseed.explain.naming.measures import Measures, are_measures
from reseed.explain.naming.option import LONGEST, LONGEST_LABEL, Option, among, listed, sampled, shortened
from reseed.explain.naming.phrases import Phrases
from reseed.explain.texts import texts_of
from reseed.space import Space
from reseed.space.categories import as_classes

ROWS_PER_CLASS = 5
"""Labels that repeat this often are classes."""
MOST_OF_A_CLASS = 0.6
"""A group that holds this share of its class takes the class's name. A smaller one is named as a part."""
_CODED_SHARE = 0.9
_MIXED = 0.4  # what the names of several classes are worth, beside a phrase that fits as well
_GENE_ROWS = 200  # on each side, when a part of a class is set against the rest of it
_SHORT_CLASS = 14  # characters; a longer one leaves a phrase no room

Source = Callable[[Ints, Ints | None], list[Option]]
"""Names for some rows, best first, that tell them from some others, or with None from all the rest."""


class Namer:
    """`points` are the vectors as the maps see them, and `labels` is None if they could name nothing."""

    def __init__(
        self,
        space: Space,
        points: Floats,
        labels: Sequence[str] | None,
        columns: Mapping[str, Categories],
        features: Callable[[], Features],
    ) -> None:
        if classes := _label_classes(labels):
            heading, labels = space.reading.label_column or "", None
            columns = {heading: classes, **{name: one for name, one in columns.items() if name != heading}}
        self._classes = Classes(columns, labelled=bool(classes)) if columns else None
        texts = texts_of(labels, space.metadata)
        self._has_text = bool(texts)
        examples = [Examples(points, labels, space.ranked).options] if labels else []
        coded = bool(labels and _are_codes(labels))
        self._sources: list[Source] = [
            *([Phrases(texts, points).options] if texts else []),
            *([partial(_markers, features())] if space.genes else []),
            *([] if coded else examples),
        ]
        """What a reader learns more from than from a numbered class."""
        measured = not space.genes and are_measures(space.headings)
        self._measures = [Measures(space.stored, space.headings).options] if measured else []
        self._codes = examples if coded else []

    def names(self, groups: Sequence[Ints], known: Iterable[tuple[Ints, str]] = ()) -> list[str]:
        """A different name for each group. Of those that want one name, the one that it fits best gets it."""
        groups, known = [np.sort(rows).astype(np.int64) for rows in groups], list(known)
        given = {rows.astype(np.int64).tobytes(): name for rows, name in known}
        wishes = [self._wishes(rows, given.get(rows.tobytes()), known) for rows in groups]
        names, queue = [""] * len(groups), list[tuple[int, float, int, int, Option]]()
        taken: set[Hashable] = set()

        def ask(place: int) -> None:
            rank, option = next(wishes[place])
            heapq.heappush(queue, (rank, -option.score, -len(groups[place]), place, option))

        for place in range(len(groups)):
            ask(place)
        while queue:
            *_, place, option = heapq.heappop(queue)
            claims = {option.text.casefold(), option.meaning} - {None}
            if taken & claims:
                ask(place)
            else:
                taken |= claims
                names[place] = option.text
        return [name if name in given.values() else _without_lone_number(name, names) for name in names]

    def beside(self, rows: Ints) -> str | None:
        """A name for what a few rows are a sample of: their class, if they share one."""
        found = self._classes.of(rows) if self._classes and len(rows) else []
        if pure := next((one for one in found if one.is_pure and one.speaks), None):
            return pure.text
        return next((_without_lone_number(one.text, []) for _, one in self._options(np.sort(rows))), None)

    def _wishes(
        self, rows: Ints, given: str | None, known: list[tuple[Ints, str]]
    ) -> Iterator[tuple[int, Option]]:
        """Endless. A part does not ask for the name of a known group that holds it and much more."""
        if given:
            yield -1, Option(given, 1)
        best = None
        for rank, option in self._options(rows):
            best = best or option.text
            wholes = (whole for whole, name in known if name == option.text and len(whole) > 1.5 * len(rows))
            if not any(among(rows[:1], whole)[0] for whole in wholes):
                yield rank, option
        for number in count(1):
            plain = best or f"cluster of {len(rows):,}"
            yield 9, Option(f"{plain} ({number})" if number > 1 else plain, 0)

    def _options(self, rows: Ints) -> Iterator[tuple[int, Option]]:
        """Each with the rank of its kind, best first. Later kinds are only worked out when asked for."""
        if not len(rows):
            return
        found = self._classes.of(rows) if self._classes else []
        spoken = [one for one in found if one.speaks]
        pure = [one for one in spoken if one.is_pure]
        yield from ((0, one) for one in _whole_classes(pure if self._has_text else spoken))
        whole = next(iter(pure), None)
        if whole and not (self._has_text and len(whole.names[0]) > _SHORT_CLASS):
            yield from ((1, one) for one in self._parts(rows, whole))
        mixed = [one._replace(score=_MIXED * one.score) for one in _whole_classes(spoken)]
        for source in self._sources:
            yield from (
                (2, one) for one in heapq.merge(source(rows, None), mixed, key=lambda one: -one.score)
            )
        yield from ((3, one) for one in _whole_classes(found))
        for source in self._measures:
            yield from ((4, one) for one in source(rows, None))
        for held in found[:1]:
            text = shortened(listed(held.names), LONGEST - len(", part 1"))
            yield from ((5, Option(f"{text}, part {number}", 0)) for number in count(1))
        for source in self._codes:
            yield from ((6, one) for one in source(rows, None))

    def _parts(self, rows: Ints, whole: Held) -> Iterator[Option]:
        """A class with what tells these rows from the rest of it, as in "Adelie: female"."""
        assert self._classes
        others = self._classes.rows_of(whole)
        if not len(others := others[~among(others, rows)]):
            return
        name = whole.names[0]
        sources: list[Source] = [self._other_class, *self._sources, *self._measures]
        for source in sources:
            for option in source(rows, others):
                if (
                    len(text := f"{name}: {option.text}") <= LONGEST_LABEL
                    and name.lower() not in option.text.lower()
                ):
                    yield Option(text, option.score, option.meaning and (name, option.meaning))

    def _other_class(self, rows: Ints, others: Ints | None) -> list[Option]:
        found = self._classes.of(rows, others) if self._classes else []
        return _whole_classes([one for one in found if one.speaks and one.is_pure])


def _markers(features: Features, rows: Ints, others: Ints | None) -> list[Option]:
    if others is None:
        genes = features.markers(rows)
    else:
        table = features.compare(sampled(rows, _GENE_ROWS), sampled(others, _GENE_ROWS))
        genes = list(table.index[(table["kind"] == "gene") & (table["effect"] >= 1)][:2])
    texts = (", ".join(genes[:shown]) for shown in range(len(genes), 0, -1))
    return [Option(text, 0, frozenset(text.split(", "))) for text in texts if len(text) <= LONGEST]


def _whole_classes(found: list[Held]) -> list[Option]:
    """The names of those classes whose rows are mostly in the group."""
    return [
        Option(one.text, one.fit, (one.column, frozenset(one.codes)))
        for one in found
        if one.held >= MOST_OF_A_CLASS and len(one.text) <= LONGEST_LABEL
    ]


def _without_lone_number(name: str, names: list[str]) -> str:
    """A first part needs no number if there is no second."""
    whole = name.removesuffix(", part 1")
    lone = whole != name and not {f"{whole}, part 2", f"part of {whole}"} & set(names)
    return f"part of {whole}" if lone else name


def _label_classes(labels: Sequence[str] | None) -> Categories | None:
    if not labels or len(set(labels)) * ROWS_PER_CLASS > len(labels):
        return None
    codes, names = pd.factorize(as_classes(pd.Series(labels)))
    if not len(names) or np.median([len(name) for name in names]) > LONGEST_LABEL:
        return None
    return Categories([*names, MISSING], np.where(codes < 0, len(names), codes))


def _are_codes(labels: Sequence[str]) -> bool:
    """Labels such as "case 17" say less than any class or measurement."""
    some = labels[:: max(1, len(labels) // 200)]
    return sum(len(one.split()) <= 2 and any(map(str.isdigit, one)) for one in some) > _CODED_SHARE * len(
        some
    )
