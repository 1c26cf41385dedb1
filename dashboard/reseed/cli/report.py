"""Write one HTML file that opens offline, with the map, a table of the groups and the evidence."""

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
from reseed.export.contents import NO_EXTRAS, Extras, shared_columns
from reseed.export.report import report, summary_page
from reseed.export.report_data import judged_maps
from reseed.names.marks import Names
from reseed.names.store import NameStore
from reseed.space import Space
from reseed.space.reading import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", required=True, metavar="FILE.html", help="the file to write")
    add = parser.add_argument_group("what it holds, besides the labels and the groups' names").add_argument
    add("--columns", nargs="+", default=(), metavar="NAME", help="add these columns of the metadata")
    add("--notes", action="store_true", help="add your saved notes and tags")
    add("--no-names", action="store_true", help="leave out your saved names for groups")
    add("--summary", action="store_true", help="only the map and the table of groups, in a small file")
    add_sweep_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    path, extras = _output(arguments), Extras(arguments.notes, tuple(arguments.columns))
    if arguments.notes and arguments.no_names:
        raise InputError("--no-names leaves out all that you saved, so it does not go with --notes.")
    if arguments.summary and (extras != NO_EXTRAS or arguments.against):
        raise InputError("--summary holds one table: it goes with none of --columns, --notes and --against.")
    view, run, _, change, grown = run_sweep(arguments)
    view = grown or view
    view = view if arguments.no_names else replace(view, names=_saved_names(view.whole))
    if arguments.summary:
        save(path, summary_page(view))
    else:
        columns, drawn = shared_columns(view, extras), view.of_swept_rows()
        with progress_bar("Verdicts", unit="map") as progress:  # the judge remembers what it has measured
            threads = thread_count(arguments.threads)
            run_all(lambda shown, _: drawn.study.clusters(shown), judged_maps(drawn), threads, progress)
        save(path, report(view, extras, report_section(change, run, columns) if change else None))
    print(printable(f"Wrote {path}. {view.level.headline}."))


def _saved_names(space: Space) -> Names:
    try:
        names = NameStore().read(space)
    except InputError as error:
        raise InputError(f"{error} To write the report without them, add --no-names.") from error
    if any(group.name for group in names.groups):
        warn("The report holds your saved names for groups. --no-names leaves them out.")
    return names


def _output(arguments: argparse.Namespace) -> Path:
    if arguments.output.endswith(("/", os.sep)):
        raise InputError(f"{arguments.output} is a folder: give the name of a file.")
    path = Path(os.path.expanduser(arguments.output))  # noqa: PTH111  (Path.expanduser raises on "~nobody.html")
    check_writable(path)
    inputs = arguments.source, arguments.labels, arguments.map, arguments.against, arguments.against_labels
    for given in filter(None, (*inputs, *arguments.place, *arguments.place_labels)):
        if os.path.realpath(os.path.expanduser(given)) == os.path.realpath(path):  # noqa: PTH111
            raise InputError(f"{path} is one of the inputs: give the report another name.")
    return path
