"""Tokens and TLS, against a real server and a real game."""

import os
import re
import subprocess
import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from statescope import ApiError, Client, StatescopeError, UnreachableError


def until(look):
    deadline = time.monotonic() + 60
    while not (found := look()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def make_certificate(folder):
    """A private authority as openssl makes it by default, and its certificate for 127.0.0.1."""
    for options in (
        "-subj /CN=authority -keyout ca-key.pem -out ca.pem",
        "-subj /CN=server -keyout key.pem -out cert.pem -CA ca.pem -CAkey ca-key.pem"
        " -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
    ):
        request = f"openssl req -x509 -newkey ed25519 -nodes {options}"
        subprocess.run(request.split(), cwd=folder, check=True, capture_output=True)


@pytest.fixture
def shared(tmp_path):
    """A server with TLS and a token for each role, and a traffic light that reports to it."""

    def run(command):
        return subprocess.check_output(command.split(), cwd=tmp_path, text=True)

    def start(command, **options):
        process = running.enter_context(subprocess.Popen(command.split(), cwd=tmp_path, **options))
        running.callback(process.terminate)

    make_certificate(tmp_path)
    tokens = {
        role: re.search(r"sst_\w+", run(f"statescope token add {role}-1 --role {role} --data data"))[0]
        for role in ("admin", "control", "view", "report")
    }
    printed, ca = tmp_path / "printed", tmp_path / "ca.pem"
    with ExitStack() as running, printed.open("wb") as output:
        start("statescope serve --port 0 --data data --tls-cert cert.pem --tls-key key.pem", stdout=output)
        url = until(lambda: re.search(r"https://[\d.]+:\d+(?=\D)", printed.read_text()))[0]
        own = {"STATESCOPE_URL": url, "STATESCOPE_TOKEN": tokens["report"], "STATESCOPE_CA": str(ca)}
        start("traffic_light", env=os.environ | own)
        clients = {role: Client(url, token=token, ca_file=ca, timeout=60) for role, token in tokens.items()}
        until(lambda: clients["view"].recordings() and clients["view"].machines())
        yield SimpleNamespace(url=url, ca=ca, tokens=tokens, run=run, **clients)


def test_drives_and_downloads_with_the_environments_token_and_authority(shared, monkeypatch, tmp_path):
    monkeypatch.setenv("STATESCOPE_URL", shared.url)
    monkeypatch.setenv("STATESCOPE_TOKEN", shared.tokens["control"] + "\r\n")
    monkeypatch.setenv("STATESCOPE_CA", str(shared.ca))
    client = Client(timeout=60)
    client.set("north", "Green.after", 3600)
    client.force("north", "Green", until="Green")
    records = client.watch("north", event="RedButton")
    assert client.send("north", "RedButton", until="Red").seconds == 0
    assert next(records).by == "control-1"
    client.download(tmp_path / "run.statescope")
    assert "RedButton" in shared.run("statescope history -r run.statescope")


def test_a_missing_wrong_or_weak_token_is_refused_and_not_shown(shared):
    wrong = shared.tokens["admin"][:-4] + "____"
    for client, code in (
        (Client(shared.url, ca_file=shared.ca), "unauthorized"),
        (Client(shared.url, token=wrong, ca_file=shared.ca), "unauthorized"),
        (shared.report, "forbidden"),
    ):
        with pytest.raises(ApiError, match="token") as error:
            client.recordings()
        assert error.value.code == code
        assert "sst_" not in str(error.value)
    with pytest.raises(ApiError, match="control") as error:
        shared.view.send("north", "RedButton")
    assert error.value.code == "forbidden"
    assert shared.view.history(event="RedButton") == []


def test_revoking_a_token_ends_its_watch(shared):
    records = shared.view.watch(event="RedButton", timeout=60)
    shared.admin.call("revoke_token", name="view-1")
    with pytest.raises(ApiError, match="token"):
        next(records)


def test_trusts_only_the_given_authority_and_name(shared, tmp_path):
    with pytest.raises(UnreachableError, match=r"not trusted .* STATESCOPE_CA"):
        Client(shared.url).recordings()
    with pytest.raises(UnreachableError, match="mismatch"):
        Client(shared.url.replace("127.0.0.1", "localhost"), ca_file=shared.ca).recordings()
    with pytest.raises(StatescopeError, match="cannot read PEM certificates"):
        Client(shared.url, ca_file=tmp_path / "key.pem")


def test_a_url_without_https_is_an_error_with_the_fix(shared):
    with pytest.raises(StatescopeError, match="https://"):
        Client(shared.url.removeprefix("https://")).recordings()
