import os
from pathlib import Path

import pytest

from statescope import Sandbox

REPOSITORY = Path(__file__).resolve().parents[2]
PROGRAMS = REPOSITORY / os.environ.get("STATESCOPE_BIN", "build/bin")


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path):
    monkeypatch.setenv("STATESCOPE_SPOOL", str(tmp_path / "spools"))
    monkeypatch.setenv("PATH", f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}")
    for name in ("STATESCOPE_URL", "STATESCOPE_TOKEN", "STATESCOPE_CA"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def repository():
    return REPOSITORY


@pytest.fixture(scope="session")
def programs():
    return PROGRAMS


@pytest.fixture
def box():
    with Sandbox(timeout=60) as sandbox:
        yield sandbox


@pytest.fixture
def light(box):
    """A traffic light that stays green until it is told otherwise."""
    game = box.start("traffic_light")
    game.set("north", "Green.after", 3600)
    game.force("north", "Green", until="Green")
    return game
