"""Saved groups for new rows: the maps and groups of a study to which rows have been added.

The cache may be emptied, and another release or processor may draw other maps. Rows that are added next week
must still meet the map and the groups of this week. So places, members and their order are saved, and any
later study of the same rows starts from them. Verdicts and names are not: those are always today's.
docs/new-rows.md describes the file.
"""

import io
import json
import os
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from reseed._util.arrays import Floats, Ints
from reseed._util.lazy import cached_property
from reseed._util.paths import data_root
from reseed._util.saving import patiently, save
from reseed._version import __version__
from reseed.errors import InputError
from reseed.maps.cache import content_hash
from reseed.maps.run import Run
from reseed.maps.settings import Settings, Tuning
from reseed.space import Space, columns_of

FORMAT, VERSION = "reseed-saved-groups", 1
MOST_BYTES, MOST_FILES, MOST_LEVELS = 500_000_000, 200, 12


@dataclass(frozen=True)
class Saved:
    swept: Ints
    """The rows that were swept, rising. All else is of these alone."""
    maps: Mapping[Run, Floats]
    """As they were fitted."""
    home: Floats
    """The home map as it was shown."""
    levels: Mapping[int, Ints]
    """By their counts, the first level first: each row's group, as its place in the list."""
    release: str = __version__


class SavedFile:
    """Where one study's groups are saved. A class's server has a folder apart from its owner's."""

    def __init__(self, space: Space, settings: Settings, swept: int, *, shared: bool = False) -> None:
        self._space, self._settings, self._swept = space, settings, swept
        self._folder, self._is_newer = data_root() / ("class-groups" if shared else "groups"), False
        self.problem = ""
        """Why the file could not be read or written."""

    @cached_property
    def path(self) -> Path:
        """Saved files are found by this name, so what goes into it must never change.

        Texts go by their words, since their vectors differ in the last digits from machine to machine.
        """
        space, settings, reading = self._space, self._settings, self._space.reading
        content = space.stored
        if reading.text_column is not None:
            texts = columns_of(space).get(reading.text_column, space.labels)
            content = content if texts is None else json.dumps([reading.text_model, *map(str, texts)])
        tuned = {
            name: value for name, value in asdict(settings.tuning).items() if value != getattr(Tuning, name)
        }
        sweep = [settings.method, settings.metric, list(map(float, settings.perplexities)), settings.seeds]
        how = json.dumps(
            [reading.prepare, reading.category_columns, self._swept, sweep, tuned], sort_keys=True
        )
        return self._folder / f"{content_hash(content, how)[:32]}.npz"

    def read(self) -> Saved | None:
        try:
            if not self._folder.is_dir() or not self.path.exists():
                return None
            with np.load(io.BytesIO(patiently(self.path.read_bytes))) as stored:
                saved = self._checked(stored)
        except (OSError, ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
            cause = "were saved by a newer Reseed" if self._is_newer else "cannot be read"
            self.problem = f"The groups to which rows were added {cause}, so they were found afresh."
            return None
        with suppress(OSError):
            os.utime(self.path)
        return saved

    def _checked(self, stored: Mapping[str, np.ndarray]) -> Saved:
        about = json.loads(str(stored["about"]))
        self._is_newer = about["format"] == FORMAT and about["version"] > VERSION
        if (about["format"], about["version"]) != (FORMAT, VERSION):
            raise ValueError
        swept, maps, home, levels = (stored[name] for name in ("swept", "maps", "home", "levels"))
        runs, shape = [Run(*run) for run in about["runs"]], (self._swept, self._settings.tuning.dimensions)
        sound = (
            swept.shape == levels.shape[1:] == shape[:1]
            and np.array_equal(swept, np.intersect1d(swept, np.arange(len(self._space))))
            and maps.shape == (len(runs), *home.shape) == (len(self._settings.runs()), *shape)
            and np.isfinite([*maps, home]).all()
            and len(levels)
            and all(np.bincount(groups).all() for groups in levels)
        )
        if not sound:
            raise ValueError
        counted = {int(groups.max()) + 1: groups for groups in levels}
        return Saved(swept, dict(zip(runs, maps, strict=True)), home, counted, str(about["release"]))

    def write(self, saved: Saved) -> None:
        """A failure costs nothing now, and `problem` tells of it. A newer release's file is left as it is."""
        if self._is_newer:
            return
        first, *others = saved.levels.values()
        about = {"format": FORMAT, "version": VERSION, "release": saved.release, "runs": list(saved.maps)}
        np.savez_compressed(
            content := io.BytesIO(),
            about=json.dumps(about),
            swept=saved.swept.astype("<i4"),
            maps=np.array(list(saved.maps.values()), "<f4"),
            home=saved.home.astype("<f4"),
            levels=np.array([first, *others[1 - MOST_LEVELS :]], "<i4"),
        )
        try:
            if content.tell() > MOST_BYTES:
                raise InputError(f"they take over {MOST_BYTES // 10**6} MB")
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            save(self.path, content.getvalue())
            self._make_room()
        except (OSError, InputError) as error:
            cause = getattr(error.__cause__ or error, "strerror", None) or error
            self.problem = f"These groups could not be saved for later rows ({cause})."

    def _make_room(self) -> None:
        """The files that were used longest ago go."""
        files, room = [], MOST_BYTES
        for path in self._folder.glob("*.npz"):
            with suppress(FileNotFoundError):  # another process is making room too
                files.append((path == self.path, (facts := path.stat()).st_mtime_ns, facts.st_size, path))
        for place, (*_, size, path) in enumerate(sorted(files, reverse=True)):
            if (room := room - size) < 0 or place >= MOST_FILES:
                path.unlink(missing_ok=True)
