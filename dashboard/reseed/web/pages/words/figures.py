"""The Words page's Plotly figures."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.colors import find_intermediate_color, hex_to_rgb, label_rgb

from reseed._util.arrays import Floats
from reseed.present.panels.markup import shorten
from reseed.web.pages.words.placing import sides
from reseed.web.pages.words.question import Theme
from reseed.words.arrows import Arrow, Drawing

_NEGATIVE, _POSITIVE = "#3b8fd4", "#e07b2a"
_FONT = "Inter, system-ui, sans-serif"
_MOST_NUMBERED = 14  # words; in a larger matrix the numbers do not fit, and show on hover
_HEIGHT, _AXES_HEIGHT = 290, 400  # pixels
_WIDTHS = (300, 330, 440, 600)  # of a figure, from a phone to a desktop
_LABEL = 20  # characters


def plain(text: str) -> str:
    """Plotly reads text as HTML and as a template."""
    return html.escape(text, quote=False).replace("%", "&#37;")


def heat_strip(vector: Floats, theme: Theme) -> go.Figure:
    """The numbers as colours, and above them as heights."""
    peak = float(np.abs(vector).max()) or 1.0
    hover = "dimension %{x}: %{VALUE:.3f}<extra></extra>"
    steps = go.Scatter(
        x0=1,
        y=vector,
        mode="lines",
        line={"shape": "hvh", "width": 1, "color": theme.muted},
        hovertemplate=hover.replace("VALUE", "y"),
        yaxis="y2",
    )
    bar = {"orientation": "h", "thickness": 8, "len": 0.7, "y": -0.2, "yanchor": "top", "outlinewidth": 0}
    strip = go.Heatmap(x0=1, dx=1, z=vector[None], hovertemplate=hover.replace("VALUE", "z"), colorbar=bar)
    return _figure(
        [strip.update(_diverging(peak, theme)), steps],
        theme,
        margin={"l": 40, "r": 8, "t": 16, "b": 84},
        xaxis=_axis(theme, range=[0.5, len(vector) + 0.5], showgrid=False, zeroline=False),
        yaxis={"domain": [0, 0.36], "visible": False, "fixedrange": True},
        yaxis2=_axis(theme, domain=[0.42, 1], range=[-1.05 * peak, 1.05 * peak], nticks=5),
    )


def matrix(values: Floats, words: Sequence[str], theme: Theme) -> go.Figure:
    names = [plain(shorten(word, _LABEL)) for word in words]
    cells = go.Heatmap(
        z=values,
        text=[[f"{row} · {column}" for column in names] for row in names],
        hovertemplate="%{text}: %{z:.3f}<extra></extra>",
        texttemplate="%{z:.2f}" if len(words) <= _MOST_NUMBERED else None,
        textfont={"size": 12 if len(words) <= 10 else 10, "color": theme.text},
        showscale=len(words) > _MOST_NUMBERED,
        colorbar={"thickness": 8, "outlinewidth": 0},
        xgap=2,
        ygap=2,
        **_diverging(1, theme, strength=0.62),  # so that the numbers can be read in both themes
    )
    # By position, because Plotly would read labels such as "007" as numbers.
    axis = _axis(theme, tickvals=list(range(len(words))), ticktext=names, showgrid=False, zeroline=False)
    return _figure(
        [cells],
        theme,
        height=max(350, 100 + 15 * len(words)),
        xaxis=axis | {"side": "top", "ticklabeloverflow": "allow"},
        yaxis=axis | {"autorange": "reversed"},
    )


def axes(places: Floats, words: Sequence[str], poles: Sequence[tuple[str, str]], theme: Theme) -> go.Figure:
    low, high = np.minimum(places.min(axis=0), -0.02), np.maximum(places.max(axis=0), 0.02)
    names = [shorten(word, _LABEL) for word in words]
    inside = np.array([(width - 70, _AXES_HEIGHT - 55) for width in _WIDTHS])  # without the axes' text
    dots = _dots(places, names, sides(places, names, inside / (1.25 * (high - low))))
    dots.update(
        marker={"color": theme.accent, "size": 8}, hovertemplate="%{text}: %{x:.3f}, %{y:.3f}<extra></extra>"
    )
    x, y = (
        _axis(
            theme,
            title={
                "text": f"← {plain(less)}  ·  {plain(more)} →",
                "font": {"color": theme.text},
                "standoff": 8,
            },
            range=[start - (end - start) / 8, end + (end - start) / 8],
            zerolinecolor=theme.muted,
            showgrid=False,
            nticks=7,
        )
        for (less, more), start, end in zip(poles, low, high, strict=True)
    )
    return _figure([dots], theme, height=_AXES_HEIGHT, xaxis=x, yaxis=y)


def analogy(drawing: Drawing, labels: Mapping[int, str], theme: Theme) -> go.Figure:
    points = [(shorten(labels[row], _LABEL), at, "circle") for row, at in drawing.inputs.items()]
    points += [("result", drawing.total, "star")]
    points += [(shorten(labels[row], _LABEL), at, "diamond-open") for row, at in drawing.answers.items()]
    points += [] if drawing.origin is None else [("zero", drawing.origin, "cross")]
    names, spots, symbols = zip(*points, strict=True)
    places = np.array(spots)
    low, high = places.min(axis=0), places.max(axis=0)
    span = np.maximum(high - low, 0.2)
    scales = np.array([[min((width, _HEIGHT) / (1.3 * span))] * 2 for width in _WIDTHS])
    dots = _dots(places, names, sides(places, names, scales))
    sizes = [14 if symbol == "star" else 8 for symbol in symbols]
    colors = [theme.lit if symbol == "star" else theme.text for symbol in symbols]
    marker = {"symbol": symbols, "color": colors, "size": sizes, "opacity": 1, "line": {"color": colors}}
    dots.update(marker=marker, hoverinfo="text")
    x, y = (
        {"visible": False, "fixedrange": True, "range": [centre - reach, centre + reach]}
        for centre, reach in zip((low + high) / 2, 0.65 * span, strict=True)
    )
    arrows = [_arrow(arrow, theme.muted, 1.5) for arrow in drawing.differences]
    arrows += [_arrow(arrow, theme.accent, 2.5) for arrow in drawing.steps]
    return _figure([dots], theme, annotations=arrows, xaxis=x, yaxis=y | {"scaleanchor": "x"})


def _arrow(arrow: Arrow, color: str, width: float) -> dict[str, Any]:
    (ax, ay), (x, y) = arrow.tail.tolist(), arrow.head.tolist()
    style = {"arrowcolor": color, "arrowwidth": width, "arrowhead": 2, "standoff": 8, "startstandoff": 6}
    return {"x": x, "y": y, "ax": ax, "ay": ay, "axref": "x", "ayref": "y", "text": "", **style}


def _dots(places: Floats, names: Sequence[str], positions: list[str]) -> go.Scatter:
    x, y = places.T
    text = list(map(plain, names))
    return go.Scatter(x=x, y=y, text=text, textposition=positions, mode="markers+text", cliponaxis=False)


def _diverging(peak: float, theme: Theme, strength: float = 1) -> dict[str, Any]:
    low, high = (
        label_rgb(find_intermediate_color(hex_to_rgb(theme.sunken), hex_to_rgb(end), strength))
        for end in (_NEGATIVE, _POSITIVE)
    )
    return {"zmin": -peak, "zmax": peak, "colorscale": [[0, low], [0.5, theme.sunken], [1, high]]}


def _axis(theme: Theme, **more: Any) -> dict[str, Any]:
    colors = {"gridcolor": theme.line, "zerolinecolor": theme.line, "tickfont": {"color": theme.muted}}
    return {"fixedrange": True, "automargin": True, "ticks": "", **colors, **more}


def _figure(traces: list[Any], theme: Theme, **more: Any) -> go.Figure:
    layout = {
        "template": {},
        "height": _HEIGHT,
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "paper_bgcolor": theme.surface,
        "plot_bgcolor": theme.surface,
        "font": {"family": _FONT, "size": 12, "color": theme.text},
        "hoverlabel": {"bgcolor": theme.text, "font": {"color": theme.surface, "family": _FONT}},
        "showlegend": False,
        "dragmode": False,
    }
    return go.Figure(traces, layout | more)
