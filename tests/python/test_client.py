"""The client, against a real server and real games."""

import math
import subprocess

import pytest

from statescope import ApiError, Client, NotReachedError, RefusedError, StatescopeError, client


def test_lists_recordings_and_machines(box, light):
    [recording] = box.client.recordings()
    assert (recording.id, recording.game) == (light.recording, "traffic_light")
    assert (recording.live, recording.ended) == (True, None)
    [machine] = box.client.machines()
    assert (machine.name, machine.chart, machine.states) == ("north", "TrafficLight", ("Green",))
    assert light.machines(state="Red") == []


def test_a_command_is_answered_and_recorded(light):
    light.set("north", "Red.after", 3600)
    outcome = light.send("north", "RedButton", {"pressed by": "Zoë", "times": [1]})
    assert (bool(outcome), outcome.states, outcome.reason) == (True, ("Red",), "")
    [record] = light.history("north", event="RedButton", kind="transition")
    assert (record.from_, record.to, record.by, record.cause) == ("Green", "Red", "python", "event")
    assert record.value == {"pressed by": "Zoë", "times": [1]}
    assert light.wait("north", "Red") == record.time
    assert light.machines(at=record.time)[0].states == ("Red",)

    with pytest.raises(RefusedError, match="north refused `send`: already there") as refused:
        light.send("north", "RedButton")
    assert refused.value.outcome.reason == "already there"
    assert not light.send("north", "RedButton", check=False)
    assert len(light.history(reason="already there", event="RedButton")) == 2


@pytest.mark.parametrize("payload", [7, 2**60 + 1, 0.5, False, "敵", (1.0, 2.5)])
def test_a_payload_comes_back_as_it_was_sent(light, payload):
    light.send("north", "RedButton", payload)
    value = light.history(event="RedButton")[0].value
    assert (value, type(value)) == (payload, type(payload))


def test_until_cannot_miss_a_brief_state_and_times_it_in_game_time(light):
    light.set("north", "Red.after", 0.001)
    light.set("north", "Orange.after", 0.25)
    assert light.send("north", "RedButton", until="Red").seconds == 0
    light.wait("north", "Green")

    outcome = light.force("north", "Orange", until="Red")
    forced, timed = light.history("north", kind="transition", state="Orange")[-2:]
    assert outcome.seconds == pytest.approx(timed.time - forced.time)
    assert outcome.seconds > 0.2


def test_until_counts_from_the_command_when_it_leaves_the_state_and_returns(light):
    light.set("north", "Red.after", 0.25)
    assert 0.2 < light.send("north", "RedButton", until="Green").seconds < math.inf


def test_a_state_that_never_comes_is_an_error(light):
    with pytest.raises(NotReachedError, match=r"north did not reach Orange within 0\.1 s"):
        light.wait("north", "Orange", timeout=0.1)
    with pytest.raises(NotReachedError, match="north did not reach Orange"):
        light.set("north", "Red.after", 9, until="Orange", timeout=0.1)
    missed = light.set("north", "Red.after", 9, until="Orange", timeout=0.1, check=False)
    assert (bool(missed), missed.seconds) == (False, math.inf)


def test_a_wrong_name_is_an_error_with_the_nearest(box, light):
    with pytest.raises(ApiError, match='did you mean "north"') as error:
        box.client.send("nort", "RedButton")
    assert error.value.code == "not found"
    with pytest.raises(ApiError, match='did you mean "Red"'):
        light.force("north", "Rde", timeout=0.1)
    with pytest.raises(TypeError, match='no filter "too"'):
        light.history(too="Red")


def test_watch_starts_at_the_call_and_ends_with_the_game(light):
    light.set("north", "Red.after", 3600)
    records = light.watch("north", kind="transition,ended")
    light.force("north", "Red")
    assert next(records).to == "Red"
    light.force("north", "Green")
    assert light.stop() == 0
    assert [(record.kind, record.to) for record in records] == [("transition", "Green"), ("ended", "")]


def test_watch_ends_at_its_timeout_and_with_a_crash(light):
    assert list(light.watch(to="Red", timeout=0.1)) == []
    records = light.watch(to="Red")
    light.process.kill()
    assert list(records) == []
    assert light.info().ended == "abrupt"


def test_pauses_steps_and_resumes(light):
    light.pause("north")
    assert light.send("north", "RedButton", check=False).reason == "paused"
    assert light.step("north").states == ("Red",)
    assert light.machines()[0].paused
    light.resume()
    assert not light.machines()[0].paused


def test_a_client_with_no_recording_finds_the_game_that_has_the_machine(box, light):
    enemy = box.start("enemy")
    enemy.set("enemy", "sight", 7.5)
    assert enemy.machines("enemy")[0].values["sight"] == 7.5
    assert box.client.send("north", "RedButton", until="Red").seconds == 0
    assert box.client.history("north", event="RedButton")[0].to == "Red"


def test_reads_every_page(box, monkeypatch):
    crowd = box.start("crowd", "--machines", "25", "--transitions", "12000")
    assert crowd.process.wait(60) == 0
    positions = [record.position for record in crowd.history(kind="transition")]
    assert positions == sorted(set(positions))
    assert len(positions) == 12000

    whole = crowd.machines(at=0)
    monkeypatch.setattr(client, "_MACHINES_A_PAGE", 10)
    assert crowd.machines(at=0) == whole
    assert len(whole) == 25


def test_downloads_a_file_that_the_cli_reads(light, tmp_path):
    light.send("north", "RedButton")
    light.download(tmp_path / "run.statescope")
    assert "RedButton" in subprocess.check_output(
        ["statescope", "history", "-r", tmp_path / "run.statescope"], text=True
    )
    assert [path.name for path in tmp_path.glob("*.part")] == []


def test_a_game_that_never_connects_is_an_error(box):
    with pytest.raises(StatescopeError, match=r"false did not connect .* exit code 1"):
        box.start("false")


@pytest.mark.parametrize("spelling", ["{}", " {}/\r\n", "{}/#recording=1"])
def test_the_url_comes_from_the_environment(box, light, monkeypatch, spelling):
    for url in (box.url, box.url.removeprefix("http://")):
        monkeypatch.setenv("STATESCOPE_URL", spelling.format(url))
        assert Client().info().id == light.recording
