"""Opening files and correcting guesses, in the browser."""

import numpy as np
import pandas as pd
import pytest

from browser.test_explore import labels_of
from browser.waiting import expect
from reseed.web.state.hub import Hub
from reseed.web.uploads.own import own_file
from reseed.web.uploads.uploads import Uploads

ROWS = 24
VECTORS = np.random.default_rng(0).normal(size=(ROWS, 5)).round(3)
NAMES = ["<b>bold</b>", *(f"item {i}" for i in range(1, ROWS))]


@pytest.fixture(scope="module")
def small(start_server, tmp_path_factory):
    """A server started on a small file, so that no large sweep runs behind the dialogs."""
    path = tmp_path_factory.mktemp("own") / "own.csv"
    table().head(12).to_csv(path, index=False)
    file = own_file(str(path), None, {})
    hub = Hub(file.read())
    hub.own_file, hub.uploads = file, Uploads(most_bytes=10**6)
    return start_server(hub)


@pytest.fixture
def page(revisit, small):
    page = revisit(at=small, refusals=True)
    expect(page.locator("#showing")).to_contain_text("12 of 12")
    return page


def table():
    return pd.DataFrame(VECTORS, columns=list("abcde")).assign(
        name=NAMES, code=[f"c{i}" for i in range(ROWS)]
    )


def choose(page, paths, button="Choose files…"):
    page.get_by_role("button", name="Open file").click()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    chooser.value.set_files(paths)


def drop(page, files):
    page.evaluate(
        """(files) => {
          const dataTransfer = new DataTransfer();
          for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
          document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        files,
    )


def test_a_guess_is_corrected_without_a_second_upload(page, tmp_path):
    table().to_csv(tmp_path / "items.csv", index=False)
    choose(page, tmp_path / "items.csv")
    expect(page.locator("#showing")).to_contain_text("24 of 24")
    page.reload()
    puts = []
    page.on("request", lambda request: request.method == "PUT" and puts.append(request))
    expect(page.locator("#showing")).to_contain_text("5-d")
    page.get_by_role("button", name="How it was read").click()
    expect(page.locator("#reading dl")).to_contain_text("<b>bold</b>")
    page.get_by_label("Label column").select_option("code")
    page.get_by_label("e", exact=True).uncheck()
    page.get_by_role("button", name="Read again").click()
    expect(page.locator("#reading dl")).to_contain_text("'c0', 'c1'")
    expect(page.locator("#showing")).to_contain_text("4-d")
    assert puts == []
    assert page.evaluate("JSON.parse(localStorage['reseed-recent']).map(({ label }) => label)") == [
        "items.csv"
    ]


def test_a_projector_folder_opens(page, tmp_path):
    (tmp_path / "run").mkdir()
    np.savetxt(tmp_path / "run" / "one.tsv", VECTORS[:18], delimiter="\t")
    (tmp_path / "run" / "two.tsv").write_text("\n".join(NAMES[:18]))
    config = 'embeddings { tensor_path: "run/one.tsv" metadata_path: "run/two.tsv" }'
    (tmp_path / "projector_config.pbtxt").write_text(config)
    choose(page, tmp_path, "Choose a folder…")
    expect(page.locator("#showing")).to_contain_text("18 of 18")
    assert labels_of(page) == NAMES[:18]


def test_a_choice_is_offered_and_labels_can_follow(page, tmp_path):
    np.savez(tmp_path / "two.npz", left=VECTORS[:15], right=VECTORS[:17])
    (tmp_path / "names.txt").write_text("\n".join(NAMES[:17]))
    choose(page, tmp_path / "two.npz")
    page.get_by_role("button", name="right").click()
    expect(page.locator("#showing")).to_contain_text("17 of 17")
    page.get_by_role("button", name="How it was read").click()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Add a labels file…").click()
    chooser.value.set_files(tmp_path / "names.txt")
    expect(page.locator("#reading dl")).to_contain_text("'item 1'")


def test_a_refusal_or_cancel_leaves_the_data_in_place(page, small):
    for text, sentence in [("", "empty"), ("1 " * 10**6, "over the limit")]:
        drop(page, {"bad.txt": text})
        expect(page.locator("#open .notice")).to_contain_text(sentence)
        page.keyboard.press("Escape")

    held = []
    page.route("**/uploads/*/0/0", lambda route: held.append(route))
    with page.expect_request("**/uploads/*/0/0") as put:
        drop(page, {"slow.csv": table().to_csv()})
    folder = small.hub.uploads.get(put.value.url.split("/")[-3]).paths["slow.csv"].parent
    with page.expect_response("**/discard"):
        page.locator("#open").get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Choose files…")).to_be_visible()
    assert not folder.exists()
    expect(page.locator("#showing")).to_contain_text("12 of 12")
    assert "data=" not in page.url


def test_the_servers_own_file_is_corrected(page):
    page.get_by_role("button", name="How it was read").click()
    page.get_by_label("a", exact=True).uncheck()
    page.get_by_role("button", name="Read again").click()
    expect(page.locator("#showing")).to_contain_text("4-d")


def test_after_a_second_space_is_refused_the_next_file_is_still_the_second(visit, small):
    page = visit("compare#v=2&seeds=[0,1]", at=small, refusals=True)
    page.wait_for_function("probe.slots().length")
    page.evaluate("reseed.apply({ showsSecond: true })")
    drop(page, {"empty.csv": ""})
    expect(page.locator("#open")).to_contain_text("Could not open empty.csv")
    drop(page, {"second.csv": table().head(12).assign(a=0.5).to_csv(index=False)})
    page.wait_for_function("probe.view.get().against")
    assert "data" not in page.evaluate("probe.view.get()")


def test_vectors_and_labels_dropped_on_another_page_open_the_map(visit, small):
    page = visit("nowhere", at=small)
    page.wait_for_selector("#reading-count:not([aria-busy])", state="attached")
    vectors = "\n".join("\t".join(map(str, row)) for row in VECTORS[:20])
    drop(page, {"vectors.tsv": vectors, "metadata.tsv": "\n".join(NAMES[:20])})
    expect(page.locator("#showing")).to_contain_text("20 of 20")
    assert labels_of(page) == NAMES[:20]
