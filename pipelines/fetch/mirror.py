"""HTTP requests to a dump server, with retries."""

import time
from collections.abc import Callable
from typing import TypeVar
from urllib.parse import urljoin

import httpx

from extractors.base.errors import UnavailableError
from pipelines.fetch import politeness

Result = TypeVar("Result")


class Mirror:
    def __init__(self, url: str, contact: str | None = None, retry_wait: float = 1.0) -> None:
        base = politeness.checked_url(url, "--mirror")
        self.address = politeness.without_password(base).rstrip("/")
        self._retry_wait = retry_wait
        self.client = httpx.Client(
            base_url=base,
            # Offsets and checksums are of the stored bytes, so nothing may be compressed again.
            headers={"User-Agent": politeness.user_agent(contact), "Accept-Encoding": "identity"},
            timeout=politeness.TIMEOUT_SECONDS,
            follow_redirects=True,
        )

    def close(self) -> None:
        self.client.close()

    def url_of(self, path: str) -> str:
        return urljoin(f"{self.address}/", path)

    def text(self, path: str) -> str | None:
        """A small file, or None if the server has no such thing."""

        def fetch() -> str | None:
            response = self.client.get(path)
            return None if response.status_code == 404 else response.raise_for_status().text

        return self.retrying(path, fetch)

    def retrying(
        self, path: str, attempt: Callable[[], Result], bytes_done: Callable[[], int] = int
    ) -> Result:
        """Try until several attempts in a row have failed with no rise in `bytes_done`."""
        failures, furthest = 0, bytes_done()
        while True:
            wait = None
            try:
                return attempt()
            except httpx.HTTPStatusError as error:
                status = error.response.status_code
                cause = f"HTTP status {status}"
                if status != 429 and status < 500:
                    advice = politeness.FORBIDDEN_ADVICE * (status == 403)
                    message = f"{self.url_of(path)} answers with {cause}.{advice}"
                    raise UnavailableError(message) from None
                wait = politeness.retry_after(error.response)
            except httpx.RequestError as error:
                cause = str(error) or type(error).__name__
            failures = 1 if bytes_done() > furthest else failures + 1
            furthest = max(furthest, bytes_done())
            if failures > politeness.RETRIES:
                raise UnavailableError(
                    f"{self.url_of(path)} cannot be fetched ({cause}). "
                    "Run the same command later to resume, or try another --mirror."
                )
            time.sleep(self._retry_wait * 2 ** (failures - 1) if wait is None else wait)
