import io
import re
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.transforms import Bbox
from PIL import Image

import reseed
from export.example import HOSTILE, viewed
from reseed._util.paths import bundled
from reseed.export.drawing import Drawing
from reseed.export.figures import grid_figure, map_figure, missing_characters, render
from reseed.export.pictures import grid_picture, map_picture
from reseed.export.writers import storable
from reseed.maps.run import Run
from reseed.present import paint
from reseed.present.colors import GREY, PALETTE
from reseed.present.level import level_of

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
    assert {"✓ distinct: a gap sets it apart", "Café “1”.csv: t-SNE, perplexity 20, seed 0"} <= set(
        texts(svg)
    )
    caption = " ".join(texts(svg))
    assert all(f"✓ {group.name}" in caption for group in view.groups)
    assert "From all the maps: 3 distinct." in caption
    assert "120 of 150 rows (a sample, seed 0)" in caption
    assert "perplexity 8, 20; seeds 0, 1, 2" in caption


def test_the_png_is_white_and_seven_inches_wide_whatever_style_the_user_has(view):
    with matplotlib.rc_context({"figure.facecolor": "black", "axes.facecolor": "black", "text.usetex": True}):
        image = Image.open(io.BytesIO(render(map_picture(view), "png")))
    assert (image.width, round(image.info["dpi"][0])) == (2100, 300)
    pixels = np.asarray(image)
    assert (pixels == 255).all(axis=2).mean() > 0.8
    for color in level_of(view.study).colors.values():
        assert (pixels[..., :3] == [*bytes.fromhex(color.light[1:])]).all(axis=2).any()


def test_a_verdict_shows_without_colour(view):
    trusted, other = view.groups[:2]
    failed = replace(other.checks["seed"], passed=False, close=False)
    flagged = replace(other, checks={**other.checks, "seed": failed})
    (axes,) = map_figure(Drawing(view.layout, [trusted, flagged], PALETTE[:2])).axes
    crosses = [line for line in axes.lines if line.get_marker() == "x"]
    np.testing.assert_array_equal(crosses[0].get_xydata(), view.layout[other.members])
    written = [(text.get_text()[0], text.get_fontweight(), text.get_fontstyle()) for text in axes.texts]
    assert {("✓", "bold", "normal"), ("!", "normal", "italic")} <= set(written)
    inside = np.any([patch.get_path().contains_points(view.layout) for patch in axes.patches], axis=0)
    assert inside[trusted.members].mean() > 0.9
    assert not inside[other.members].any()


def test_a_figure_shows_the_level_in_view_and_a_maps_clumps_only_when_they_are_unfolded(view):
    finer = replace(view, count=7)
    words = " ".join(texts(drawn(map_picture(finer))))
    assert all(group.name in words for group in finer.groups)
    assert "clump" not in words
    assert "clumps can be trusted" in " ".join(texts(drawn(map_picture(replace(view, unfolded=True)))))


def test_names_stand_on_their_own_groups_and_those_without_room_are_in_the_legend(view):
    rng = np.random.default_rng(0)
    centres = np.array([(x, y) for x in range(6) for y in range(5)]) + rng.uniform(-0.2, 0.2, (30, 2))
    holders = np.repeat([*range(30), 30], 60)
    layout = np.vstack([centres, centres[:1]])[holders] + rng.normal(0, 0.12, (len(holders), 2))
    groups = [
        replace(view.groups[0], members=np.flatnonzero(holders == i), name=f"topic number {i}")
        for i in range(31)
    ]
    figure = map_figure(Drawing(layout, groups, [GREY] * 31))
    figure.draw_without_rendering()
    (axes,) = figure.axes
    spots, lines = axes.transData.transform(layout), defaultdict(list)
    for text in axes.texts:
        lines[int(text.get_label().split()[-1])].append(text.get_window_extent().padded(-1))
    named = {group: Bbox.union(own) for group, own in lines.items()}
    boxes = list(named.values())
    assert set(named) >= set(range(1, 30))
    assert not any(one.overlaps(other) for i, one in enumerate(boxes) for other in boxes[:i])
    for group, box in named.items():
        nearest = np.argsort(np.hypot(*(spots - box.get_points().mean(axis=0)).T))[:20]
        assert (holders[nearest] == group).mean() > 0.5
        assert not any(box.contains(*spot) for spot in spots[holders != group])
    # Groups 0 and 30 lie on top of each other.
    assert {"✓ topic number 0", "✓ topic number 30"} <= {text.get_text() for text in figure.texts}


