"""What of the user's own a report holds. It is made to be sent on, so by default that is very little."""

import copy
from dataclasses import dataclass, replace

from reseed.errors import InputError
from reseed.explain.description import Describer
from reseed.export.snapshot import Snapshot
from reseed.names.marks import Names
from reseed.space import columns_of
from reseed.space.reading import listing
from reseed.study import Study


@dataclass(frozen=True)
class Extras:
    """What the user asked to add to the labels, the groups' names and the columns in view."""

    notes: bool = False
    """Their notes and tags."""
    columns: tuple[str, ...] = ()
    """The headings of other columns of the metadata."""


NO_EXTRAS = Extras()


def column_in_view(snapshot: Snapshot) -> str | None:
    return None if isinstance(snapshot.coloring, str) else snapshot.color.removeprefix("column:")


def columns_in_view(snapshot: Snapshot) -> list[str]:
    """The one that colours the map, and the one by which the groups are counted."""
    return list(
        dict.fromkeys(
            filter(
                None, [column_in_view(snapshot), snapshot.breakdown.column if snapshot.breakdown else None]
            )
        )
    )


def shared_columns(snapshot: Snapshot, extras: Extras) -> list[str]:
    """The headings of the metadata that the report may hold or speak of."""
    known = columns_of(snapshot.whole)
    if unknown := [name for name in extras.columns if name not in known]:
        offered = f": choose among {listing(list(known), most=12)}" if known else ""
        raise InputError(f"There is no column {unknown[0][:40]!r} to put in the report{offered}.")
    wanted = {*extras.columns, *columns_in_view(snapshot)}
    return [name for name in known if name in wanted]


def shared_names(names: Names, extras: Extras) -> Names:
    if extras.notes:
        return names
    return Names(tuple(replace(group, note="") for group in names.groups if group.name))


def describing(study: Study, columns: list[str]) -> Study:
    """The study with a describer that knows only these columns. A description quotes what it finds."""
    metadata, limited = study.space.metadata, copy.copy(study)
    kept = metadata.loc[:, [str(heading) in columns for heading in metadata]]
    limited.describer = Describer(replace(study.space, metadata=kept), study.sweep.points)
    return limited
