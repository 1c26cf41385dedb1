"""Pictures on the map, in the tip, the table, the card and the report."""

import io
import itertools

import pytest
from PIL import Image

import reseed
from browser.test_explore import settled
from browser.test_export import download
from browser.waiting import expect
from pictured import color, png, row_in, with_files, with_sprite
from reseed.web.state.hub import Hub

SWEEP = "#v=2&perplexities=[8,20]&seeds=[0,1,2]"
PLACED = """async () => {
  const { lastDrawn } = await import("reseed/map/pictures.js");
  return lastDrawn.get(probe.map().parts.overlay.getContext("2d"))?.placed ?? [];
}"""
PIXEL = (
    "([x, y]) => [...probe.map().parts.overlay.getContext('2d').getImageData(x, y, 1, 1).data].slice(0, 3)"
)
ZOOM = """(i) => {
  const { x, y } = probe.map().picture.map;
  probe.view.set({ zoom: { map: [x[i], y[i], 0.2] } });
}"""
CUT_SHORT = 7


@pytest.fixture(scope="module")
def own(start_server, tmp_path_factory):
    path = with_files(tmp_path_factory.mktemp("pictures"))
    (path.parent / f"images/{CUT_SHORT}.png").write_bytes(png(CUT_SHORT)[:-30])
    return start_server(Hub(reseed.load(path)))


def row_of(image):
    page = image.page
    page.wait_for_function("(image) => image.naturalWidth", arg=image.element_handle())
    data = image.evaluate("async ({ src }) => [...new Uint8Array(await (await fetch(src)).arrayBuffer())]")
    return row_in(bytes(data))


def zoom_to(page, point):
    page.evaluate(ZOOM, point)
    page.wait_for_function("probe.map().picture.thumbnails.version")
    return page.evaluate(PLACED)


def test_a_zoomed_map_shows_each_points_own_picture_without_overlap(visit, own):
    page = settled(visit(SWEEP, at=own))
    assert page.evaluate(PLACED) == []
    placed = {one["point"]: one["at"] for one in zoom_to(page, 60) if one["point"] != CUT_SHORT}
    assert len(placed) > 5
    for point, spot in placed.items():
        page.wait_for_function(f"(spot) => `${{({PIXEL})(spot)}}` === `${{{list(color(point))}}}`", arg=spot)
    for (a, b), (c, d) in itertools.combinations(placed.values(), 2):
        assert max(abs(a - c), abs(b - d)) > 36

    point = next(iter(placed))
    x, y = page.evaluate("(point) => probe.spot('map', point)", point)
    page.mouse.move(x + 15, y + 15)
    expect(page.locator("#map .tip b")).to_have_text(f"images/{point}.png")
    assert row_of(page.locator("#map .tip img")) == point
    page.get_by_label("Pictures, when zoomed in").click()
    assert page.evaluate(PLACED) == []


def test_damage_that_is_found_late_joins_the_notes(revisit, own):
    page = settled(revisit(SWEEP, at=own))
    page.evaluate("(point) => probe.view.set({ selection: [point] })", CUT_SHORT)
    assert zoom_to(page, CUT_SHORT)[0]["point"] == CUT_SHORT
    expect(page.locator("#notes")).to_contain_text(
        f"1 damaged or in an unknown format (images/{CUT_SHORT}.png)"
    )


def test_the_table_the_card_and_the_members_show_them(revisit, own):
    page = settled(revisit(f"{SWEEP}&table=true", at=own))
    cell = page.locator("#rows .ag-row[row-id='2'] img")
    assert row_of(cell) == 2
    cell.click()
    assert row_of(page.locator(".row-card img.large")) == 2
    expect(page.locator(".nearest img")).to_have_count(10)
    page.get_by_label("Close the row").click()
    page.locator(".cluster").first.click()
    page.get_by_text("What it is").click()
    expect(page.locator(".about .gallery img")).to_have_count(10)
    typical = page.locator(".about .gallery li").first
    assert f"[{row_of(typical.locator('img'))}]" == typical.get_attribute("data-marks")
    page.get_by_text("50 members").click()
    expect(page.locator(".members tr").first.locator("img")).to_have_count(6)


def test_the_report_holds_each_clusters_typical_pictures(revisit, own, offline):
    page = settled(revisit(SWEEP, at=own))
    page.get_by_role("button", name="Export").click()
    saved = offline(download(page, "Report as HTML"))
    shown = [
        [row_in(_middle(image)) for image in gallery.locator("img").all()[:1]]
        for gallery in saved.locator(".summary .gallery").all()
    ]
    assert sorted((row >= 50) + (row >= 90) for [row] in shown) == [0, 1, 2]
    saved.locator(".summary button").first.click()
    saved.click("#evidence > summary")
    saved.get_by_text("What it is").click()
    expect(saved.locator(".about .gallery img")).to_have_count(10)


def _middle(image):
    shot = Image.open(io.BytesIO(image.screenshot()))
    x, y = shot.width // 2, shot.height // 2
    shot.crop((x - 2, y - 2, x + 2, y + 2)).save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def test_an_uploaded_projector_folder_brings_its_sprite(revisit, own, tmp_path):
    page = revisit(SWEEP, at=own)
    page.get_by_role("button", name="Open file").click()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a folder…").click()
    chooser.value.set_files(with_sprite(tmp_path / "log"))
    page.wait_for_function("probe.view.get().data")
    page.evaluate("probe.view.set({ row: 33 })")
    expect(page.locator(".row-card h2")).to_have_text("row 33")
    assert row_of(page.locator(".row-card img.large")) == 33
