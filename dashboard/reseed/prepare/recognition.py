"""Tell what kind of numbers a space holds, from its headings and a sample of its rows.

The scales of embeddings, principal components and pixels carry meaning, so what is in doubt is left alone.
"""

import re
from collections import Counter

import numpy as np

from reseed._util.arrays import Floats
from reseed._util.matrices import Matrix, dense, row_totals, sample_rows, share_filled, values_of
from reseed.prepare import bits
from reseed.space import Space
from reseed.space.genes import are_counts
from reseed.space.outliers import far_rows
from reseed.space.reading import ask

_BARCODE = re.compile(r"(?<![A-Za-z])[ACGT]{12,}(?![A-Za-z])")
_GENE_ID = re.compile(r"ENS[A-Z]{0,6}G\d{6}|FBgn\d{6}|WBGene\d{6}|AT[1-5CM]G\d{5}")
_COMMON_GENE = re.compile(r"ACTB|GAPDH|B2M|MALAT1|EEF1A1|TMSB4X|MT[-.](CO|ND)\d|RP[LS]\d\d?A?", re.I)
_FEWEST_COMMON_GENES = 5
_MADE_BY_A_MODEL = re.compile(
    r"(.*[\W_])?(pca?|pcoa?|comp(onent)?|svd|truncatedsvd|ls[ai]|ica?|dim(ension)?|emb(ed(ding)?)?s?|vec(tor)?s?"
    r"|latent|harmony|scvi|topic|factor|pix(el)?|px|u_?map|t[-_]?sne|n?mds|phate)[\W_]*0([\W_]+0)*",
    re.I,
)
_COORDINATE = re.compile(r"([xyz]|lat(itude)?|lon(g(itude)?)?|lng|easting|northing)", re.I)
NARROW = 64  # columns; most tables of measurements have fewer, and most embeddings more
_WIDEST_NAMED = 500  # columns; more headings than this name things of one kind, such as words or genes
_UNEVEN = 10  # a column with a tenth of another's spread has a hundredth of its say
_FEWEST_PIXELS = 16
_MOST_COORDINATES = 3
_MEASURED_DIGITS = 4
_FEWEST_MEASURED = 20  # rows; fewer may be an example, typed with round numbers
_FEWEST_UNNAMED_GENES, _LEAST_UNNAMED_TOTAL = 1_000, 500
_FEWEST_GENES = 10


def kind_of(space: Space, *, with_categories: bool = False) -> str:
    """The key of `PREPARATIONS` that suits the space. Raises `ChoiceNeeded` if bytes may be packed bits."""
    if space.reading.text_column is not None or space.reading.corpus:
        return "none"
    sample = sample_rows(space.stored)
    if holds_genes(space):
        return _kind_of_genes(sample)
    if _is_count_matrix(sample):
        return "counts"
    width, filled = space.shape[1], share_filled(sample)
    headings = _kind_of_headings(space.dimension_names)
    if NARROW < width <= _WIDEST_NAMED and headings != "model" and _have_dummies(dense(sample)):
        return "standardize"
    mostly_zeros = width > NARROW and filled < 0.5  # words, ratings or pixels
    if mostly_zeros and not bits.fit_bytes(sample):
        return "none"
    values = dense(sample)
    if headings != "names":
        packed = bits.are_packed(values)
        if packed is None:
            raise ask(
                "The values are bytes, which may each be one number or hold eight packed bits of a binary "
                "embedding",
                "prepare",
                ("bits", "none"),
            )
        if packed:
            return "bits"
    if mostly_zeros or headings == "model" or is_pairwise(space.stored):
        return "none"
    if with_categories and width <= NARROW:
        return "standardize"
    if headings == "names" and width <= _WIDEST_NAMED:
        return "none" if _share_one_unit(values) else "standardize"
    return "standardize" if _are_measurements(values) else "none"


