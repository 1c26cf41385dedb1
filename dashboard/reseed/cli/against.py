"""`--against`: read a second space of the same items, and say what changed."""

import argparse
import os
import textwrap

from reseed.cli.source import progress_bar, read_source, warn
from reseed.compare.spaces import classes
from reseed.compare.spaces.change import Change
from reseed.compare.spaces.partners import other_parts
from reseed.errors import InputError
from reseed.sources import load
from reseed.space import Space
from reseed.space.reading import listing, printable

_ROWS, _NEIGHBORS, _CLASSES = 5, 3, 8


def add_against_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("a second space").add_argument
    add(
        "--against",
        metavar="OTHER",
        help="compare with another embedding of the same items: a source, or another vector column "
        "or entry of this one, such as X_harmony",
    )
    add("--against-labels", metavar="FILE", help="a labels or metadata file for OTHER")


def read_against(arguments: argparse.Namespace, source: Space) -> Space | None:
    """A part of the source is read with the source's options, and any other source with none."""
    if (given := arguments.against) is None:
        if arguments.against_labels:
            raise InputError("--against-labels goes with --against.")
        return None
    parts = other_parts(source)
    try:
        if (name := given.removeprefix("obsm/")) in parts and not os.path.isfile(given):  # noqa: PTH113
            other = read_source(arguments, **parts[name])
        else:
            with progress_bar("Reading", unit="", unit_scale=True, delay=1, leave=False) as progress:
                other = load(given, arguments.against_labels, progress=progress)
    except InputError as error:
        offered = f" The source itself also holds {listing(list(parts))}." if parts else ""
        raise InputError(f"--against: {error}{offered}") from error
    warn(*(f"In {given}: {text}" for text in other.warnings if text not in source.warnings))
    return other


def change_text(change: Change) -> str:
    (a, b), reseeding = change.partners.titles, change.reseeding()
    lines = [f"From A, {a}, to B, {b}. {change.partners.sentence}", f"{change.headline}."]
    lines += [reseeding.sentence] if reseeding else []
    lines += ["", f"Clusters: {change.tally}"]
    for one in change.fates:
        if one.fate != "kept" and (one.space == "a" or one.fate == "new"):
            size = len(one.cluster.members)
            lines += [f"  {one.fate}: {one.cluster.name} ({size:,} points)", f"      {one.sentence}"]
    for column in change.columns:
        found = change.classes(column)
        lines += ["", f"{column}: {classes.tally(found)}"]
        lines += [
            f"  {one.name}: {one.a:.0%} of its rows' neighbours in A, and {one.b:.0%} in B"
            for one in found[:_CLASSES]
            if one.better != "neither"
        ]
    for place, point in enumerate(change.most_changed(_ROWS)):
        lines += ["", "Rows that changed most"] * (not place)
        lines.append(f"  {change.name(point)[:80]} (keeps {change.near.kept[point]:.0%})")
        for letter, table in (("A", change.near.before), ("B", change.near.after)):
            names = (textwrap.shorten(change.name(other), 40) for other in table[point, :_NEIGHBORS])
            lines.append(f"      in {letter}: {' | '.join(names)}")
    return "\n".join(map(printable, lines))
