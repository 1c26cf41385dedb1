"""`show`: the dashboard on data that is in Python, and the handle that reads its selection back."""

import contextlib
import threading
import warnings
import webbrowser
from dataclasses import replace
from html import escape
from numbers import Integral
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import pandas as pd

from reseed._util.arrays import Ints
from reseed._util.imports import IMPORTING
from reseed.api import space_of
from reseed.api.results import Maps
from reseed.external import ForeignMap
from reseed.maps.settings import require_number
from reseed.maps.tsne.head_start import compile_in_child
from reseed.names.identity import named_file, read_from
from reseed.names.store import NameStore
from reseed.notebook import jupyter
from reseed.present.contract.keys import fragment
from reseed.space import Space
from reseed.web.server.access import Access
from reseed.web.server.serve import Server, listen
from reseed.web.state.external_maps import open_view
from reseed.web.state.framed import FramedHub

_SCALE = 0.8  # so that the list, the map and the grid fit side by side in the width of a cell
_open: list["Dashboard"] = []


def show(
    data: Any,
    *,
    height: int = 640,
    port: int | None = None,
    proxy: str | bool | None = None,
    block: bool | None = None,
) -> "Dashboard":
    """Open the dashboard: under the cell in a notebook, and elsewhere in a browser.

    Args:
        data: Anything that `audit` takes, or an audit, whose maps are then used again.
        height: In a notebook, in pixels.
        port: By default any free one.
        proxy: For a browser on another machine: True for jupyter-server-proxy, a path or address such as
            "/proxy/{port}/", or False for none. By default JupyterHub and jupyter-server-proxy are detected.
        block: Whether to wait here until Ctrl-C. By default only a script does.

    Returns:
        The running dashboard, from which the selection and the names can be read. It replaces the one from
        the cell's last run.
    """
    require_number(height, "The height", 200, 10_000, Integral)
    require_number(port or 0, "The port", 0, 65_535, Integral)
    template, execution = jupyter.proxy_template(proxy), jupyter.execution()
    compile_in_child()
    hub, view = _hub_for(data)
    open_view(hub, view)  # so that data which cannot be mapped is refused here, and not in the frame
    for earlier in list(_open):
        rerun = (
            execution.cell and earlier._execution.cell == execution.cell and earlier._execution != execution
        )
        if rerun or earlier._server.port == port:
            earlier.close()
    dashboard = Dashboard(hub, view, port, template, execution)
    if jupyter.kernel():
        dashboard._display(height)
    else:
        print(f"Reseed is at {dashboard.url}", flush=True)
        if urlsplit(dashboard.url).netloc:
            threading.Thread(target=webbrowser.open, args=(dashboard.url,), daemon=True).start()
    if block or (block is None and not jupyter.is_interactive()):
        dashboard._wait()
    return dashboard


class Dashboard:
    """A running dashboard. It serves until `close`, the end of a `with` block, or the end of the process."""

    def __init__(
        self,
        hub: FramedHub,
        view: dict[str, Any],
        port: int | None,
        template: str | None,
        execution: jupyter.Execution,
    ) -> None:
        self._frame, self._space, self._execution = hub.frame, hub.own, execution
        listener = listen("127.0.0.1", port or 0)
        address = template and template.replace("{port}", str(listener.getsockname()[1]))
        # A proxy passes on its own host name, and may be on a machine that others use too.
        # The token is saved with the notebook, so it is never the lasting one of the environment.
        access = Access.with_new_token() if address or Access.from_environment().token else Access()
        self._server = Server(hub, listener, urlsplit(address or "/").path, access)
        link = access.link(address or self._server.url)
        self._url = f"{link}{'&' if access.token else '?'}frame={hub.frame.secret}{fragment(view)}"
        self._output: Any = None
        self._thread = threading.Thread(target=self._server.run, name="reseed-server", daemon=True)
        self._thread.start()
        _open.append(self)

    @property
    def url(self) -> str:
        """The page whose selection is read back. Behind a proxy this may be only a path."""
        return self._url

    @property
    def space(self) -> Space:
        return self._space

    @property
    def selection(self) -> Ints:
        """The rows of `space` that are selected now, rising. Another visitor's selection never counts."""
        rows = self._frame.rows
        if rows is None:
            warnings.warn("The page shows another data set, so no row of this one is selected.", stacklevel=2)
        return np.empty(0, np.int64) if rows is None else rows.copy()

    @property
    def names(self) -> pd.DataFrame:
        """`my_name`, `my_tags` and `my_note` for each row of `space`, as they are saved now."""
        return NameStore().read(self._space).columns(len(self._space))

    def close(self) -> None:
        """Stop serving. The last selection can still be read."""
        if self not in _open:
            return
        _open.remove(self)
        self._server.stop()
        self._thread.join(5)
        del self._server  # and with it the maps
        if self._output:
            self._output.update({"text/plain": "This Reseed dashboard was closed."}, raw=True)

    def __enter__(self) -> "Dashboard":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Dashboard of {self._space!r}{'' if self in _open else ', closed'}>"

    def _display(self, height: int) -> None:
        with IMPORTING:
            from IPython.display import display

        url = escape(self._url)
        html = (
            f'<div style="height:{height}px;overflow:hidden;border:1px solid rgba(128,128,128,.4)">'
            f'<iframe src="{url}" title="Reseed" allow="clipboard-write; fullscreen" style="border:0;'
            f"width:{1 / _SCALE:.0%};max-width:none;height:{1 / _SCALE:.0%};transform:scale({_SCALE});"
            'transform-origin:0 0"></iframe></div>'
            f'<small><a href="{url}" target="_blank" rel="noopener">Open in a tab</a>. If the frame shows no '
            "page, run the cell again; on a remote kernel, install jupyter-server-proxy and pass "
            "<code>proxy=True</code>.</small>"
        )
        self._output = display({"text/html": html, "text/plain": repr(self)}, raw=True, display_id=True)

    def _wait(self) -> None:
        print("Ctrl-C stops it.", flush=True)
        with contextlib.suppress(KeyboardInterrupt):
            while self._thread.is_alive():
                self._thread.join(0.5)  # on Windows an endless wait cannot be interrupted
        self.close()


def _hub_for(data: Any) -> tuple[FramedHub, dict[str, Any]]:
    """The server's state, and the view that the page starts with."""
    if not isinstance(data, Maps):
        space, path = space_of(data), named_file(data)
        return FramedHub(read_from(space, path) if path else space), {}
    study, settings, space = data._study, data._study.settings, data.space
    view: dict[str, Any] = {
        "subset": {"kind": "first", "count": len(space)},
        "method": settings.method,
        "metric": settings.metric,
        "perplexities": list(settings.perplexities),
        "seeds": list(settings.seeds),
    }
    if isinstance(foreign := data._foreign, ForeignMap):
        space = replace(space, maps={**space.maps, foreign.name: foreign.layout})
        view["map"] = foreign.name
    return FramedHub(space, study, threads=data._threads, cache=study.sweep.cache is not None), view
