import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array, random_array

import reseed
from reseed.explain.description import Describer
from reseed.explain.nearest import points_of
from reseed.explain.texts import words_of
from reseed.space.genes import Genes
from samples import blobs, messages

VECTORS, GROUPS = blobs([60, 60, 60])
FIRST, SECOND = np.arange(60), np.arange(60, 120)


def describer(labels=None, metadata=None, vectors=VECTORS, **more):
    space = reseed.Space(vectors, labels, pd.DataFrame(metadata), **more)
    return Describer(space, points_of(space, "euclidean"))


def test_keywords_are_the_words_that_the_other_texts_lack():
    about = describer(messages(GROUPS)).describe(FIRST)
    assert set(about.keywords) == {"exchange", "rate", "wrong"}
    assert about.words[0][:3] == ("exchange", 1, 0)


def test_text_is_found_in_a_column_and_survives_gaps():
    texts = [None, *messages(GROUPS)[1:]]
    about = describer([f"id{i}" for i in range(180)], {"body": texts}).describe(SECOND)
    assert set(about.keywords[:2]) == {"pin", "blocked"}


@pytest.mark.parametrize("labels", [None, [f"AAC{i}-1" for i in range(180)], ["it is on the"] * 180])
def test_without_text_there_are_no_keywords(labels):
    about = describer(labels).describe(FIRST)
    assert about.keywords == [] and about.features.empty and about.columns.empty
    assert "no columns" in about.sentence and about.summary() == ""


def test_words_of_other_scripts_stay_whole():
    assert words_of("Top-up isn’t 100 € für मेरा") == ["top-up", "isn't", "für", "मेरा"]
    assert words_of("银行贷款，ฉันไปธนาคาร") == ["银行", "贷款", "ฉัน", "ไป", "ธนาคาร"]
    assert words_of("クレジットカードを紛失しました") == ["クレジットカード", "紛失"]
    assert words_of("签名的密钥") == ["签名", "的", "密钥"]
    assert words_of("l’écran qu'avec it's") == ["écran", "avec", "it's"]


def test_function_words_of_the_texts_own_language_are_no_keywords():
    texts = ["Warum ist meine Karte noch nicht da"] * 60 + ["Wie hoch sind die Gebühren für uns"] * 120
    assert describer(texts).describe(FIRST).keywords == ["karte"]


def test_a_random_group_has_nothing_to_say():
    rng = np.random.default_rng(0)
    metadata = {"batch": rng.choice(["a", "b"], 180), "site": rng.choice(["x", "y"], 180, p=[0.95, 0.05])}
    known = describer(messages(GROUPS), metadata)
    for _ in range(30):
        about = known.describe(np.sort(rng.choice(180, 30, replace=False)))
        assert about.keywords == [] and about.sentence == "No column explains this group."


def test_effects_follow_the_plain_formula_with_gaps_and_large_numbers():
    rng = np.random.default_rng(0)
    time = 1.7e12 + rng.normal(size=180) - 2 * (GROUPS == 0)
    time[::7] = np.nan
    metadata = {"noise": rng.normal(size=180), "time": time, "same": 0.1, "empty": np.nan}
    features = describer(None, metadata).describe(FIRST).features
    own, rest = time[:60] - 1.7e12, time[60:] - 1.7e12
    effect = (np.nanmean(own) - np.nanmean(rest)) / np.sqrt((np.nanvar(own) + np.nanvar(rest)) / 2)
    assert list(features.index) == ["time", "noise", "same"]
    assert features["effect"].iloc[[0, 2]].tolist() == pytest.approx([effect, 0])


def test_genes_describe_cells_that_were_mapped_by_their_components():
    anndata = pytest.importorskip("anndata")
    counts = np.random.default_rng(0).poisson(0.3, (180, 80)).astype(np.float32)
    counts[:60, [7, 30]] += np.random.default_rng(1).poisson(4, (60, 2))
    found = []
    for values in (counts, csr_array(counts)):
        cells = anndata.AnnData(values, obsm={"X_pca": VECTORS})
        cells.var_names = [f"G{i}" for i in range(80)]
        space = reseed.load(cells)
        assert space.vectors.shape[1] == 12
        found.append(Describer(space, space.vectors).describe(FIRST))
    assert set(found[0].notable.index) == {"G7", "G30"}
    pd.testing.assert_frame_equal(*(about.features.sort_index() for about in found))


