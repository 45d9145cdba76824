"""Calls to the HTTP API."""

import json
import os
import shutil
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from pathlib import Path
from urllib.parse import urlsplit

from .errors import ApiError, StatescopeError, UnreachableError
from .rows import Json, word

DEFAULT_URL = "http://127.0.0.1:7867"
# How long the server may stay silent, beyond any time that a request asks it to wait.
PATIENCE = 60.0


class Transport:
    """Has a connection for each call, so threads may share it.

    It uses no proxy and follows no redirect, so the token goes to the server alone.
    """

    def __init__(self, url: str | None, token: str | None, ca_file: str | os.PathLike[str] | None) -> None:
        self.url = (url or os.environ.get("STATESCOPE_URL") or DEFAULT_URL).strip()
        try:
            parts = urlsplit(self.url if "://" in self.url else f"http://{self.url}")
            self._host = parts.hostname or ""
            self._port = parts.port or (None if "://" in self.url else urlsplit(DEFAULT_URL).port)
            self._api = f"{parts.path.rstrip('/')}/api/v1"
            if not self._host or parts.scheme not in ("http", "https", "ws", "wss"):
                raise ValueError
        except ValueError:
            raise StatescopeError(f'"{self.url}" is not a URL like {DEFAULT_URL}') from None

        token = (os.environ.get("STATESCOPE_TOKEN", "") if token is None else token).strip()
        if not (token.isascii() and token.isprintable()):
            raise StatescopeError("the token has a character that no token has; copy it again")
        self._headers = {"Content-Type": "application/json"}
        if token:
            self._headers["Authorization"] = f"Bearer {token}"

        self._tls: ssl.SSLContext | None = None
        if parts.scheme in ("https", "wss"):
            ca_file = ca_file or os.environ.get("STATESCOPE_CA") or None
            try:
                self._tls = ssl.create_default_context(cafile=ca_file)
            except OSError as error:
                raise StatescopeError(f'cannot read PEM certificates from "{ca_file}": {error}') from error
            if ca_file:
                # Python 3.13 would refuse an authority with no key usage, which games and the CLI take.
                self._tls.verify_flags &= ~ssl.VERIFY_X509_STRICT

    def call(self, method: str, request: Json) -> Json:
        timeout = PATIENCE + max(request.get("timeout", 0), 0)
        with self._exchange("POST", method, request, timeout) as response:
            reply: Json = json.load(response)
            return reply

    def follow(self, method: str, request: Json, version: str, timeout: float | None) -> tuple[Json, str]:
        """The reply and its version, once that is no longer `version`. Raises TimeoutError."""
        try:
            with self._exchange("POST", f"{method}?since={version}", request, timeout) as response:
                return json.load(response), response.headers["Statescope-Version"]
        except UnreachableError as error:
            if timeout is not None and isinstance(error.__cause__, TimeoutError):
                raise TimeoutError from error
            raise

    def download(self, recording: str, path: Path) -> None:
        """Replaces `path` only with a whole file."""
        partial = path.with_name(f"{path.name}.part")
        try:
            with partial.open("wb") as file, self._exchange("GET", f"file/{recording}", None) as response:
                shutil.copyfileobj(response, file)
                if response.length:
                    raise HTTPException("the download was cut short")
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)

    @contextmanager
    def _exchange(
        self, verb: str, route: str, request: Json | None, timeout: float | None = PATIENCE
    ) -> Iterator[HTTPResponse]:
        body = None if request is None else json.dumps(request, allow_nan=False).encode()
        connection = (
            HTTPSConnection(self._host, self._port, timeout=timeout, context=self._tls)
            if self._tls
            else HTTPConnection(self._host, self._port, timeout=timeout)
        )
        try:
            with closing(connection):
                connection.request(verb, f"{self._api}/{route}", body, self._headers)
                with connection.getresponse() as response:
                    if response.status != 200:
                        error = json.load(response)["error"]
                        raise ApiError(word(error.get("code", "CODE_INTERNAL")), error["message"])
                    yield response
        except ssl.SSLCertVerificationError as error:
            raise UnreachableError(
                f"the certificate of {self.url} is not trusted ({error.verify_message}); "
                "set STATESCOPE_CA to the file of the authority that signed it"
            ) from error
        except (OSError, HTTPException) as error:
            raise UnreachableError(
                f"no answer from {self.url} ({error}); run `statescope serve`, or set STATESCOPE_URL"
            ) from error
        except (ValueError, LookupError, TypeError) as error:
            raise UnreachableError(f"what answers at {self.url} is not a Statescope server") from error
