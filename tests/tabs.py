"""A browser's tab without a browser: it asks a server's panels through Dash's own route."""

import html
import json
import re
import time

import numpy as np

from reseed.present.packing import pack_rows, unpack_rows

PATIENCE = 180


def call(panel, asked):
    """The body of the request that Dash's renderer makes for a panel."""
    return {
        "output": f"..{panel}.answer...{panel}.children..",
        "outputs": [{"id": panel, "property": "answer"}, {"id": panel, "property": "children"}],
        "inputs": [{"id": panel, "property": "asked", "value": asked}],
    }


def text_of(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


class Tab:
    """`client` has Flask's `get` and `post`."""

    def __init__(self, client, path="/", visitor="ann", **view):
        self.client, self.path, self.view = client, path, view
        self.local = {"visitor": visitor, "tabName": "1"}

    def select(self, rows, **origin):
        self.view |= {"selection": pack_rows(np.array(rows)), "origin": origin}
        return self

    def question(self, polling=False):
        return {"path": self.path, "view": self.view, "local": self.local, "polling": polling}

    def ask(self, panel, polling=False):
        """Its `fills` and `effects`, and any Dash `children`."""
        response = self.client.post("/_dash-update-component", json=call(panel, self.question(polling)))
        assert response.status_code == 200, response.text[:300]
        props = json.loads(response.text, parse_constant=_refuse)["response"][panel]
        return props["answer"] | {"children": props["children"]}

    def markup(self, panel, element=None):
        return self.ask(panel)["fills"][element or panel]

    def text(self, panel, element=None):
        return text_of(self.markup(panel, element))

    def problem(self):
        return self.ask("progress")["effects"]["local"]["problem"]

    def scene(self, slot="map"):
        known = self.ask("progress", polling=True)["effects"]["local"]
        assert known["problem"] is None
        return known["scenes"][slot]

    def wait(self):
        deadline = time.monotonic() + PATIENCE
        while (answer := self.ask("progress", polling=True))["effects"]["again"]:
            assert time.monotonic() < deadline
            time.sleep(0.03)
        assert (answer["effects"]["local"]["problem"], answer["fills"]["progress"]) == (None, "")
        return self

    def get(self, route):
        """One of the routes of the main map's study."""
        return self.client.get(f"/_reseed/study/{self.scene()['study']}/{route}")

    def clusters(self, run):
        return [
            one | {"rows": unpack_rows(one["rows"]).tolist()} for one in self.get(f"clusters?run={run}").json
        ]


def _refuse(constant):
    raise AssertionError(f"A browser cannot read {constant}.")
