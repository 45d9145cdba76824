"""Questions and commands for a Statescope server."""

import json
import math
import os
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from .errors import ApiError, NotReachedError, RefusedError
from .rows import Json, Machine, Outcome, Record, Recording, Result, Value, enumerator
from .transport import Transport

_FILTERS = ("chart", "kind", "from_", "to", "state", "enters", "exits", "event", "reason")
_RECORDS_A_PAGE = 10_000
_MACHINES_A_PAGE = 100_000


def _given(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _match(machine: str, filters: dict[str, str]) -> Json:
    match: Json = {"machine": machine}
    for name, wanted in filters.items():
        if name == "kind":
            match["kinds"] = [enumerator("KIND", kind.strip()) for kind in wanted.split(",")]
        elif name == "reason":
            match["reason"] = enumerator("REASON", wanted)
        elif name in _FILTERS:
            match[name.rstrip("_")] = wanted
        else:
            raise TypeError(f'no filter "{name}"; there are {", ".join(_FILTERS)}')
    return match


class Client:
    """A client of one server. Threads may share it.

    The defaults are STATESCOPE_URL, STATESCOPE_TOKEN and STATESCOPE_CA. With no `recording`, questions go
    to the newest, and a command to the live game that has the machine. `timeout` is the default for
    commands and waits, in seconds of real time. A machine is a name, "#id" or a glob.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        token: str | None = None,
        ca_file: str | os.PathLike[str] | None = None,
        recording: str = "",
        timeout: float = 5,
    ) -> None:
        self._transport = Transport(url, token, ca_file)
        self.recording = recording
        self.timeout = timeout

    def call(self, method: str, **request: Any) -> Json:
        """Calls any method of the HTTP API, with its own field names, and gives its JSON reply."""
        return self._transport.call(method, request)

    def recordings(self) -> list[Recording]:
        """Lists the server's recordings, newest first."""
        return [Recording.parse(row) for row in self.call("recordings").get("recordings", ())]

    def info(self) -> Recording:
        """Describes the recording."""
        return Recording.parse(self.call("recording", recording=self.recording))

    def machines(
        self, machine: str = "", *, chart: str = "", state: str = "", at: float | None = None
    ) -> list[Machine]:
        """Lists the live machines with their values, now or at a game time."""
        request: Json = {"recording": self.recording or self.info().id, "chart": chart, "state": state}
        request |= {"machines": [machine] if machine else [], "at": _given(time=at), "values": True}
        found: list[Machine] = []
        while True:
            reply = self.call("machines", **request, offset=len(found), limit=_MACHINES_A_PAGE)
            found += map(Machine.parse, reply.get("machines", ()))
            if len(found) >= reply.get("total", 0):
                return found
            request["at"] = {"position": int(reply["position"]) - 1}

    def history(
        self, machine: str = "", *, start: float | None = None, end: float | None = None, **filters: str
    ) -> list[Record]:
        """Lists the records so far that pass the filters, oldest first.

        The filters are chart, kind, from_, to, state, enters, exits, event and reason. A gap is listed
        whatever they say, since it may hide a match.
        """
        match = _match(machine, filters)
        return list(self._records(self._having(machine), match, 0, _given(start=start, end=end)))

    def watch(self, machine: str = "", *, timeout: float | None = None, **filters: str) -> Iterator[Record]:
        """Yields records as they happen, until the game ends or `timeout` seconds have passed.

        It starts at this call, not at the first `next`, so nothing that happens in between is missed.
        """
        match = _match(machine, filters)
        deadline = math.inf if timeout is None else time.monotonic() + timeout
        return self._follow(self._having(machine), match, deadline)

    def wait(self, machine: str, state: str, *, timeout: float | None = None) -> float:
        """Waits until the machine is in the state or passes through it, and gives the time of the entry."""
        timeout = self.timeout if timeout is None else timeout
        reply = self.call("wait", recording=self.recording, machine=machine, state=state, timeout=timeout)
        if not reply.get("reached"):
            raise NotReachedError(f"{machine} did not reach {state} within {timeout:g} s")
        return float(reply.get("time", 0))

    def send(
        self,
        machine: str,
        event: str,
        data: Value = None,
        *,
        until: str = "",
        timeout: float | None = None,
        check: bool = True,
    ) -> Outcome:
        """Sends an event, with a payload if there is `data`.

        With `until` it also waits for that state, and cannot miss it. Unless `check` is false, it raises
        RefusedError if a machine refuses or, with `until`, NotReachedError if one does not get there.
        """
        payload = "" if data is None else json.dumps(data, ensure_ascii=False)
        return self._command("send", machine, {"event": event, "data": payload}, until, timeout, check)

    def force(
        self, machine: str, state: str, *, until: str = "", timeout: float | None = None, check: bool = True
    ) -> Outcome:
        """Puts a machine in a state, whatever its edges say. The options are those of `send`."""
        return self._command("force", machine, {"state": state}, until, timeout, check)

    def set(
        self,
        machine: str,
        name: str,
        value: Value,
        *,
        until: str = "",
        timeout: float | None = None,
        check: bool = True,
    ) -> Outcome:
        """Changes a tunable value or a timer's length. The options are those of `send`."""
        fields = {"name": name, "data": json.dumps(value, ensure_ascii=False)}
        return self._command("set", machine, fields, until, timeout, check)

    def pause(self, machine: str = "", *, timeout: float | None = None, check: bool = True) -> Outcome:
        """Holds a machine, or with none the whole game."""
        return self._command("pause", machine, {}, "", timeout, check)

    def step(self, machine: str = "", *, timeout: float | None = None, check: bool = True) -> Outcome:
        """Lets a paused machine take one step, or the paused game one frame."""
        return self._command("step", machine, {}, "", timeout, check)

    def resume(self, machine: str = "", *, timeout: float | None = None, check: bool = True) -> Outcome:
        """Lets a paused machine go on, or with none all that are paused."""
        return self._command("resume", machine, {}, "", timeout, check)

    def download(self, path: str | os.PathLike[str]) -> None:
        """Saves the recording as a file that `statescope open` shows."""
        self._transport.download(self.info().id, Path(path))

    def _is_over(self, info: Recording) -> bool:
        return info.ended is not None

    def _having(self, machine: str) -> Recording:
        """Our recording; else the newest live one that has the machine; else the newest."""
        if not self.recording and machine:
            for info in self.recordings():
                if info.live and self._knows(info, machine):
                    return info
        return self.info()

    def _knows(self, info: Recording, machine: str) -> bool:
        try:
            self.call("records", recording=info.id, match={"machine": machine}, cursor=info.position, limit=1)
        except ApiError as error:
            if error.code != "not found":
                raise
            return False
        return True

    def _records(
        self, info: Recording, match: Json, cursor: int, span: Json | None = None, page: int = _RECORDS_A_PAGE
    ) -> Iterator[Record]:
        """Stops at `info.position`: a busy game could otherwise stay ahead of the reader for ever."""
        request: Json = {"recording": info.id, "match": match, "range": span or {}, "unfolded": True}
        while True:
            reply = self.call("records", **request, cursor=cursor, limit=page)
            records = map(Record.parse, reply.get("records", ()))
            yield from (record for record in records if record.position < info.position)
            cursor = int(reply.get("cursor", 0))
            if not reply.get("more") or cursor >= info.position:
                return

    def _follow(self, info: Recording, match: Json, deadline: float) -> Iterator[Record]:
        version = "0"
        while not self._is_over(info) and (left := deadline - time.monotonic()) > 0:
            cursor = info.position
            try:
                # A game's death may change nothing on the server, so `_is_over` is asked each second.
                reply, version = self._transport.follow(
                    "recording", {"recording": info.id}, version, min(left, 1)
                )
            except TimeoutError:
                reply = self.call("recording", recording=info.id)
            info = Recording.parse(reply)
            if info.position > cursor:
                yield from self._records(info, match, cursor)

    def _command(
        self, verb: str, machine: str, fields: Json, until: str, timeout: float | None, check: bool
    ) -> Outcome:
        timeout = self.timeout if timeout is None else timeout
        before = self._having(machine) if until else None
        request = fields | {"machine": machine, "until": until, "timeout": timeout, "by": "python"}
        reply = self.call(verb, recording=self.recording, **request)
        results = [Result.parse(row) for row in reply.get("results", ())]
        if before is not None:
            after = Recording.parse(self.call("recording", recording=before.id))
            results = [self._timed(each, until, before, after) if each.reached else each for each in results]
        outcome = Outcome(tuple(results))

        failed = next((result for result in results if not result), None)
        if failed is None or not check:
            return outcome
        name = failed.machine or "the game"
        answer = f"took `{verb}`" if failed.taken else f"refused `{verb}`: {failed.message or failed.reason}"
        if until:
            raise NotReachedError(f"{name} did not reach {until} within {timeout:g} s; it {answer}")
        raise RefusedError(f"{name} {answer}", outcome)

    def _timed(self, result: Result, state: str, before: Recording, after: Recording) -> Result:
        """Reads from the recording how long the state took, so that the network's delay does not count."""
        machine = f"#{result.machine_id}"
        own = self._records(after, {"machine": machine}, before.position, page=100)
        # A small reporter may not name senders; the command then ran no earlier than `before`.
        marks = ((record.position, record.time) for record in own if record.by)
        position, ran = next(marks, (before.position, before.time))
        there = self.call(
            "machines", recording=after.id, machines=[machine], state=state, at={"position": position}
        )
        if there.get("total"):
            return replace(result, seconds=0.0)
        entries = self._records(after, {"machine": machine, "enters": state}, position, page=1)
        entered = next((record.time for record in entries if record.kind != "gap"), math.inf)
        return replace(result, seconds=round(entered - ran, 6))
