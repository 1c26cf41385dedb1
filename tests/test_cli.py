import json
import socket

import numpy as np
import pytest

from reseed.cli import main
from samples import blobs

VECTORS, GROUPS = blobs([110, 110, 110])
QUICK = ["--perplexities", "10,30", "--seeds", "3"]


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "vectors.txt"
    lines = (f"\x1b[2Jword{i} {' '.join(map(str, row))}\n" for i, row in enumerate(VECTORS))
    path.write_text("".join(lines))
    return str(path)


def test_audit_prints_verdicts_with_a_progress_bar_and_no_terminal_escapes(file, capsys):
    assert main(["audit", file, *QUICK]) == 0
    out, err = capsys.readouterr()
    assert "showing 330 of 330" in out
    assert out.count("\ndistinct") == 3
    assert "\x1b" not in out
    assert "6/6" in err


def test_json_members_are_rows_of_the_source_even_for_a_sample(file, capsys):
    assert main(["audit", file, "--json", "--sample", "200", *QUICK]) == 0
    document = json.loads(capsys.readouterr().out)
    trusted = [cluster for cluster in document["clusters"] if cluster["trusted"]]
    assert sorted(np.unique(GROUPS[cluster["members"]]).tolist() for cluster in trusted) == [[0], [1], [2]]
    assert [cluster["flags"] for cluster in trusted] == [[]] * 3
    assert (document["version"], document["mapped_rows"], document["total_rows"]) == (2, 200, 330)


def test_inspect_shows_the_guesses_and_takes_corrections(tmp_path, capsys):
    path = tmp_path / "table.csv"
    path.write_text("name,kind,a,b,c\n" + "".join(f"n{i},k{i % 2},{i}.5,0.{i},1.{i}\n" for i in range(12)))
    assert main(["inspect", str(path)]) == 0
    assert "12 rows x 3 dimensions" in capsys.readouterr().out
    assert main(["inspect", str(path), "--label-column", "kind", "--vector-columns", "a", "c"]) == 0
    out = capsys.readouterr().out
    assert "12 rows x 2 dimensions" in out
    assert "'k0', 'k1'" in out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["audit", "no-such-file"], "no-such-file"),
        (["audit", "noise", "--first", "4"], "Too few rows"),
        (["audit", "noise", "--perplexity", "500"], "does not suit 500 points"),
        (["audit", "noise", "--groups", "501"], "number of groups"),
        (["--port", "70000"], "0 to 65535"),
    ],
)
def test_a_refusal_is_one_line(words, cause, capsys):
    assert main(words) == 2
    (line,) = capsys.readouterr().err.strip().splitlines()
    assert cause in line


def test_a_taken_port_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["--port", str(port), "--no-browser"]) == 2
    assert capsys.readouterr().err == f"reseed: Port {port} is already in use: choose another with --port.\n"
