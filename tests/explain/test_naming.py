"""Groups get names that a person would use."""

from itertools import cycle, islice

import numpy as np
import pandas as pd
import pytest

import reseed
from reseed.explain.description import Describer
from reseed.explain.naming.option import LONGEST_LABEL
from reseed.space.genes import Genes
from samples import blobs

VECTORS, GROUPS = blobs([60, 60, 60])
THREE = [np.arange(60) + 60 * group for group in range(3)]
FIRST, SECOND, _ = THREE
STOLEN = ["Someone took it, my card was stolen", "How do I report a stolen card?", "Stolen card, please help"]
RATE = ["Why is the exchange rate so bad?", "What exchange rate do you use", "Is this exchange rate right?"]
PIN = ["I forgot my PIN", "Where is the PIN shown?", "Can a PIN be reset?", "My PIN is blocked"]


def describer(labels=None, metadata=None, vectors=VECTORS, **more):
    labels = labels if labels is None else list(labels)
    return Describer(reseed.Space(vectors, labels, pd.DataFrame(metadata), **more), vectors)


def texts(*topics, each=60):
    said = (text for topic in topics for text in islice(cycle(topic), each))
    return [f"{text} ({row})" for row, text in enumerate(said)]


def test_a_name_is_a_phrase_of_the_texts_as_they_spell_it():
    assert describer(texts(STOLEN, RATE, PIN)).names(THREE) == ["stolen card", "exchange rate", "PIN"]


def test_a_group_of_two_topics_is_named_by_both():
    name = describer(texts(STOLEN, RATE, PIN)).name(np.arange(120))
    assert set(name.split(" & ")) == {"stolen card", "exchange rate"}


def test_a_word_keeps_the_neighbour_that_it_needs():
    limits = ["What is my limit for top up?", "Is there a limit for top up", "The top up limit, please"]
    assert "top up" in describer(texts(limits, RATE, PIN)).name(FIRST)


def test_siblings_on_one_subject_are_told_apart():
    late = ["My transfer is pending", "Why is a transfer pending?"]
    fee = ["What is the transfer fee?", "I paid a transfer fee"]
    names = describer(texts(late, fee, PIN)).names(THREE)
    assert "pending" in names[0] and names[1] == "transfer fee"


@pytest.mark.parametrize(
    ("topics", "expected"),
    [
        ((["我想申请银行贷款", "银行贷款的利率"], ["我的孩子发烧了"], ["明天的考试"]), "银行贷款"),
        ((["ฉันไปธนาคาร", "ธนาคารปิดแล้ว"], ["ฉันไปตลาด"], ["อาหารอร่อยมาก"]), "ธนาคาร"),
        (
            (
                ["Quel est le taux de change ?", "Je ne comprends pas votre taux de change"],
                ["Je ne trouve pas ma carte"],
                ["Quel est le code de la porte ?"],
            ),
            "taux de change",
        ),
    ],
)
def test_other_languages_get_whole_words_and_phrases(topics, expected):
    assert describer(texts(*topics)).name(FIRST) == expected


def test_a_group_that_is_one_labels_rows_takes_that_label():
    intents = np.array(["lost_or_stolen_card", "exchange_rate", "pin"])[GROUPS]
    known = describer(texts(STOLEN, RATE, PIN), {"site": np.arange(180) % 2, "intent": intents})
    assert known.names(THREE) == ["lost or stolen card", "exchange rate", "pin"]


def test_classes_are_listed_qualified_or_given_their_heading():
    species, sex = np.array(["Adelie", "Gentoo", "Chinstrap"])[GROUPS], np.tile(["female", "male"], 90)
    known = describer(species, {"sex": sex})
    assert known.names([FIRST[::2], FIRST[1::2], np.arange(70, 180)]) == [
        "Adelie: female",
        "Adelie: male",
        "Chinstrap & Gentoo",
    ]
    assert known.name(np.r_[FIRST, 60:70, 120:130]) == "mostly Adelie"
    assert describer(GROUPS.astype(str).tolist()).name(FIRST[:20]) == "part of 0"
    assert describer(None, {"cultivar": np.array(list("ABC"))[GROUPS]}).name(FIRST) == "cultivar A"
    assert describer(None, {"column 5": np.array(list("123"))[GROUPS]}).name(FIRST) == "column 5 = 1"
    assert describer(GROUPS.astype(str).tolist()).names([FIRST[:30], FIRST[30:55]]) == [
        "0, part 1",
        "0, part 2",
    ]


