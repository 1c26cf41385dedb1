import csv
import json

import numpy as np
import pandas as pd
import pytest

import reseed
from reseed.sources import ChoiceNeeded
from sources.example import GROUPS, NAMES, VECTORS, WORDS, assert_example, frame, records

CLEAN = frame().to_csv(index=False, lineterminator="\n")
HEAD, BODY = CLEAN.split("\n", 1)
TOTALS = ",".join(map(str, VECTORS.sum(axis=0)))
SPELLINGS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "european": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": frame().to_csv(index=False, decimal=","),
    "all quoted": frame().to_csv(index=False, quoting=csv.QUOTE_ALL),
    "quoted tabs": frame().to_csv(index=False, sep="\t", quoting=csv.QUOTE_NONNUMERIC),
    "space after comma": CLEAN.replace(",", ", "),
    "trailing comma": CLEAN.replace("\n", ",\n"),
    "trailing comma in the body": HEAD + "\n" + BODY.replace("\n", ",\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "doubled cr": CLEAN.replace("\n", "\r\r\n"),
    "empty lines": CLEAN.replace("\n", "\n\n") + ",,,,,\n",
    "title": "Survey of things, 2024\nRows,12\n\n" + CLEAN,
    "padded title": "Survey,,,,,\nYear,2024,,,,\n,,,,,\n" + CLEAN,
    "sep line": "sep=,\n" + CLEAN,
    "comments": "# made by a script\n" + CLEAN + "# the end\n",
    "units": HEAD + "\n,cm,cm,kg,kg,\n" + BODY,
    "footer": CLEAN + "\nSource: our survey\n",
    "totals": CLEAN + f"Total,{TOTALS},\n",
    "minus sign": CLEAN.replace("-", "−"),
    "row counter": frame().to_csv(),
    "shuffled row counter": frame().set_axis([9, 2, 40, 7, 1, 0, 13, 5, 8, 21, 3, 4]).to_csv(),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_reads_alike(write, spelling):
    space = reseed.load(write(SPELLINGS[spelling]))
    assert_example(space)
    assert space.reading.vector_columns == tuple(NAMES)
    assert space.metadata["group"].tolist() == GROUPS


@pytest.mark.parametrize(
    "header", ["", "word,0,1,2,3,group\n", "word,2001,2002,2003,2004,group\n", ",400.5,401,402.5,404,group\n"]
)
def test_no_header_or_a_header_of_numbers(write, header):
    assert_example(reseed.load(write(header + BODY)))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("id", [904, 17, 55, 3, 68, 21, 400, 9, 12, 77, 31, 2]),
        ("n", range(1, 13)),
        ("class", [0, 1, 2] * 4),
        ("quality", [3.0, 5.0] * 6),
        ("year", range(1900, 2020, 10)),
        ("user_id", [1, 2, 3] * 4),
    ],
)
def test_counters_and_classes_are_not_dimensions_until_named(write, name, values):
    path = write(frame().assign(**{name: values}).to_csv(index=False))
    space = reseed.load(path)
    assert_example(space)
    assert space.metadata[name].tolist() == list(values)
    assert name in space.warnings[0]
    assert reseed.load(path, vector_columns=["a:d", name]).vectors[:, -1].tolist() == list(values)


def test_a_class_column_without_a_header(write):
    table = pd.DataFrame(VECTORS).assign(y=[0, 1] * 6)
    space = reseed.load(write(table.to_csv(index=False, header=False)))
    assert_example(space, None)
    assert space.metadata["column 5"].dtype == "category"


def test_counts_and_pixels_are_dimensions(write):
    pixels = np.random.default_rng(0).integers(0, 3, (30, 6))
    table = pd.DataFrame(pixels).add_prefix("pixel").assign(label=np.arange(30) % 4)
    np.testing.assert_array_equal(reseed.load(write(table.to_csv(index=False))).vectors, pixels)
    np.testing.assert_array_equal(
        reseed.load(write(pd.DataFrame(pixels).to_csv(index=False))).vectors, pixels
    )
    assert reseed.load(write("1,2,3\n4,5,6\n7,8,10\n")).vectors.shape == (3, 3)


def test_numbered_dimensions_leave_other_numbers_as_metadata():
    space = reseed.load(pd.DataFrame(VECTORS).add_prefix("dim_").assign(price=VECTORS[:, 0] * 99))
    assert_example(space, None)
    assert list(space.metadata) == ["price"]


def test_text_that_looks_like_numbers_stays_as_written(write):
    codes = [f"{code:03}" for code in range(7, 127, 10)]
    assert_example(reseed.load(write(frame().assign(word=codes).to_csv(index=False))), codes)
    prices = [f"{price:.2f}" for price in np.arange(12) / 2]
    assert_example(reseed.load(write(frame().assign(word=prices).to_csv(index=False))), prices)


