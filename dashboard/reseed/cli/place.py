"""`--place`: read new rows, put them in the source's groups, and say what changed."""

import argparse
import textwrap

from reseed.added.joining import load_like
from reseed.added.study import GrownStudy
from reseed.cli.source import progress_bar
from reseed.errors import InputError
from reseed.export.snapshot import Snapshot
from reseed.present.panels.added import STEADY, amount, changes, novel_sentence
from reseed.space import Space
from reseed.space.reading import printable


def add_place_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("new rows").add_argument
    add(
        "--place",
        action="append",
        default=[],
        metavar="NEW",
        help="put the rows of this file on the source's map and in its groups; it may be given again",
    )
    add("--place-labels", action="append", default=[], metavar="FILE", help="a labels file for each NEW")


def read_placed(arguments: argparse.Namespace, source: Space) -> list[Space]:
    """Each is read as the source was."""
    files, labels = arguments.place, arguments.place_labels
    if labels and len(labels) != len(files):
        raise InputError("Give one --place-labels for each --place, or none.")
    if files and (arguments.against is not None or getattr(arguments, "map", None) is not None):
        raise InputError("--place adds rows to Reseed's own map: it goes with neither --against nor --map.")
    with progress_bar("Reading", unit="", unit_scale=True, delay=1, leave=False) as progress:
        return [
            load_like(source, file, own, progress=progress, picture_folder=arguments.picture_folder)
            for file, own in zip(files, labels or [None] * len(files), strict=True)
        ]


def placed_lines(snapshot: Snapshot) -> list[str]:
    assert isinstance(snapshot.study, GrownStudy)
    found = changes(snapshot.study, snapshot.groups)
    lines = ["", f"New rows: {novel_sentence(snapshot.study)}"]
    for change, own in found.items():
        for shift in own:
            lines.append(f"  {change}: {printable(shift.group.name)} ({amount(shift)})")
            if change == "appeared":
                lines += [f"      {line}" for line in textwrap.wrap(printable(shift.group.sentence), 94)]
    return lines if found.keys() - {"appeared"} else [*lines, f"  {STEADY}"]
