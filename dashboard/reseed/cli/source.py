"""The arguments that commands share: the source, how it is read, and where maps are computed."""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import Any

from tqdm import tqdm

from reseed.names.identity import named_file, read_from
from reseed.sources import BUILT_IN, Corrections, load
from reseed.space import Space
from reseed.space.reading import printable


def add_source_arguments(
    parser: argparse.ArgumentParser, default: str | None = None, *, optional: bool = False
) -> None:
    parser.add_argument(
        "source",
        metavar="SOURCE",
        nargs="?" if default or optional else None,
        default=default,
        help=f"a file or folder, hf:MODEL, a download such as glove-twitter-100, {', '.join(BUILT_IN)}",
    )
    group = parser.add_argument_group("reading a file")
    group.add_argument(
        "--labels", metavar="FILE", help="A labels or metadata file, with one row for each vector."
    )
    group.add_argument(
        "--picture-folder",
        metavar="FOLDER",
        help="Where paths of pictures may lead, besides SOURCE's folder.",
    )
    for option in fields(Corrections):
        kind, choices = option.metadata["kind"], option.metadata["choices"]
        how: dict[str, Any] = {"metavar": "|".join(choices) if 0 < len(choices) < 6 else "NAME"}
        if kind is bool:
            how = {"action": argparse.BooleanOptionalAction if option.default is None else "store_true"}
        elif kind is list:
            how["nargs"] = "+"
        listed = f" One of {', '.join(choices)}." if len(choices) >= 6 else ""
        group.add_argument(f"--{option.name.replace('_', '-')}", help=option.metadata["help"] + listed, **how)
    group.add_argument(
        "--standardize",
        dest="prepare",
        action="store_const",
        const="standardize",
        help="Short for --prepare standardize.",
    )


def add_computing_arguments(parser: argparse.ArgumentParser, *, remote: bool = True) -> None:
    add = parser.add_argument_group("computing").add_argument
    add("--threads", type=int, metavar="N", help="default: every core")
    add("--no-cache", action="store_true", help="neither read nor save maps on disk")
    if remote:
        add("--scheduler", metavar="ADDRESS", help="fit the maps on this Dask cluster")


@contextmanager
def progress_bar(title: str, **options: Any) -> Iterator[Callable[[int, int], None]]:
    """A callback for (done, total) that draws on standard error."""
    with tqdm(desc=title, file=sys.stderr, **options) as bar:

        def advance(done: int, total: int) -> None:
            bar.total = total or None
            bar.update(done - bar.n)

        yield advance


def read_source(arguments: argparse.Namespace, **overruled: Any) -> Space:
    corrections = {option.name: getattr(arguments, option.name) for option in fields(Corrections)} | overruled
    with progress_bar("Reading", unit="", unit_scale=True, delay=1, leave=False) as progress:
        space = load(
            arguments.source,
            arguments.labels,
            progress=progress,
            picture_folder=arguments.picture_folder,
            **corrections,
        )
    path = named_file(arguments.source)
    return read_from(space, path) if path else space


def warn(*warnings: str) -> None:
    for warning in warnings:
        print(f"Note: {printable(warning)}", file=sys.stderr)
