"""Write the lessons, the playground and the quiz as pages that need no server.

With SOURCE, one more lesson shows its maps beside those of its noise twin.
"""

import argparse
import os
from pathlib import Path

from reseed._util.threads import thread_count
from reseed.cli.source import add_computing_arguments, add_source_arguments, progress_bar, read_source, warn
from reseed.errors import InputError
from reseed.export.site import Site
from reseed.export.site.folder import check_folder, write_folder
from reseed.lessons.own_data import own_lesson
from reseed.maps.cache import MapCache
from reseed.space.geometry import METRICS
from reseed.space.reading import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", required=True, metavar="FOLDER", help="the folder to write into")
    parser.add_argument(
        "--only", nargs="+", metavar="NAME", help="only these lessons, such as: noise playground quiz"
    )
    add = parser.add_argument_group("the lesson on SOURCE").add_argument
    add("--color", metavar="NAME", help="colour by this column of the metadata, which the site then holds")
    add("--metric", choices=METRICS, help="default: the one that suits the data, as on the page")
    add_source_arguments(parser, optional=True)
    add_computing_arguments(parser, remote=False)


def run(arguments: argparse.Namespace) -> None:
    if not arguments.output:
        raise InputError("-o needs the name of a folder.")
    folder, own = Path(os.path.expanduser(arguments.output)), None  # noqa: PTH111  (Path.expanduser may raise)
    threads, cache = thread_count(arguments.threads), None if arguments.no_cache else MapCache()
    if arguments.source is not None:
        whole = read_source(arguments)
        own = own_lesson(whole, arguments.metric, arguments.color)
        warn(*whole.warnings)
    elif arguments.color or arguments.metric or arguments.labels:
        raise InputError("--color, --metric and --labels are about your own data: give its file too.")
    site = Site(own, arguments.only, cache)
    check_folder(folder, site.paths)
    with progress_bar("Lessons", unit="step") as progress:
        files = site.files(threads, progress)
    write_folder(folder, files)
    if cache and cache.problem:
        warn(cache.problem)
    if own:
        held = ["every mapped row's label"] * bool(own.data[0].space.labels)
        held += [f"the column “{arguments.color}”"] * bool(arguments.color)
        warn(f"Of your data the site holds {', '.join(['the maps', *held])} and the clusters' names.")
    size = sum(map(len, files.values())) / 1e6
    print(
        printable(
            f"Wrote {len(files)} files ({size:.0f} MB). Open {folder / 'index.html'}, or hand out the folder."
        )
    )
