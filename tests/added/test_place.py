import json

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

import reseed
from reseed.added import joining
from reseed.added.novelty import FALSE_RATE, novelty
from reseed.cli import main
from reseed.prepare.text.sentences import Embedded
from reseed.sources.table import to_space

pytestmark = pytest.mark.slow


def test_new_rows_join_their_groups_and_nothing_old_moves(result, rows):
    before, new = result.table(), rows([0, 60, 0], 1)  # by its own means, one kind would lie in the middle
    placed = result.place(new[new.columns[::-1]])
    assert placed.index.equals(new.index)
    assert list(placed)[:6] == [*before, "novel"]
    assert set(placed.cluster_name.dropna()) == {"kind b"}
    assert placed.cluster.isna().equals(placed.novel)
    assert placed.novel.mean() < 0.2
    own = before[before.cluster_name == "kind b"]
    assert placed.map_x.between(own.map_x.min(), own.map_x.max()).all()
    assert result.table().equals(before)
    changes = {group["name"]: group["change"] for group in placed.attrs["groups"]}
    assert changes == {"kind a": "shrank", "kind b": "grew", "kind c": "shrank"}


@pytest.mark.parametrize("count", [None, 40])
def test_a_row_that_was_there_gets_its_own_group_and_place(result, old, count):
    placed = result.place(old.iloc[::-1], count).iloc[::-1]
    assert not placed.novel.any()
    pd.testing.assert_frame_equal(placed.iloc[:, :5], result.table(count))


def test_one_row_will_do(result, old):
    row = old.iloc[[100]].assign(mass=np.nan)
    for given in (row, old.iloc[100, :6].astype(float), old.iloc[100, :6].to_numpy(float)):
        assert result.place(given).cluster_name.tolist() == ["kind b"]


def test_novel_rows_that_gather_are_new_groups_in_free_room(result, rows):
    new = rows([45, 40, 35, 40, 30], 2)
    placed = result.place(new)
    for kind in ("kind d", "kind e"):
        own = placed[new.kind == kind]
        assert own.novel.all()
        assert own.cluster.isna().all()
        assert set(zip(own.new_group, own.new_group_kind, strict=True)) == {(kind, "distinct")}
        gaps = np.linalg.norm(own[["map_x", "map_y"]].to_numpy()[:, None] - result.layout(), axis=2)
        assert gaps.min() > 0.03 * np.ptp(result.layout(), axis=0).max()
    assert placed.new_group[new.kind < "kind d"].isna().all()
    assert [group["change"] for group in placed.attrs["groups"]] == ["steady"] * 3 + ["appeared"] * 2


def test_the_far_side_of_one_cloud_is_no_distinct_group(audit):
    cloud = np.random.default_rng(0).standard_normal((1_400, 3))
    placed = audit(cloud[:400][cloud[:400, 0] < 0.5], cache=False).place(cloud[400:])
    assert placed.novel[cloud[400:, 0] > 1.2].mean() > 0.9
    assert "distinct" not in set(placed.new_group_kind)


@pytest.mark.parametrize(("dimensions", "old", "copies"), [(60, 1_500, 1), (2, 400, 1), (20, 500, 4)])
def test_one_in_twenty_ordinary_rows_is_novel_in_tight_and_in_loose_groups(dimensions, old, copies):
    rng = np.random.default_rng(dimensions)
    kinds = rng.integers(3, size=3_000)
    points = np.float32((rng.standard_normal((3_000, dimensions)).T * (1 + kinds) + 30 * kinds).T)
    points = np.vstack([*[points[:old]] * copies, points[old:]])
    rows = np.arange(len(points))
    found = novelty(points, rows[: old * copies], rows[old * copies :], rows)
    assert 0.03 < found.novel.mean() < 0.09
    assert pd.Series(found.novel).groupby(kinds[old:]).mean().max() < 3 * FALSE_RATE


def test_a_new_kind_of_cell_is_novel_though_the_old_components_are_blind_to_it(audit):
    rng, kinds = np.random.default_rng(0), np.arange(360) % 3
    rates = np.tile(rng.gamma(1, 1, 300), (3, 1))
    for kind in range(3):
        rates[kind, 30 * kind : 30 * kind + 30] += 6
    genes = [f"ENSG{number:011}" for number in range(300)]
    cells = pd.DataFrame(rng.poisson(rates[kinds]), columns=genes)
    is_old = (kinds < 2) & (np.arange(360) < 270)
    result = audit(cells[is_old], cache=False)
    assert result.space.reading.prepare == "counts"
    placed = result.place(cells[~is_old][genes[::-1]])
    assert placed.novel[kinds[~is_old] == 2].all()
    assert placed.novel[kinds[~is_old] < 2].mean() < 0.2
    with pytest.raises(reseed.InputError, match="old rows are raw counts, but the new ones are logarithms"):
        result.place(np.log1p(cells))


