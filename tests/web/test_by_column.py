"""Counting the groups by a column, judging labels and correcting a file, on the page and in its exports."""

import html
import json
import re

import numpy as np
import pandas as pd
import pytest

import reseed
from export.example import KINDS, cells, table
from reseed.names.document import exported_form, read_for
from reseed.names.edits import loaded
from reseed.names.marks import Names
from reseed.names.store import NameStore
from reseed.present.packing import pack_rows, unpack_rows
from reseed.web.app import create_app
from reseed.web.state.hub import Hub
from samples import blobs, messages
from tabs import Tab, text_of

pytestmark = pytest.mark.slow
SWEEP = {"perplexities": [8, 20], "seeds": [0, 1, 2]}
WRONG, COPIES = {5: "=fx", 100: "pin", 200: "refund"}, [10, 11, 12]


def source():
    """Three topics, of which the second rises. Three labels are wrong, and three rows are copies."""
    vectors, groups = blobs([90, 80, 70])
    vectors[COPIES] = vectors[COPIES[0]]
    months = np.where(groups == 1, np.resize([7, 8, 8, 9, 9, 9, 9, 9], 240), np.resize([6, 7, 8, 9, 6], 240))
    intent = np.array(["=fx", "pin", "refund"])[groups]
    intent[list(WRONG)] = "pin", "refund", "=fx"
    halves = vectors[:, 0] > np.median(vectors[groups == 0, 0])
    columns = {
        "text": [f"{text} {row}" for row, text in enumerate(messages(groups))],
        "date": [f"2024-{month:02}-15" for month in months],
        "batch": np.where(groups == 2, "late", "early"),
        "leiden": np.where((groups == 0) & halves, 10, groups),
        "intent": intent,
    }
    return pd.DataFrame(columns | {"vector": list(vectors)})


def started(frame):
    return Tab(create_app(Hub(reseed.load(frame))).server.test_client(), **SWEEP).wait()


@pytest.fixture(scope="module")
def client():
    return started(source()).client


@pytest.fixture
def tab(client):
    return Tab(client, **SWEEP)


def export(tab, file, ticked=(), **by):
    tab.local["exportedBy"] = by
    response = tab.client.post(
        f"/_reseed/export/{file}", json=tab.question() | {"ticked": {"columns": ticked}}
    )
    assert response.status_code == 200, response.text
    return response.data


def decide(tab, choice, rows, column="intent"):
    change = {"decide": choice, "column": column, "rows": pack_rows(np.array(rows))}
    return tab.client.post("/_reseed/names", json=tab.question() | {"change": change}).json


def corrections(tab, kind="parquet"):
    return table(export(tab, f"corrections.{kind}", corrections="intent"), kind)


def test_the_breakdown_is_offered_only_with_a_column_and_drawn_only_when_asked(tab):
    assert ("Breakdown" in tab.text("rows-drawer"), tab.text("breakdown")) == (True, "")
    bare = started(blobs()[0])
    assert "Breakdown" not in bare.text("rows-drawer") + bare.text("export-offers")
    assert "Judge my labels" not in bare.text("showing")


def test_each_cell_holds_its_rows(tab):
    tab.view["breakdown"] = "date"
    markup = tab.markup("breakdown")
    assert "rises from 0% of the rows in 2024-06 to 61% in 2024-09" in text_of(markup)
    found = {tuple(unpack_rows(rows)) for rows in re.findall('data-cell="(.*?)"', markup)}
    own = table(export(tab, "table.json"), "json")
    assert found == {tuple(rows) for rows in own.groupby(["cluster", "date"]).groups.values()}
    tab.view |= {"period": "quarter", "shares": "group"}
    assert all(word in tab.text("breakdown") for word in ("2024-Q3", "100%"))
    tab.view |= {"breakdown": "gone", "period": "minute"}
    assert "2024-06" in tab.text("breakdown")