def test_zero_padded_row_numbers_are_labels(write):
    codes = [f"{code:03}" for code in range(1, 13)]
    assert_example(reseed.load(write(pd.DataFrame(VECTORS, codes).to_csv(index_label="id"))), codes)


def test_a_mostly_blank_column_does_not_cost_the_rows():
    assert_example(reseed.load(frame().assign(remeasured=[1.5, 2.5] + [None] * 10)))


def test_a_line_break_in_a_cell_of_a_file_with_cr_line_ends(write):
    words = ["two\nlines", *WORDS[1:]]
    text = frame().assign(word=words).to_csv(lineterminator="\r", quoting=csv.QUOTE_NONNUMERIC)
    assert_example(reseed.load(write(text)), words)


def test_spaces_in_a_list_do_not_make_the_table_padded(write):
    table = pd.DataFrame({"token": [" the", "the"], "v": [str([0.5] * 99)] * 2})
    assert reseed.load(write(table.to_csv(index=False))).labels == [" the", "the"]


def test_a_missing_value_in_json_costs_one_row_its_place_on_the_map(write):
    space = reseed.load(write(json.dumps({"vole": ["n/a", 1, 2, 3]} | BY_WORD)))
    assert_example(space.take(space.mappable))


def test_a_repeated_header_is_a_row_as_it_is_to_pandas_and_is_not_mapped(write):
    assert reseed.load(write(CLEAN + CLEAN)).unmapped.tolist() == [12]


def test_lone_quotes_in_a_tsv_are_labels(write):
    words = [*WORDS[:3], '"', '"hi"', "x", '"', *WORDS[7:]]
    text = "".join("\t".join(map(str, [w, *v])) + "\n" for w, v in zip(words, VECTORS, strict=True))
    assert_example(reseed.load(write(text)), words)


@pytest.mark.parametrize(("cell", "separator"), [('"1,234.5"', ","), ("1.234,5", ";"), ("1 234,5", ";")])
def test_thousands(write, cell, separator):
    text = CLEAN if separator == "," else SPELLINGS["european"]
    space = reseed.load(write(text + separator.join(["vole", cell, "1", "2", "3", "animal"])))
    assert space.vectors[-1, 0] == 1234.5


def test_an_ambiguous_comma_is_reported_and_can_be_corrected(write):
    path = write("name\tx\ty\na\t1,234\t2,500\nb\t3,100\t7,250\n")
    assert "decimal option" in reseed.load(path).warnings[0]
    assert reseed.load(path, decimal=",").vectors[0, 1] == 2.5


def test_a_stray_word_is_a_missing_value(write):
    space = reseed.load(write(CLEAN + "vole,1,oops,2,3,animal\n"))
    assert_example(space.take(range(12)))
    np.testing.assert_array_equal(space.vectors[12], [1, np.nan, 2, 3])
    assert "'oops' in b on line 14" in space.warnings[0]


@pytest.mark.parametrize("row", ["vole,1,2,3", "vole, the,1,2,3,4,animal", '"vole,1,2,3'])
def test_a_ragged_row_is_named(write, refusal, row):
    assert "line 14" in refusal(write(f"{CLEAN}{row}\n{BODY}"))


@pytest.mark.parametrize(
    "spell",
    [
        json.dumps,
        lambda v: str(tuple(v)),
        lambda v: str(np.array(v)),
        lambda v: repr(np.array(v, np.float32)),
        lambda v: str(list(np.array(v))),
        lambda v: f"tensor({[v]}, device='cuda:0')",
        lambda v: "{" + ",".join(map(str, v)) + "}",
        lambda v: " ".join(map(str, v)),
        lambda v: ",".join(map(str, v)),
        lambda v: ";".join(map(str, v)),
    ],
)
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_vector_written_in_one_cell(write, spell, separator):
    table = pd.DataFrame({"word": WORDS, "v": [spell(vector) for vector in VECTORS.tolist()]})
    assert_example(reseed.load(write(table.to_csv(index=False, sep=separator))))


def test_missing_vectors_are_not_mapped_and_token_ids_passed_over():
    rows = [{**row, "input_ids": [1, 2, 3, 4, 5]} for row in records()]
    rows += [{"word": "vole", "embedding": missing} for missing in (None, [], [1, None, 2, 3])]
    space = reseed.load(rows)
    assert_example(space.take(space.mappable))
    assert space.unmapped.tolist() == [12, 13, 14]


def test_each_guess_can_be_corrected(write):
    path = write(CLEAN.replace(",", "~"))
    space = reseed.load(path, separator="~", label_column="group", vector_columns=["b", "a"])
    assert space.labels == GROUPS
    np.testing.assert_allclose(space.vectors, VECTORS[:, [1, 0]], atol=1e-6)
    assert reseed.load(path, separator="~", label_column="").labels is None
    assert len(reseed.load(write(BODY), header=True)) == 11
    assert len(reseed.load(write("x,0,1,2,3,y\n" + BODY), header=False)) == 13
    assert reseed.load(write(CLEAN, encoding="mac_roman"), encoding="mac_roman").labels == WORDS