def test_measured_groups_are_named_by_their_telling_columns():
    values = np.random.default_rng(0).normal(size=(180, 3)).astype(np.float32)
    values[FIRST, 1] += 9
    values[SECOND, 2] -= 9
    values[::17, 1] = np.nan
    names = describer(vectors=values, dimension_names=("noise", "body_mass_g", "hue")).names(THREE)
    assert names[:2] == ["high body mass", "low hue"] and "high hue" in names[2] and "body mass" in names[2]


@pytest.mark.parametrize(("in_a_file", "name"), [(False, "high column 2"), (True, "high column 3")])
def test_measurements_without_headings_go_by_their_places(tmp_path, in_a_file, name):
    values = np.random.default_rng(0).normal(20, size=(180, 4)).round(1)
    values[FIRST, 1] += 9
    pd.DataFrame(values).to_csv(tmp_path / "table.csv", header=False)  # its row numbers are column 1
    space = reseed.load(tmp_path / "table.csv" if in_a_file else values)
    assert Describer(space, space.prepared).name(FIRST) == name


def test_cells_are_named_by_their_genes_before_a_numbered_column():
    values = np.random.default_rng(0).random((180, 20)).astype(np.float32)
    values[FIRST, 4] += 3
    genes = Genes(values, tuple(f"G{place}" for place in range(20)), "X")
    assert describer(None, {"louvain": GROUPS}, genes=genes).name(FIRST) == "G4"


def test_names_with_digits_speak_unless_they_only_number_the_classes():
    said = texts(STOLEN, RATE, PIN)
    assert describer(said, {"line": np.array(["A549", "H838", "H1975"])[GROUPS]}).name(FIRST) == "A549"
    assert describer(said, {"topic": [f"topic_{group}" for group in GROUPS]}).name(FIRST) == "stolen card"


def test_words_are_named_by_a_few_different_ones():
    words = reseed.load("words")
    wanted = ["walk", "walked", "walking", "walks", "run", "running", "runs", "swim", "swimming"]
    name = Describer(words, words.vectors).name(np.sort([words.labels.index(word) for word in wanted]))
    assert sorted(word[:3] for word in name.split(", ")) == ["run", "swi", "wal"]


def test_a_random_group_gets_no_name_that_claims_something():
    rng = np.random.default_rng(0)
    metadata = {f"c{place}": rng.choice(["left", "right"], 180) for place in range(200)}
    known = describer(None, metadata | {"text": rng.permutation(texts(STOLEN, RATE, PIN))})
    assert {known.name(np.sort(rng.choice(180, 20, replace=False))) for _ in range(20)} == {"cluster of 20"}


@pytest.mark.parametrize(
    "labels",
    [
        None,
        texts(STOLEN, RATE, PIN),
        ["the same " * 30] * 180,
        ["x"] * 180,
        [f"a broken \ud800 text, number {i}" for i in range(180)],
        [""] * 180,
        [f"id{i}" for i in range(180)],
    ],
)
def test_names_in_a_nested_list_are_short_and_all_differ(labels):
    groups = [np.arange(180), np.arange(120), *THREE, FIRST[:58], FIRST[:30], FIRST[30:], FIRST[:1]]
    names = describer(labels).names(groups)
    assert len(set(names)) == len(groups) and all(0 < len(name) <= LONGEST_LABEL + 4 for name in names)


def test_the_group_that_a_name_fits_best_gets_it():
    names = describer(texts(STOLEN, RATE, PIN)).names([np.arange(105), FIRST])
    assert names[1] == "stolen card" and "exchange rate" in names[0]


def test_known_groups_keep_their_names_and_their_parts_take_others():
    known = describer(texts(STOLEN, RATE, PIN))
    names = known.names([FIRST, SECOND[:30]], known=[(FIRST, "theft"), (SECOND, "exchange rate")])
    assert names[0] == "theft" and names[1] != "exchange rate"


def test_rows_beside_a_group_are_named_by_what_they_are_a_sample_of():
    assert describer(texts(STOLEN, RATE, PIN)).name_beside(SECOND[:15]).startswith("exchange rate")
    assert describer(np.array(["cat", "dog", "fox"])[GROUPS]).name_beside(SECOND[:15]) == "dog"
    assert describer().name_beside(SECOND[:15]) is None
