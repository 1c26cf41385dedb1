"""Who may use a server: the browsers of the account that runs it, or anyone who has its token."""

import ipaddress
import os
import re
import secrets
from dataclasses import dataclass, field
from urllib.parse import urlencode

from reseed.errors import InputError

JOIN = "join"  # the link's parameter; Jupyter's proxy has its own use for "token"
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that is misread on a projector


@dataclass(frozen=True)
class Access:
    """Without a token, only this account on this machine is served, and only under a loopback name.

    With one, every request needs it, and may come from anywhere under any name, as through a proxy.
    Either way the page may be framed by another origin, but no other origin may send it requests.
    """

    token: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.token is not None and not re.fullmatch(r"[\w.~-]{12,200}", self.token, re.ASCII):
            raise InputError("RESEED_TOKEN must be 12 to 200 letters, digits, dots, dashes or underscores.")

    @classmethod
    def with_new_token(cls) -> "Access":
        """59 random bits, short enough to type."""
        return cls("-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(3)))

    @classmethod
    def from_environment(cls, needs_token: bool = False) -> "Access":
        if token := os.environ.get("RESEED_TOKEN"):
            return cls(token)
        return cls.with_new_token() if needs_token else cls()

    def link(self, url: str) -> str:
        """A page's address, which has no query or fragment, made to let its visitor in."""
        return f"{url}?{urlencode({JOIN: self.token})}" if self.token else url


def uploads_allowed() -> bool:
    """Whether the environment leaves uploads on."""
    return os.environ.get("RESEED_NO_UPLOADS", "") in ("", "0")


def files_kept() -> bool | None:
    """Whether the environment says to keep recent files. None leaves it to the kind of server."""
    given = os.environ.get("RESEED_KEEP_FILES", "")
    return given != "0" if given else None


def proxy_prefix(given: str | None = None) -> str:
    """The path under which a proxy shows the server, with a slash at each end."""
    path = (given or os.environ.get("RESEED_PREFIX", "")).strip("/")
    if not re.fullmatch(r"([\w~@-][\w.~@-]*(/|$))*", path, re.ASCII):
        raise InputError(f"The prefix must be a path such as /reseed/, not {path[:60]!r}.")
    return f"/{path}/" if path else "/"


def is_loopback(host: str) -> bool:
    """Whether a name or address can only mean this machine."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback
