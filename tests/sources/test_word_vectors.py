import numpy as np
import pytest

import reseed
from reseed.sources.formats import word_binary, word_text
from sources.example import VECTORS, WORDS, assert_example, glove, word2vec_binary

SPELLINGS = {
    "plain": glove(),
    "header": "12 4\n" + glove(),
    "crlf": glove().replace("\n", "\r\n"),
    "cr": glove().replace("\n", "\r"),
    "trailing space": glove().replace("\n", " \n"),
    "blank lines": "\n\n" + glove().replace("\n", "\n\n"),
    "no last newline": glove().rstrip(),
    "aligned": glove().replace(" ", "   "),
    "tabs": glove().replace(" ", "\t"),
    "header and tabs": "12 4\n" + glove().replace(" ", "\t"),
    "tab after the word": "".join(line.replace(" ", "\t", 1) for line in glove().splitlines(True)),
    "decimal comma": glove().replace(".", ","),
    "printed arrays": "".join(f"{word} {vector}\n" for word, vector in zip(WORDS, VECTORS, strict=True)),
    "printed lists": "".join(f"{word},{v.tolist()}\n" for word, v in zip(WORDS, VECTORS, strict=True)),
    "title": "Vectors trained in 2024\n" + glove(),
    "title and header": "# my model\n12 4\n" + glove(),
    "column names": "word a b c d\n" + glove(),
    "numbered columns": "word 0 1 2 3\n" + glove(),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_reads_alike(write, spelling):
    assert_example(reseed.load(write(SPELLINGS[spelling])))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_encodings(write, encoding):
    assert_example(reseed.load(write(glove(), encoding=encoding)))


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", "выдра слива молоток цапля айва барсук дыня горностай инжир рысь тритон полёвка"),
        ("cp932", "かわうそ すもも 金槌 さぎ りんご あなぐま メロン ペンチ いちじく 山猫 いもり ねずみ"),
        ("gb18030", "水獭 李子 铁砧 苍鹭 苹果 凿子 我们 甜瓜 钳子 中国 时间 学生"),
        ("cp1252", "à é été où ça œuf £ € größe señor naïve über"),
    ],
)
def test_a_legacy_encoding_is_guessed_and_reported_and_can_be_named(write, encoding, words):
    path = write(glove(words.split()), encoding=encoding)
    assert f"read as {encoding}" in reseed.load(path).warnings[0]
    assert reseed.load(path).labels == reseed.load(path, encoding=encoding).labels == words.split()


@pytest.mark.parametrize("word", ["à", "£5", "niño", "Müller", "it’s", "µm"])
@pytest.mark.parametrize(("before", "width"), [(2, 2), (5, 300), (900, 50)])
def test_one_western_letter_among_many_digits(write, word, before, width):
    words = [f"w{row}" for row in range(before)] + [word]
    text = glove(words, np.random.default_rng(0).normal(size=(len(words), width)).round(4))
    assert reseed.load(write(text, encoding="cp1252")).labels == words


@pytest.mark.parametrize(
    "first", ["[", "{", "[PAD]", '"', "#", "<html>", "1", "", " ", "PK", "a,b", "web 2.0"]
)
def test_the_first_word_does_not_decide_the_format(write, first):
    words = [first, *WORDS[1:]]
    assert_example(reseed.load(write(glove(words))), words)


@pytest.mark.parametrize("header", ["12 4\n", ""])
def test_node_numbers_are_labels(write, header):
    nodes = [str(node) for node in (5, 3, 90, 1, 7, 22, 8, 4, 61, 10, 2, 33)]
    assert_example(reseed.load(write(header + glove(nodes))), nodes)


def test_a_table_with_numbers_between_its_codes_is_not_read_as_long_words(write):
    space = reseed.load(
        write("".join(f"A1{row % 3} {row * 7 % 12}.5 B{row % 2} {row}.25\n" for row in range(12)))
    )
    assert space.vectors[:2].tolist() == [[0.5, 0.25], [7.5, 1.25]]


def test_a_matrix_without_words_keeps_its_first_column(tmp_path):
    np.savetxt(tmp_path / "x", VECTORS)
    assert_example(reseed.load(tmp_path / "x"), None)


@pytest.mark.parametrize("line", [1, 7, 12])
@pytest.mark.parametrize(
    "row", ["vole 0.11 0.22 0.33", "vole 0.11 0.22 0.33 0.44 0.55", "vole 0.11 0.2x 0.33 0.44"]
)
def test_a_broken_row_is_named(write, refusal, row, line):
    lines = glove().splitlines()
    lines[line - 1] = row
    assert f"line {line}" in refusal(write("\n".join(lines)))


def test_two_models_in_one_file_are_refused(write, refusal):
    assert "line 1 has length 4" in refusal(write(glove() + glove(vectors=np.tile(VECTORS, 3))))


def test_a_header_with_other_dimensions_is_refused(write, refusal):
    assert "promises 5 dimensions" in refusal(write("12 5\n" + glove()))


def test_rows_that_are_not_finite_are_named_and_not_mapped(write):
    space = reseed.load(write(glove() + "vole nan 1 2 3\nnewt 1e99 1 2 3\n"))
    assert_example(space.take(space.mappable))
    assert "row 13 ('vole'), row 14 ('newt')" in space.warnings[0]


def test_blocks_join_up(write, monkeypatch, refusal):
    monkeypatch.setattr(word_text, "_BLOCK_CHARACTERS", 50)
    monkeypatch.setattr(word_binary, "_BLOCK", 7)
    words = [*WORDS[:5], "two words", *WORDS[6:]]
    assert_example(reseed.load(write(glove(words))), words)
    assert_example(reseed.load(write(word2vec_binary())))
    assert "line 13" in refusal(write(glove() + "vole 1\n"))


@pytest.mark.parametrize("binary", [False, True])
def test_what_gensim_writes(tmp_path, binary):
    from gensim.models import KeyedVectors

    keyed = KeyedVectors(4)
    keyed.add_vectors(WORDS, VECTORS)
    keyed.save_word2vec_format(tmp_path / "model", binary=binary)
    assert_example(reseed.load(tmp_path / "model"))
    assert_example(reseed.load(keyed))
    assert not reseed.load(tmp_path / "model").ranked  # twelve words do not show their order
