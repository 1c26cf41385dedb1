"""The columns beside the vectors: they keep their digits, and dates, years and codes are known as such."""

import datetime
import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import reseed
from reseed.prepare.text.sentences import Embedded
from reseed.sources import limits
from reseed.sources.formats import bulk
from reseed.sources.table import to_space
from reseed.sources.table.former import former_readings
from reseed.space.categories import categories_of, scale_of

RNG = np.random.default_rng(0)
N = 60
MEASURED = pd.DataFrame(
    {"kind": ["auk", "skua", "tern"] * (N // 3), "beak": RNG.normal(30, 3, N).round(1)}
    | {name: RNG.integers(low, 2 * low, N) for name, low in (("wing", 150), ("mass", 2_500))}
)
EXACT = {
    "amount": [f"{1_234_567 + row}.89" for row in range(3_000)],
    "phone": [f"+4917{612_345 + row}" for row in range(3_000)],
    "zip": [f"{row % 900:05}" for row in range(3_000)],
    "parent": [str(1_700_000_000_000_000_001 + row) for row in range(3_000)],
    "late": [str(row if row < 500 else 20_000_001 + 2 * row) for row in range(3_000)],
}


@pytest.mark.parametrize(("rows", "kept"), [(20, 10**9), (3_000, 10**9), (3_000, 0)])
@pytest.mark.parametrize("listed", [False, True])
def test_no_cell_beside_the_vectors_loses_a_digit(write, monkeypatch, rows, kept, listed):
    """A small file, a large one, and one so large that its numbers go straight into float32."""
    monkeypatch.setattr(bulk, "MOST_KEPT_CELLS", kept)
    vectors = RNG.normal(size=(3_000, 16)).round(3)
    own = pd.DataFrame({"embedding": vectors.tolist()}) if listed else pd.DataFrame(vectors).add_prefix("v")
    table = pd.concat([pd.DataFrame({"name": np.arange(3_000).astype(str), **EXACT}), own], axis=1)[:rows]
    table["UMAP_1"] = table["UMAP_2"] = table["amount"]
    space = reseed.load(write(table.to_csv(index=False)), label_column="name")
    np.testing.assert_allclose(space.vectors, vectors[:rows], atol=1e-6)
    for name in (*EXACT, "UMAP_1"):
        assert list(map(str, space.metadata[name])) == table[name].tolist()


def test_numbers_that_were_not_chosen_are_read_again_as_text(write, monkeypatch):
    monkeypatch.setattr(bulk, "MOST_KEPT_CELLS", 0)
    table = pd.DataFrame(
        {"amount": EXACT["amount"], "a": RNG.normal(size=3_000), "b": RNG.normal(size=3_000)}
    )
    space = reseed.load(write(table.to_csv(index=False)), vector_columns=["a", "b"])
    assert list(map(str, space.metadata["amount"])) == EXACT["amount"]


def test_long_ids_beside_a_blank_keep_their_digits(write, tmp_path):
    ids = [None, 1_700_000_000_000_000_004, 1_700_000_000_000_000_007, -1_700_000_000_000_000_009]
    table = pa.table({"name": list("abcd"), "reply": ids, "embedding": RNG.normal(size=(4, 3)).tolist()})
    pq.write_table(table, tmp_path / "t.parquet")
    for source in (tmp_path / "t.parquet", write(json.dumps(table.to_pylist()))):
        assert list(map(str, reseed.load(source).metadata["reply"][1:])) == list(map(str, ids[1:]))
    about = pd.DataFrame({"name": list("dcb"), "big": ids[1:]})
    assert reseed.load(table, about).metadata["big"][1:].tolist() == ids[:0:-1]


def test_a_null_partition_is_missing(tmp_path):
    table = pa.table({"topic": ["sport", None] * 2, "embedding": RNG.normal(size=(4, 3)).tolist()})
    pq.write_to_dataset(table, tmp_path, partition_cols=["topic"])
    topic = reseed.load(tmp_path).metadata["topic"]
    assert categories_of(topic)[0] == ["sport"] and topic.isna().sum() == 2


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("year", RNG.integers(2007, 2010, N)),
        ("YearBuilt", RNG.integers(1850, 2010, N)),
        ("saison", RNG.integers(1990, 2020, N)),
        ("Month", RNG.integers(1, 13, N)),
        ("Sample Number", RNG.integers(1, 150, N)),
        ("n", np.arange(N) % 20 + 1),
        ("nth of its kind", np.arange(N) // 3 + 1),
        ("order", RNG.permutation(N) + 100),
        ("lfd", np.delete(np.arange(N + 3), [5, 20, 21]) + 7),
        ("Sample code number", RNG.integers(10**6, 10**7, N)),
        ("contact", [f"+4917{number}" for number in RNG.integers(10**6, 10**7, N)]),
        ("created_at", RNG.integers(16 * 10**8, 17 * 10**8, N)),
        ("date", 20210301 + RNG.integers(0, 28, N)),
    ],
)
def test_years_counters_and_codes_are_not_dimensions(write, name, values):
    space = reseed.load(write(MEASURED.assign(**{name: values}).to_csv(index=False)))
    assert space.dimension_names == ("beak", "wing", "mass")
    assert name in space.warnings[0] and name in (*space.metadata, space.reading.label_column)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("years", RNG.integers(1, 40, N)),
        ("cost_per_year", RNG.integers(300, 9_000, N)),
        ("number of eggs", RNG.integers(1, 40, N)),
        ("population", RNG.integers(10**5, 10**9, N)),
        ("age", np.sort(RNG.integers(18, 60, N))),
        ("time", RNG.integers(10, 900, N)),
    ],
)
def test_whole_measurements_stay_dimensions(name, values):
    assert reseed.load(pd.concat([pd.Series(values, name=name), MEASURED], axis=1)).dimension_names[0] == name


