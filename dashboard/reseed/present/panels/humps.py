"""A group and its neighbour along the line between them, drawn as two humps or one."""

import htpy as h
import numpy as np

from reseed._util.arrays import Floats
from reseed.trust.verdict import Profile

_WIDTH, _HEIGHT = 330, 66
_SPAN = (-0.6, 1.6)  # the two sides' middles are at 0 and 1
_FEWEST_BARS, _MOST_BARS = 15, 33
_CROWD = 3  # times the group's tallest bar
_STRAIGHT = "Points along the line between the two. A deep dip is a gap."
_BENT = "Links between neighbours on the way out, round any bend. A gap would cut them."


def humps(profile: Profile, own_name: str, other_name: str) -> h.Element:
    """One histogram of both: the group's part of each bar is solid, and the other's hollow."""
    own, other = bar_heights(profile)
    about = f"How many points lie at each step of the way from {own_name} to {other_name}"
    return h.figure(".humps")[
        h.svg(viewBox=f"0 0 {_WIDTH} {_HEIGHT}", preserveAspectRatio="none", role="img", aria_label=about)[
            h.path(".other", d=_bars(own, other)),
            h.path(".own", d=_bars(np.zeros_like(own), own)),
            h.path(".axis", d=f"M0 {_HEIGHT}H{_WIDTH}"),
        ],
        h.figcaption[
            h.span(".own", title=own_name)[own_name],
            h.span(".other", title=other_name)[other_name],
            h.small[_STRAIGHT if profile.straight else _BENT],
        ],
    ]


def bar_heights(profile: Profile) -> tuple[Floats, Floats]:
    """The two parts of each bar, up to 1 together. A crowd is cut off, so that a small group still shows."""
    smaller = min(len(profile.own), len(profile.other))
    bars = int(np.clip(3 * np.sqrt(smaller), _FEWEST_BARS, _MOST_BARS))
    own, other = (np.histogram(places, bars, _SPAN)[0] for places in (profile.own, profile.other))
    top = max(1, min((own + other).max(), _CROWD * own.max()))
    return own / top, np.minimum(other, top - own) / top


def _bars(bases: Floats, heights: Floats) -> str:
    step, tall = _WIDTH / len(heights), _HEIGHT - 2
    return "".join(
        f"M{i * step + 1:.1f} {_HEIGHT - base * tall:.1f}v{-height * tall:.1f}"
        f"h{step - 2:.1f}v{height * tall:.1f}z"
        for i, (base, height) in enumerate(zip(bases, heights, strict=True))
        if height
    )
