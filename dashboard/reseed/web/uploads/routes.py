"""The routes behind the Open file and How it was read dialogs."""

from contextlib import suppress
from functools import partial
from typing import Any

from flask import Blueprint, request

from reseed.errors import InputError
from reseed.web.server.requests import blueprint, body
from reseed.web.state.bounded_store import Gone
from reseed.web.state.hub import Hub
from reseed.web.state.old_links import upgraded
from reseed.web.state.spec import field_of, list_of
from reseed.web.uploads.carrying import carried
from reseed.web.uploads.form import about, parse_options
from reseed.web.uploads.own import browsers_part
from reseed.web.uploads.recent import Entry
from reseed.web.uploads.reopening import RecentFile, keep, keep_added, read_added
from reseed.web.uploads.uploads import MOST_FILES, PIECE_BYTES, Upload

OWN = "own"  # stands for the server's own file where an upload's secret would
RECENT = "recent:"  # and this, with a data set's name, for a recent file
_WAIT_SECONDS = 0.25


def attempt_of(entry: Entry) -> dict[str, Any]:
    """How `assets/shell/open.js` has a recent file read."""
    alone = len(entry.copies) == 1
    return {
        "source": RECENT + entry.data,
        "options": browsers_part(entry.options),
        "title": entry.title,
        "alone": alone,
    }


def _visitor() -> str:
    return field_of(body(), "visitor", str, "")[:64]


def _files(hub: Hub, source: str) -> Upload | RecentFile:
    if not source.startswith(RECENT):
        return hub.uploads.get(source)
    hub.uploads.check_allowed()
    if (entry := hub.recent.own(source.removeprefix(RECENT), _visitor())) is None or entry.map_of:
        raise Gone("That is no longer among the recent files: open it again.")
    return RecentFile(hub.recent, entry)


def _start_adding(hub: Hub, source: Upload | RecentFile, to: str, visitor: str) -> str:
    return hub.reads.start(
        partial(read_added, source, to, hub.spaces.get(to)),
        {},
        lambda data, space: keep_added(hub.recent, source, data, to, space, visitor),
    )


def upload_routes(hub: Hub) -> Blueprint:
    routes = blueprint("uploads")

    @routes.errorhandler(OSError)
    def not_stored(error: OSError) -> tuple[dict[str, str], int]:
        return {"error": f"The server could not store the upload ({error.strerror})."}, 507

    @routes.post("/uploads")
    def begin() -> dict[str, Any]:
        files = list_of(body(), "files", (dict,), MOST_FILES)
        sizes = [(field_of(file, "name", str, ""), field_of(file, "size", int, -1)) for file in files]
        beside = field_of(body(), "beside", str, "")
        secret = hub.uploads.begin(sizes, _files(hub, beside) if beside else None)
        return {"source": secret, "piece": PIECE_BYTES}

    @routes.put("/uploads/<secret>/<int:number>/<int:offset>")
    def store(secret: str, number: int, offset: int) -> dict[str, Any]:
        upload = hub.uploads.get(secret)
        if request.content_length is None or request.content_length > PIECE_BYTES:
            raise InputError(f"A piece of an upload needs a length of at most {PIECE_BYTES:,} bytes.")
        upload.write(number, offset, request.stream, request.content_length)
        return {}

    @routes.post("/uploads/<secret>/discard")
    def discard(secret: str) -> dict[str, Any]:
        hub.uploads.discard(secret)
        return {}

    return routes


def reading_routes(hub: Hub) -> Blueprint:
    routes = blueprint("reading")

    @routes.post("/reads")
    def start() -> dict[str, Any]:
        secret = field_of(body(), "source", str, "")
        if to := field_of(body(), "addsTo", str, ""):
            return {"read": _start_adding(hub, _files(hub, secret), to, _visitor())}
        source = hub.own_file if secret == OWN and hub.own_file else _files(hub, secret)
        options, visitor = parse_options(body()), _visitor()
        name = hub.reads.start(
            source.read, options, lambda data, space: keep(hub.recent, source, data, space, options, visitor)
        )
        return {"read": name}

    @routes.post("/carry")
    def carry() -> dict[str, Any]:
        view, lost = carried(hub, field_of(body(), "view", dict, {}), field_of(body(), "data", str, ""))
        return {"view": view, "lost": lost}

    @routes.post("/upgrade")
    def upgrade() -> dict[str, Any]:
        view, lost = upgraded(hub, field_of(body(), "view", dict, {}))
        return {"view": view, "lost": lost}

    @routes.post("/recent/remove")
    def remove() -> dict[str, Any]:
        readings, gone = hub.recent.remove(field_of(body(), "data", str, ""), _visitor())
        hub.spaces.discard(gone)
        return {"removed": readings}

    @routes.get("/reads/<name>")
    def status(name: str) -> dict[str, Any]:
        return hub.reads.get(name).status(_WAIT_SECONDS)

    @routes.post("/reads/<name>/cancel")
    def cancel(name: str) -> dict[str, Any]:
        hub.reads.get(name).cancelled = True
        return {}

    @routes.get("/reading")
    def reading() -> dict[str, Any]:
        data = request.args.get("data") or hub.spaces.default
        own = hub.own_file if data == hub.spaces.default else None
        entry = hub.recent.own(data, request.args.get("visitor", "")[:64]) if hub.uploads.allowed else None
        origin = (
            {"source": OWN, "options": browsers_part(own.options)} if own else entry and attempt_of(entry)
        )
        space = hub.spaces.get(data)
        with suppress(InputError):  # the `link` in view may know the same file by an earlier key
            if (link := request.args.get("link")) and hub.spaces.get(link).stored is space.stored:
                data = link
        return about(space) | {"data": data, "origin": origin}

    return routes