def holds_genes(space: Space) -> bool:
    """Whether the dimensions are genes: the reader says so, the rows are barcodes, or the headings tell."""
    names = space.dimension_names
    if space.genes and names:
        return True
    if len(names) < _FEWEST_GENES or _kind_of_headings(names) == "model":
        return False
    for pattern, texts in ((_BARCODE, (space.labels or [])[:100]), (_GENE_ID, names[:100])):
        if 2 * sum(bool(pattern.search(text)) for text in texts) > len(texts):
            return _kind_of_headings(names) == "names" or pattern is _GENE_ID or are_counts(space.stored)
    return sum(bool(_COMMON_GENE.fullmatch(name)) for name in names) >= _FEWEST_COMMON_GENES


def need_normalizing(genes: Matrix) -> bool:
    """Whether the values of a space's genes are counts, and so cannot be compared between cells."""
    return are_counts(genes) and _kind_of_genes(sample_rows(genes)) == "counts"


def _kind_of_genes(sample: Matrix) -> str:
    """Logged values have been normalised, and are only reduced. Scaled ones, with signs, need nothing."""
    values, width = values_of(sample), sample.shape[1]
    values = values[np.isfinite(values)]
    if width > NARROW and len(values) and values.min() >= 0 and values.max() > 1:
        return "counts" if are_counts(sample) or share_filled(sample) < 0.9 else "none"
    if width >= _FEWEST_GENES and are_counts(sample) and not (values % 1).any():
        return "counts"
    return "standardize" if width <= NARROW and _are_measurements(dense(sample)) else "none"


def _is_count_matrix(sample: Matrix) -> bool:
    """Genes without their names: wide and deep, with many zeros, and fewer of each larger whole number."""
    if sample.shape[1] < _FEWEST_UNNAMED_GENES or share_filled(sample) > 0.7:
        return False
    values = values_of(sample)
    if not len(values) or not values.min() >= 0 or (values % 1).any():
        return False
    ones, twos, threes, fours = (np.count_nonzero(values == count) for count in (1, 2, 3, 4))
    falls = ones > twos > threes > fours > 0 and 10 * ones > np.count_nonzero(values)
    return bool(falls and np.median(row_totals(sample)) >= _LEAST_UNNAMED_TOTAL)


def _kind_of_headings(names: tuple[str, ...]) -> str:
    """It is "model" for PC1 or pixel7, "names" where each has its own, and "" where they say nothing."""
    if not names or all(map(_COORDINATE.fullmatch, names)):
        return ""
    stems = Counter(re.sub(r"\d+|(?<=[\W_])[xyzXYZ]$", "0", name) for name in names)
    stem, count = stems.most_common(1)[0]
    if 2 * count <= len(names) or "0" not in stem:
        return "names"
    return "model" if _MADE_BY_A_MODEL.fullmatch(stem) else ""


def _share_one_unit(values: Floats) -> bool:
    """Yes-or-no answers, or shares of a whole. Standardising would give the rarest the most weight."""
    known, totals = values[np.isfinite(values)], values.sum(axis=1)
    totals = totals[np.isfinite(totals)]
    if np.isin(known, (0, 1)).all():
        return bool(len(known) == values.size)  # only standardising fills in blanks
    return len(totals) > 2 and known.min() >= 0 and any(np.allclose(totals, n, rtol=0.01) for n in (1, 100))


def _have_dummies(values: Floats) -> bool:
    """Categories spelt out as columns of 0 and 1, beside a measurement that would drown them all."""
    known = np.nan_to_num(values, posinf=0, neginf=0).astype(np.float64)
    used = np.mean(known != 0, axis=0)
    dummies, seldom = np.all(np.isin(known, (0, 1)), axis=0) & (used > 0), (used > 0) & (used < 0.5)
    like_words = (seldom & ~dummies).sum() > 0.1 * seldom.sum()  # even a rare word's count reaches 2
    if like_words or dummies.mean() <= 0.5:
        return False
    return bool(known[:, used >= 0.5].std(axis=0).max(initial=0) > _UNEVEN * 0.5)  # a dummy's is 0.5 at most


