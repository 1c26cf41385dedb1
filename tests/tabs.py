"""A browser's tab without a browser: it asks a server's panels through Dash's own route."""

import html
import json
import re
import time
from urllib.parse import parse_qsl

import numpy as np
from bs4 import BeautifulSoup

from reseed.present.contract.keys import View
from reseed.present.packing import pack_rows, unpack_rows
from reseed.web.app import create_app

PATIENCE = 180


def call(panel, asked):
    """The body of the request that Dash's renderer makes for a panel."""
    return {
        "output": f"..{panel}.answer...{panel}.children..",
        "outputs": [{"id": panel, "property": "answer"}, {"id": panel, "property": "children"}],
        "inputs": [{"id": panel, "property": "asked", "value": asked}],
    }


def call_together(questions):
    """The same for the courier, whose questions are by panel."""
    return {
        "output": "courier.answers",
        "outputs": {"id": "courier", "property": "answers"},
        "inputs": [{"id": "courier", "property": "asked", "value": questions}],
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

    def find(self, panel, selector, text=""):
        """The elements of its answer that match, and that have this text or label."""
        found = BeautifulSoup("".join(self.ask(panel)["fills"].values()), "html.parser").select(selector)
        return [one for one in found if text in one.get_text() + one.get("aria-label", "")]

    def texts(self, panel, selector):
        return [one.get_text() for one in self.find(panel, selector)]

    def press(self, panel, text="", selector="[data-does], [data-rows]"):
        return self.click(self.find(panel, selector, text)[0])

    def click(self, element):
        """Change the view and the tab as the element would. Its other effects are left to a browser."""
        if element.has_attr("data-rows"):
            holder = (
                element
                if element.has_attr("data-origin")
                else element.find_parent(attrs={"data-origin": True})
            )
            rows = {"selection": element["data-rows"], "origin": json.loads(holder["data-origin"])}
            return self.set(**rows | json.loads(element.get("data-also", "{}")))
        effects = json.loads(element["data-does"])
        self.local |= effects.get("local", {})
        return self.set(**effects.get("view", {}))

    def set(self, **change):
        """What depended on a changed key goes with it, and None takes a key out."""
        gone = [key for key, value in change.items() if value != self.view.get(key)]
        for key in gone:
            gone += View.declared[key].clears
        view = self.view | dict.fromkeys(gone) | change
        self.view = {key: value for key, value in view.items() if value is not None}
        return self

    def post(self, route, **body):
        return self.client.post(f"/_reseed/{route}", json=self.question() | self.local | body)

    def upload(self, files, **more):
        """Send {name: bytes}, and return the source that they now are."""
        sizes = [{"name": name, "size": len(content)} for name, content in files.items()]
        source = self.post("uploads", files=sizes, **more).json["source"]
        for number, content in enumerate(files.values()):
            self.client.put(f"/_reseed/uploads/{source}/{number}/0", data=content)
        return source

    def read(self, source, **options):
        """Its `data`, or a `refusal`."""
        name = self.post("reads", source=source, options=options).json["read"]
        while "done" in (status := self.client.get(f"/_reseed/reads/{name}").json):
            pass
        return status

    def open(self, name, content, **options):
        """Go to the data of a file."""
        return self.set(data=self.read(self.upload({name: content}), **options)["data"])

    def export(self, file):
        response = self.post(f"export/{file}")
        assert response.status_code == 200, response.text[:300]
        return response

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


def view_of(link):
    pairs = parse_qsl(link.partition("#")[2])
    return {key: text if View.declared[key].text else json.loads(text) for key, text in pairs if key != "v"}


def tab_on(hub, path="/", **view):
    """A tab on a new server."""
    return Tab(create_app(hub).server.test_client(), path, **view)


def _refuse(constant):
    raise AssertionError(f"A browser cannot read {constant}.")