def test_the_exported_counts_are_those_of_python(tab):
    counts = reseed.audit(source(), **SWEEP).breakdown("batch")
    found = table(export(tab, "breakdown.csv", breakdown="batch"), "csv").set_index("cluster_name")
    assert found[counts.columns].to_numpy().tolist() == counts.to_numpy().tolist()
    said = [group["trend"] for group in json.loads(export(tab, "breakdown.json"))["groups"]]
    assert [bool(text and "rises" in text) for text in said] == [False, True, False]


def test_a_batch_and_a_trend_stand_beside_the_verdict(tab):
    assert "“batch” explains this group" in tab.select(range(170, 240), all=True).text("pane", "verdict")
    assert "By “date”, it rises" in tab.select(range(90, 170), all=True).text("pane", "verdict")


def test_a_report_counts_by_no_column_that_it_does_not_hold(tab):
    def prose(content):
        return html.unescape(content.decode().split("<body")[1].split("<script")[0])

    tab.select(range(170, 240), column="batch: late", unjudged=True)
    for file in ("report.html", "summary.html"):
        assert not re.search("batch|2024-|over time", prose(export(tab, file)))
    tab.view["breakdown"] = "date"
    assert "the column “date”" in tab.text("export-offers")
    counted = prose(export(tab, "report.html"))
    assert ("The groups by “date”" in counted, "rises over time" in counted, "batch" in counted) == (
        True,
        True,
        False,
    )
    assert "follows “batch”" in prose(export(tab, "report.html", ["batch"]))


def test_labels_are_judged_alike_on_both_pages_and_name_their_neighbours(tab, client):
    tab.view["column"] = "leiden"
    said = tab.text("labels-list")
    assert all(words in said for words in ("2 of 4 labels", "Distinct only together: 0 + 10", "No gap to 10"))
    assert Tab(client, "/compare", tab="labels", **tab.view).wait().text("compare-tab") == said
    told = tab.select(np.flatnonzero(source().leiden == 0), column="leiden").text("pane", "verdict")
    assert (told[0], "“10”" in told) == ("0", True)
    for kind in ("csv", "parquet"):
        assert table(export(tab, f"labels.{kind}"), kind).whole.tolist() == ["0 + 10", "1", "2", "0 + 10"]


@pytest.mark.parametrize("kind", KINDS)
def test_only_accepted_labels_are_corrected_beside_the_original(tab, kind):
    assert decide(tab, "accept", [0, 100])["said"] == "Saved: accept 1 suggested label."
    decide(tab, "dismiss", [200])
    found = corrections(tab, kind)
    at = found.columns.get_loc("intent")
    assert found.columns[at + 1 : at + 5].tolist() == [
        f"intent_{word}" for word in ("corrected", "suggested", "votes", "decision")
    ]
    assert found.intent_suggested.dropna().str.lstrip("'").to_dict() == WRONG
    assert (found.intent_votes.dropna() > 0.9).all()
    assert found.intent_corrected[found.intent_corrected != found.intent].to_dict() == {100: "pin"}
    assert found.intent_decision.dropna().to_dict() == {100: "accepted", 200: "dismissed"}
    assert table(export(tab, f"table.{kind}"), kind).intent_corrected.equals(found.intent_corrected)


def test_a_corrected_label_is_no_formula_and_a_number_stays_one(tab):
    decide(tab, "accept", [5])
    assert not any(cell.startswith("=") for row in cells(export(tab, "corrections.csv")) for cell in row)
    found = table(export(tab, "corrections.parquet", corrections="leiden"), "parquet")
    assert (found.leiden_corrected.dtype.kind, found.leiden_suggested.dtype.kind) == ("i", "i")
    assert "my_name" not in table(export(tab, "table.csv"), "csv")


def test_a_decision_can_be_changed_reopened_and_undone(tab):
    for choice, state in [("accept", ["accepted"]), ("dismiss", ["dismissed"]), ("reopen", [])]:
        decide(tab, choice, [100])
        assert corrections(tab).intent_decision.dropna().tolist() == state
    tab.client.post("/_reseed/names", json=tab.question() | {"change": {"undo": True}})
    tab.local["reviewing"] = "wrong:intent"
    assert "1 dismissed." in tab.text("review-list")
    assert "error" in decide(tab, "accept", [240])


