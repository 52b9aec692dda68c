"""Fetch a gzipped archive from a server that is sometimes busy."""

import gzip
import logging
import os
from http import HTTPStatus
from pathlib import Path

import requests
from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential
from urllib3.exceptions import MaxRetryError

from oldnew.errors import OldnewError

ATTEMPTS = 5
BACK_OFF = wait_exponential(multiplier=2)  # 2, 4, 8 and 16 seconds
LONGEST_WAIT = 60
BUSY = (408, 429, 500, 502, 503, 504)

log = logging.getLogger("oldnew")


class DownloadError(OldnewError):
    """The message is the cause, as a clause."""


class _PassingError(DownloadError):
    def __init__(self, cause: str, retry_after: str = "") -> None:
        super().__init__(cause)
        self.seconds = int(retry_after) if retry_after.isdecimal() else 0


def download(url: str, archive: Path) -> None:
    """Tries again if the server is busy or the stream is cut, but not if there is no connection at all."""
    retrying = Retrying(
        retry=retry_if_exception_type(_PassingError),
        stop=stop_after_attempt(ATTEMPTS),
        wait=_pause,
        before_sleep=_announce,
        reraise=True,
    )
    try:
        retrying(_attempt, url, archive)
    except _PassingError as error:
        raise DownloadError(f"{error}, on the last of {ATTEMPTS} attempts") from None


def _attempt(url: str, archive: Path) -> None:
    try:
        with requests.get(url, stream=True, timeout=30) as response, archive.open("wb") as file:
            _check_status(response)
            file.writelines(response.iter_content(2**16))
        # Where a server states no length, only the archive's own end shows that it is whole.
        with gzip.open(archive) as content:
            content.seek(0, os.SEEK_END)
    except (requests.RequestException, EOFError) as error:
        if error.args and isinstance(
            error.args[0], MaxRetryError
        ):  # How urllib3 says that it never connected.
            raise DownloadError(f"the server could not be reached ({type(error).__name__})") from None
        raise _PassingError("the stream was cut") from None


def _check_status(response: requests.Response) -> None:
    if response.status_code == HTTPStatus.OK:
        return
    cause = f"the server answered {response.status_code} {response.reason}".strip()
    if response.status_code in BUSY:
        raise _PassingError(cause, response.headers.get("Retry-After", ""))
    raise DownloadError(cause)


def _pause(state: RetryCallState) -> float:
    return min(max(BACK_OFF(state), _error(state).seconds), LONGEST_WAIT)


def _announce(state: RetryCallState) -> None:
    log.warning("Downloading the data: %s. Trying again in %.0f s.", _error(state), state.upcoming_sleep)


def _error(state: RetryCallState) -> _PassingError:
    return state.outcome.exception()  # type: ignore[union-attr, return-value]
