"""The server's answers, in Python's own types. Times are game time in seconds."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]
# A vector is a tuple, and any other JSON payload a list or dict.
Value = None | bool | int | float | str | tuple[float, ...] | list[Any] | Json


def word(name: str) -> str:
    """Turns "REASON_ALREADY_THERE" into "already there"."""
    said = name.partition("_")[2].replace("_", " ").lower()
    return "" if said == "unspecified" else said


def enumerator(prefix: str, said: str) -> str:
    """The reverse of `word`."""
    return f"{prefix}_{said.replace(' ', '_').upper()}"


def _value(given: Json) -> Value:
    if "number" in given:
        return float(given["number"])
    if "integer" in given:
        return int(given["integer"])
    if "vector" in given:
        return tuple(float(part) for part in given["vector"].get("parts", ()))
    value: Value = given.get("json", given.get("text", given.get("boolean")))
    if given.get("truncated"):
        return f"{value}…"
    if "json" in given:
        # Nothing checks what a game calls JSON.
        with suppress(ValueError):
            value = json.loads(given["json"])
    return value


@dataclass(frozen=True)
class Recording:
    """One run of one game."""

    id: str
    game: str
    build: str
    tags: dict[str, str]
    live: bool
    # "clean" or "abrupt"; None while the game runs or may resume.
    ended: str | None
    time: float
    # That of the next record.
    position: int
    transitions: int
    dropped: int

    @classmethod
    def parse(cls, row: Json) -> "Recording":
        return cls(
            id=row["id"],
            game=row.get("game", ""),
            build=row.get("build", ""),
            tags=row.get("tags", {}),
            live=row.get("live", False),
            ended=row.get("ended"),
            time=float(row.get("time", 0)),
            position=int(row.get("position", 0)),
            transitions=int(row.get("transitions", 0)),
            dropped=int(row.get("dropped", 0)),
        )


@dataclass(frozen=True)
class Machine:
    """A machine at one moment."""

    id: int
    name: str
    chart: str
    # The paths of the active leaves.
    states: tuple[str, ...]
    paused: bool
    values: dict[str, Value]

    @classmethod
    def parse(cls, row: Json) -> "Machine":
        return cls(
            id=int(row["id"]),
            name=row.get("name", ""),
            chart=row.get("chart", ""),
            states=tuple(leaf.get("path", "") for leaf in row.get("states", ())),
            paused=row.get("paused", False),
            values={each.get("name", ""): _value(each.get("value", {})) for each in row.get("values", ())},
        )


@dataclass(frozen=True)
class Record:
    """One fact about a machine. A text field that does not apply is empty."""

    position: int
    time: float
    frame: int
    machine: str
    machine_id: int
    chart: str
    kind: str
    from_: str
    to: str
    event: str
    reason: str
    cause: str
    by: str
    # A value's name or a bookmark's label.
    text: str
    # That value, or the event's payload.
    value: Value
    file: str
    line: int
    # 1, or the number of records that a gap hides.
    count: int

    @classmethod
    def parse(cls, row: Json) -> "Record":
        return cls(
            position=int(row.get("position", 0)),
            time=float(row.get("time", 0)),
            frame=int(row.get("frame", 0)),
            machine=row.get("machine", ""),
            machine_id=int(row.get("machineId", 0)),
            chart=row.get("chart", ""),
            kind=word(row.get("kind", "")),
            from_=row.get("from", ""),
            to=row.get("to", ""),
            event=row.get("event", ""),
            reason=word(row.get("reason", "")),
            cause=word(row.get("cause", "")),
            by=row.get("by", ""),
            text=row.get("text", ""),
            value=_value(row.get("value", {})),
            file=row.get("file", ""),
            line=row.get("line", 0),
            count=int(row.get("count", 1)),
        )


@dataclass(frozen=True)
class Result:
    """One machine's answer to a command."""

    machine: str
    machine_id: int
    taken: bool
    reason: str
    message: str
    # The paths of the active leaves just after the command.
    states: tuple[str, ...]
    # None unless the command had `until`.
    reached: bool | None
    # From the command's running to the entry into `until`. Infinite if that was not seen.
    seconds: float = float("inf")

    @classmethod
    def parse(cls, row: Json) -> "Result":
        return cls(
            machine=row.get("machine", ""),
            machine_id=int(row.get("machineId", 0)),
            taken=row.get("taken", False),
            reason=word(row.get("reason", "")),
            message=row.get("message", ""),
            states=tuple(row.get("states", ())),
            reached=row.get("reached"),
        )

    def __bool__(self) -> bool:
        return self.taken if self.reached is None else self.reached


@dataclass(frozen=True)
class Outcome:
    """What became of a command. True if every machine took it or, with `until`, reached the state."""

    results: tuple[Result, ...]

    def __bool__(self) -> bool:
        return all(self.results)

    @property
    def taken(self) -> bool:
        """Whether every machine took it."""
        return all(result.taken for result in self.results)

    @property
    def reason(self) -> str:
        """The first refusal's reason, or empty."""
        return next((result.reason for result in self.results if not result.taken), "")

    @property
    def states(self) -> tuple[str, ...]:
        """The active leaves of all the machines, just after the command."""
        return tuple(state for result in self.results for state in result.states)

    @property
    def seconds(self) -> float:
        """The game time that the slowest machine took to reach `until`."""
        return max(result.seconds for result in self.results)
