"""Map a source at several perplexities and seeds, and print the verdicts on its clusters."""

import argparse
import json
import textwrap
from collections import Counter

from reseed.cli.against import change_text
from reseed.cli.sweeping import Swept, add_sweep_arguments, run_sweep
from reseed.export.change_tables import change_document
from reseed.export.records import verdict_document
from reseed.maps.settings import METHODS, setting_word
from reseed.present.panels.clusters import placing_note
from reseed.space.reading import printable
from reseed.study import Study
from reseed.trust.verdict import Cluster


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_sweep_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    swept = run_sweep(arguments)
    if arguments.json:
        document = verdict_document(swept.study, swept.shown, swept.chosen.rows)
        document |= {"change": change_document(swept.change)} if swept.change else {}
        print(json.dumps(document | {"total_rows": len(swept.whole), "warnings": swept.warnings}))
    elif swept.change:
        print(change_text(swept.change))
    else:
        print(_text(swept, bool(swept.foreign) or (arguments.perplexity, arguments.seed) != (None, None)))


def _text(swept: Swept, one_map: bool) -> str:
    """`one_map` adds the clusters of the map that was asked for."""
    study, settings, run = swept.study, swept.study.settings, swept.run
    method, listed, drawn = METHODS[settings.method], study.consensus(), study.clusters(swept.shown)
    title = f"{method} at {setting_word(settings.method)} {run.perplexity}, seed {run.seed}"
    if foreign := swept.foreign:
        title = f"{printable(foreign.name)}, paired {foreign.matched} and judged against the {method} sweep"
    kinds = Counter(cluster.kind for cluster in listed)
    lines = [
        f"{printable(swept.whole.name)}: showing {len(swept.chosen.rows):,} of {len(swept.whole):,} rows "
        f"({swept.chosen.how}), {settings.metric} metric",
        *([] if study.swept is None else [placing_note(study)]),
        f"From all {len(settings.runs())} maps: {kinds['distinct']} distinct, {kinds['blended']} blended, "
        f"{kinds['unsupported']} unsupported",
        *(line for cluster in listed for line in _entry(cluster, study)),
        "",
        f"{title}: {sum(cluster.trusted for cluster in drawn)} of {len(drawn)} clusters can be trusted",
    ]
    if one_map:
        lines += [line for cluster in drawn for line in _entry(cluster, study)]
    return "\n".join(lines)


def _entry(cluster: Cluster, study: Study) -> list[str]:
    indent, verdict = "  " * cluster.depth, cluster.status + " (close call)" * cluster.close_call
    heading = f"{indent}{verdict}: {printable(cluster.name)} ({len(cluster.members):,} points)"
    about = study.describer.describe(cluster.members)
    texts = cluster.sentence, about.summary(), about.findings
    wrapped = [line for text in texts for line in textwrap.wrap(printable(text), 96 - len(indent))]
    return ["", heading, *(f"{indent}    {line}" for line in wrapped)]