def test_rounded_shares_among_fractions_are_no_classes():
    table = pd.DataFrame(RNG.uniform(0, 100, (N, 3)), columns=["farming", "births", "deaths"])
    table = table.assign(schooled=RNG.choice([1, 2, 3, 5, 6, 7, 8, 9, 12, 13, 20, 29, 53], N))
    assert reseed.load(table).dimension_names == tuple(table)


def test_the_row_names_of_a_filtered_table_are_no_dimension(write):
    counts = pd.DataFrame(RNG.integers(0, 200, (N, 3)), RNG.permutation(9_000)[:N], ["runs", "hits", "outs"])
    assert reseed.load(write(counts.to_csv())).dimension_names == ("runs", "hits", "outs")


@pytest.mark.parametrize("place", [0, 64])
def test_a_class_beside_pixels_needs_no_heading(write, place):
    pixels = RNG.integers(0, 256, (N, 64)) * (RNG.random((N, 64)) < 0.3)
    classes = RNG.permutation(N) % 10
    table = pd.DataFrame(np.insert(pixels, place, classes, axis=1))
    space = reseed.load(write(table.to_csv(index=False, header=False)))
    assert np.array_equal(space.vectors, pixels) and space.metadata.iloc[:, 0].tolist() == classes.tolist()


@pytest.mark.parametrize("highest", [1, 5])
def test_answers_on_one_scale_are_all_dimensions(write, highest):
    answers = pd.DataFrame(RNG.binomial(highest, 0.1, (N, 20))).assign(
        last=RNG.permutation(N) % (highest + 1)
    )
    answers.iloc[0] = highest
    assert reseed.load(write(answers.to_csv(index=False, header=False))).shape == (N, 21)


