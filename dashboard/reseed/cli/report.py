"""Write one HTML file that opens offline, with the linked maps, the verdicts and the methods."""

import argparse
import os
from dataclasses import replace
from pathlib import Path

from reseed._util.saving import check_writable, save
from reseed._util.threads import run_all, thread_count
from reseed.cli.source import progress_bar, warn
from reseed.cli.sweeping import add_sweep_arguments, run_sweep
from reseed.errors import InputError
from reseed.export.change_report import report_section
from reseed.export.report import judged_maps, report
from reseed.names.marks import Names
from reseed.names.store import NameStore
from reseed.present.panels.clusters import tally
from reseed.space import Space
from reseed.space.reading import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", required=True, metavar="FILE.html", help="the file to write")
    parser.add_argument("--no-names", action="store_true", help="leave out your saved names, tags and notes")
    add_sweep_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    path = _output(arguments)
    swept = run_sweep(arguments)
    names = Names() if arguments.no_names else _saved_names(swept.view.whole)
    view = replace(swept.view, names=names).of_swept_rows()
    with progress_bar("Verdicts", unit="map") as progress:  # the judge remembers what it has measured
        threads = thread_count(arguments.threads)
        run_all(lambda shown, _: view.study.clusters(shown), judged_maps(view), threads, progress)
    save(path, report(view, report_section(swept.change, swept.run) if swept.change else None))
    print(printable(f"Wrote {path}. From all the maps: {tally(view.groups).lower()}."))


def _saved_names(space: Space) -> Names:
    try:
        names = NameStore().read(space)
    except InputError as error:
        warn(str(error))
        return Names()
    if names.marks:
        warn("The report holds your saved names, tags and notes. --no-names leaves them out.")
    return names


def _output(arguments: argparse.Namespace) -> Path:
    if arguments.output.endswith(("/", os.sep)):
        raise InputError(f"{arguments.output} is a folder: give the name of a file.")
    path = Path(os.path.expanduser(arguments.output))  # noqa: PTH111  (Path.expanduser raises on "~nobody.html")
    check_writable(path)
    for given in filter(
        None, (arguments.source, arguments.labels, arguments.map, arguments.against, arguments.against_labels)
    ):
        if os.path.realpath(os.path.expanduser(given)) == os.path.realpath(path):  # noqa: PTH111
            raise InputError(f"{path} is one of the inputs: give the report another name.")
    return path
