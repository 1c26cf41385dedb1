"""Joining a server that has a token: by link, by typing, by Share, and from inside another site's page."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

import reseed
from browser.waiting import expect
from reseed.names.marks import Mark
from reseed.names.store import NameStore
from reseed.web.server.access import Access
from reseed.web.state.hub import Hub

ACCESS = Access.with_new_token()
VIEW = "#v=2&subset=%7B%22count%22%3A60%7D&method=pca&perplexities=%5B5%2C10%5D&seeds=%5B0%2C1%5D"
DROP = """() => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File(["a 1 2"], "a.txt"));
  dispatchEvent(new DragEvent("drop", {dataTransfer}));
}"""


@pytest.fixture(scope="module")
def classroom(start_server):
    return start_server(Hub("noise", uploads=False), access=ACCESS)


def shows_pca(page):
    expect(page.locator("#map .caption")).to_contain_text("PCA, judged against")


def test_share_gives_a_link_that_lets_a_classmate_into_the_same_view(visit, classroom):
    page = visit(ACCESS.link("") + VIEW, at=classroom, permissions=["clipboard-read", "clipboard-write"])
    shows_pca(page)
    assert page.url == classroom.url + VIEW
    assert ACCESS.token not in page.evaluate("document.cookie")
    page.click("#share")
    expect(page.locator("#toast")).to_contain_text("copied")
    link = page.evaluate("navigator.clipboard.readText()")
    shows_pca(visit(link.removeprefix(classroom.url), at=classroom))

    page.evaluate(
        "import('reseed/lib/client.js').then(({facts}) => facts.networkUrl = 'http://192.0.2.5:8050/')"
    )
    assert page.evaluate(
        "import('reseed/shell/header.js').then((header) => header.shareLink())"
    ) == link.replace(classroom.url, "http://192.0.2.5:8050/")


def test_a_visitor_without_the_link_can_type_the_token(visit, classroom):
    page = visit(VIEW, at=classroom, refusals=True)
    expect(page.locator("main")).to_contain_text("needs its join link")
    for token, then in ("a-wrong-guess", "not this server's"), (ACCESS.token, "Explore"):
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        expect(page.locator("body")).to_contain_text(then)
    shows_pca(page)


def test_a_page_that_is_no_longer_let_in_says_why(visit, classroom):
    page = visit(ACCESS.link("assets/icon.svg"), at=classroom).context.new_page()  # Dash logs each refusal
    page.goto(classroom.url + VIEW)
    shows_pca(page)
    page.context.clear_cookies()  # which is how a server with a new token sees it
    page.evaluate("reseed.apply({ view: { selection: [1, 2, 3] } })")
    expect(page.locator("#away")).to_contain_text("needs its join link")
    expect(page.locator("#toast")).not_to_contain_text("failed on that")
    page.context.request.get(ACCESS.link(classroom.url))
    expect(page.locator("#away")).to_be_hidden()


def test_a_student_is_the_same_on_another_port_and_by_their_code_anywhere(visit, classroom, start_server):
    def code_on(page):
        page.evaluate("reseed.apply({ opens: 'names' })")
        expect(page.locator(".own-code code")).to_be_visible()
        return page.locator(".own-code code").inner_text()

    shows_pca(page := visit(ACCESS.link("") + VIEW, at=classroom))
    code = code_on(page)
    store = NameStore(page.evaluate("JSON.parse(localStorage['reseed-visitor'])"))
    store.change(reseed.load("noise"), lambda names: names.merged("", [Mark(np.arange(9), "Mine")]))
    moved = page.context.new_page()
    moved.goto(start_server(Hub("noise"), access=ACCESS, own_port=True).url + VIEW)
    shows_pca(moved)
    assert code_on(moved) == code
    moved.evaluate("localStorage.clear()")

    shows_pca(other := visit(ACCESS.link("") + VIEW, at=classroom))
    assert code_on(other) != code
    other.get_by_label("Your earlier code").fill(code)
    other.keyboard.press("Enter")
    expect(other.locator("#names")).to_contain_text("Mine")
    other.reload()
    shows_pca(other)
    assert code_on(other) == code


def test_with_uploads_off_no_control_offers_them(visit, classroom):
    page = visit(ACCESS.link("words") + "#v=2&data=words", at=classroom)
    expect(page.locator("#words-phrases-answer table")).to_be_visible()
    for control in ("#open-file", "#words-upload", "#words-map-sentences"):
        expect(page.locator(control)).to_be_hidden()
    page.evaluate(DROP)
    expect(page.locator("#toast")).to_contain_text("takes no uploads")


def test_another_site_can_frame_the_page(chromium, start_server):
    classroom = start_server(Hub("noise"), access=ACCESS, own_port=True)

    class Notebook(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(
                f'<iframe width=1200 height=700 src="{ACCESS.link(classroom.url)}{VIEW}">'.encode()
            )

    with ThreadingHTTPServer(("127.0.0.1", 0), Notebook) as site, chromium.new_context() as context:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        try:
            page = context.new_page()
            page.goto(f"http://localhost:{site.server_port}/")  # another site than 127.0.0.1
            shows_pca(page.frame_locator("iframe"))
        finally:
            site.shutdown()
