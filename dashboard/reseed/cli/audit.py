"""Map a source at several perplexities and seeds, and print its groups with their verdicts."""

import argparse
import json
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace

from reseed.cli.against import change_text
from reseed.cli.place import placed_lines
from reseed.cli.sweeping import add_sweep_arguments, run_sweep
from reseed.export.added import added_document, saved_names
from reseed.export.change_tables import change_document
from reseed.export.methods import headline
from reseed.export.records import VERDICTS_FORMAT, rule_record, verdict_lists
from reseed.export.tables import header_of
from reseed.export.view import View
from reseed.external import ForeignMap
from reseed.maps.settings import METHODS
from reseed.present.panels.clusters import placing_note
from reseed.space.reading import printable
from reseed.study import Study
from reseed.trust.verdict import Cluster


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_sweep_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    view, _, warnings, change, grown = run_sweep(arguments)
    if grown:  # the new rows are to be found under the names that the user knows
        view, grown = (replace(one, names=saved_names(one.whole)) for one in (view, grown))
    if arguments.json:
        header = header_of(view, "verdicts", VERDICTS_FORMAT) | {"warnings": warnings, "rule": rule_record()}
        document = header | verdict_lists(view, described=True)
        document |= {"placed": added_document(grown)} if grown else {}
        print(json.dumps(document | ({"change": change_document(change)} if change else {})))
    elif change:
        print(change_text(change))
    else:
        names_a_map = (arguments.map, arguments.perplexity, arguments.seed) != (None, None, None)
        lines = [*_groups(view), *(_clumps(view) if names_a_map else ())]
        print("\n".join([*lines, *(placed_lines(grown) if grown else ())]))


def _groups(view: View) -> list[str]:
    study, settings = view.study, view.study.settings
    lines = [
        f"{view.whole.name}: showing {len(view.chosen.rows):,} of {len(view.whole):,} rows "
        f"({view.chosen.how}), {settings.metric} metric",
        view.whole.preparation,
        "" if study.swept is None else placing_note(study),
        f"From all {len(settings.runs())} maps: {headline(view)}",
    ]
    return [*map(printable, filter(None, lines)), *_entries(view.groups, study)]


def _clumps(view: View) -> list[str]:
    title, trusted = view.title, sum(clump.trusted for clump in view.clusters)
    if isinstance(view.shown, ForeignMap):
        method = METHODS[view.study.settings.method]
        title += f", paired {view.shown.matched} and judged against the {method} sweep"
    heading = f"{printable(title)}: {trusted} of its {len(view.clusters)} clumps can be trusted"
    return ["", heading, *_entries(view.clusters, view.study)]


def _entries(clusters: Sequence[Cluster], study: Study) -> Iterator[str]:
    for cluster in clusters:
        indent, verdict = "  " * cluster.depth, cluster.kind + " (close call)" * cluster.close_call
        about = study.describer.describe(cluster.members)
        parts = "; ".join(f"{part.name} ({len(part.members):,})" for part in cluster.parts)
        yield from ("", f"{indent}{verdict}: {printable(cluster.name)} ({len(cluster.members):,} rows)")
        for text in (cluster.sentence, parts and f"Distinct parts: {parts}", about.summary(), about.findings):
            yield from (f"{indent}    {line}" for line in textwrap.wrap(printable(text), 96 - len(indent)))
