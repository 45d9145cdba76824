// What the CLI answers about a recording whose every record is known.
import { describe, expect } from "vitest";
import { type Json, jsonLines, until } from "./harness";
import { download, Reporter, tellStory } from "./reporter";
import { expectError, test } from "./with-sandbox";

const states = (rows: Json[]) => Object.fromEntries(rows.map((row) => [row.name, row.states.join()]));
const times = (rows: Json[]) => rows.map((row) => row.time);

test("ls has every field, with false, zero and null", async ({ box }) => {
  expect(await box.cli("ls", "--json")).toEqual({ code: 0, stdout: "", stderr: "" });
  const game = await tellStory(box);
  const row = { id: game.id, game: "story", transitions: 5, dropped: 0 };
  expect(await box.json("ls")).toMatchObject([{ ...row, live: true, ended: null }]);
  await game.end();
  await expect.poll(() => box.json("ls")).toMatchObject([{ ...row, live: false, ended: "clean" }]);
});

test("tables round numbers, and JSON and exports keep every digit", async ({ box }) => {
  const game = await Reporter.join(box);
  await game.report([
    { machine: "door", to: "Shut" },
    { machine: "door", kind: "KIND_VALUE", text: "angle", value: { number: 1 / 3 } },
    { machine: "door", to: "Open", event: "Push", value: { number: 12345678.9 } },
  ]);
  expect((await box.cli("machines", "--values")).stdout).toMatch(/angle=0\.333333$/m);
  expect((await box.cli("history")).stdout).toMatch(/ 12345679$/m);
  expect((await box.cli("why", "door")).stdout).toMatch(/angle = 0\.333333\b/);
  expect(await box.json("machines", "--values")).toMatchObject([{ values: { angle: 1 / 3 } }]);
  expect((await box.cli("export")).stdout).toContain("12345678.9");
});

test("machines --at includes the records at that time, however it is typed", async ({ box }) => {
  await tellStory(box);
  const at = async (time: string) => states(await box.json("machines", "--at", time));
  expect(await at("1.499999")).toEqual({ door: "Shut", "enemy/1": "Idle", "enemy/2": "Idle" });
  for (const time of ["1.5", "1.5s", "1500ms", "0:01.5"])
    expect((await at(time))["enemy/1"]).toBe("Hunt/Chase");
  expect((await at("2"))["enemy/2"]).toBe("Idle");
  expect((await at("2.000001"))["enemy/2"]).toBe("Hunt/Chase");
  expect(await at("1:30")).toEqual({ door: "Open", "enemy/1": "Hunt/Attack", "enemy/2": "Idle" });
  expect(states(await box.json("machines"))).toEqual({ door: "Open", "enemy/2": "Idle" });
  expect(await box.json("machines", "--frame", "4", "--state", "attack", "--values")).toMatchObject([
    { id: 1, name: "enemy/1", chart: "Enemy", values: { health: 0 } },
  ]);
});

describe("history", () => {
  test("has every field, and folds repeated refusals", async ({ box }) => {
    await tellStory(box);
    const door = { machine: "door", chart: "Door", reason: "", by: "" };
    expect(await box.json("history", "door")).toMatchObject([
      { ...door, time: 0, frame: 0, kind: "began", from: "", to: "Shut", event: "" },
      { ...door, time: 5, kind: "refusal", event: "Knock", reason: "no transition", count: 3, until: 7 },
      { ...door, time: 90, frame: 90, kind: "transition", from: "Shut", to: "Open", by: "tester" },
    ]);
    expect(times(await box.json("history", "door", "--unfolded"))).toEqual([0, 5, 6, 7, 90]);
  });

  test.for([
    ["enemy/* --from Chase --to Idle", [60]],
    ["--enters hunt", [1.5, 2.000001]],
    ["--to Hunt", [1.5, 2.000001, 4]],
    ["--exits Hunt --kind transition", [60]],
    ["--state Attack --kind transition", [4]],
    ["--chart Door --kind began,transition", [0, 90]],
    ["--event Seen --start 2s", [2.000001]],
    ["--kind Transition --start 4 --end 1:00", [4, 60]],
    ["--reason no-transition", [5]],
    ["#2 --last 2", [2.000001, 60]],
    ["enemy/1 --first 2", [0, 1.5]],
  ] as const)("%s", async ([args, expected], { box }) => {
    await tellStory(box);
    expect(times(await box.json("history", ...args.split(" ")))).toEqual(expected);
  });
});

