"""The built wheel and its fixture, used outside the checkout."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest


def run(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


@pytest.fixture(scope="module")
def python(tmp_path_factory, repository):
    """The interpreter of a new environment that has the wheel, and the system's pytest."""
    folder = tmp_path_factory.mktemp("wheel")
    source = shutil.copytree(repository / "clients/python", folder / "source")
    python = folder / "venv/bin/python"
    for command in (
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, source],
        [sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", folder / "venv"],
        [python, "-m", "pip", "install", "--no-index", "--find-links", folder, "statescope"],
    ):
        done = run(*command)
        assert done.returncode == 0, done.stdout
    shutil.rmtree(source)
    assert list(folder.glob("venv/lib/*/site-packages/statescope/py.typed"))
    return python


def test_the_documented_test_takes_the_red_button(python, repository, tmp_path):
    example = repository / "examples/python/test_red_button.py"
    assert example.read_text() in (repository / "docs/python.md").read_text()
    shutil.copy(example, tmp_path)
    done = run(python, "-m", "pytest", cwd=tmp_path)
    assert "1 passed" in done.stdout
    assert not (tmp_path / "statescope-failures").exists()


def test_a_failed_test_keeps_its_recording_and_leaves_no_game(python, tmp_path):
    (tmp_path / "test_wrong.py").write_text(
        "import pathlib, pytest\n"
        "@pytest.mark.parametrize('name', ['../a b'])\n"
        "def test_wrong(statescope, name):\n"
        "    game = statescope.start('traffic_light')\n"
        "    pathlib.Path('pid').write_text(str(game.process.pid))\n"
        "    assert game.send('north', 'RedButton', until='Red').states == ('Blue',)\n"
    )
    done = run(python, "-m", "pytest", cwd=tmp_path)
    assert "1 failed" in done.stdout
    [kept] = tmp_path.glob("statescope-failures/test_wrong_a_b_/*.statescope")
    assert f"statescope open {shlex.quote(str(kept))}" in done.stdout
    history = run("statescope", "history", "north", "-r", kept).stdout
    assert "RedButton" in history
    assert "ended" in history
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)
