"""Scripts and styles: let browsers keep them, and compress them for a classroom's network."""

import gzip
import mimetypes
from pathlib import Path

from flask import Flask, Response, request

from reseed._util.memo import Memo
from reseed._util.paths import bundled
from reseed.present.modules import modules_of, modules_script

ENTRY = "shell/main.js"
_STYLES, _MODULES = "_reseed/styles.css", "_reseed/modules.js"
_KEPT_SECONDS = 3_600
_TYPES = ("text/javascript", "application/javascript", "text/css")


def _sheets() -> list[Path]:
    """In the order in which Dash would link them: folder by folder, the top one first."""
    return sorted(bundled("assets").rglob("*.css"), key=lambda path: (path.parent, path.name))


def head(root: str) -> str:
    """The icon, the style sheets as one, and the modules as one."""
    styled, scripted = (
        max(path.stat().st_mtime for path in paths) for paths in (_sheets(), modules_of(ENTRY).values())
    )
    return (
        f'<link rel="icon" href="{root}assets/icon.svg" type="image/svg+xml">\n'
        f'<link rel="stylesheet" href="{root}{_STYLES}?m={styled}">\n'
        f'<script src="{root}{_MODULES}?m={scripted}"></script>'
    )


def _tagged(content: bytes, kind: str) -> Response:
    response = Response(content, mimetype=kind)
    response.add_etag()
    return response


def register(server: Flask, compress: bool) -> None:
    # On Windows, Python takes these from the registry, where ".js" is often plain text. No module would run.
    for kind, extension in (("text/javascript", ".js"), ("text/css", ".css"), ("image/svg+xml", ".svg")):
        mimetypes.add_type(kind, extension)
    # Flask-Compress would pack Plotly anew for each student who arrives before the first has it.
    packed: Memo[bytes] = Memo(200)

    @server.get(f"/{_STYLES}")
    def styles() -> Response:
        return _tagged(b"".join(path.read_bytes() for path in _sheets()), "text/css")

    @server.get(f"/{_MODULES}")
    def modules() -> Response:
        return _tagged(modules_script(ENTRY), "text/javascript")

    @server.after_request
    def lighten(response: Response) -> Response:
        if response.status_code != 200 or response.mimetype not in _TYPES:
            return response
        if "m" in request.args:  # Dash puts a file's time of change in its address
            response.headers["Cache-Control"] = f"private, max-age={_KEPT_SECONDS}"
        if compress and request.accept_encodings["gzip"]:
            response.direct_passthrough = False
            key = request.path, response.headers.get("ETag")
            data = packed.get(key, lambda: gzip.compress(response.get_data(), 6))
            response.close()
            response.set_data(data)
            response.content_encoding = "gzip"
            response.vary.add("Accept-Encoding")
        return response
