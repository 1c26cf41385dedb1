"""Put a site's files into a folder or a zip. In a folder, only what Reseed wrote is replaced or removed."""

import hashlib
import io
import json
import os
import re
import zipfile
from collections.abc import Collection, Mapping
from pathlib import Path

from reseed._util.saving import check_writable, save
from reseed.errors import InputError

LIST, VERSION = "reseed-site.json", 1
"""The file that has a checksum for each of the others."""
_OUR_PATH = re.compile(r"((lessons|shared)/)?\w[\w.-]*|lessons/-[\w.-]*", re.ASCII)
Checksums = dict[str, list[str]]
"""By path. While a site is being replaced, a file may have its old content or its new."""


def check_folder(folder: Path, paths: Collection[str]) -> None:
    """Refuse now, before the work is done, a folder that cannot take these files without loss."""
    if not os.path.lexists(folder):
        check_writable(folder)
        return
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder: give the name of a folder.")
    known = _listed(folder)
    for path in (LIST, *paths):
        target = folder / path
        if os.path.lexists(target.parent) and not target.parent.is_dir():
            raise _in_the_way(target.parent)
        if path != LIST and os.path.lexists(target) and not _is_ours(target, known.get(path, [])):
            raise _in_the_way(target)
        if target.parent.is_dir():
            check_writable(target)


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """What an earlier site had and this one lacks is removed, unless it was edited. It may be private."""
    check_folder(folder, files)
    old, new = _listed(folder), _checksums(files)
    try:
        for parent in sorted({(folder / path).parent for path in files}):
            parent.mkdir(exist_ok=True)
        save(folder / LIST, _as_list({path: old.get(path, []) + new.get(path, []) for path in old | new}))
        for path, content in files.items():
            save(folder / path, content)
        for path in old.keys() - new.keys():
            if _is_ours(folder / path, old[path]) and not _is_ours(folder / path, _all(new)):
                (folder / path).unlink()
    except OSError as error:
        raise InputError(f"Could not write {error.filename or folder} ({error.strerror}).") from error
    save(folder / LIST, _as_list(new))


def zipped(files: Mapping[str, bytes]) -> bytes:
    """With index.html at the top, where course systems look for it."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, body in {**files, LIST: _as_list(_checksums(files))}.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o644 << 16  # a web server must be able to read it
            archive.writestr(entry, body, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _checksums(files: Mapping[str, bytes]) -> Checksums:
    return {path: [hashlib.sha256(content).hexdigest()] for path, content in files.items()}


def _all(checksums: Checksums) -> list[str]:
    """Where case does not matter, a path that is gone may be the same file as one that is new."""
    return [one for each in checksums.values() for one in each]


def _as_list(checksums: Checksums) -> bytes:
    return json.dumps({"format": "reseed-site", "version": VERSION, "files": checksums}, indent=1).encode()


def _listed(folder: Path) -> Checksums:
    if not os.path.lexists(path := folder / LIST):
        return {}
    try:
        listed = json.loads(path.read_bytes())
        if (listed["format"], listed["version"]) == ("reseed-site", VERSION):
            return {name: list(own) for name, own in listed["files"].items() if _OUR_PATH.fullmatch(name)}
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        pass
    raise InputError(f"{path} is not a list of files that this Reseed can read: choose another folder.")


def _is_ours(path: Path, checksums: list[str]) -> bool:
    try:
        if path.is_symlink() or not path.is_file():
            return False
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() in checksums
    except OSError:
        return False


def _in_the_way(path: Path) -> InputError:
    return InputError(
        f"The site would replace {path}, which Reseed did not write or which has been edited since: "
        "move it, or choose another folder. Nothing was changed."
    )
