"""Being picked from a map must not make a selection's parts look distinct."""

import numpy as np
import pytest

import reseed
from reseed.maps.settings import settings_for
from reseed.study import Study
from samples import blobs


def swept(space, metric, picked_from=None):
    top = min(20, len(space) // 3)
    study = Study(space, settings_for(len(space), perplexities=(4, top), seeds=2, metric=metric))
    if picked_from:
        study.pick_from(*picked_from)
    for run in study.settings.runs():
        study.finish(run)
    return study


def trusted_inside(outer, rows, *, told=True):
    study = swept(outer.space.take(rows), outer.settings.metric, (outer, rows) if told else None)
    return [one for one in [*study.consensus(), *study.clusters(study.settings.home)] if one.trusted]


def picks(study):
    """What a visitor could select in the sweep's most broken map."""
    run = min(study.settings.runs())
    layout = study.layout(run)

    def lasso(centre, size):
        return np.sort(np.argsort(np.linalg.norm(layout - layout[centre], axis=1))[:size])

    clumps = [one.members for one in study.clusters(run) if 12 <= len(one.members) < 150]
    clumps.sort(key=lambda members: layout[members, 0].mean())
    return {
        "half": np.flatnonzero(layout[:, 0] > np.median(layout[:, 0])),
        "lasso": lasso(0, 80),
        "two lassos": np.union1d(lasso(layout[:, 0].argmin(), 40), lasso(layout[:, 0].argmax(), 40)),
        "clump": max(clumps, key=len),
        "two far clumps": np.union1d(clumps[0], clumps[-1]),
    }


def noise(dimensions, seed):
    vectors = np.random.default_rng(seed).normal(size=(300, dimensions)).astype(np.float32)
    return swept(reseed.Space(vectors), "cosine" if dimensions > 3 else "euclidean")


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("dimensions", [2, 5, 30])
def test_nothing_inside_a_selection_of_noise_is_distinct(dimensions, seed):
    outer = noise(dimensions, seed)
    found = {name: len(trusted_inside(outer, rows)) for name, rows in picks(outer).items()}
    assert not any(found.values()), found


def test_the_same_rows_would_pass_if_their_origin_were_forgotten():
    outer = noise(2, 0)
    assert trusted_inside(outer, picks(outer)["two lassos"], told=False)


def test_real_groups_inside_a_selection_stay_distinct_and_can_be_compared():
    vectors, groups = blobs([40, 40, 40, 40])
    outer, rows = swept(reseed.Space(vectors), "cosine"), np.flatnonzero(groups % 2)
    study = swept(outer.space.take(rows), "cosine", (outer, rows))
    first, second = (one for one in study.consensus() if one.trusted)
    assert {tuple(groups[rows[one.members]]) for one in (first, second)} == {(1,) * 40, (3,) * 40}
    assert study.contrast(first.members, second.members).distinct
