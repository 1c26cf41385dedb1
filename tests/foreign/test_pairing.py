import numpy as np
import pandas as pd
import pytest

import reseed
from reseed.external import own_maps, pair, place, read_coordinates, subset_on
from reseed.space.subset import Subset, choose
from samples import blobs

VECTORS, GROUPS = blobs()
N = len(VECTORS)
WORDS = [f"word{row}" for row in range(N)]
KINDS = [f"kind {group}" for group in GROUPS]
XY = VECTORS[:, :2].copy()
SHUFFLE = np.random.default_rng(0).permutation(N)
PLAIN, NAMED = reseed.load(VECTORS), reseed.load(VECTORS, WORDS)


def paired(given, space):
    return pair(read_coordinates(given, space), space)


def table(**columns):
    return pd.DataFrame({**columns, "x": XY[:, 0], "y": XY[:, 1]})


@pytest.mark.parametrize(
    "given",
    [
        table(word=WORDS).iloc[SHUFFLE],
        table(word=WORDS).iloc[SHUFFLE].set_index("word"),
        table(title=[f"about {row}" for row in range(N)], key=WORDS, kind=KINDS).iloc[SHUFFLE],
    ],
)
def test_labels_pair_rows_in_any_order(given):
    found = paired(given, NAMED)
    assert found.matched == "by label"
    np.testing.assert_array_equal(found.points, XY)


@pytest.mark.parametrize(
    ("given", "space"),
    [
        (XY, NAMED),
        (XY.tolist(), PLAIN),
        (table(word=WORDS), PLAIN),
        (table(kind=KINDS), NAMED),
        (table(kind=KINDS), reseed.load(VECTORS, KINDS)),
        (table(cluster=2 - GROUPS), reseed.load(VECTORS, GROUPS)),
        (table(topic=[WORDS[group] for group in GROUPS]), NAMED),
    ],
)
def test_without_names_on_both_sides_rows_are_paired_by_order(given, space):
    found = paired(given, space)
    assert found.matched == "by order"
    np.testing.assert_array_equal(found.points, XY)


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("a.npy", lambda path: np.save(path, XY)),
        ("a.txt", lambda path: np.savetxt(path, XY)),
        ("a.csv", lambda path: pd.DataFrame(XY).to_csv(path)),
        ("a.csv", lambda path: pd.DataFrame(XY).to_csv(path, index=False)),
        ("a.csv", lambda path: table(word=WORDS).iloc[SHUFFLE].to_csv(path, sep=";", decimal=",")),
        (
            "a.tsv",
            lambda path: table(w=WORDS).iloc[SHUFFLE].to_csv(path, sep="\t", header=False, index=False),
        ),
        ("a.csv", lambda path: table().to_csv(path, sep=";", decimal=",", index=False)),
        ("a.csv", lambda path: table().to_csv(path, sep=";", decimal=",", index=False, header=False)),
        ("a.tsv", lambda path: table().to_csv(path, sep="\t", decimal=",", index=False)),
        ("a.parquet", lambda path: table(score=VECTORS[:, 5], cluster=GROUPS).to_parquet(path)),
        ("a.json", lambda path: table(word=WORDS).iloc[SHUFFLE].to_json(path, orient="records")),
    ],
)
def test_files_are_read(tmp_path, name, save):
    save(tmp_path / name)
    np.testing.assert_allclose(paired(tmp_path / name, NAMED).points, XY, rtol=1e-6)


def test_order_allows_for_a_subset_with_rows_that_cannot_be_mapped():
    holed = VECTORS.copy()
    holed[[3, 50], 0] = np.nan
    part = reseed.load(holed).take([60, 3, 4])
    np.testing.assert_array_equal(paired(XY, part).points, [XY[60], [np.nan] * 2, XY[4]])


def test_a_subset_by_mask_keeps_its_labels_and_its_places():
    part = NAMED.take(GROUPS == 1)
    assert part.labels == WORDS[40:80]
    np.testing.assert_array_equal(paired(XY, part).points, XY[40:80])


