"""HTTP: JSON in and out, refusals as exceptions, and retries."""

import json
import random
import time
from collections.abc import Mapping
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import Request, urlopen

#: Longer than any long poll of this client.
TIMEOUT_SECONDS = 60
FIRST_PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 5


class ProblemError(Exception):
    """A request that the server, or a proxy in front of it, refused."""

    def __init__(self, status: int, problem: dict[str, Any]) -> None:
        super().__init__(status, problem)
        self.status = status
        #: The whole document, with fields such as `ticket_id`. A proxy's refusal has none.
        self.problem = problem
        #: The last part of the problem's `type`, such as `already-queued`.
        self.kind: str = problem.get("type", "").rpartition(":")[2]
        #: The field at fault, such as `players.0.rating`.
        self.field: str | None = problem.get("field")
        #: Seconds after which the request may succeed.
        self.retry_after: float | None = problem.get("retry_after")

    def __str__(self) -> str:
        return str(self.problem.get("detail", f"the answer was {self.status}"))


class Connection:
    def __init__(self, url: str, key: str | None = None, *, retry_for: float = 60) -> None:
        """`retry_for` is the seconds for which to try again while the server is away or busy."""
        if urlsplit(url).scheme not in ("http", "https"):
            raise ValueError(f"expected an address such as http://127.0.0.1:7700, not {url!r}")
        self._url, self._key, self._retry_for = url.rstrip("/"), key, retry_for

    def request(
        self,
        method: str,
        path: str,
        body: object = None,
        *,
        query: Mapping[str, object] | None = None,
        repeatable: bool = False,
    ) -> Any:
        """Calls any route that answers with JSON.

        A POST whose answer is lost is sent again only if it is `repeatable`. A refusal raises
        `ProblemError`, and a server that stays away `OSError`.
        """
        given = {name: value for name, value in (query or {}).items() if value is not None}
        given = {k: json.dumps(v) if isinstance(v, bool) else v for k, v in given.items()}
        url = self._url + path + (f"?{urlencode(given)}" if given else "")
        data = None if body is None else json.dumps(body, allow_nan=False).encode()
        may_repeat = repeatable or method != "POST"
        longest, left = FIRST_PAUSE_SECONDS, self._retry_for
        while True:
            # Clients pause for different times, so that they do not all come back at once.
            pause = random.uniform(longest / 2, longest)
            try:
                return self._send(Request(url, data, method=method))
            except ProblemError as refusal:
                pause += refusal.retry_after or 0
                is_limited = refusal.status == 429 and refusal.kind != "cooling-down"
                is_away = refusal.status in (502, 503, 504)
                if pause > left or not (is_limited or (is_away and may_repeat)):
                    raise
            except OSError as error:
                never_sent = isinstance(getattr(error, "reason", None), ConnectionRefusedError)
                if pause > left or not (may_repeat or never_sent):
                    raise
            time.sleep(pause)
            longest, left = min(longest * 2, LONGEST_PAUSE_SECONDS), left - pause

    def _send(self, request: Request) -> Any:
        request.add_header("content-type", "application/json")
        if self._key:
            request.add_unredirected_header("authorization", f"Bearer {self._key}")
        try:
            try:
                with urlopen(request, timeout=TIMEOUT_SECONDS) as response:
                    return json.loads(response.read() or "null")
            except HTTPError as refusal:
                with refusal:
                    is_ours = refusal.headers.get_content_type() == "application/problem+json"
                    problem = json.load(refusal) if is_ours else {}
                raise ProblemError(refusal.code, problem) from None
        except HTTPException as error:
            raise ConnectionError(f"the answer was cut short: {error!r}") from error