DAYS = pd.Series(pd.Timestamp("2021-03-04 15:30") + pd.to_timedelta(np.arange(N) * 5, "D"))


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m/%d/%y"),
        *("%d %b %Y", "%B %d, %Y", "%d-%b-%y", "%d%b%Y", "%A, %d %B %Y", "%Y年%m月%d日", "%d.%m.%y"),
        *("%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M:%S.%f+00:00", "%m/%d/%Y %I:%M %p", "%d.%m.%Y, %H:%M"),
        *(
            "%a, %d %b %Y %H:%M:%S GMT",
            "%a %b %d %H:%M:%S +0000 %Y",
            "%Y-%m-%d %H:%M:%S UTC",
            "%Y-%m",
            "%b %Y",
        ),
    ],
)
def test_dates_are_dates_however_they_are_spelt(write, form):
    cells = DAYS.dt.strftime(form).mask(DAYS.index == 7, "NA")
    space = reseed.load(write(MEASURED.assign(seen=cells).to_csv(index=False)))
    period = "min" if "%M" in form else "D" if "%d" in form else "M"
    wanted = DAYS.dt.to_period(period).dt.to_timestamp().mask(DAYS.index == 7)
    assert space.metadata["seen"].tolist() == wanted.tolist() and not space.warnings
    assert categories_of(space.metadata["seen"]) is None


