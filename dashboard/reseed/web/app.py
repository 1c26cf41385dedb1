"""Build the Dash app. Serving it is `server/serve.py`'s job."""

import json
from typing import Any

from dash import Dash, Input, Output

from reseed._util.paths import bundled
from reseed.present.modules import THEME_SCRIPT
from reseed.sources import BUILT_IN
from reseed.web.layout import shell
from reseed.web.layout.export_dialog import export_routes
from reseed.web.layout.panel import register_panels
from reseed.web.pages import find_pages
from reseed.web.server import static
from reseed.web.server.access import Access
from reseed.web.server.access_gate import Gate
from reseed.web.server.map_routes import map_routes
from reseed.web.server.name_routes import name_routes
from reseed.web.server.picture_routes import picture_routes
from reseed.web.state.framed import FramedHub, frame_routes
from reseed.web.state.hub import Hub
from reseed.web.state.old_links import counts_alike
from reseed.web.state.spec import field_of
from reseed.web.state.visit import Visit
from reseed.web.uploads.routes import reading_routes, upload_routes
from reseed.web.uploads.uploads import PIECE_BYTES

MOST_REQUEST_BYTES = 2 * PIECE_BYTES

# Dash's polyfill replaces three functions with slow ones, which Plotly calls for every point, so they are
# put back.
_INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title>
HEAD
{%css%}</head>
<body><noscript>Reseed needs JavaScript.</noscript>{%app_entry%}
<footer>{%config%}
<script>const builtIn = [String.prototype.trim, parseInt, parseFloat];</script>
{%scripts%}
<script>[String.prototype.trim, parseInt, parseFloat] = builtIn;</script>
{%renderer%}</footer></body>
</html>"""


def create_app(
    hub: Hub, prefix: str = "/", access: Access | None = None, network_url: str | None = None
) -> Dash:
    """`prefix` is the path under which a proxy shows the app to browsers.

    `network_url` takes the place of a loopback address in the links that Share gives.
    """
    access, pages = access or Access(), find_pages()
    hub.shared = bool(access.token) and not isinstance(hub, FramedHub)
    if isinstance(hub, FramedHub):
        hub.keep_files = False  # its links die with its port, and its token may be handed on
    facts = {
        "root": prefix,
        "token": access.token,
        "networkUrl": network_url,
        "uploads": hub.uploads.allowed,
        "data": hub.spaces.default,
        "unchanged": [
            name for name in hub.spaces.titles if name in BUILT_IN or counts_alike(hub.spaces.get(name))
        ],
        "listed": [{"value": name, "label": title} for name, title in hub.spaces.titles.items()],
        "pages": {path: {"keeps": page.keeps, "ownData": page.own_data} for path, page in pages.items()},
    }
    settings = json.dumps(facts).replace("<", "\\u003c").replace("{%", "{\\u0025")
    head = static.head(prefix) + f'<script type="application/json" id="reseed-facts">{settings}</script>'
    app = Dash(
        "reseed",
        title="Reseed",
        update_title=None,
        assets_folder=str(bundled("assets")),
        assets_ignore=r"\.(js|css)$",  # `static` links these; a module would otherwise run twice
        requests_pathname_prefix=prefix,
        routes_pathname_prefix="/",
        index_string=_INDEX.replace("HEAD", f"{head}<script>{THEME_SCRIPT}</script>"),
        suppress_callback_exceptions=True,  # each page has only its own components
        add_log_handler=False,
        enable_mcp=False,
    )
    # Dash starts once the modules have defined Reseed's own components.
    app.renderer = f'import("reseed/{static.ENTRY}").then(({{ hooks }}) => new DashRenderer(hooks));'
    app.server.config["MAX_CONTENT_LENGTH"] = MOST_REQUEST_BYTES
    app.layout = shell.frame(hub, pages.values(), prefix)

    def visit_of(asked: Any) -> Visit:
        path = field_of(asked, "path", str, "").removeprefix(prefix.rstrip("/"))
        first, _, rest = path.strip("/").partition("/")
        return Visit.of(asked, hub, pages.get(first), rest, prefix)

    # Links between pages load the document anew, so nothing in the browser has to tidy up.
    @app.callback(Output("page", "children"), Input("location", "pathname"))
    def show_page(pathname: Any) -> Any:
        visit = visit_of({"path": str(pathname)})
        return visit.page.layout(visit) if visit.page else shell.not_found(prefix)

    register_panels(app, visit_of)
    for register in filter(None, (shell.register, *(page.register for page in pages.values()))):
        register(app, hub)
    routes = [
        map_routes(hub),
        picture_routes(hub),
        export_routes(visit_of),
        name_routes(visit_of),
        upload_routes(hub),
        reading_routes(hub),
    ]
    for blueprint in [*routes, frame_routes(hub)] if isinstance(hub, FramedHub) else routes:
        app.server.register_blueprint(blueprint)
    static.register(app.server, compress=bool(access.token))
    app.server.wsgi_app = Gate(app.server.wsgi_app, access, prefix)
    return app
