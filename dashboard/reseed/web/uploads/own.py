"""The file that the server was started with, which the page may have read again."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from reseed.names.identity import CORRECTED, named_file, read_from
from reseed.prepare.text.models import BUILT_IN
from reseed.sources import Corrections, load
from reseed.space import Space
from reseed.web.uploads.link_keys import linked_by

_FOLDER = "picture_folder"


@dataclass(frozen=True)
class OwnFile:
    path: Path
    labels: Path | None
    options: Mapping[str, Any]
    """Those that it was started with."""

    def read(self, **options: Any) -> Space:
        options = owners_part(self.options) | options
        space = load(self.path, self.labels, **options)
        paths = [self.path, *filter(None, [self.labels])]
        return opened_at(replace(space, name=space.name + CORRECTED), paths, options)


def opened_at(space: Space, paths: Sequence[Path], options: Mapping[str, Any]) -> Space:
    """Tell names and links which file, and perhaps which labels file, a space was read from."""
    if not all(map(named_file, paths)):
        return space
    files = {path.name: path for path in paths[1:]}
    files["/" * (paths[0].name in files) + paths[0].name] = paths[0]  # the labels' file may have its name
    return linked_by(read_from(space, paths[0]), files, options)


def own_file(source: str, labels: str | None, arguments: Mapping[str, Any]) -> OwnFile | None:
    """None unless the source is one file: in a folder, the `member` option would let a browser pick any."""
    if (path := named_file(source)) is None:
        return None
    return OwnFile(path, Path(labels) if labels else None, corrections_in(arguments))


def corrections_in(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """With the picture folder, which is the owner's alone to name."""
    folder = arguments.get(_FOLDER)
    named = {_FOLDER: os.path.abspath(os.path.expanduser(folder))} if folder else {}  # noqa: PTH100, PTH111
    return named | {
        option.name: arguments[option.name]
        for option in fields(Corrections)
        if arguments.get(option.name, option.default) != option.default
    }


def owners_part(options: Mapping[str, Any]) -> dict[str, Any]:
    """What holds for every reading of the same path, and is never sent to a browser or taken from one."""
    return {name: value for name, value in options.items() if _is_owners(name, value)}


def browsers_part(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if not _is_owners(name, value)}


def _is_owners(name: str, value: Any) -> bool:
    """Any text model but the built-in ones is a path or a download."""
    return name == _FOLDER or (name == "text_model" and value not in BUILT_IN)