def test_dates_colour_along_a_scale(view):
    days = pd.Series(pd.date_range("2021-01-01", periods=120, freq="3D"), name="sent").mask(
        np.arange(120) == 7
    )
    codes, _, ends = paint.column_paint(days)
    assert (codes[7], codes[0], codes[-1]) == (0, 1, len(paint.RAMP))
    assert (np.diff(np.delete(codes, 7)) >= 0).all()
    assert [end[:7] for end in ends] == ["2021-01", "2021-12"]
    assert any(
        text.startswith("from 2021-0") for text in texts(drawn(map_figure(Drawing(view.layout, color=days))))
    )


def test_colouring_and_selection_are_honoured(view):
    by_kind = drawn(map_picture(replace(view, color="column:kind")))
    assert {"kind:", "kind 0", "kind 1", "kind 2"} <= set(texts(by_kind))
    assert dots(by_kind, PALETTE[2].light) == 1 + (view.study.space.metadata["kind"] == "kind 2").sum()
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
    assert {"perplexity", "8", "20", "seed 2", f"✓ {view.groups[1].name}"} <= set(texts(drawn(figure)))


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
@pytest.mark.slow
def test_hostile_text_stays_text(view, text):
    column = pd.Series([storable(text)] * 120, name=text, dtype=object)
    clusters = [replace(view.groups[0], name=text)]
    figure = map_figure(
        Drawing(view.layout, clusters, [GREY], color=column, labels=[text] * 120, title=text, caption=text)
    )
    svg = drawn(figure)
    assert not list(svg.iter(f"{SVG}script"))
    assert (text if text.isprintable() else ascii(text)[1:-1]) in texts(svg)
    assert render(figure, "png").startswith(b"\x89PNG")


def test_characters_that_no_font_has_are_reported(view):
    assert missing_characters(map_figure(Drawing(view.layout, title="naïve ✓ Ж"))) == ""
    rare = "\U00012f90"  # Cypro-Minoan
    assert missing_characters(map_figure(Drawing(view.layout, title=f"a {rare}"))) == rare


@pytest.mark.parametrize("layout", [np.zeros((12, 2)), np.arange(24.0).reshape(12, 2) * [1, 0] + 1e6])
def test_points_in_one_place_or_on_a_line_are_drawn(view, layout):
    cluster = replace(view.groups[0], members=np.arange(12))
    (axes,) = map_figure(Drawing(layout, [cluster], [GREY])).axes
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    assert ((layout > [left, bottom]) & (layout < [right, top])).all()
    assert {text.get_label() for text in axes.texts} == {cluster.name}


def test_a_large_map_leaves_out_only_hidden_dots():
    layout = np.random.default_rng(0).normal(size=(100_000, 2)).astype(np.float32)
    layout[777] = 9
    figure = grid_figure(Drawing(layout), {Run(perplexity, 0): layout for perplexity in (5, 10, 30, 50, 100)})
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


def test_the_plain_colours_are_the_style_sheets():
    style = (bundled("assets") / "base.css").read_text("utf-8")
    used = {"lit": [paint.LIT], "text": [paint.TEXT], "point-flagged": GREY, "point-loose": paint.LOOSE}
    assert all(f"--{name}: {color};" in style for name, colors in used.items() for color in colors)
