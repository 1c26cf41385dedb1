"""Serve the dashboard: map vectors over perplexities and seeds, and see which clusters to believe."""

import argparse
import os
import signal
import threading
import webbrowser
from pathlib import Path

from reseed._util.threads import thread_count
from reseed.added.joining import joined
from reseed.cli.against import add_against_arguments, read_against
from reseed.cli.place import add_place_arguments, read_placed
from reseed.cli.source import add_computing_arguments, add_source_arguments, read_source, warn
from reseed.compare.spaces.partners import find_partners
from reseed.sources import BUILT_IN
from reseed.sources.io.downloads import DOWNLOADS

MOST_CHILDREN = 4
"""Processes that work aside for a class. Each takes about 300 MB."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser, default="words")
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        help="the address to listen on (default: %(default)s); 0.0.0.0 serves a class, and prints its link",
    )
    parser.add_argument("--port", type=int, help="the port (default: the first free one from 8050)")
    parser.add_argument("--prefix", metavar="/PATH/", help="the path under which a proxy shows the server")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--no-uploads", action="store_true", help="let visitors open no data of their own")
    parser.add_argument(
        "--keep-files",
        action=argparse.BooleanOptionalAction,
        help="keep recent files, so that links outlive a restart (default: yes, unless serving a class)",
    )
    add_against_arguments(parser)
    add_place_arguments(parser)
    add_computing_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    from reseed.maps.remote import cluster_at
    from reseed.web.server.access import Access, files_kept, is_loopback, proxy_prefix, uploads_allowed
    from reseed.web.server.process import dedicate_process
    from reseed.web.server.serve import Server, listen
    from reseed.web.state.against import STARTED_WITH
    from reseed.web.state.hub import Hub
    from reseed.web.uploads.own import corrections_in, opened_at, own_file
    from reseed.web.uploads.reopening import keep_paths

    prefix = proxy_prefix(arguments.prefix)
    proxied = prefix != "/"  # a proxy would pass anyone off as local, so a token is needed
    # These come first, so that a taken port or a wrong address wastes no reading.
    with listen(arguments.host, arguments.port) as listener, cluster_at(arguments.scheduler) as remote:
        shared = not is_loopback(listener.getsockname()[0])
        access = Access.from_environment(needs_token=shared or proxied)
        space = read_source(arguments)
        warn(*space.warnings)
        if paths := _paths(arguments):
            opened_at(space, paths, options := corrections_in(vars(arguments)))
        plain = arguments.source in BUILT_IN and not arguments.labels and not arguments.prepare
        own = arguments.source if plain else space
        uploads = uploads_allowed() and not arguments.no_uploads
        hub = Hub(
            own,
            threads=arguments.threads,
            cache=not arguments.no_cache,
            remote=remote,
            uploads=uploads,
            keep_files=files_kept() if arguments.keep_files is None else arguments.keep_files,
        )
        if batches := read_placed(arguments, space):
            warn(*(text for text in joined(space, *batches).warnings if text not in space.warnings))
            hub.started_with = {hub.spaces.add(new): new for new in batches}
        if other := read_against(arguments, space):
            warn(find_partners(space, other).sentence)
            STARTED_WITH[hub] = other
        server = Server(hub, listener, prefix, access)
        server.children = min(thread_count(arguments.threads), MOST_CHILDREN) if access.token else 0
        if not access.token:  # others may not see other sheets
            server.hub.own_file = own_file(arguments.source, arguments.labels, vars(arguments))
        if paths:
            warn(*filter(None, [keep_paths(hub.recent, paths, hub.spaces.default, space, options)]))
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that uploads are removed
        link = access.link(server.url + "compare" * bool(other))
        print(f"Reseed is at {server.url if proxied else link} (Ctrl-C stops it)", flush=True)
        if proxied:
            print(f"Everyone joins through your proxy, at {access.link(prefix)}", flush=True)
        elif shared:
            print(_invitation([access.link(url) for url in server.network_urls]), flush=True)
        if not arguments.no_browser and not proxied:
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        dedicate_process()
        server.run()


def _paths(arguments: argparse.Namespace) -> list[Path]:
    """The source and its labels, if the source is a file or a folder and not a name."""
    paths = [Path(os.path.expanduser(one)) for one in (arguments.source, arguments.labels) if one]  # noqa: PTH111
    return paths if arguments.source not in (*BUILT_IN, *DOWNLOADS) and os.path.exists(paths[0]) else []  # noqa: PTH110


def _invitation(links: list[str]) -> str:
    if not links:
        return "This machine is on no network, so nobody else can join yet."
    others = (f"  or, from another of this machine's networks, {link}" for link in links[1:])
    return "\n".join([f"Others join at {links[0]}", *others])