test("stats gives time in state, transition counts and population", async ({ box }) => {
  await tellStory(box);
  const rows = await box.json("stats", "Enemy");
  expect(rows.find((row) => row.state === "Hunt/Chase")).toMatchObject({
    count: 2,
    mean: expect.closeTo(30.25, 4),
    longest: 57.999999,
    longest_machine: "enemy/2",
  });
  expect(rows.find((row) => row.event === "Seen")).toMatchObject({
    from: "Idle",
    to: "Hunt/Chase",
    count: 2,
  });
  const population = await box.json("stats", "Enemy", "--population", "4", "--start", "10", "--end", "50");
  expect(population.at(-1).machines).toMatchObject({ "Hunt/Chase": 1, "Hunt/Attack": 1 });
});

test("each answer is the same live, after the end, and from a file with no server", async ({ box }) => {
  const game = await tellStory(box);
  await box.json("note", "the door stuck", "--at", "6s", "--by", "tester");
  const questions = [
    "machines --json --values",
    "machines --at 3",
    "history --json",
    "history enemy/1",
    "why door --at 8 --json",
    "why enemy/1",
    "stats --json",
    "bookmarks --json",
    ...["csv", "jsonl", "perfetto", "mermaid", "dot"].map((format) => `export --format ${format}`),
  ];
  const answers = (recording: string) =>
    Promise.all(questions.map((question) => box.cli(...question.split(" "), "-r", recording)));

  const live = await answers(game.id);
  for (const answer of live) expect(answer).toMatchObject({ code: 0, stdout: expect.stringMatching(/\w/) });
  await game.end();
  expect(await answers(game.id.slice(0, 8))).toEqual(live);
  const file = await download(box, game.id);
  await box.server.stop();
  expect(await answers(file)).toEqual(live);
  expect(await box.json("bookmarks", "-r", file)).toEqual([
    { time: 1, text: "level loaded", by: "" },
    { time: 6, text: "the door stuck", by: "tester" },
  ]);
});

test("with several games, a machine's name finds the live one that has it", async ({ box }) => {
  await tellStory(box);
  const other = await Reporter.join(box, { game: "other" });
  await other.report([{ time: 0, machine: "lift", to: "Down" }]);
  expect(states(await box.json("machines"))).toEqual({ lift: "Down" });
  expect(times(await box.json("history", "door"))).toEqual([0, 5, 90]);
});

describe("watch", () => {
  test("prints what is new and passes its filters, and ends with the game", async ({ box }) => {
    const game = await tellStory(box);
    const watcher = box.start("statescope", ["watch", "door", "--to", "Shut"]);
    await until("the watcher to start", () => watcher.stderr.includes("watching"));
    await game.report([
      { time: 101, machine: "door", to: "Shut" },
      { time: 102, machine: "door", to: "Open" },
    ]);
    await watcher.printed(/101\.000 .* door +transition +Open +Shut\n/);
    await game.end();
    const { code, stdout } = await watcher.result;
    expect({ code, lines: stdout.trimEnd().split("\n").length }).toEqual({ code: 0, lines: 2 });
  });

  test("waits for a game, and is not flooded by a refusal in every frame", async ({ box }) => {
    const watcher = box.start("statescope", ["watch", "--json"]);
    await until("the watcher to start", () => watcher.stderr.includes("waiting"));
    const game = await Reporter.join(box);
    await game.report([{ time: 0, machine: "door", to: "Shut" }]);
    const knock = { machine: "door", kind: "KIND_REFUSAL", reason: "REASON_NO_TRANSITION", event: "Knock" };
    for (let frame = 1; frame <= 6; frame++) await game.report([{ ...knock, time: frame / 60 }]);
    await game.end();
    const [began, ...refusals] = jsonLines((await watcher.result).stdout);
    expect(began).toMatchObject({ kind: "began" });
    expect(refusals.length).toBeLessThanOrEqual(2);
    expect(refusals.reduce((sum, row) => sum + row.count, 0)).toBe(6);
  });
});

test("rm deletes an ended recording, and refuses a live one", async ({ box }) => {
  const game = await tellStory(box);
  expectError(await box.cli("rm", game.id), /live|running|connected/);
  await game.end();
  await expect.poll(() => box.cli("rm", game.id)).toMatchObject({ code: 0 });
  expect(await box.json("ls")).toEqual([]);
  expectError(await box.cli("history", "-r", game.id), /no recording/);
});
