"""How a view was made, in words: a caption for a figure, and a methods paragraph."""

import hashlib
import platform
from collections.abc import Iterable
from dataclasses import asdict
from importlib.metadata import PackageNotFoundError, version

import numpy as np

from reseed._util.matrices import dense_blocks, is_sparse
from reseed._version import __version__
from reseed.added.novelty import FALSE_RATE
from reseed.added.study import GrownStudy
from reseed.export.snapshot import Snapshot
from reseed.external import ForeignMap
from reseed.maps import approximate, graph
from reseed.maps.anchors import ANCHORS
from reseed.maps.run import Run
from reseed.maps.settings import METHODS, Tuning, setting_word
from reseed.maps.smoothing import smoothed_width
from reseed.maps.tsne.descent import schedule
from reseed.present.panels.markup import plural
from reseed.trust.rule import RULE
from reseed.trust.tree import hierarchy

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba", "openTSNE", "umap-learn", "faiss-cpu")


def headline(snapshot: Snapshot) -> str:
    return "Not judged: the sweep was unfinished" if snapshot.unfinished else snapshot.level.headline


def caption(snapshot: Snapshot) -> str:
    """The settings that a reader of a figure needs."""
    settings = snapshot.study.settings
    return (
        f"{_rows(snapshot)}{_sampled(snapshot)}, {_metric(snapshot)}. {METHODS[settings.method]} sweep: "
        f"{setting_word(settings.method)} {_listed(settings.perplexities)}; seeds {_listed(settings.seeds)}. "
        f"{_tuned(settings.tuning)}Reseed {__version__}."
    )


def _sampled(snapshot: Snapshot) -> str:
    swept = snapshot.study.swept
    return "" if swept is None else f" ({len(swept):,} swept, the others placed by their neighbours)"


def _placing(snapshot: Snapshot) -> str:
    if (swept := snapshot.study.swept) is None:
        return ""
    if isinstance(study := snapshot.study, GrownStudy):
        return (
            f" The last {len(study.space) - study.first_new:,} rows were added after {len(swept):,} of the "
            f"others had been swept and judged. Each took its place and its group from one of its {ANCHORS} "
            f"nearest swept rows, unless it was novel: further from them than {1 - FALSE_RATE:.0%} of those "
            "are from each other, or among new rows that all lay outside them. Novel rows that gathered were "
            "swept and judged with the rows around them, and their groups drawn in free room on the map."
        )
    return (
        f" Only a random sample of {len(swept):,} rows was swept and judged. Each other row took its place "
        f"and its cluster from one of its {ANCHORS} nearest swept rows, which were found approximately. A "
        f"group of under about {snapshot.study.smallest_seen:,} rows could be missed."
    )


def _tuned(tuning: Tuning) -> str:
    usual = asdict(Tuning())
    changed = [
        f"{name.replace('_', ' ')} {own}" for name, own in asdict(tuning).items() if own != usual[name]
    ]
    flattened = " Only the first two axes are drawn." if tuning.dimensions > 2 else ""
    return f"Fitted with {', '.join(changed)}.{flattened} " if changed else ""


def methods(snapshot: Snapshot) -> str:
    """Every setting, seed and version that the maps and verdicts depend on."""
    data = _data(snapshot) + _placing(snapshot)
    return " ".join(
        [data, _sweep(snapshot), _shown(snapshot), _checks(snapshot) + _picked(snapshot), _software()]
    )


def _listed(values: Iterable[float]) -> str:
    return ", ".join(map(str, values))


def _metric(snapshot: Snapshot) -> str:
    return "cosine distance" if snapshot.study.settings.metric == "cosine" else "Euclidean distance"


def _rows(snapshot: Snapshot) -> str:
    n, dimensions = snapshot.study.space.prepared.shape
    rows = (
        f"All {n:,} rows"
        if n == len(snapshot.whole)
        else f"{n:,} of {len(snapshot.whole):,} rows ({snapshot.chosen.how})"
    )
    return f"{rows} in {dimensions:,} dimensions"


def _data(snapshot: Snapshot) -> str:
    space = snapshot.study.space
    digest = hashlib.sha256()
    for block in dense_blocks(space.stored):
        digest.update(np.ascontiguousarray(block, "<f4").data)
    search = (
        "exact. The vectors were sparse, and the unity of a group in parts was measured on a projection"
        if is_sparse(snapshot.study.sweep.exact)
        else "exact"
        if graph.search_for(len(snapshot.study.core.space), 1, 1) is None
        else f"approximate (a faiss inverted file, searched to {approximate.RECALL:.0%} recall on trial rows)"
    )
    sentences = (
        f"The source was “{snapshot.whole.name}”. {_rows(snapshot)} were mapped under {_metric(snapshot)}.",
        space.preparation,
        f"The SHA-256 of the rows, as stored in float32, begins {digest.hexdigest()[:16]}.",
        f"Nearest neighbours were {search}.",
    )
    return " ".join(filter(None, sentences))


