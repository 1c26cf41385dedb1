"""Makes `0.1/` and `0.1-misread/`: files, and what Reseed 0.1 stored of them. Run it with that release."""

import io
import json
import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
from reseed.export.packing import pack_rows

import reseed
from reseed.names.document import exported_form
from reseed.names.marks import Mark
from reseed.names.store import NameStore
from reseed.web.state.external_maps import open_upload, open_view
from reseed.web.state.hub import Hub
from reseed.web.uploads.reopening import keep

HERE = Path(__file__).parent / "0.1"
shutil.rmtree(HERE)
(HERE / "files").mkdir(parents=True)
os.environ["RESEED_DATA_DIR"] = str(HERE / "data")
random, N = np.random.default_rng(0), 60
NAMES = [f"bird {letter}{row}" for row, letter in enumerate(random.choice(list("abcdefgh"), N))]


def birds(seed):
    sizes = np.random.default_rng(seed).normal([40, 17, 200, 4000], [5, 2, 14, 800], (N, 4)).round(1)
    table = pd.DataFrame(sizes, columns=["bill", "depth", "flipper", "mass"])
    table.loc[3, :] = table.loc[10, "bill"] = table.loc[31, "mass"] = np.nan
    return table.assign(name=NAMES, sex=random.choice(["m", "f", "NA"], N))


def array(values):
    np.save(content := io.BytesIO(), values)
    return content.getvalue()


