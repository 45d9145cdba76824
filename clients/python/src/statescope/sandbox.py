"""A private server, and games that report to it."""

import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, TypeVar

from .client import Client
from .errors import ApiError, StatescopeError
from .rows import Json, Recording

_T = TypeVar("_T")
_Path = str | os.PathLike[str]

# A game this young may not have made all its machines yet.
_START_UP_SECONDS = 5
# How long the server may take to collect a dead game's last records from its spool.
_COLLECT_SECONDS = 5
_POLL_SECONDS = 0.01


def _stop(process: "subprocess.Popen[bytes]") -> int:
    process.terminate()
    try:
        return process.wait(10)
    except subprocess.TimeoutExpired:
        process.kill()
        return process.wait()


def _await(
    process: "subprocess.Popen[bytes]", what: str, timeout: float, look: Callable[[], _T | None]
) -> _T:
    deadline = time.monotonic() + timeout
    while True:
        code = process.poll()
        if (found := look()) is not None:
            return found
        if code is not None:
            raise StatescopeError(f"{what}: it ended with exit code {code}")
        if time.monotonic() > deadline:
            raise StatescopeError(f"{what} within {timeout:g} s")
        time.sleep(_POLL_SECONDS)


class Game(Client):
    """A running game, and a client of its recording."""

    def __init__(self, url: str, recording: str, timeout: float, process: "subprocess.Popen[bytes]") -> None:
        super().__init__(url, token="", recording=recording, timeout=timeout)
        self.process = process
        self._gone_at: float | None = None

    def call(self, method: str, **request: Any) -> Json:
        """While the game is starting, an unknown name is asked for again: it may be about to appear."""
        deadline = time.monotonic() + min(request.get("timeout", self.timeout), self.timeout)
        while True:
            try:
                return super().call(method, **request)
            except ApiError as error:
                if error.code != "not found" or time.monotonic() > deadline or not self._is_starting():
                    raise
            time.sleep(_POLL_SECONDS)

    def stop(self) -> int:
        """Ends the game, by force if it takes over 10 s, and gives its exit code."""
        code = _stop(self.process)
        # Its last records may still be on their way.
        deadline = time.monotonic() + self.timeout
        while not self._is_over(self.info()) and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
        return code

    def _is_starting(self) -> bool:
        info = Recording.parse(super().call("recording", recording=self.recording))
        return info.live and info.time < _START_UP_SECONDS

    def _is_over(self, info: Recording) -> bool:
        if self._gone_at is None and not info.live and self.process.poll() is not None:
            self._gone_at = time.monotonic()
        waited = 0 if self._gone_at is None else time.monotonic() - self._gone_at
        return super()._is_over(info) or waited > _COLLECT_SECONDS


class Sandbox:
    """A server on a free loopback port with a temporary data folder. Close it, or use it in `with`.

    `timeout` is for each start, and is the default of the games' commands and waits.
    """

    def __init__(self, program: _Path = "statescope", *, timeout: float = 30) -> None:
        self.timeout = timeout
        self.games: list[Game] = []
        # The user's own server and credentials are none of this one's business.
        own = ("STATESCOPE_URL", "STATESCOPE_TOKEN", "STATESCOPE_CA")
        self._env = {name: value for name, value in os.environ.items() if name not in own}
        if shutil.which(program) is None:
            raise StatescopeError(f'no program "{program}"; put statescope on PATH, or give its path')
        with ExitStack() as undo:
            folder = Path(undo.enter_context(tempfile.TemporaryDirectory(prefix="statescope-")))
            printed = folder / "printed"
            with printed.open("wb") as output:
                server = subprocess.Popen(
                    [program, "serve", "--port", "0", "--data", folder / "recordings"],
                    env=self._env,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                )
            undo.callback(_stop, server)
            url = _await(
                server,
                f"{program} did not start to serve",
                timeout,
                lambda: re.search(rb"http://[\d.]+:\d+(?=\D)", printed.read_bytes()),
            )
            self.url = url[0].decode()
            self.client = Client(self.url, token="", timeout=timeout)
            self._undo = undo.pop_all()

    def start(self, *command: _Path, cwd: _Path | None = None, env: Mapping[str, str] | None = None) -> Game:
        """Runs a program with its arguments, and returns once it has connected. `env` adds variables."""
        known = {info.id for info in self.client.recordings()}
        variables = {**self._env, "STATESCOPE_URL": self.url, **(env or {})}
        process = subprocess.Popen(command, cwd=cwd, env=variables, stdin=subprocess.DEVNULL)
        self._undo.callback(_stop, process)
        recording = _await(
            process,
            f"{command[0]} did not connect to STATESCOPE_URL",
            self.timeout,
            lambda: next((info.id for info in self.client.recordings() if info.id not in known), None),
        )
        self.games.append(Game(self.url, recording, self.timeout, process))
        return self.games[-1]

    def keep(self, folder: _Path) -> list[Path]:
        """Stops the games, and saves every recording in the folder."""
        for game in self.games:
            game.stop()
        files = []
        for info in reversed(self.client.recordings()):
            Path(folder).mkdir(parents=True, exist_ok=True)
            files.append(Path(folder, f"{info.id}.statescope"))
            Client(self.url, token="", recording=info.id).download(files[-1])
        return files

    def close(self) -> None:
        """Ends the games and the server, and deletes the recordings."""
        with self._undo, suppress(StatescopeError):
            for game in self.games:
                game.stop()

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