def test_decisions_outlast_a_restart_and_a_sorted_file_but_not_a_newer_label(tab):
    decide(tab, "accept", [100, 200])
    edited = source()
    edited.loc[200, "intent"] = "pin"
    found = corrections(started(edited[::-1].reset_index(drop=True)))[::-1].reset_index(drop=True)
    assert found.intent_decision.dropna().to_dict() == {100: "accepted"}
    assert found.intent_corrected[[100, 200]].tolist() == ["pin", "pin"]


def test_loaded_decisions_give_way_to_ones_own(tab):
    space = reseed.load(source())
    decide(tab, "accept", [100, 200])
    marks, _ = read_for(exported_form(NameStore().read(space), space), space)
    assert len(loaded(Names(), marks, "load")[0].decisions) == 2
    decide(tab, "reopen", [200])
    decide(tab, "dismiss", [100])
    names, _ = loaded(NameStore().read(space), marks, "load")
    assert {int(mark.rows[0]): one.now for one, mark in names.decisions.items()} == {
        100: "refund",
        200: "refund",
    }


def test_of_copies_the_first_is_kept_unless_the_user_chooses(tab):
    def group():
        found = corrections(tab)
        assert found.copy_group.dropna().to_dict() == dict.fromkeys(COPIES, 0)
        return (
            found.index[~found.copy_keep].tolist(),
            set(found.copy_of.dropna()),
            set(found.copy_decision.dropna()),
        )

    assert group() == ([11, 12], {10}, set())
    decide(tab, "accept", [12], "")
    assert group() == ([10, 11], {12}, {"accepted"})
    tab.local["reviewing"] = "copies"
    assert tab.markup("review-list").count('class="dropped"') == 2
    decide(tab, "dismiss", [10], "")
    assert group() == ([], set(), {"dismissed"})


def test_a_sample_is_corrected_in_the_rows_of_the_whole(client):
    tab = Tab(client, **SWEEP, subset={"kind": "sample", "count": 200})
    found = corrections(tab.wait())
    assert found.intent_suggested.dropna().to_dict() == {
        row: now for row, now in WRONG.items() if found.checked[row]
    }
    assert "Only the 200 mapped rows of 240" in tab.text("review-list")


def test_a_review_has_the_text_label_and_suggestion_together_and_no_verdict(tab):
    tab.local["reviewing"] = "wrong:intent"
    origin = json.loads(html.unescape(re.search('data-origin="(.*?)"', tab.markup("review-list"))[1]))
    tab.select(list(WRONG), **origin).view |= {"table": True, "suspects": "intent", "row": 100}
    shown = tab.ask("rows-drawer")["effects"]["table"]["grid"]["props"]["columnDefs"]
    assert [one["headerName"] for one in shown[:5]] == ["text", "intent", "Suggested", "Votes %", "Decision"]
    assert ("Not judged" in (said := tab.text("pane", "verdict")), "Unsupported" in said) == (True, False)
    assert "Labelled “refund”, but 100% of the votes are for “pin”.AcceptDismiss" in tab.text("row-card")


def test_python_has_the_decisions_of_the_page_and_takes_more(tab):
    decide(tab, "accept", [100])
    frame = source().set_axis([f"r{row}" for row in range(240)])
    found = reseed.audit(frame, **SWEEP).corrections("intent", accept=[5])
    assert found.intent_corrected[found.intent_corrected != frame.intent].to_dict() == {
        "r5": "=fx",
        "r100": "pin",
    }
    assert len(frame[found.copy_keep]) == 238
    assert corrections(tab).intent_decision.count() == 1


def test_a_table_joins_a_source_that_has_a_cluster_column():
    frame = source().rename(columns={"leiden": "cluster"})
    joined = frame.join(reseed.audit(frame, **SWEEP).table())
    assert (joined.cluster.nunique(), joined.reseed_cluster.nunique()) == (4, 3)