def test_rows_are_placed_on_a_sampled_sweep_and_on_a_map_made_elsewhere(audit, old, rows, result):
    sampled, new = audit(old, sweep_rows=120, cache=False), rows([20, 20, 20], 3)
    pd.testing.assert_frame_equal(sampled.place(old).iloc[:, :5], sampled.table())
    placed = sampled.place(new)
    assert (placed.cluster_name[~placed.novel] == new.kind[~placed.novel]).all()
    shifted = result.with_map(result.layout() + 1_000).place(new)
    assert np.allclose(shifted.map_x - result.place(new).map_x, 1_000, atol=0.01)


def test_sparse_rows_stay_sparse(audit):
    rng, kinds = np.random.default_rng(0), np.arange(200) % 2
    words = csr_array(
        np.float32(rng.random((200, 3_000)) < 0.002 + 0.3 * (np.arange(3_000) // 60 == kinds[:, None]))
    )
    result = audit(words[:150], cache=False)
    placed, own = result.place(words[150:].toarray(), 2), result.table(2).cluster
    assert (placed.cluster.dropna() == own[kinds[150:]].to_numpy()[~placed.novel]).all()


def test_a_row_that_cannot_be_mapped_keeps_its_place(result, rows):
    new = rows([5, 5, 5], 4)
    new.iloc[7, :6] = np.nan
    with pytest.warns(UserWarning, match="1 of its 15 rows cannot be mapped"):
        placed = result.place(new)
    assert np.flatnonzero(placed.map_x.isna()).tolist() == [7]
    assert not placed.novel.iloc[7]
    assert placed.cluster_name.iloc[10:].dropna().eq("kind c").all()


@pytest.mark.parametrize("as_space", [False, True])
def test_other_columns_or_dimensions_are_refused(result, old, as_space):
    def refusal(of, new):
        with pytest.raises(reseed.InputError) as error:
            joining.joined(of, joining.load_like(of, reseed.load(new) if as_space else new))
        return str(error.value)

    assert "lack the column mass, by which" in refusal(result.space, old.rename(columns={"mass": "weight"}))
    assert "have 5 dimensions, but the old ones have 6" in refusal(result.space, old.iloc[:, :5].to_numpy())
    wide = pd.DataFrame(np.random.default_rng(0).standard_normal((20, 12)))
    for table in (wide, wide.add_prefix("dim_")):
        narrow = reseed.load(table.iloc[:, :8])
        assert "have 12 dimensions, but the old ones have 8" in refusal(narrow, table)
        assert "The new rows" in refusal(reseed.load(table), table.iloc[:, :8])


def test_texts_are_embedded_with_the_old_model_however_few_or_short(monkeypatch):
    def embed(texts, model=None, *, progress=None):
        vectors = [[len(text), text.count("a"), 1, model == "multilingual"] for text in texts]
        return Embedded(np.float32(vectors), model or "english", [])

    for module in (to_space, joining):
        monkeypatch.setattr(module, "embed_texts", embed)
    table = pd.DataFrame({"message": [f"a message of some length {'a' * row}" for row in range(20)]})
    old = reseed.load(table, text_model="multilingual")
    short = pd.DataFrame({"stars": [1.5], "price": [2.5], "message": ["ha"]})
    for new in (["ha"], short, reseed.load(short, text_column="message")):
        whole = joining.joined(old, joining.load_like(old, new))
        assert whole.vectors[20:].tolist() == [[2, 1, 1, 1]]
        assert whole.labels[20:] == ["ha"]
    with pytest.raises(reseed.InputError, match="lack the column message"):
        joining.load_like(old, short.rename(columns={"message": "body"}))


def test_the_commands_take_new_rows(tmp_path, capsys, old, rows):
    old.to_csv(tmp_path / "old.csv", index=False)
    rows([30, 30, 30, 30], 5).to_csv(tmp_path / "new.csv", index=False, sep=";", decimal=",")
    words = [str(tmp_path / "old.csv"), "--perplexities", "10,30", "--seeds", "2"]
    placing = [*words, "--place", str(tmp_path / "new.csv")]

    def printed(*arguments):
        assert main(arguments) == 0
        return capsys.readouterr().out

    alone, both = (json.loads(printed("audit", "--json", *own)) for own in (words, placing))
    placed = both.pop("placed")
    assert both == alone
    assert [row["new_group"] for row in placed["rows"][90:]] == ["kind d"] * 30
    assert "appeared: kind d (30 rows)" in printed("audit", *placing)
    for more in ([], ["--summary"]):
        printed("report", "-o", str(tmp_path / "report.html"), *more, *placing)
        assert f"{placed['novel']} of the 120 new rows are novel" in (tmp_path / "report.html").read_text()
    assert main(["report", "-o", str(tmp_path / "new.csv"), *placing]) == 2
    assert "one of the inputs" in capsys.readouterr().err
