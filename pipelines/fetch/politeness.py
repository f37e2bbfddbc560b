"""What a polite client does: say who it is, and wait when it is told to."""

import re
import time
from email.utils import parsedate_to_datetime
from importlib.metadata import version

import httpx

from extractors.base.errors import InputError, UnavailableError

RETRIES = 4
TIMEOUT_SECONDS = 60
# Rather than sleep longer than this, stop. Both commands resume.
LONGEST_WAIT_SECONDS = 600

_CONTACT = re.compile(r"\S@\S+\.\S|https?://\S+\.\S|User:\S")
FORBIDDEN_ADVICE = (
    " Wikimedia refuses clients that do not say who runs them. Give your email address or URL "
    "with --contact."
)


def user_agent(contact: str | None) -> str:
    product = f"corefkb/{version('corefkb')}"
    if contact is None:
        return product
    if not (_CONTACT.search(contact) and contact.isascii() and contact.isprintable()):
        raise InputError(
            f"--contact {contact!r} must hold an email address or a URL, in plain ASCII, "
            "so that the wiki's operators can reach you."
        )
    return f"{product} ({contact.strip()})"


def checked_url(url: str, option: str) -> httpx.URL:
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        parsed = httpx.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host:
        raise InputError(f"{option} must be an address that starts with https:// or http://.")
    return parsed


def without_password(url: httpx.URL | str) -> str:
    return str(httpx.URL(url).copy_with(username=None, password=None, query=None))


def retry_after(response: httpx.Response) -> float | None:
    """The seconds that the server asks us to wait, whether it gives a number or a date."""
    header = response.headers.get("Retry-After", "").strip()
    try:
        is_number = header.replace(".", "", 1).isdecimal()
        wait = (
            float(header) if is_number else parsedate_to_datetime(header).timestamp() - time.time()
        )
    except ValueError:
        return None
    if wait > LONGEST_WAIT_SECONDS:
        raise UnavailableError(
            f"{without_password(response.url)} asks for a pause of {wait / 60:,.0f} minutes. "
            "Run the same command after that, and it will resume."
        )
    return max(wait, 0)