@pytest.mark.slow
def test_sparse_genes_stay_sparse():
    values = random_array((2_000, 20_000), density=0.002, format="csr", dtype=np.float32)
    genes = Genes(values, tuple(f"G{i}" for i in range(20_000)), "X")
    known = describer(vectors=blobs([1_000, 1_000])[0], genes=genes)
    tracemalloc.start()
    about = known.describe(np.arange(1_000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(about.features) == 20_000 and peak < 40e6  # the dense half would take 80 MB


def test_named_dimensions_are_features_and_a_clash_keeps_both():
    names = tuple("abcdefghijkl")
    known = describer(None, {"a": np.arange(180.0)}, dimension_names=names)
    assert known.describe(FIRST).features["kind"].value_counts().to_dict() == {"dimension": 12, "column": 1}
    np.testing.assert_array_equal(known.features.values("c"), VECTORS[:, 2])


@pytest.mark.parametrize("batches", [["one", "two"], [1, 2], [False, True], ["one", None]])
def test_a_batch_is_named_even_when_the_group_is_only_part_of_it(batches):
    batch = np.array(batches, object)[np.arange(180) % 2].tolist()
    known = describer(None, {"site": np.arange(180) % 3, "batch": batch})
    about = known.describe(np.arange(1, 60, 2))
    assert about.explained_by == ["batch"] and "“batch”" in about.sentence and "site" not in about.sentence
    assert about.columns.loc["batch", "inside"].tolist() == [1, 0]
    assert about.columns.loc["batch", "outside"].tolist() == pytest.approx([0.4, 0.6])
    assert known.describe(FIRST).explained_by == []


def test_a_few_whole_values_or_a_number_can_explain_a_group():
    metadata = {"donor": (np.arange(180) // 30).astype(str), "depth": VECTORS[:, 0] % 1 + 9 * (GROUPS == 0)}
    about = describer(None, metadata).describe(FIRST)
    assert about.explained_by == ["donor", "depth"] and "“0” or “1”" in about.sentence


def test_one_group_against_another_ignores_the_rest():
    known = describer(messages(GROUPS), {"late": GROUPS == 2, "size": 5.0 * (GROUPS == 2) + 0.5})
    about = known.describe(FIRST, SECOND)
    assert about.explained_by == [] and about.features["effect"].tolist() == [0]
    assert "“late”" in known.describe(FIRST).sentence
    np.testing.assert_array_equal(known.describe(np.arange(120), FIRST).rows, SECOND)
    with pytest.raises(reseed.InputError, match="same rows"):
        known.describe(FIRST, FIRST)


def test_typical_members_are_central_and_borderline_ones_face_the_others():
    line = np.column_stack([np.arange(60), np.zeros(60)]).astype(np.float32)
    about = describer(vectors=line).describe(np.arange(21))
    assert about.typical[0] == 10 and sorted(about.typical) == [8, 9, 10, 11, 12]
    assert about.borderline.tolist() == [20, 19, 18, 17, 16]


def test_one_row_and_every_row_can_be_described():
    known = describer(messages(GROUPS), {"group": GROUPS})
    one, every = known.describe(np.array([3])), known.describe(np.arange(180))
    assert one.typical.tolist() == [3] and one.explained_by == []
    assert every.keywords == [] and every.features.empty and "every row" in every.sentence


def test_a_tables_own_map_explains_nothing():
    side = np.repeat([0.0, 9.0], 20) + np.random.default_rng(0).random(40)
    metadata = pd.DataFrame({"UMAP_1": side, "UMAP_2": -side, "age": side})
    space = reseed.Space(np.column_stack([side, side]).astype(np.float32), metadata=metadata)
    describer = Describer(space, space.vectors)
    assert describer.describe(np.arange(20)).features.index.tolist() == ["age"]
    assert describer.column("UMAP_1").tolist() == side.tolist()
