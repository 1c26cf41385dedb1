"""Apply an `Access` to every request, before Flask or Dash sees it."""

import hashlib
import hmac
import html
import json
import logging
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote, urlencode, urlsplit
from weakref import WeakKeyDictionary
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Request, Response
from werkzeug.utils import redirect

from reseed.web.server import accounts
from reseed.web.server.access import JOIN, Access, is_loopback

_NOT_LOCAL = (
    "This Reseed server answers only on its own machine, at localhost. To serve others, start it with "
    "--host 0.0.0.0; under another web server or behind a proxy, set RESEED_TOKEN."
)
_NOT_OWN = (
    "This Reseed server belongs to another account on this machine. If you started it, type the token "
    "that it has printed. Behind a proxy, set RESEED_TOKEN."
)
_NOT_JOINED = (
    "This Reseed server needs its join link. Ask whoever started it for the link or the token, "
    "and allow cookies for this address."
)
_WRONG_TOKEN = "That token is not this server's. It may have been restarted: ask for the new join link."
_OTHER_ORIGIN = "Reseed takes requests only from its own pages. A proxy must pass on the Host header."

_PAGE = """<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark"><title>Reseed</title><link rel="icon" href="data:,">
<style>body {{font: 18px/1.5 system-ui, sans-serif; max-width: 32em; margin: 18vh auto; padding: 0 1em}}
input, button {{font: inherit; padding: .3em .6em}}</style>
<main><h1>Reseed</h1><p>{sentence}</p>{form}</main></html>"""
_FORM = f"""<form><label>Token <input name="{JOIN}" required autofocus autocomplete="off"
autocapitalize="off" spellcheck="false"></label> <button>Join</button></form>"""


class Gate:
    """WSGI middleware. `prefix` is the path under which browsers see the app."""

    def __init__(self, app: WSGIApplication, access: Access, prefix: str) -> None:
        self._app, self._prefix, self._is_private = app, prefix, not access.token
        # A private server has a token too, for an owner whose browser runs under another account.
        self._token = access.token or Access.with_new_token().token or ""
        self._token_is_printed = False
        self._own: WeakKeyDictionary[Any, bool] = WeakKeyDictionary()  # by connection
        # A browser shares cookies between the ports of a host, so each token has a cookie of its own.
        self._cookie = f"reseed-{hashlib.sha256(self._token.encode()).hexdigest()[:12]}"

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        own_answer = self._answer(Request(environ, populate_request=False, shallow=True))
        if own_answer is None:
            return self._app(environ, start_response)
        own_answer.cache_control.no_store = True
        return own_answer(environ, start_response)

    def _answer(self, request: Request) -> Response | None:
        """A refusal, a welcome, or None to let the request through."""
        if _is_from_other_origin(request):
            return _refusal(request, _OTHER_ORIGIN)
        if self._is_private and not _is_local(request):
            return _refusal(request, _NOT_LOCAL)
        if self._is_private and self._is_own(request.environ):
            return None
        joined = self._matches(request.cookies.get(self._cookie, ""))
        if request.method == "GET" and JOIN in request.args:
            if joined or self._matches(request.args[JOIN].strip()):
                return self._welcome(request)
            return _refusal(request, _WRONG_TOKEN, _FORM)
        if joined:
            return None
        # The owner's own requests are refused too once their tab has closed, but those are not for a page.
        if self._is_private and not self._token_is_printed and request.accept_mimetypes.best == "text/html":
            self._token_is_printed = True
            logging.getLogger(__name__).warning(
                "Reseed refused another account on this machine. If that was you, add ?%s=%s to the address.",
                JOIN,
                self._token,
            )
        return _refusal(request, _NOT_OWN if self._is_private else _NOT_JOINED, _FORM)

    def _is_own(self, environ: WSGIEnvironment) -> bool:
        """Looked up once for each of waitress's connections. A Unix socket has no ports, and its own mode."""
        ports = [str(environ.get(name)) for name in ("REMOTE_PORT", "SERVER_PORT")]
        if not all(map(str.isdecimal, ports)):
            return True
        connection = getattr(environ.get("waitress.client_disconnected"), "__self__", None)
        if connection is None:
            return accounts.is_own(*map(int, ports))
        if connection not in self._own:
            self._own[connection] = accounts.is_own(*map(int, ports))
        return self._own[connection]

    def _matches(self, given: str) -> bool:
        return hmac.compare_digest(given.encode(errors="replace"), self._token.encode())

    def _welcome(self, request: Request) -> Response:
        """Move the token from the address to a cookie. The browser keeps the fragment, which is the view."""
        query = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != JOIN])
        here = "./" + quote(request.path.rpartition("/")[2])  # relative, so right behind any proxy
        response = redirect(f"{here}?{query}" if query else here, 303)
        # Inside another site's page, such as a notebook, a browser accepts only a partitioned cookie.
        fetched = request.headers.get("Sec-Fetch-Dest"), request.headers.get("Sec-Fetch-Site")
        framed = fetched == ("iframe", "cross-site")
        response.set_cookie(
            self._cookie,
            self._token,
            path=self._prefix,
            httponly=True,
            samesite="None" if framed else "Lax",
            secure=framed or _is_https(request),
            partitioned=framed,
        )
        return response


def _is_local(request: Request) -> bool:
    """The Host header gives away a web page whose own name was made to point at this machine."""
    return _names_loopback(request) and is_loopback(request.remote_addr or "localhost")  # or a Unix socket


def _names_loopback(request: Request) -> bool:
    try:
        return is_loopback(urlsplit(f"//{request.headers.get('Host', 'localhost')}").hostname or "")
    except ValueError:
        return False


def _is_https(request: Request) -> bool:
    """As the browser sees it. A proxy may not say, but Sec-Fetch-Site goes only over HTTPS or to loopback."""
    return (
        request.is_secure
        or request.headers.get("X-Forwarded-Proto", "").startswith("https")
        or ("Sec-Fetch-Site" in request.headers and not _names_loopback(request))
    )


def _is_from_other_origin(request: Request) -> bool:
    """Others may link to a page or frame it, and no more. Over plain HTTP, only Origin says who asks."""
    headers = request.headers
    if request.method == "GET" and headers.get("Sec-Fetch-Mode") == "navigate":
        return False
    if site := headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    return "Origin" in headers and headers["Origin"].partition("://")[2] != headers.get("Host")


def _refusal(request: Request, sentence: str, form: str = "") -> Response:
    if request.path.startswith("/_") or request.accept_mimetypes.best == "application/json":  # a script asks
        return Response(json.dumps({"error": sentence}), 403, mimetype="application/json")
    return Response(_PAGE.format(sentence=html.escape(sentence), form=form), 403, mimetype="text/html")