def test_an_ambiguous_day_and_month_are_reported_and_can_be_set(write):
    table = MEASURED.assign(seen=["3/4/2021", "5/4/2021"] * (N // 2))
    path = write(table.to_csv(index=False))
    assert "ambiguous: '3/4/2021' was read as 4 March 2021" in reseed.load(path).warnings[0]
    told = reseed.load(path, day_first=True)
    assert told.metadata["seen"][0] == pd.Timestamp("2021-04-03") and not told.warnings
    settled = reseed.load(table.assign(left="25/4/2021"))
    assert settled.metadata["seen"][0] == pd.Timestamp("2021-04-03") and not settled.warnings


@pytest.mark.parametrize("cells", [["1.2.10", "1.10.12"], ["2010-11", "2012-13"], ["May", "June"], ["1-Mar"]])
def test_what_only_looks_like_dates_stays_text(cells):
    cells = cells * (N // len(cells))
    assert reseed.load(MEASURED.assign(other=cells)).metadata["other"].tolist() == cells


def test_days_and_numbers_under_a_dates_heading_have_a_scale_of_dates():
    days = [datetime.date(2021, 3, 4), datetime.date(2021, 5, 6)] * (N // 2)
    table = MEASURED.assign(
        day=days, date=[20210304, 20210506] * (N // 2), ts=[1614816000, 1620259200] * (N // 2)
    )
    table["Sale date"] = [44259, 44322] * (N // 2)
    for name in ("day", "date", "ts", "Sale date"):
        values, text = scale_of(reseed.load(table).metadata[name])
        assert [text(value) for value in values[:2]] == ["2021-03-04", "2021-05-06"]


@pytest.mark.parametrize(
    ("name", "cells", "classes"),
    [
        ("type", ["B", "NA", "T", " "], ["B", "T"]),
        ("type", ["crème", " cre\u0300me ", "a b", "a\u00a0b"], ["a b", "crème"]),
        ("region", ["EU", "NA"], ["EU", "NA"]),
        ("label", [-1, 0, 1, 2], ["0", "1", "2"]),
        ("label", [-1.0, 0, 1, None], ["0", "1"]),
        ("label", ["-1", "cat", "dog"], ["cat", "dog"]),
        ("label", [-1, 1], ["-1", "1"]),
        ("label", ["-1", "+1"], ["+1", "-1"]),
        ("sentiment", [-1, 0, 1], ["-1", "0", "1"]),
        ("label", [-2, -1, 0, 1], ["-2", "-1", "0", "1"]),
        ("tags", [["b", "a"], ["a", "b"], [], ["c"]], ["a, b", "c"]),
        ("tags", ['["b", "a"]', "['a' 'b']", "{c}"], ["a, b", "c"]),
        ("tags", ["b|a", "a|b", "c"], ["b|a", "c"]),
        ("route", ["Oslo, Rome", "Rome, Oslo"], ["Oslo, Rome", "Rome, Oslo"]),
    ],
)
def test_which_cells_are_classes(name, cells, classes):
    assert categories_of(pd.Series(cells, name=name))[0] == classes


@pytest.mark.parametrize("rows", [N, 6_000])
def test_empty_rows_inside_a_table_keep_the_numbering_of_pandas(write, rows):
    table = MEASURED.sample(rows, replace=True, random_state=0).reset_index(drop=True)
    path = write(table.mask(table.index.to_series().isin([0, 9]), axis=0).to_csv(index=False) + "\n")
    space = reseed.load(path)
    np.testing.assert_array_equal(space.vectors, pd.read_csv(path).iloc[:, 1:].to_numpy(np.float32))
    assert space.unmapped.tolist() == [0, 9]
    assert len(reseed.load(write(table.to_csv(index=False) + ",,,\n" * 3))) == rows
    assert reseed.load(write(",,,\n" + table.to_csv(index=False, header=False))).unmapped.tolist() == [0]


def test_a_blank_row_in_a_sheet_is_a_row(tmp_path):
    MEASURED.reindex([*range(5), -1, *range(5, N)]).to_excel(tmp_path / "t.xlsx", index=False)
    assert reseed.load(tmp_path / "t.xlsx").unmapped.tolist() == [5]


def test_a_sheets_postcodes_and_dates_are_as_it_shows_them(tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        MEASURED.assign(zip=501, seen=DAYS).to_excel(book, index=False)
        for cell in book.sheets["Sheet1"]["E"][1:]:
            cell.number_format = "00000"
    metadata = reseed.load(tmp_path / "t.xlsx").metadata
    assert set(metadata["zip"]) == {"00501"} and metadata["seen"].tolist() == DAYS.tolist()


@pytest.fixture
def embeds(monkeypatch):
    def embed(texts, model, progress):
        return Embedded(RNG.normal(size=(len(texts), 8)), "english", [])

    monkeypatch.setattr(to_space, "embed_texts", embed)


REVIEWS = [f"the parcel came late and the box {row} was badly torn" for row in range(N)]


@pytest.mark.parametrize(
    ("columns", "embedded"),
    [
        ({}, True),
        ({"review": [f"我的包裹还没有到请帮我查一下{row}" for row in range(N)]}, True),
        ({"title": [f"a late box again {row}" for row in range(N)]}, True),
        (
            {"year": RNG.integers(2007, 2010, N), "price": RNG.random(N), "votes": RNG.integers(0, 900, N)},
            True,
        ),
        ({"x": RNG.random(N), "y": RNG.random(N)}, False),
        ({"review": [f"ford gran torino sw {row}" for row in range(N)], **MEASURED}, False),
    ],
)
def test_sentences_are_embedded_unless_there_are_vectors(embeds, columns, embedded):
    space = reseed.load(pd.DataFrame({"review": REVIEWS} | columns))
    assert space.reading.text_column == ("review" if embedded else None)


def test_a_file_of_sentences_opens_unless_it_may_be_a_corpus(embeds, write, refusal):
    assert reseed.load(write("\n".join(REVIEWS))).labels == reseed.load(REVIEWS).labels == REVIEWS
    assert "corpus option" in refusal(write("\n".join(REVIEWS * 400)))


@pytest.mark.parametrize("labelled", [False, True])
def test_one_column_past_the_limit_is_refused_from_the_first_rows(write, refusal, monkeypatch, labelled):
    monkeypatch.setattr(limits, "MAX_DIMENSIONS", 50)
    table = pd.DataFrame(RNG.normal(size=(12, 51))).add_prefix("d")
    table = table.assign(name=list("abcdefghijkl"), kind="auk") if labelled else table
    assert reseed.load(write(table.drop(columns="d7").to_csv(index=labelled))).shape == (12, 50)
    monkeypatch.setattr(to_space, "examine_all", None)  # which takes long for so many columns
    assert "51 dimensions" in refusal(write(table.to_csv(index=labelled)))


def test_a_large_table_of_barcodes_gives_sparse_cells():
    counts = RNG.poisson(0.2, (1_100, 12))
    barcodes = ["s1_" + "".join(RNG.choice(list("ACGT"), 16)) + "-1" for _ in range(12)]
    genes = {"id": [f"ENSG{row:011}" for row in range(1_100)], "symbol": [f"G{row}" for row in range(1_100)]}
    space = reseed.load(pd.DataFrame(genes | dict(zip(barcodes, counts.T, strict=True))))
    np.testing.assert_array_equal(space.stored.toarray(), counts.T)
    assert space.labels == barcodes and list(space.dimension_names) == genes["symbol"]
    assert space.reading.prepare == "counts"


@pytest.mark.parametrize("before", [0, 90_000])
@pytest.mark.parametrize(
    ("encoding", "words"),
    [("cp1250", "Łódź Kraków żółć gęś Gdańsk Wrocław"), ("cp1252", "crème José größe forêt Málaga Noël")],
)
def test_letters_are_read_wherever_they_first_appear(write, encoding, words, before):
    names = ["plain"] * before + words.split()
    text = "name,a,b\n" + "".join(f"{name},0.1234567,-0.7654321\n" for name in names)
    assert reseed.load(write(text, encoding=encoding)).labels == names


def test_bytes_that_are_not_text_are_refused_and_never_replaced(write, refusal):
    path = write("name,a,b\notter,1,2\ncrème,3,4\n", encoding="cp1252")
    assert "not utf-8 after 'cr'" in refusal(path, encoding="utf-8")


def test_the_first_releases_reading_can_be_made_again(write):
    table = MEASURED.assign(year=RNG.integers(2007, 2010, N), seen=DAYS.dt.strftime("%d.%m.%Y"))
    table["phone"] = EXACT["phone"][:N]
    lines = table.to_csv(index=False).split("\n")
    space = reseed.load(write("\n".join([*lines[:4], ",,,,,,", *lines[4:]])))
    one, rows = next((one, rows) for one, rows in former_readings(space) if one.shape == (N, 5))
    np.testing.assert_array_equal(one.vectors, table.drop(columns=["kind", "seen"]).astype(np.float32))
    assert rows.tolist() == [0, 1, 2, *range(4, N + 1)] and one.labels == table["seen"].tolist()
    assert one.metadata.to_dict("list") == {"kind": list(table["kind"])}


def test_a_whole_x_beside_a_y_is_no_class():
    table = pd.DataFrame({"x": RNG.integers(1, 9, N), "y": RNG.normal(size=N), "z": RNG.normal(size=N)})
    assert reseed.load(table).dimension_names == ("x", "y", "z")


@pytest.mark.parametrize(
    "names", [RNG.choice(500, N, replace=False), np.sort(RNG.choice(70, N, False)), 1962 + np.arange(N) / 4]
)
def test_row_names_are_no_dimension_whatever_their_values(write, names):
    space = reseed.load(write(MEASURED.set_axis(names).to_csv()))
    assert space.dimension_names == ("beak", "wing", "mass")


def test_a_code_does_not_make_up_for_a_second_measurement(write):
    table = MEASURED[["kind", "beak"]].assign(subject=300 + RNG.choice(400, N))
    assert reseed.load(write(table.to_csv(index=False))).dimension_names == ("beak",)
    table["year"] = 1990 + np.arange(N) // 2
    assert reseed.load(write(table.to_csv(index=False))).dimension_names == ("beak", "year")


def test_a_header_over_row_names_is_never_taken_for_a_title(write):
    bags = MEASURED.assign(bag=["1 and 2", *MEASURED.mass[1:]], lot=["few", *MEASURED.beak[1:]])
    space = reseed.load(write(bags[["bag", "lot", "wing"]].to_csv()))
    assert len(space) == N and "wing" in space.dimension_names
    texts = pd.DataFrame({"item": [f"word{row}" for row in range(N)]}, [f"V{row}" for row in range(N)])
    with pytest.raises(reseed.InputError, match=r"one of (item, column 1|column 1, item)"):
        reseed.load(write(texts.to_csv()))


def test_two_columns_without_headings_are_both_dimensions(write):
    table = pd.DataFrame({"income": RNG.choice(80_000, N, False) + 20_000, "age": RNG.integers(20, 70, N)})
    assert reseed.load(write(table.to_csv(index=False, header=False))).shape == (N, 2)
