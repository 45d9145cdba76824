"""What the client raises."""

from .rows import Outcome


class StatescopeError(Exception):
    """The base of all the client's errors."""


class UnreachableError(StatescopeError):
    """No Statescope server answered."""


class ApiError(StatescopeError):
    """The server turned a request down. `code` is such as "not found" or "conflict"."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class RefusedError(StatescopeError):
    """A machine did not take a command."""

    def __init__(self, message: str, outcome: Outcome) -> None:
        super().__init__(message)
        self.outcome = outcome


class NotReachedError(StatescopeError):
    """A machine did not get to a state in time."""