def test_a_wrong_column_name_offers_the_right_ones(write):
    with pytest.raises(ChoiceNeeded) as caught:
        reseed.load(write(CLEAN), label_column="name")
    assert (caught.value.option, caught.value.choices) == ("label_column", ("word", *NAMES, "group"))


def test_a_workbook_with_notes_and_an_offset_table(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"About": ["Measured in May"]}).to_excel(book, sheet_name="Notes", index=False)
        frame().to_excel(book, sheet_name="Data", index=False, startrow=3, startcol=2)
        book.sheets["Data"]["A1"] = "Our survey"
    space = reseed.load(tmp_path / "book.xlsx")
    assert_example(space)
    assert (space.reading.entry, space.reading.entries) == ("Data", ("Notes", "Data"))
    assert list(space.metadata) == ["group"]


def test_two_sheets_of_numbers_need_a_choice(tmp_path, refusal):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        frame()[:5].to_excel(book, sheet_name="May", index=False)
        frame().to_excel(book, sheet_name="June", index=False)
    assert "May, June" in refusal(tmp_path / "book.xlsx")
    assert_example(reseed.load(tmp_path / "book.xlsx", entry="June"))


def test_parquet_keeps_a_stored_index(tmp_path):
    frame().set_index("word").to_parquet(tmp_path / "table")
    assert_example(reseed.load(tmp_path / "table"))


BY_WORD = dict(zip(WORDS, VECTORS.tolist(), strict=True))
JSON_SHAPES = {
    "records": json.dumps(records(), indent=1),
    "lines": "\n\n".join(map(json.dumps, records())),
    "indented lines": "\n".join(json.dumps(row, indent=2) for row in records()),
    "by word": json.dumps(BY_WORD),
    "records by word": json.dumps({w: {"vector": v, "count": 3} for w, v in BY_WORD.items()}),
    "wrapped by word": json.dumps({"model": "m", "vectors": BY_WORD}),
    "one word a line": "\n".join(json.dumps({w: v}) for w, v in BY_WORD.items()),
    "pairs": json.dumps(list(BY_WORD.items())),
    "flat rows": json.dumps([[w, *v] for w, v in BY_WORD.items()]),
    "parallel lists": json.dumps({"words": WORDS, "vectors": VECTORS.tolist(), "uris": None}),
    "api response": json.dumps({"object": "list", "data": records(), "usage": {"tokens": 9}}),
    "nested": json.dumps([{"values": v, "metadata": {"text": w}} for w, v in BY_WORD.items()]),
    "wide lists": json.dumps(frame().to_dict("list")),
    **{orient: frame().to_json(orient=orient) for orient in ("columns", "split", "table", "index", "values")},
    "wide records": frame().to_json(orient="records"),
}


@pytest.mark.parametrize("shape", JSON_SHAPES)
def test_json_shapes(write, shape):
    assert_example(reseed.load(write(JSON_SHAPES[shape])))


def test_json_keeps_repeated_and_numeric_keys(write):
    assert reseed.load(write('{"01": [1, 2], "2": [3, 4], "01": [5, 6]}')).labels == ["01", "2", "01"]
    assert_example(reseed.load(write(json.dumps(VECTORS.tolist()))), None)


def test_half_an_emoji_in_json_becomes_a_replacement_character(write):
    path = write(r'{"\ud83d": [1, 2], "\ud83d\ude00": [3, 4], "\\ud83d": [5, 6]}')
    assert reseed.load(path).labels == ["\ufffd", "\U0001f600", r"\ud83d"]


def test_broken_json_names_its_line(write, refusal):
    lines = "\n".join(map(json.dumps, records()))
    assert "line 12" in refusal(write(lines[:-9]))
    assert "line 13" in refusal(write(lines + '\n{"word": oops}\n' + lines))


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("header", ["name,a,b,c\n", "Survey\nYear,2024\n\nname,a,b,c\n", ""])
def test_a_label_that_ends_in_a_number_is_not_cut_at_its_space(tmp_path, header, separator):
    rows = "".join(f"item {i},0.{i},0.25,-1.{i}\n" for i in range(1, 9))
    (path := tmp_path / "items.csv").write_text((header + rows).replace(",", separator))
    space = reseed.load(path)
    assert space.labels == [f"item {i}" for i in range(1, 9)]
    assert space.vectors[1] == pytest.approx([0.2, 0.25, -1.2])


@pytest.mark.parametrize("separator", [";", "\t"])
def test_two_columns_with_decimal_commas_are_not_cut_at_the_commas(tmp_path, separator):
    (path := tmp_path / "two.csv").write_text("".join(f"{i},5{separator}-2,{i}\n" for i in range(1, 9)))
    assert reseed.load(path).vectors[2] == pytest.approx([3.5, -2.3])