def _sweep(snapshot: Snapshot) -> str:
    settings, (n, dimensions) = snapshot.study.settings, snapshot.study.core.space.prepared.shape
    tuning = settings.tuning
    text = (
        f"{METHODS[settings.method]} was fitted in {tuning.dimensions} dimensions at "
        f"{setting_word(settings.method)} {_listed(settings.perplexities)}, each from a random start with "
        f"seeds {_listed(settings.seeds)}, "
    )
    if settings.method == "umap":
        text += "by umap-learn with compatibility_layout off and otherwise its defaults."
    else:
        steps = plural(len(schedule(tuning, n)), "step")
        rate = "n / max(exaggeration, 2)" if tuning.learning_rate is None else f"{tuning.learning_rate:g}"
        text += (
            f"by Reseed's own optimiser on openTSNE's affinities: {steps}, "
            f"exaggeration easing from {tuning.exaggeration:g} to 1, and a learning rate of {rate}."
        )
    if tuning.smoothing != "none":
        how = "PCA" if tuning.smoothing == "pca" else "an autoencoder"
        kept = smoothed_width(tuning.smooth_to, dimensions)
        text += f" For the fits, {how} first reduced the data to {kept} dimensions."
    return text


def _shown(snapshot: Snapshot) -> str:
    shown, settings = snapshot.shown, snapshot.study.settings
    against = "was judged against the whole sweep"
    if isinstance(shown, ForeignMap):
        return f"The map shown, {shown.name}, was made elsewhere and paired {shown.matched}; it {against}."
    if not isinstance(shown, Run):
        return f"The map shown is PCA, which {against}."
    text = f"The map shown is {snapshot.title}, rotated or reflected to match the others."
    if settings.tuning.start != "random":
        text += f" It was started from PCA, and so {against}."
    if shown.perplexity not in settings.perplexities:
        text += f" Its {setting_word(settings.method)} was fitted with every seed too."
    return text


def _checks(snapshot: Snapshot) -> str:
    if snapshot.unfinished:
        return "The sweep was unfinished, so no cluster was judged."
    return (
        "The maps voted on each pair of nearest neighbours, and average linkage on those votes joined all "
        "rows into one tree. Its nodes were the clusters, and were judged "
        f"by version {RULE.version} of Reseed's rule. One was trusted, or distinct, only if it had at least "
        f"{RULE.smallest} distinct points; if its median Jaccard overlap with the best-matching branch of "
        f"each map's density tree (HDBSCAN's, with min_samples {hierarchy.CORE_POINTS}) "
        f"reached {RULE.seed_overlap:g} across seeds and {RULE.perplexity_overlap:g} across "
        f"values of {setting_word(snapshot.study.settings.method)}; "
        "and if a gap set it apart in the full space. "
        f"The gap was scored by adding one monotone curve for each of {len(RULE.curves)} measures, such as "
        "the dip in density towards each neighbour and the bottleneck in the neighbour graph. The curves "
        f"were fitted to data with and without clusters, and the threshold was set on {RULE.chance_sets:,} "
        "other, generated data sets without clusters. A cluster's risk is the share of those in which some "
        "group scored as high, allowing for the number of rows. A cluster that lacked only the gap was "
        "called blended. A risk is not a p-value, and a flag means that this "
        "sweep gives no reason to trust a cluster, not that it is false."
    )


def _picked(snapshot: Snapshot) -> str:
    if not (outer := snapshot.study.picked_from):
        return ""
    among = "all those rows" if outer[0].swept is None else "the picked rows and the others nearest to them"
    return (
        f" The rows were picked from a map of {len(outer[0].space):,}. So that picking could make no gap, "
        f"the full space was that of {among}, and a border with rows that were left out was held to "
        "the strictest score."
    )


def _software() -> str:
    versions = ", ".join(f"{name} {_version(name)}" for name in _LIBRARIES)
    return (
        f"Software: Reseed {__version__}, {versions} and Python {platform.python_version()}, "
        f"on {platform.system()} {platform.machine()}."
    )


def _version(name: str) -> str:
    try:
        return version(name)
    except PackageNotFoundError:  # conda's builds can go by other names
        return "(version unknown)"