def _are_rounded(values: Floats) -> bool:
    """Whether most columns have the few digits that an instrument or a person gives. A model gives all."""
    if len(values) < _FEWEST_MEASURED:
        return False
    sizes = np.ma.masked_equal(abs(values), 0)
    steps = sizes / 10 ** (np.floor(np.ma.log10(sizes)) + 1 - _MEASURED_DIGITS)
    short = abs(steps - steps.round()) < steps * np.finfo(np.float32).eps
    return bool((short.mean(axis=0) > 0.9).mean() > 0.5)


def _are_measurements(sample: Floats) -> bool:
    """Whether columns without names have scales, digits or gaps that no embedding or picture has.

    Sizes, counts and prices keep to one side of zero, whereas a model's dimensions straddle it.
    """
    values = np.ma.masked_invalid(sample.astype(np.float64))
    blanks = np.ma.getmaskarray(values).mean(axis=1)
    if (blanks == 0).sum() > 2 and (far := far_rows(sample, without=np.flatnonzero(blanks))):
        values[far.rows] = np.ma.masked  # a sentinel is no scale
    values = values[:, values.std(axis=0).filled(0) > 0]
    if values.shape[1] < 2 or _share_one_unit(sample):
        return False
    spreads, means, low, high = (
        np.asarray(f(axis=0)) for f in (values.std, values.mean, values.min, values.max)
    )
    one_sided, widest = (low >= 0) | (high <= 0), spreads.argmax()
    used = np.asarray((values != 0).mean(axis=0))
    busy = used > 0.5  # a dimension that is seldom in use is not one with a small unit
    uneven = spreads / np.quantile(spreads[busy] if busy.any() else spreads.max(), 0.25, method="lower")
    narrow, whole = len(spreads) <= NARROW, (values.filled(0) % 1 == 0).all(axis=0)
    digits_tell = (narrow or whole[widest]) and _MOST_COORDINATES < len(spreads) <= _WIDEST_NAMED
    rounded = bool(digits_tell) and _are_rounded(values.filled(0))
    if rounded and whole[widest] and not whole.all() and uneven[widest] > _UNEVEN:
        return True  # a count among fractions
    if one_sided.mean() < 0.5:
        # Principal components come widest first, and an autoencoder's busy dimensions are centred.
        unordered = (spreads > _UNEVEN * np.minimum.accumulate(spreads)).any()
        if narrow and unordered and abs(means[widest]) > spreads[widest] / 4:
            return bool(rounded or uneven[widest] > _UNEVEN**2)
        return bool(one_sided[widest] and uneven[widest] > _UNEVEN**3)
    if narrow and ((blanks > 0) & (blanks < 1)).any():  # a model gives all of a row, or none
        return True
    if len(spreads) >= _FEWEST_PIXELS and low.min() >= 0:
        if np.median(high) > high.max() / 2:
            return False  # pixels share one range, though those at the border hardly vary
        rounded &= bool(low.any())  # if every column starts at 0, they may still be pixels
    # Activations and topics are never negative either: each is often exactly 0, and a few are large.
    rectified = low.min() >= 0 and np.quantile(used, 0.75) < 0.99 and not whole.any()
    if narrow and not rectified:
        return bool(rounded or uneven[widest] > _UNEVEN)
    return bool(np.quantile(uneven, 0.9) > _UNEVEN**2)


def is_pairwise(vectors: Matrix) -> str | None:
    """Gives "distances" or "similarities" for a square, symmetric table with one value down its diagonal."""
    if vectors.shape[0] < 4 or vectors.shape[0] != vectors.shape[1]:
        return None
    corner = dense(vectors[:200, :200]).astype(np.float64)
    if not np.isfinite(corner).all():
        return None
    if not (np.triu(corner, 1).any() and np.tril(corner, -1).any()):  # only one half was filled in
        corner += corner.T
    apart, own = corner[~np.eye(len(corner), dtype=bool)], corner.diagonal()
    slack = 1e-3 * np.ptp(apart)
    if not slack or np.ptp(own) > slack or np.abs(corner - corner.T).max() > slack:
        return None
    return "distances" if own[0] <= apart.min() + slack else "similarities"
