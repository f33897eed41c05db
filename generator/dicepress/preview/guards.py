"""Who may ask the preview for anything: its own pages, and no other site's."""

import re
from email.message import Message
from hmac import compare_digest

TOKEN_HEADER = "X-Workbench-Token"
EVERY_ANSWER = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
# A chart's strokes are styled inline. Nothing else that came from a book can run or fetch.
WORKBENCH_POLICY = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
}
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]+)?", re.IGNORECASE)


def is_own_host(headers: Message) -> bool:
    """Another site can give this address a name of its own, and so pass for the same origin."""
    return bool(_OWN_HOST.fullmatch(headers.get("Host", "")))


def is_own_page(headers: Message) -> bool:
    """Another port of this computer is another site. A program that is no browser names none."""
    own = f"http://{headers.get('Host')}"
    fetched_by = headers.get("Sec-Fetch-Site", "none")
    return headers.get("Origin", own) == own and fetched_by in ("none", "same-origin")


def has_token(headers: Message, token: str) -> bool:
    return compare_digest(str(headers.get(TOKEN_HEADER, "")).encode(), token.encode())