dated = birds(2).assign(born=pd.date_range("2020-01-01", periods=3).repeat(20), weight=random.normal(size=N))
dated = dated.assign(year=pd.array(random.integers(1950, 2020, N), "Int64"), plot=np.arange(N) // 2 + 100)
dated.loc[20, "year"] = pd.NA
lines = birds(3).to_csv(index=False).splitlines(keepends=True)
summed = birds(4)
summed.loc[N] = {**summed.iloc[:, :4].sum(), "name": "Total", "sex": ""}
vectors = random.normal(size=(N, 5)).astype(np.float32)
vectors[[0, 17], 2] = np.nan
barcodes = ["".join(letters) + "-1" for letters in np.random.default_rng(5).choice(list("ACGT"), (12, 16))]
genes = pd.DataFrame(
    np.random.default_rng(5).poisson(3, (N, 12)), [f"GENE{row}" for row in range(N)], barcodes
)
FILES = {
    "birds.csv": birds(0).to_csv(index=False).encode(),
    "scaled.csv": birds(1).to_csv(index=False).encode(),
    "years.csv": dated.to_csv(index=False).encode(),
    "empty-line.csv": "".join([*lines[:7], ",,,,,\n", *lines[7:]]).encode(),
    "totals.csv": summed.to_csv(index=False).encode(),
    "genes.csv": genes.to_csv().encode(),
    "gaps.npy": array(vectors),
    "labels.txt": "\n".join(NAMES).encode(),
    "map.csv": pd.DataFrame({"name": NAMES, "x": vectors[:, 0], "y": vectors[:, 1]})[5:]
    .to_csv(index=False)
    .encode(),
}
for name, content in FILES.items():
    (HERE / "files" / name).write_bytes(content)
hub, cases = Hub("noise"), {}


def uploaded(*names):
    secret = hub.uploads.begin([(name, len(FILES[name])) for name in names])
    for number, name in enumerate(names):
        hub.uploads.get(secret).write(number, 0, io.BytesIO(FILES[name]), len(FILES[name]))
    return secret


def named(space):
    marks = [
        Mark(np.arange(2, 30, 3), "Alpha", "A note", among=np.arange(40)),
        Mark(np.array([9, 50]), tag="odd"),
    ]
    for mark in marks:
        names = NameStore().change(space, lambda names, mark=mark: names.merged(mark.title, [mark]))
    return names, {mark.title: [space.labels[row] for row in mark.rows] for mark in marks}


def link(**view):
    view |= {
        "selection": pack_rows(np.array([1, 4, 9, 14])),
        "versus": pack_rows(np.array([2, 12])),
        "row": 9,
    }
    return {"view": view, "mapped": open_view(hub, view)[0].study.space.labels}


for title, files, options in [
    ("blanks", ["birds.csv"], {}),
    ("standardised", ["scaled.csv"], {"standardize": True}),
    ("years", ["years.csv"], {}),
    ("empty line", ["empty-line.csv"], {}),
    ("transposed", ["genes.csv"], {}),
    ("totals", ["totals.csv"], {}),
    ("array", ["gaps.npy", "labels.txt"], {}),
]:
    upload = hub.uploads.get(uploaded(*files))
    data = hub.spaces.add(space := upload.read(**options))
    keep(hub.recent, upload, data, space, options, "")
    names, marked = named(space)
    inside = [
        {"name": "a", "rows": pack_rows(np.arange(3, 40))},
        {"name": "b", "rows": pack_rows(np.arange(5, 35))},
    ]
    links = [
        link(data=data),
        link(data=data, inside=inside),
        link(data=data, subset={"kind": "first", "count": len(space)}),
        link(data=data, subset={"kind": "sample", "count": 45, "seed": 1}, inside=inside[:1]),
        link(data=data, subset={"kind": "near", "count": 20, "rows": [33], "values": [space.labels[33]]}),
    ]
    if title == "years":
        links.append(link(data=data, subset={"kind": "filter", "column": "born", "values": ["2020-01-02"]}))
    if title == "blanks":
        links.append(link(data=data, subset={"kind": "filter", "column": "sex", "values": ["NA", "f"]}))
        links.append(link(data=data, map=open_upload(hub, uploaded("map.csv"), data)))
        (HERE / "exported.json").write_bytes(exported_form(names, space))
    cases[title] = {"files": files, "options": options, "marked": marked, "links": links}

fewer = hub.uploads.get(uploaded("birds.csv")).read(vector_columns=["depth", "flipper"])
NameStore().change(fewer, lambda names: names.merged("", [Mark(np.array([9, 12]), "Beta")]))
cases["blanks"]["other reading"] = [fewer.labels[9], fewer.labels[12]]
frame = reseed.load(pd.read_csv(HERE / "files" / "years.csv").head(58), standardize=True)
cases["frame"] = {"marked": named(frame)[1]}
(HERE / "cases.json").write_text(json.dumps(cases))
(HERE / ".gitattributes").write_text("* -text\n")
for lock in HERE.rglob("lock"):
    lock.unlink()
hub.uploads.clear()

# Files that it misread, which are told apart by their rows' numbers then.
MISREAD = HERE.with_name("0.1-misread")
shutil.rmtree(MISREAD, ignore_errors=True)
MISREAD.mkdir()
os.environ["RESEED_DATA_DIR"] = str(MISREAD / "data")
bags = pd.DataFrame(
    {"bag": ["1 and 2", *random.integers(99, size=N - 1)], "lot": ["few", *random.integers(99, size=N - 1)]}
)
bags = bags.assign(count=random.integers(5, 90, N))
rated = pd.DataFrame({"kind": ["a", "b"] * 30, "score": random.integers(-40, 40, N)})
FILES = {
    "codes.txt": "".join(f"A{i % 3} {i * 7 % 12} B{i % 2} {i}.25 {i % 5}.5\n" for i in range(N)).encode(),
    "bags.csv": bags.to_csv().encode(),
    "rated.csv": rated.set_axis(np.sort(random.choice(70, N, replace=False))).to_csv().encode(),
}
hub, links = Hub("noise"), {}
for name, content in FILES.items():
    (MISREAD / name).write_bytes(content)
    upload = hub.uploads.get(uploaded(name))
    data = hub.spaces.add(space := upload.read())
    keep(hub.recent, upload, data, space, {}, "")
    NameStore().change(space, lambda names: names.merged("", [Mark(np.array([1, 4, 9]), "Alpha")]))
    links[name] = {"data": data, "selection": pack_rows(np.array([1, 4, 9])), "lost": N - len(space)}
(MISREAD / "links.json").write_text(json.dumps(links))
(MISREAD / ".gitattributes").write_text("* -text\n")
for lock in MISREAD.rglob("lock"):
    lock.unlink()
hub.uploads.clear()
