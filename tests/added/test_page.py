"""Adding rows on the page. A restart is a new hub on the same data folder."""

import io

import numpy as np
import pandas as pd
import pytest

from reseed.present.packing import pack_rows, unpack_rows
from reseed.web.app import create_app
from reseed.web.server.access import Access
from reseed.web.state.hub import Hub
from tabs import Tab

pytestmark = pytest.mark.slow


class Server:
    def __init__(self, access=None, **options):
        self.client = create_app(Hub("noise", **options), access=access).server.test_client()
        if access:
            self.client.get(access.link("/"))

    def post(self, route, **body):
        return self.client.post(f"/_reseed/{route}", json={"visitor": "ann", **body})

    def read(self, table, **more):
        content = table.to_csv(index=False).encode()
        source = self.post("uploads", files=[{"name": "rows.csv", "size": len(content)}]).json["source"]
        self.client.put(f"/_reseed/uploads/{source}/0/0", data=content)
        name = self.post("reads", source=source, **more).json["read"]
        while "done" in (status := self.client.get(f"/_reseed/reads/{name}").json):
            pass
        return status

    def tab(self, visitor="ann", **view):
        return Tab(self.client, visitor=visitor, perplexities=[10, 30], seeds=[0, 1], **view)

    def name(self, tab, old, new):
        rows = next(one["rows"] for one in tab.get("listed").json if one["name"] == old)
        blank = {"name": "", "tags": "", "note": ""}
        asked = tab.select(unpack_rows(rows), method="tsne", all=True).question()
        answer = self.post("names", **asked, change={"given": blank | {"name": new}, "shown": blank}).json
        assert answer["said"].startswith("Saved")

    def exported(self, tab, what):
        response = self.post(f"export/{what}", **tab.question())
        assert response.status_code == 200, response.text
        return response.data


def test_added_rows_have_the_users_names_and_outlive_a_restart(old, rows, monkeypatch, tmp_path):
    server, new = Server(), rows([20, 200, 20, 40], 1)
    data = server.read(old)["data"]
    before = server.tab(data=data).wait()
    assert before.text("added") == ""
    server.name(before, "kind b", "Mine")
    added = server.read(new.assign(week=2), addsTo=data)["data"]
    tab = server.tab(data=data, added=added).wait()
    assert "Appeared✓kind d40 rowsGrew✓Mine33% → " in tab.text("added")
    for run in ("30/0", "10/1", "pca"):
        assert tab.get(f"map?run={run}").data.startswith(before.get(f"map?run={run}").data)
    colors = [[one["color"] for one in own.get("listed").json] for own in (before, tab)]
    assert colors[1][:3] == colors[0]
    server.name(tab, "kind d", "Newcomers")
    table = pd.read_csv(io.BytesIO(content := server.exported(tab, "table.csv")))
    assert table.added.tolist() == ["old rows"] * 240 + ["new rows"] * 280
    assert set(table.cluster_name[table.kind == "kind b"].dropna()) == {"Mine"}
    assert set(table.new_group[table.kind == "kind d"]) == {"Newcomers"}
    assert np.allclose(table.mass, pd.concat([old, new]).mass)

    monkeypatch.setenv("RESEED_CACHE_DIR", str(tmp_path / "emptied"))
    later = Server()
    assert "280 new rows for rows.csv" in later.tab().text("recent-files")
    assert later.exported(later.tab(data=data, added=added).wait(), "table.csv") == content
    assert "Mine" in later.tab(data=data).wait().text("clusters")


def test_every_panel_and_export_takes_a_new_group(old, rows):
    server = Server()
    data = server.read(old)["data"]
    added = [server.read(rows([9, 9, 9, 20], seed), addsTo=data)["data"] for seed in (1, 2)]
    tab = server.tab(data=data, added=",".join(added)).wait()
    group = unpack_rows(tab.get("listed").json[-1]["rows"])
    assert len(group) == 40
    for points, origin in ((group, {"all": True}), (group[1:], {"perplexity": 30, "seed": 0})):
        for pane in ("checks", "about", "versus", "members"):
            tab.select(points, method="tsne", **origin).view["pane"] = pane
            assert "Distinct" in tab.text("pane", "verdict")
    for what in ("verdicts.json", "summary.csv", "coordinates.csv", "selection.csv", "map.svg"):
        assert b"kind d" in server.exported(tab, what)
    assert "2 groups" in server.tab(data=data, added=tab.view["added"], groups=1).text("clusters")
    inside = server.tab(data=data, added=tab.view["added"], inside=[{"rows": pack_rows(group)}])
    assert "Showing 40 of 334" in inside.text("showing")


def test_rows_that_do_not_fit_or_are_gone_say_so(old):
    server = Server()
    data = server.read(old)["data"]
    assert "lack the column mass" in server.read(old.drop(columns="mass"), addsTo=data)["refusal"]
    lost = server.tab(data=data, added="0" * 24)
    assert "add their file again" in lost.problem()
    assert "Take out" in lost.text("added-files")


@pytest.mark.parametrize("keep_files", [None, True])
def test_a_class_has_no_share_in_the_owners_saved_groups_or_each_others_names(
    old, rows, data_folder, keep_files
):
    server = Server(Access.with_new_token(), keep_files=keep_files)
    data = server.read(old)["data"]
    view = {"data": data, "added": server.read(rows([5, 90, 5], 1), addsTo=data)["data"]}
    server.name(server.tab(**view).wait(), "kind b", "Mine")
    assert "Mine" in server.tab(**view).text("added")
    assert "Mine" not in server.tab("bob", **view).text("added")
    assert "new rows" not in server.tab("bob").text("recent-files")
    assert [path.parent.name for path in data_folder.glob("*groups/*")] == ["class-groups"] * bool(keep_files)
