"""Query and drive a game's state machines from test scripts."""

from .client import Client
from .errors import ApiError, NotReachedError, RefusedError, StatescopeError, UnreachableError
from .rows import Machine, Outcome, Record, Recording, Result, Value
from .sandbox import Game, Sandbox

__all__ = [
    "ApiError",
    "Client",
    "Game",
    "Machine",
    "NotReachedError",
    "Outcome",
    "Record",
    "Recording",
    "RefusedError",
    "Result",
    "Sandbox",
    "StatescopeError",
    "UnreachableError",
    "Value",
]
