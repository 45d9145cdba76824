"""The `statescope` fixture. pytest loads it by itself once the package is installed."""

import re
import shlex
from collections.abc import Iterator
from typing import Any

import pytest

from .sandbox import Sandbox

_failed = pytest.StashKey[bool]()
# A report's properties reach the summary from the workers of pytest-xdist too, and go into JUnit XML.
_KEPT = "statescope_recording"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("statescope")
    group.addoption(
        "--statescope-program",
        default="statescope",
        metavar="PATH",
        help="the server to start (default: statescope, from PATH)",
    )
    group.addoption(
        "--statescope-keep",
        default="statescope-failures",
        metavar="DIR",
        help="where a failed test's recordings go (default: statescope-failures, in the root directory)",
    )


def pytest_exception_interact(node: pytest.Item | pytest.Collector) -> None:
    node.stash[_failed] = True


def pytest_terminal_summary(terminalreporter: Any) -> None:
    teardowns = [report for report in terminalreporter.getreports("") if report.when == "teardown"]
    kept = [path for report in teardowns for name, path in report.user_properties if name == _KEPT]
    if kept:
        terminalreporter.section("recordings of failed tests")
    for path in kept:
        terminalreporter.line(f"statescope open {shlex.quote(path)}")


@pytest.fixture(name="statescope")
def statescope_fixture(request: pytest.FixtureRequest) -> Iterator[Sandbox]:
    """A private server: `statescope.start(game)` runs a game. A failed test's recordings are kept."""
    with Sandbox(request.config.getoption("statescope_program")) as sandbox:
        yield sandbox
        if request.node.stash.get(_failed, False):
            test = re.sub(r"[^\w-]+", "_", request.node.name, flags=re.ASCII)[:100]
            folder = request.config.rootpath / request.config.getoption("statescope_keep") / test
            request.node.user_properties += [(_KEPT, str(path)) for path in sandbox.keep(folder)]
