"""What came of adding rows: how many are novel, and which groups appeared, grew and shrank."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import htpy as h
import numpy as np

from reseed.added.novelty import FALSE_RATE
from reseed.added.shifts import CHANGES, Shift, shifts
from reseed.added.study import GrownStudy
from reseed.present.packing import pack_rows
from reseed.present.panels.markup import SIGNS, plural
from reseed.space.reading import printable
from reseed.trust.verdict import Cluster

STEADY = "No group grew or shrank by more than chance would give."
_NEARLY_ALL = 0.8


def novel_sentence(study: GrownStudy) -> str:
    placed, new = study.placement(), len(study.space) - study.first_new
    novel, twins = int(placed.novel.sum()), int(np.count_nonzero(placed.twins[study.first_new :] >= 0))
    said = [
        f"{novel:,} of the {plural(new, 'new row')} {'is' if novel == 1 else 'are'} novel, where rows like "
        f"the old ones would give about {FALSE_RATE * (new - twins):,.0f}."
    ]
    if twins:
        said.append(f"Another {twins:,} {'is a copy' if twins == 1 else 'are copies'} of old rows.")
    if novel > max(_NEARLY_ALL * new, 1 / FALSE_RATE):
        said.append("Unless they are all of a new kind, check that they were made as the old ones were.")
    return " ".join(said)


def changes(study: GrownStudy, groups: Sequence[Cluster]) -> dict[str, list[Shift]]:
    """The groups that are not steady, by what became of them. The largest change comes first."""
    found = sorted(shifts(study, groups), key=lambda one: -abs(one.new_share - one.old_share))
    listed = {change: [one for one in found if one.change == change] for change in CHANGES[:-1]}
    return {change: own for change, own in listed.items() if own}


def amount(shift: Shift) -> str:
    """Such as "4% → 19%", its shares of the old rows and of the new ones."""
    if shift.change == "appeared":
        return plural(shift.new, "row")
    shares = shift.old_share, shift.new_share
    return " → ".join(f"{share:.1%}" if 0 < share < 0.01 else f"{share:.0%}" for share in shares)


def change_list(study: GrownStudy, groups: Sequence[Cluster], origin: Mapping[str, Any] | None) -> h.Element:
    """With an `origin`, each line selects its group."""

    def line(shift: Shift) -> h.Element:
        group = shift.group
        title = f"{printable(group.name)}: {shift.old:,} old rows and {shift.new:,} new"
        rows = {"data-rows": pack_rows(group.members)} if origin else {}
        return (h.button if origin else h.div)(".shift.quiet", rows, title=title)[
            h.span(class_=["sign", group.kind], role="img", aria_label=group.kind)[SIGNS[group.kind]],
            h.span(".name")[printable(group.name)],
            h.span(".amount")[amount(shift)],
        ]

    found = changes(study, groups)
    return h.div(".shifts", data_origin=json.dumps(origin) if origin else None)[
        [[h.h3[change.capitalize()], map(line, own)] for change, own in found.items()],
        not found.keys() - {"appeared"} and h.p(".muted")[STEADY],
    ]