def test_a_point_without_coordinates_shifts_no_other():
    holed = XY.copy()
    holed[7] = np.nan
    found = paired(holed, PLAIN)
    assert found.rows.tolist() == [row for row in range(N) if row != 7]
    np.testing.assert_array_equal(found.points[8:], XY[8:])
    assert "1 of the rows have no coordinates" in found.warnings[0]


def test_padding_and_the_form_of_accents_do_not_part_a_label_from_its_row():
    space = reseed.load(VECTORS, [f"café {row}" for row in range(N)])
    given = table(word=[f" cafe\u0301 {row}" for row in range(N)]).iloc[SHUFFLE]
    np.testing.assert_array_equal(paired(given, space).points, XY)


def test_numbers_pair_rows_only_where_the_labels_are_numbers():
    numbers = [str(row) for row in range(N)]
    given = table(id=SHUFFLE + 500).iloc[::-1]
    np.testing.assert_array_equal(paired(given, reseed.load(VECTORS, SHUFFLE + 500)).points, XY)
    vocabulary = reseed.load(np.tile(VECTORS, (3, 1)), [*WORDS, *numbers, *(f"{word}s" for word in WORDS)])
    found = paired(table(row=range(N), word=[*WORDS[:-1], "stranger"]), vocabulary)
    assert found.rows.tolist() == list(range(N - 1))


def test_repeated_and_unknown_labels_place_no_row():
    given = table(word=["word1", *WORDS[1:-1], "stranger"]).iloc[SHUFFLE]
    found = paired(given, NAMED)
    assert found.rows.tolist() == list(range(2, N - 1))
    assert ["repeat: 'word1'" in found.warnings[0], "no vector: 'stranger'" in found.warnings[1]] == [
        True
    ] * 2


def test_the_sweep_is_of_the_rows_that_the_map_shows():
    found = paired(table(word=WORDS).iloc[[90, 10, 50, 30]], NAMED)
    assert choose(NAMED, subset_on(found, NAMED, None)).rows.tolist() == [10, 30, 50, 90]
    assert choose(NAMED, subset_on(found, NAMED, Subset("first", 2))).rows.tolist() == [10, 30]


@pytest.mark.parametrize(
    ("given", "space", "cause"),
    [
        (XY[:-1], NAMED, "120 vectors, but 119 points"),
        (XY.T, NAMED, "transpose"),
        (VECTORS[:, :3], NAMED, "has 3"),
        (table(z=VECTORS[:, 2]), NAMED, "has 3"),
        (table(umap_1=VECTORS[:, 2], umap_2=VECTORS[:, 3]), NAMED, "more than one map"),
        (table(word=[word.upper() for word in WORDS]), NAMED, "None of the 120 labels .*'WORD0'.*'word0'"),
        (table(kind=KINDS).iloc[SHUFFLE], reseed.load(VECTORS, KINDS), "repeat"),
        ("no-such-file.csv", NAMED, "no map 'no-such-file.csv'"),
        (("a", "b"), NAMED, "no column of numbers called 'a'"),
        (("x", "y"), reseed.load(table(z=VECTORS[:, 2])), "vouch for itself"),
        (None, NAMED, "NoneType"),
    ],
)
def test_a_map_that_cannot_be_paired_is_refused_with_the_cause(given, space, cause):
    with pytest.raises(reseed.InputError, match=cause):
        paired(given, space)


def test_two_columns_of_the_source_are_a_map():
    space = reseed.load(pd.DataFrame(VECTORS).add_prefix("dim_").assign(UMAP_1=XY[:, 0], UMAP_2=XY[:, 1]))
    assert own_maps(space) == ["UMAP_1,UMAP_2"]
    np.testing.assert_array_equal(paired("UMAP_1,UMAP_2", space).points, XY)


def test_only_a_wrongly_ordered_map_is_called_unrelated():
    def placed(points):
        return place(paired(points, PLAIN), np.arange(N), VECTORS, "cosine")

    assert not placed(XY + XY[:, ::-1] * [1, -1]).warnings
    assert "vouches for itself" in placed(10 * XY).warnings[0]
    assert "look unrelated" in placed(XY[SHUFFLE]).warnings[0]
    assert placed(XY[SHUFFLE]).agreement == pytest.approx(0.5, abs=0.05)
    with pytest.raises(reseed.InputError, match="in one place"):
        placed(np.ones((N, 2)))
