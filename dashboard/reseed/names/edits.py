"""What a user can do to the selected rows. Each edit is one step of undo."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from reseed._util.arrays import Ints
from reseed.errors import InputError
from reseed.names.marks import NO_ROWS, Decision, Mark, Names
from reseed.names.naming import SAME, Naming
from reseed.trust.verdict import Cluster


class Stale(InputError):
    """The change was asked for on a state that another tab has changed since."""


def described(
    naming: Naming,
    points: Ints,
    listed: Sequence[Cluster],
    given: Mapping[str, str],
    shown: Mapping[str, str],
) -> Names:
    """Set the selection's `name` and `note`, and add its `tags`, which have commas between them.

    `shown` is what the user was looking at. Only what differs from that is changed.
    """
    names, rows = naming.names, np.sort(naming.rows[points]).astype(np.int64)
    group = naming.group_of(points, listed)
    before = {"name": group.name if group else "", "note": group.note if group else ""}
    typed = tidied(given)
    changes = {key: text for key, text in typed.items() if text not in (shown[key].strip(), before[key])}
    for key in changes:
        if before[key] != shown[key]:
            now = f"“{before[key][:80]}”" if before[key] else "nothing"
            raise Stale(f"Another tab has changed this {key} to {now}, so yours was not saved.")
    tags = list(dict.fromkeys(filter(None, (" ".join(tag.split()) for tag in given["tags"].split(",")))))
    marks, deeds = [Mark(rows, tag=tag) for tag in tags], []
    if changes:
        texts = before | changes
        marks.append(replace(_regrouped(naming, group, rows), name=texts["name"], note=texts["note"]))
    if "name" in changes:
        deeds.append(f"name “{typed['name']}”" if typed["name"] else f"remove the name “{before['name']}”")
    if "note" in changes:
        deeds.append("write a note" if typed["note"] else "remove a note")
    deeds += [f"tag “{tag}”" for tag in tags]
    return names.merged(", ".join(deeds), marks, [group] if group and changes else [])


def tidied(given: Mapping[str, str]) -> dict[str, str]:
    """The name and the note of a form, as they are saved."""
    return {"name": " ".join(given["name"].split()), "note": given["note"].strip()}


def untagged(names: Names, tag: str, rows: Ints) -> Names:
    if (mark := names.tags.get(tag)) is None or len(left := np.setdiff1d(mark.rows, rows)) == len(mark.rows):
        return names
    return names.changed(f"take off the tag “{tag}”", [mark], [replace(mark, rows=left)])


def decided(names: Names, what: str, column: str, rows: Ints, made: Mapping[Decision, Ints]) -> Names:
    """Replace what was decided about some rows in one column. `made` has each new decision's rows."""
    before, removed, added = names.decisions, [], []
    for decision in dict.fromkeys([*(one for one in before if one.column == column), *made]):
        old = before.get(decision) or Mark(NO_ROWS, decision=decision)
        own = np.union1d(np.setdiff1d(old.rows, rows), made.get(decision, NO_ROWS))
        if not np.array_equal(own, old.rows):
            removed.append(old)
            added.append(replace(old, rows=own))
    return names.changed(what, removed, added)


def without(names: Names, key: str) -> Names:
    """Remove the mark that has this `Mark.key`."""
    if (mark := next((mark for mark in names.written if mark.key == key), None)) is None:
        raise Stale("That name or tag has been changed or removed since, so nothing was removed.")
    return names.changed(f"remove “{mark.title[:60]}”", [mark], [])


def loaded(names: Names, marks: Sequence[Mark], what: str) -> tuple[Names, list[tuple[str, str]]]:
    """Add a file's marks. Where a group has a name or a note already, or a row a decision, that stays.

    Returns the names, and each text that stayed with the file's other text for it.
    """
    theirs = {mark.rows.tobytes() for mark in marks if mark.is_group}
    own = {group.rows.tobytes(): group for group in names.groups}
    # A group that was renamed in another map has nearly, and not exactly, the rows that it has in the file.
    loose = [group for rows, group in own.items() if group.name and rows not in theirs]
    added, stayed = [], []
    settled: dict[str, list[Ints]] = {}
    for decision, mark in names.decisions.items():
        settled.setdefault(decision.column, []).append(mark.rows)
    for mark in marks:
        if mark.decision:
            taken = np.concatenate([NO_ROWS, *settled.get(mark.decision.column, ())])
            added.append(replace(mark, rows=np.setdiff1d(mark.rows, taken)))
            continue
        alike = (group for group in loose if mark.name and _are_alike(group.rows, mark.rows))
        if mark.tag or (group := own.get(mark.rows.tobytes()) or next(alike, None)) is None:
            added.append(mark)
            continue
        added.append(replace(group, name=group.name or mark.name, note=group.note or mark.note))
        texts = (group.name, mark.name), (group.note, mark.note)
        stayed += [(mine, other) for mine, other in texts if mine and other and mine != other]
    return names.merged(what, added), stayed


def _are_alike(one: Ints, other: Ints) -> bool:
    if min(len(one), len(other)) < SAME * max(len(one), len(other)):
        return False
    shared = len(np.intersect1d(one, other, assume_unique=True))
    return shared >= SAME * (len(one) + len(other) - shared)


def _regrouped(naming: Naming, group: Mark | None, rows: Ints) -> Mark:
    """The selection decides among the mapped rows. The group keeps those that are off the map."""
    among = np.sort(naming.rows).astype(np.int64)
    if group is None:
        return Mark(rows, among=among if len(among) < naming.total else None)
    rows = np.union1d(rows, np.setdiff1d(group.rows, among))
    among = np.arange(naming.total) if group.among is None else np.union1d(among, group.among)
    whole = len(among) == naming.total and not len(group.among_away)
    return replace(group, rows=rows, among=None if whole else among)
