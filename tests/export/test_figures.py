import io
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest
from PIL import Image

import reseed
from export.example import HOSTILE, viewed
from reseed._util.paths import bundled
from reseed.export.figures import Scene, grid_figure, map_figure, missing_characters, render
from reseed.export.pictures import grid_picture, map_picture
from reseed.export.writers import storable
from reseed.maps.run import Run
from reseed.present import paint

SVG = "{http://www.w3.org/2000/svg}"


def drawn(figure):
    return ElementTree.fromstring(render(figure, "svg"))


def texts(svg):
    return [element.text for element in svg.iter(f"{SVG}text")]


def dots(svg, color=""):
    return sum(color in use.get("style", "") for use in svg.iter(f"{SVG}use"))


def test_the_svg_is_all_vectors_with_names_and_settings_as_text(view):
    svg = drawn(map_picture(view))
    assert not list(svg.iter(f"{SVG}image"))
    assert 120 <= dots(svg) < 130  # the rest are in the legend
    assert {f"✓ {view.clusters[0].name}", "✓ distinct", "Café “1”.csv: t-SNE, perplexity 20, seed 0"} <= set(
        texts(svg)
    )
    caption = " ".join(texts(svg))
    assert "120 of 150 rows (a sample, seed 0)" in caption
    assert "perplexity 8, 20; seeds 0, 1, 2" in caption


def test_the_png_is_white_and_seven_inches_wide_whatever_style_the_user_has(view):
    with matplotlib.rc_context({"figure.facecolor": "black", "axes.facecolor": "black", "text.usetex": True}):
        image = Image.open(io.BytesIO(render(map_picture(view), "png")))
    assert (image.width, round(image.info["dpi"][0])) == (2100, 300)
    pixels = np.asarray(image)
    assert (pixels == 255).all(axis=2).mean() > 0.8
    assert (pixels[..., :3] == [0x00, 0x72, 0xB2]).all(axis=2).any()


def test_a_flag_shows_without_colour(view):
    trusted, other = view.clusters[:2]
    failed = replace(other.checks["seed"], passed=False, close=False)
    figure = map_figure(
        Scene(view.layout, [trusted, replace(other, checks={**other.checks, "seed": failed})])
    )
    (axes,) = figure.axes
    assert [patch.get_linestyle() == "solid" for patch in axes.patches] == [True, False]
    crosses = [line for line in axes.lines if line.get_marker() == "x"]
    np.testing.assert_array_equal(crosses[0].get_xydata(), view.layout[other.members])
    assert [text.get_text()[0] for text in axes.texts] == ["✓", "!"]
    assert all(
        patch.get_path().contains_points(view.layout[c.members]).all()
        for patch, c in zip(axes.patches, [trusted, other], strict=True)
    )


def test_colouring_and_selection_are_honoured(view):
    by_kind = drawn(map_picture(replace(view, color="column:kind")))
    assert {"kind:", "kind 0", "kind 1", "kind 2"} <= set(texts(by_kind))
    assert dots(by_kind, paint.PALETTE[2]) == 1 + (view.study.space.metadata["kind"] == "kind 2").sum()
    assert any(
        text.startswith("under -")
        for text in texts(drawn(map_picture(replace(view, color="column:=weight"))))
    )
    selected = replace(view, selection=np.arange(0, 120, 10))
    assert dots(drawn(map_picture(selected)), paint.LIT) == 12 + 1
    grid = drawn(grid_picture(selected))
    assert dots(grid, paint.LIT) == 6 * 12 + 1
    assert sum(bool(re.fullmatch(r"\d+%", text)) for text in texts(grid)) == 6
    assert "The selection is unsupported" in " ".join(texts(grid))


def test_the_grid_has_every_map_and_names_the_trusted_clusters(view):
    figure = grid_picture(view)
    assert [sum(len(line.get_xdata()) for line in axes.lines) for axes in figure.axes] == [120] * 6
    assert {"perplexity", "8", "20", "seed 2", f"✓ {view.clusters[1].name}"} <= set(texts(drawn(figure)))


def test_pca_axes_say_their_variance(view):
    assert any(
        re.fullmatch(r"PC 2: \d+\.\d% of variance", t)
        for t in texts(drawn(map_picture(replace(view, shown=None))))
    )


def test_an_unfinished_sweep_gives_a_map_without_verdicts_and_no_grid(space):
    early = viewed(space, finish=5)
    words = " ".join(texts(drawn(map_picture(early))))
    assert "Not judged" in words
    assert "✓" not in words
    with pytest.raises(reseed.InputError, match="not final"):
        grid_picture(early)


@pytest.mark.parametrize("text", HOSTILE)
def test_hostile_text_stays_text(view, text):
    column = pd.Series([storable(text)] * 120, name=text, dtype=object)
    clusters = [replace(view.clusters[0], name=text)]
    figure = map_figure(
        Scene(view.layout, clusters, color=column, labels=[text] * 120, title=text, caption=text)
    )
    svg = drawn(figure)
    assert not list(svg.iter(f"{SVG}script"))
    assert (text if text.isprintable() else ascii(text)[1:-1]) in texts(svg)
    assert render(figure, "png").startswith(b"\x89PNG")


def test_characters_that_no_font_has_are_reported(view):
    assert missing_characters(map_figure(Scene(view.layout, title="naïve ✓ Ж"))) == ""
    rare = "\U00012f90"  # Cypro-Minoan
    assert missing_characters(map_figure(Scene(view.layout, title=f"a {rare}"))) == rare


@pytest.mark.parametrize("layout", [np.zeros((12, 2)), np.arange(24.0).reshape(12, 2) * [1, 0] + 1e6])
def test_points_in_one_place_or_on_a_line_are_drawn(view, layout):
    cluster = replace(view.clusters[0], members=np.arange(12))
    (axes,) = map_figure(Scene(layout, [cluster])).axes
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    assert ((layout > [left, bottom]) & (layout < [right, top])).all()
    assert len(axes.texts) == 1


def test_a_large_map_leaves_out_only_hidden_dots():
    layout = np.random.default_rng(0).normal(size=(100_000, 2)).astype(np.float32)
    layout[777] = 9
    figure = grid_figure(Scene(layout), {Run(perplexity, 0): layout for perplexity in (5, 10, 30, 50, 100)})
    (line,) = figure.axes[0].lines
    assert 2_000 < len(line.get_xdata()) < 20_000
    assert [9, 9] in line.get_xydata().tolist()
    assert not list(drawn(figure).iter(f"{SVG}image"))


def test_threads_draw_the_same_file_and_leave_matplotlibs_settings_alone(view):
    before = matplotlib.rcParams["svg.fonttype"]
    with ThreadPoolExecutor(3) as pool:
        files = set(pool.map(lambda _: render(map_picture(view), "svg"), range(3)))
    assert len(files) == 1
    assert matplotlib.rcParams["svg.fonttype"] == before


def test_the_colours_are_the_light_pages():
    script, style = ((bundled("assets") / name).read_text("utf-8") for name in ("map/paint.js", "base.css"))
    assert " ".join(paint.RAMP).replace("#", "") in script
    assert all(f"--slot-{slot}: {color};" in style for slot, color in enumerate(paint.PALETTE))
    for name, color in {"lit": paint.LIT, "point-flagged": paint.FLAGGED, "point-loose": paint.LOOSE}.items():
        assert f"--{name}: {color};" in style
