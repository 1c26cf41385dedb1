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
from reseed.export.snapshot import Snapshot
from reseed.export.tables import header_of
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
    snapshot, _, warnings, change, grown = run_sweep(arguments)
    if grown:  # the new rows are to be found under the names that the user knows
        snapshot, grown = (replace(one, names=saved_names(one.whole)) for one in (snapshot, grown))
    if arguments.json:
        header = header_of(snapshot, "verdicts", VERDICTS_FORMAT) | {
            "warnings": warnings,
            "rule": rule_record(),
        }
        document = header | verdict_lists(snapshot, described=True)
        document |= {"placed": added_document(grown)} if grown else {}
        print(json.dumps(document | ({"change": change_document(change)} if change else {})))
    elif change:
        print(change_text(change))
    else:
        names_a_map = (arguments.map, arguments.perplexity, arguments.seed) != (None, None, None)
        lines = [*_groups(snapshot), *(_clumps(snapshot) if names_a_map else ())]
        print("\n".join([*lines, *(placed_lines(grown) if grown else ())]))


def _groups(snapshot: Snapshot) -> list[str]:
    study, settings = snapshot.study, snapshot.study.settings
    lines = [
        f"{snapshot.whole.name}: showing {len(snapshot.chosen.rows):,} of {len(snapshot.whole):,} rows "
        f"({snapshot.chosen.how}), {settings.metric} metric",
        snapshot.whole.preparation,
        "" if study.swept is None else placing_note(study),
        f"From all {len(settings.runs())} maps: {headline(snapshot)}",
    ]
    return [*map(printable, filter(None, lines)), *_entries(snapshot.groups, study)]


def _clumps(snapshot: Snapshot) -> list[str]:
    title, trusted = snapshot.title, sum(clump.trusted for clump in snapshot.clusters)
    if isinstance(snapshot.shown, ForeignMap):
        method = METHODS[snapshot.study.settings.method]
        title += f", paired {snapshot.shown.matched} and judged against the {method} sweep"
    heading = f"{printable(title)}: {trusted} of its {len(snapshot.clusters)} clumps can be trusted"
    return ["", heading, *_entries(snapshot.clusters, snapshot.study)]


def _entries(clusters: Sequence[Cluster], study: Study) -> Iterator[str]:
    for cluster in clusters:
        indent, verdict = "  " * cluster.depth, cluster.kind + " (close call)" * cluster.close_call
        about = study.describer.describe(cluster.members)
        parts = "; ".join(f"{part.name} ({len(part.members):,})" for part in cluster.parts)
        yield from ("", f"{indent}{verdict}: {printable(cluster.name)} ({len(cluster.members):,} rows)")
        for text in (cluster.sentence, parts and f"Distinct parts: {parts}", about.summary(), about.findings):
            yield from (f"{indent}    {line}" for line in textwrap.wrap(printable(text), 96 - len(indent)))
