"""What every private route does with a request: read its body, find the map and rows, and refuse."""

from typing import Any

from flask import Blueprint, Response, request

from reseed._util.arrays import Floats
from reseed.errors import NO_MEMORY, InputError
from reseed.maps.run import Run
from reseed.present.scenes import FOREIGN, run_key
from reseed.study import Shown
from reseed.web.state.bounded_store import Gone
from reseed.web.state.jobs import Busy
from reseed.web.state.live import Live
from reseed.web.state.spec import MOST_PERPLEXITIES, MOST_SEEDS, parse_run

PREFIX = "/_reseed"
MOST_JSON_BYTES = 8_000_000
FETCHED_TOGETHER_UP_TO = 2_500  # points; a smaller map costs less to send than to ask for
MOST_MAPS_AT_ONCE = MOST_PERPLEXITIES * MOST_SEEDS + 1  # a whole sweep, and a map beside it


def blueprint(name: str) -> Blueprint:
    """A group of routes whose refusals reach the page as `{"error": sentence}`."""
    routes = Blueprint(name, __name__, url_prefix=PREFIX)

    @routes.errorhandler(InputError)
    def refuse(error: InputError) -> tuple[dict[str, str], int, dict[str, str]]:
        status = 410 if isinstance(error, Gone) else 503 if isinstance(error, Busy) else 400
        # Chromium keeps a 410 for ever, but data comes back when its file is opened again.
        return {"error": str(error)}, status, {"Cache-Control": "no-store"}

    routes.register_error_handler(MemoryError, lambda _: refuse(InputError(NO_MEMORY)))
    return routes


def body() -> Any:
    if (request.content_length or 0) > MOST_JSON_BYTES:
        raise InputError(f"The request is over the limit of {MOST_JSON_BYTES // 10**6} MB.")
    try:
        return request.get_json(silent=True)
    except RecursionError:
        raise InputError("The request is nested too deeply.") from None


def asked_run(live: Live) -> Run | None:
    """The map that the request's `run` names. None is the PCA map."""
    return parse_run(request.args.get("run", "pca"), live.study)


def finished_run(live: Live) -> Run | None:
    return _finished(live, asked_run(live))


def finished_runs(live: Live) -> list[Run | None]:
    """All the maps that the request names."""
    keys = request.args.getlist("run")
    if len(keys) > MOST_MAPS_AT_ONCE or len(live.study.space) > FETCHED_TOGETHER_UP_TO:
        raise InputError(
            f"At most {MOST_MAPS_AT_ONCE} maps of {FETCHED_TOGETHER_UP_TO:,} points are sent at once."
        )
    return [_finished(live, parse_run(key, live.study)) for key in keys]


def _finished(live: Live, run: Run | None) -> Run | None:
    if not live.has_map(run):
        raise InputError(f"The map {run_key(run)} is not finished.")
    return run


def finished_map(live: Live) -> Shown:
    """Like `finished_run`, for the routes that also take a foreign map."""
    key = request.args.get("run", "")
    return live.foreign(key) if key.startswith(FOREIGN) else finished_run(live)


def as_floats(values: Floats) -> Response:
    return Response(values.astype("<f4").tobytes(), mimetype="application/octet-stream")
