"""A throttled MediaWiki client on top of Wikipedia-API.

The library supplies the session, the User-Agent and the retries. Its page objects are not used:
they cost several requests a page, list a huge category all at once, stop at 500 categories, and
report the API's errors as `KeyError`. So this module, alone, uses the library's private methods,
and pyproject.toml pins its version.
"""

import math
import time
from collections.abc import Iterator
from typing import Any

import httpx
import wikipediaapi

from extractors.base.errors import InputError, UnavailableError
from pipelines.fetch import politeness

# Wikimedia's limit for a client that names its operator.
WIKIMEDIA_REQUESTS_A_MINUTE = 200
_TRANSIENT_ERRORS = ("maxlag", "ratelimited", "readonly", "internal_api_error")

Reply = dict[str, Any]


class WikiApi(wikipediaapi.Wikipedia):
    def __init__(
        self, url: str, contact: str, requests_a_minute: float, retry_wait: float = 1.0
    ) -> None:
        self._url = politeness.checked_url(url, "--api-url")
        self.address = politeness.without_password(self._url)
        if not requests_a_minute > 0:
            raise InputError("--rate must be above 0.")
        is_wikimedia = f".{self._url.host}".endswith((".wikipedia.org", ".wikimedia.org"))
        if is_wikimedia and requests_a_minute > WIKIMEDIA_REQUESTS_A_MINUTE:
            raise InputError(
                f"Wikimedia allows {WIKIMEDIA_REQUESTS_A_MINUTE} requests a minute. Lower --rate, "
                "or use `corefkb download` for a whole wiki."
            )
        self._interval = 60 / requests_a_minute
        self._next_request = 0.0
        self.requests = 0
        super().__init__(
            user_agent=politeness.user_agent(contact),
            max_retries=politeness.RETRIES,
            retry_wait=retry_wait,
            timeout=politeness.TIMEOUT_SECONDS,
            follow_redirects=True,
            auth=(self._url.username, self._url.password) if self._url.username else None,
            transport=None,  # The library's own would ignore HTTPS_PROXY.
        )

    def close(self) -> None:
        self._client.close()

    def query(self, **parameters: Any) -> Reply:
        """One request. The reply has a `query`, and a `continue` if there is more."""
        defaults = {"action": "query", "format": "json", "formatversion": 2, "maxlag": 5}
        try:
            return self._get(self.language, defaults | parameters)
        except wikipediaapi.WikiInvalidJsonError:
            raise self._not_an_api("it does not answer in JSON") from None
        except wikipediaapi.WikiHttpError as error:
            if error.status_code == 404:
                raise self._not_an_api("it answers 404 Not Found") from None
            if error.status_code == 403:
                advice = politeness.FORBIDDEN_ADVICE
                message = f"{self.address} answers with HTTP status 403.{advice}"
                raise UnavailableError(message) from None
            cause = f"answers with HTTP status {error.status_code}"
        except wikipediaapi.WikipediaException:
            cause = "cannot be reached"
        raise UnavailableError(f"{self.address} {cause}. Run the same command later to resume.")

    def query_to_the_end(self, **parameters: Any) -> Iterator[Reply]:
        """The `query` of each reply, following continuations."""
        position: Reply | None = {}
        while position is not None:
            reply = self.query(**parameters, **position)
            yield reply["query"]
            position = self.next_position(reply, position)

    def next_position(self, reply: Reply, position: Reply) -> Reply | None:
        if reply.get("continue") == position:
            raise UnavailableError(f"{self.address} keeps sending the same part of a list.")
        return reply.get("continue")

    def _not_an_api(self, why: str) -> InputError:
        return InputError(
            f"{self.address} is not a MediaWiki API: {why}. --api-url usually ends in /w/api.php "
            "or /api.php; the wiki's Special:Version page gives it."
        )

    # The rest overrides the library.

    def _build_url(self, language: str) -> str:
        return self.address

    def _do_get(self, url: str, params: dict[str, Any]) -> Reply:
        time.sleep(max(self._next_request - time.monotonic(), 0))
        self.requests += 1
        try:
            return super()._do_get(url, params)
        except httpx.TransportError as error:  # It would not retry a connection that drops.
            raise wikipediaapi.WikiConnectionError(url) from error
        finally:
            self._next_request = time.monotonic() + self._interval

    def _process_response(self, r: httpx.Response, url: str) -> Reply:
        # The library honours Retry-After only as a number, and only with status 429.
        if r.status_code in (429, 503):
            raise _pause(r, url)
        reply = super()._process_response(r, url)
        error = reply.get("error") if isinstance(reply, dict) else None
        if isinstance(error, dict):
            if str(error.get("code")).startswith(_TRANSIENT_ERRORS):
                raise _pause(r, url)
            raise InputError(f"{self.address} refuses: {error.get('info')} ({error.get('code')})")
        if not isinstance(reply, dict) or not isinstance(reply.get("query"), dict):
            raise self._not_an_api("its answer holds no query result")
        return reply


def _pause(response: httpx.Response, url: str) -> Exception:
    wait = politeness.retry_after(response)
    pause = wikipediaapi.WikiRateLimitError(url, None if wait is None else math.ceil(wait))
    pause.status_code = 503 if response.status_code == 200 else response.status_code
    return pause
